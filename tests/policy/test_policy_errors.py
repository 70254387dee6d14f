import pytest
import yaml
from reading import truth

import repolaw
from repolaw.formats import nodes

HEAD = "- id: r\n  forbid: keep\n"
WHEN = HEAD + "  when:\n    - "
PROJECT = "groups: {layer: {domain: [a/], storage: [b/]}}"


@pytest.fixture(autouse=True, params=["CBaseLoader", "BaseLoader"])
def loader(request, monkeypatch):
    if not hasattr(yaml, request.param):
        pytest.skip("PyYAML was built without libyaml")
    monkeypatch.setattr(nodes, "LOADER", getattr(yaml, request.param))


def problems(repo, rules="", project=PROJECT):
    with pytest.raises(repolaw.PolicyError) as caught:
        repo.policy(rules, project).load()
    return caught.value.problems


def assert_one(found, line, *words):
    assert [problem.place.line for problem in found] == [line], found
    assert found[0].help
    for word in words:
        assert word in f"{found[0].message} {found[0].help}"


RULES = {
    "unknown key": (HEAD + "  mesage: x", 3, "`mesage`", "`message`"),
    "unknown kind": ("- id: r\n  forbid: wirte", 2, "`wirte`", "`write`"),
    "unknown status": (HEAD + "  status: activ", 3, "`activ`", "`active`"),
    "unknown rule id": (HEAD + "  overrides: [gone]", 1, "`gone`"),
    "unknown fact": (WHEN + "file.generatd(target)", 4, "`file.generatd`", "`file.generated`"),
    "unknown fact as a value": (WHEN + "file.line(target) > 3", 4, "`file.line`", "`file.lines`"),
    "unknown flag": ("- id: r\n  forbid: push\n  when: is(force)", 3, "`force`", "`forced`"),
    "unknown language": (WHEN + "file.language(target) == pyton", 4, "`pyton`", "`python`"),
    "unknown member": (WHEN + "layer(target, domian)", 4, "`domian`", "`domain`"),
    "unknown member in a comparison": (WHEN + "layer(target, L)\n    - L == domian", 5, "`domian`"),
    "unknown group": (WHEN + "imports.reach(target, layr, domain)", 4, "`layr`", "`layer`"),
    "unknown named argument": (WHEN + "text.matches(target, regx='a')", 4, "`regx`", "`regex`"),
    "unknown placeholder": (HEAD + "  message: ${taget}", 3, "taget", "`target`"),
    "duplicate id": (HEAD + HEAD, 3, "`r`", ":1"),
    "duplicate key": (HEAD + "  when: always()\n  when: always()", 4, "`when`", "line 3"),
    "two verbs": (HEAD + "  permit: keep", 1, "`permit`", "`forbid`"),
    "strict permit": ("- id: r\n  permit: keep\n  strength: strict", 3, "`strict`"),
    "too few arguments": (WHEN + "layer(target)", 4, "`layer`", "2"),
    "too many arguments": (WHEN + "file.generated(target, a)", 4, "`file.generated`"),
    "a number against text": (WHEN + "file.lines(target) > many", 4, "`many`"),
    "a number against a duration": (WHEN + "file.lines(target) > 7d", 4, "`7d`"),
    "a number against a date": (WHEN + "file.lines(target) > 2027-06-30", 4, "`2027-06-30`"),
    "text in order": (WHEN + "path.name(target) < '3.9'", 4, "`<`"),
    "a number over 32 bits": (WHEN + "file.size(target) > 3000000000", 4, "`3000000000`"),
    "a fraction": (WHEN + "file.size(target) > 0.9", 4, "`0.9`"),
    "unbound in a comparison": (WHEN + "layer(target, From)\n    - From != To", 5, "`To`"),
    "unbound under not": (WHEN + "not layer(target, Which)", 4, "`Which`"),
    "unbound in a string": (WHEN + "path.exists('${Name}.md')", 4, "`Name`"),
    "unbound in one alternative": (WHEN + "layer(target, L) or always()\n    - L == L", 4, "`L`"),
    "no importer": (WHEN + "layer(file, domain)", 4, "`file`", "`target`"),
    "a cycle in overrides": (HEAD + "  overrides: s\n- {id: s, permit: keep, overrides: r}", 1, "r → s"),
    "a cycle in define": ("- define: odd(X)\n  when: not odd(X)", 2, "odd → odd"),
    "a bad regex": (WHEN + "text.matches(target, 'a(')", 4, "`a(`"),
    "an open code pattern": (WHEN + "code.matches(target, 'print(')", 4, "`print(`"),
    "dots in a code pattern": (WHEN + "code.matches(target, 'print(...)')", 4, "`...`", "$$$"),
    "a lower-case metavariable": (WHEN + "code.matches(target, 'print($a)')", 4, "`$a`", "$A"),
    "an empty code pattern": (WHEN + "code.matches(target, '')", 4, "pattern"),
    "a bad syntax object": (HEAD + "  syntax: {s: {knid: call}}", 3, "`s`"),
    "a colon in a named argument": (WHEN + 'command.matches(pattern: "rm")', 4, "name=value"),
    "a colon in a regex": (WHEN + r"target =~ '^(?P<Area>\w+): '", 4, r":\s"),
    "conflict markers": (HEAD + "<<<<<<< HEAD\n  message: a\n=======\n>>>>>>> x", 3, "merge conflict"),
    "a capitalised trailer": (WHEN + "commit.trailer(Signed-off-by, _)", 4, '`"Signed-off-by"`'),
    "a capitalised label": (WHEN + "pr.label(Do-Not-Merge)", 4, '`"Do-Not-Merge"`'),
    "a trailer in prose": (HEAD + "  message: add a Signed-off-by:", 3, "second colon"),
    "a quote after a comma in brackets": (HEAD + '  when: [text.matches(target, "a")]', 3, "comma", "quote"),
    "the same on a later line": (HEAD + '  when: [\n    always,\n    text.matches(target, "a")]', 5, "comma"),
    "quotes inside the same quotes": (HEAD + "  when: ['text.matches(target, 'a')']", 3, "other kind"),
    "a missing comma": (HEAD + '  target: ["a" "b"]', 3, "comma is missing"),
    "a comma in a message": ("- {id: r, forbid: keep, message: no, thanks}", 1, "comma ends"),
    "a hash in prose": (HEAD + "  remedy: See issue #12 first", 3, "`#12`", "quotes"),
    "a hash in a condition": (WHEN + 'text.matches(target, "x # noqa")', 4, '`"x`', "#"),
    "a comma between braces": (HEAD + "  source: {file: a.md, quote: Be small, be kind.}", 3, "`be kind.`", "quotes"),
    "an open flow list": ("- id: r\n  forbid: [keep,", 2, "YAML"),
    "a bang for not": (WHEN + "! pr.draft", 4, "`!`", "`not`"),
    "a tag": (HEAD + "  target:\n    - !example.env", 4, "`!example.env`", "quotes"),
    "a leading star": (HEAD + "  target: [*.env]", 3, "quotes"),
    "a leading at": (HEAD + "  target: [@acme/core]", 3, "quotes"),
    "a leading backtick": (HEAD + "  message: `a` is bad", 3, "quotes"),
    "braces in a flow list": (HEAD + "  target: [src/{name}/]", 3, "quotes"),
    "an empty when": (HEAD + "  when:", 3, "`when`"),
    "an empty any": (WHEN + "any: []", 4, "`any`"),
    "an empty any in a block": (HEAD + "  when: |\n    always()\n    any:\n    always()", 5, "`any`"),
    "an empty item": (WHEN + "\n    - always()", 4, "condition"),
    "an over-indented item": (WHEN + "file.is_test(target)\n      - file.generated(target)", 4, "indentation"),
    "a space after pkg": (HEAD + "  target: [a, pkg: requests]", 3, "`pkg:`"),
    "a date that does not exist": (HEAD + "  declared_date: 2027-06-31", 3, "`2027-06-31`"),
    "a backspace": (WHEN + "\"text.matches(target, '\\bfoo')\"", 4, "\\b"),
    "an unknown escape": (WHEN + "\"text.matches(target, '\\d+')\"", 4, "single quotes"),
    "curly quotes": (WHEN + "text.matches(target, “a”)", 4, "“a”", "straight"),
    "a tab indent": ("- id: r\n\tforbid: keep", 2, "tabs"),
    "cp1252": (HEAD.encode() + b"  message: caf\xe9", 3, "UTF-8"),
    "a control character after wide ones": ("# " + "é" * 40 + "\n# \x01\n" + HEAD * 3, 2, "control"),
    "deep nesting": ("[" * 500, 1, "nested"),
}

PROJECTS = {
    "unknown key": ("version: 1\ngroup: {}", 2, "`group`", "`groups`"),
    "unknown pack": ("use: [codbase]", 1, "`codbase`", "`codebase`"),
    "unknown version": ("version: 2", 1, "`2`"),
    "unknown member of an order": (PROJECT + "\norders: {layer_above: [domain, storge]}", 2, "`storge`", "`storage`"),
    "unknown rule in an exception": ("exceptions:\n  - {rule: gone, reason: x}", 2, "`gone`"),
    "unknown rule to adjust": ("use: codebase\nadjust: {no-cycle: {verb: ask}}", 2, "`no-cycle`", "`no-cycles`"),
    "adjusting a strict rule": ("use: codebase\nadjust: {secrets: {verb: ask}}", 2, "`secrets`"),
    "a group named as a fact": ("groups: {imports: [a]}", 1, "`imports`"),
    "ragged rows": ("tables:\n  t:\n    - [a, b]\n    - [c]", 4, "`t`"),
}


@pytest.mark.parametrize("situation", RULES)
def test_rule_file(repo, situation):
    text, *expected = RULES[situation]
    assert_one(problems(repo, text), *expected)


@pytest.mark.parametrize("situation", PROJECTS)
def test_project_file(repo, situation):
    text, *expected = PROJECTS[situation]
    assert_one(problems(repo, project=text), *expected)


def test_every_error_comes_at_once_with_its_line(repo):
    found = problems(
        repo, WHEN + "layer(target, domian)\n    - nope(target)\n- id: s\n  forbid: wirte", PROJECT + "\nuse: [x]"
    )
    assert [str(problem.place).removeprefix(".repolaw/") for problem in found] == [
        "project.yaml:2",
        "rules/rules.yaml:4",
        "rules/rules.yaml:5",
        "rules/rules.yaml:7",
    ]
    assert "4 |     - layer(target, domian)" in str(found[1])


def test_a_string_that_a_flow_list_split_is_not_guessed_at(repo):
    assert "comma" in problems(repo, HEAD + "  when: [text.matches(target, regex='a,b')]")[0].help


ACCEPTED = {
    "a colon in a string": WHEN + 'text.matches(target, "type: ignore")',
    "a colon after a name": WHEN + "text.matches(target, regex: ignore)",
    "a folded condition": WHEN + ">-\n      text.matches(target,\n      ': ignore # x')",
    "commas in a flow list": WHEN + "any: [layer(target, storage), layer(target, domain)]",
    "a flow list over two lines": HEAD + "  when: [layer(target,\n    domain)]",
    "quotes in a flow list": HEAD + "  when: [not data.value(a.json, 'A.*', _)]",
    "one condition with no list": HEAD + "  when: always()",
    "one rule with no list": "id: r\nforbid: keep",
    "several documents": "---\n---\n" + HEAD + "---\n",
    "an anchor": "- &s {id: s, forbid: keep, when: always()}\n- {<<: *s, id: r}",
    "utf-16": HEAD.encode("utf-16"),
    "a utf-8 mark": (HEAD + "  message: a  # note").encode("utf-8-sig"),
}


@pytest.mark.parametrize("situation", ACCEPTED)
def test_what_yaml_makes_awkward_is_read_as_meant(repo, situation):
    repo.policy(ACCEPTED[situation], PROJECT).write({"a/x": "type: ignore # x"})
    assert truth(repo.load().why("keep", "a/x")) is True


def test_no_type_is_guessed(repo):
    cells = ["no", "off", "NO", "1.10", "010", "0123456", "12:30", "2027-06-31", "null"]
    table = repo.policy(project=f"tables: {{t: [{', '.join(cells)}]}}").load().policy.tables["t"]
    assert [cell for [cell] in table.rows] == cells


@pytest.mark.parametrize("text", ["a:\tb\t\n", "{url: https://x.org/a?b=1}"])
def test_where_the_loaders_differ_the_stricter_names_the_line(text):
    if nodes.LOADER is yaml.BaseLoader:
        with pytest.raises(repolaw.PolicyError, match=r"f\.yaml:1"):
            nodes.documents("f.yaml", text.encode())
    else:
        assert nodes.documents("f.yaml", text.encode()) == [yaml.load(text, yaml.CBaseLoader)]
