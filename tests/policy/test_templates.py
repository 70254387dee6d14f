"""Rules that are `like` a template: the shipped ones in use, a team's own, and mistakes in both."""

import json

import pytest
import yaml
from conftest import outcomes, stopped_by
from conversing import Agent, bash, read, write

from repolaw import PolicyError
from repolaw.authoring import examples, lint
from repolaw.policy import templates

SHIPPED = templates.shipped_names()
SHORT_FILES = """\
- template: short-files
  parameters:
    in: {type: paths, optional: true}
    lines: {default: 3}
  forbid: keep
  target: ${in}
  when:
    - file.lines(target) > ${lines}
  message: ${target} has more than ${lines} lines
"""


def like(template, values, more=""):
    return f"- {{id: x, like: {template}, with: {{{values}}}{more}}}\n"


def problems(repo, rules):
    with pytest.raises(PolicyError) as raised:
        repo.policy(rules).load()
    return raised.value.problems


def test_ten_templates_are_shipped():
    assert len(SHIPPED) == 10


@pytest.mark.parametrize("name", SHIPPED)
def test_each_has_examples_both_ways_that_pass(repo, name):
    results = examples.run(repo.workspace(), name)
    assert {"forbidden", "permitted"} <= {result.example.expect.get("verdict") for result in results}
    assert [(result.example.name, result.fault) for result in results if result.fault] == []


def test_what_the_listing_prints_can_be_pasted_into_a_policy(repo):
    rules = []
    for name in ("banned-call", "required-header", "required-flag"):
        lines = repo.run("rules", "templates", name).stdout.splitlines()
        [rule, *shown] = yaml.safe_load("\n".join(line for line in lines if line.startswith("  - ")))
        rules.append(rule | {"id": name, "examples": shown})
    for rule in rules:
        results = examples.run(repo.policy(json.dumps([rule])).workspace())
        assert len(results) >= 6
        assert [result.fault for result in results if result.fault] == []


def test_the_samples_are_enforced_somewhere_and_have_no_faults(repo):
    listed = repo.json("rules", "templates")["templates"]
    repo.policy(json.dumps([each["sample"] | {"id": each["name"]} for each in listed]))
    kinds = {finding.kind for finding in lint.find_faults(repo.workspace())}
    assert kinds <= {"unused", "untried"}


def test_the_listing_needs_no_policy(tmp_path, repo):
    (tmp_path / "empty").mkdir()
    assert "banned-call: " in repo.run("rules", "templates", cwd=tmp_path / "empty").stdout


@pytest.mark.parametrize(
    ("calls", "path", "code"),
    [
        ("os.Exit", "a.go", 'package a\nimport system "os"\nfunc f() { system.Exit(1) }'),
        ("console.log", "a.ts", "console.log(1)"),
        ("'*.unwrap'", "src/lib.rs", "fn f() { g().unwrap(); }"),
        ("dbg!", "src/lib.rs", "fn f() { dbg!(1); }"),
        ("[eval, print]", "a.py", "print(1)"),
    ],
)
def test_a_banned_call_is_found_in_each_language(repo, calls, path, code):
    repo.policy(like("banned-call", f"calls: {calls}")).write({path: code})
    assert outcomes(repo.load().check()) == {"x": "applied"}


@pytest.mark.parametrize(
    ("imports", "path", "code"),
    [
        ("net/http", "a.go", 'package a\nimport _ "net/http/pprof"'),
        ("chart.js", "a.ts", 'import "chart.js"'),
        ("'@acme/db'", "a.ts", 'import "@acme/db/pool"'),
        ("app.db", "a.py", "import app.db"),
        ("app/db.py", "a.py", "import app.db"),
    ],
)
def test_a_banned_import_may_be_a_package_or_a_path(repo, imports, path, code):
    repo.policy(like("banned-import", f"imports: [{imports}]")).write({path: code, "app/db.py": ""})
    assert outcomes(repo.load().check()) == {"x": "applied"}


def test_a_list_of_paths_may_only_take_out(repo):
    repo.policy(like("banned-call", "calls: print, in: ['!tests/']"))
    assert repo.write({"tests/a.py": "print(1)"}).load().check().verdict == "permitted"
    assert repo.write({"a.py": "print(1)"}).load().check().verdict == "forbidden"


def test_a_rule_adds_conditions_and_replaces_other_keys(repo):
    more = ", unless: [file.is_test(target)], message: no printing, verb: advise"
    repo.policy(like("banned-call", "calls: print", more)).write({"a.py": "print(1)", "test_a.py": "print(1)"})
    [(ruling, bearing)] = [pair for pair in repo.load().check().bearings() if pair[1].rule == "x"]
    assert ruling.action.target == "a.py"
    assert bearing.outcome == "advised"
    assert bearing.matches[0].message == "no printing"


def test_a_pull_request_is_judged_as_a_whole_and_a_commit_by_itself(repo):
    repo.policy(like("change-together", "changing: api/, needs: ['{NEWS,CHANGES}', docs/]")).commit()
    repo.git("switch", "-qc", "pr")
    repo.write({"api/a.txt": "a"}).git("add", "-A")
    assert stopped_by("x", repo.run("check", "--staged"))
    repo.commit()
    repo.commit({"NEWS": "a"})
    assert "and not `docs/`" in repo.run("check", "--base", "main").stdout
    repo.commit({"docs/a.md": "a"})
    assert repo.run("check", "--base", "main").returncode == 0


def test_an_agent_may_commit_once_the_tests_have_passed_since_its_edit(repo):
    repo.policy(like("run-before", "run: make test, before: commit, after_editing: '*.go'")).commit()
    agent = Agent(repo.root)
    agent.do(write(repo.root / "a.go"), lambda: repo.write({"a.go": "package a"}))
    assert agent.propose(bash("git commit -am mend")).decision == "deny"
    agent.do(bash("make test"))
    assert agent.propose(bash("git commit -am mend")).decision != "deny"


@pytest.mark.parametrize(("first", "verdict"), [("make test", "allow"), ("go test ./...", "allow"), ("go vet", "deny")])
def test_either_of_two_commands_may_do(repo, first, verdict):
    repo.policy(like("run-before", "run: '{make test,go test}', before: push")).commit()
    agent = Agent(repo.root)
    agent.do(bash(f"CI=1 {first}"))
    assert (agent.propose(bash("git push")).decision == "deny") == (verdict == "deny")


def test_an_agent_may_edit_once_it_has_read(repo):
    repo.policy(like("read-first", "read: docs/db.md, before_editing: db/")).commit({"docs/db.md": "Mind."})
    agent = Agent(repo.root)
    assert agent.propose(write(repo.root / "db/a.sql")).decision == "deny"
    agent.do(read(repo.root / "docs/db.md"))
    assert agent.propose(write(repo.root / "db/a.sql")).decision != "deny"


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("git commit -m a", "forbidden"),
        ("git commit -sm a", "permitted"),
        ("git commit --signoff -m a", "permitted"),
        ("git commit -m -s", "forbidden"),
        ("git commit $FLAGS -m a", "undetermined"),
    ],
)
def test_two_spellings_of_a_required_flag_are_one_flag(repo, line, verdict):
    repo.policy(like("required-flag", "command: git commit, flags: [-s, --signoff]")).commit()
    assert repo.load().why("shell", line).verdict == verdict


@pytest.mark.parametrize(
    ("values", "line", "verdict"),
    [
        ("command: uv run, flags: --frozen", "uv run --with a --frozen pytest", "permitted"),
        ("command: uv run, flags: --frozen", "uv run pytest --frozen", "forbidden"),
        ("command: go test, flags: -tags *e2e*", "go test -tags e2e,slow ./a", "permitted"),
        ("command: go test, flags: -tags *e2e*", "go test -tags=e2e ./a", "permitted"),
        ("command: go test, flags: -tags *e2e*", "go test -tags=slow ./e2e", "forbidden"),
    ],
)
def test_a_flag_and_its_value_must_be_the_command_s_own(repo, values, line, verdict):
    assert repo.policy(like("required-flag", values)).load().why("shell", line).verdict == verdict


def test_a_team_s_template_takes_defaults_and_drops_what_is_left_out(repo):
    repo.policy(SHORT_FILES + like("short-files", "")).write({"a.txt": "1\n2\n3\n", "b/c.txt": "1\n2\n3\n4\n"})
    assert "b/c.txt has more than `3` lines" in repo.run("check").stdout
    assert repo.policy(SHORT_FILES + like("short-files", "in: a.txt")).load().check().verdict == "permitted"
    assert repo.policy(SHORT_FILES + like("short-files", "in: a.txt, lines: 2")).load().check().verdict == "forbidden"


def test_a_team_s_template_takes_the_place_of_a_shipped_one(repo):
    rules = SHORT_FILES.replace("short-files", "never-edit") + like("never-edit", "lines: 1")
    assert repo.policy(rules).write({"a.txt": "1\n2\n"}).load().check().verdict == "forbidden"


def test_a_value_cannot_change_the_meaning_of_a_condition(repo):
    template = "- {template: t, parameters: {name: {}}, forbid: keep, when: ['path.name(target) == ${name}']}\n"
    repo.policy(template + like("t", """name: 'a" or always or "b'""")).write({"c.txt": ""})
    assert repo.load().check().verdict == "permitted"


@pytest.mark.parametrize(
    ("rules", "message", "hint"),
    [
        (like("banned-cal", ""), "there is no template `banned-cal`", "`banned-call`"),
        (like("banned-call", ""), "needs `calls`", "rules templates banned-call"),
        (like("banned-call", "call: print"), "`call` is not a parameter", "`calls`"),
        (like("banned-call", "calls: print, eval"), "`eval` is not a parameter", "`[ ]`"),
        (like("banned-call", "calls: []"), "`calls` is empty", "give it a value"),
        (like("banned-flag", "command: git push, flags: force"), "`force` is not a flag", "dashes"),
        (like("run-before", "run: make && make test, before: commit"), "would never match", "one command"),
        (SHORT_FILES.replace("> ${lines}", "> ${line}"), "`line` is not a parameter", "`lines`"),
        (SHORT_FILES.replace("${in}", "a"), "does not use its parameter `in`", "remove it"),
        (SHORT_FILES.replace("file.lines", "file.line"), "file.line", "file.lines"),
        (SHORT_FILES + SHORT_FILES, "is already at", "rename one"),
        ("- {id: x, forbid: keep, when: ['file.lines(target) > ${lines}']}", "names its parameter", "quotes"),
        ("- {id: x, forbid: keep, when: ['file.lines(target) > [1, 2]']}", "cannot be used here", "one item"),
        (
            "- {id: x, forbid: commit, examples: [{action: commit, journal: [made a], verdict: permitted}]}",
            "made a",
            "ran",
        ),
    ],
)
def test_a_mistake_names_its_place_and_the_way_out(repo, rules, message, hint):
    problem = problems(repo, rules)[0]
    assert problem.place.file == ".repolaw/rules/rules.yaml"
    assert message in problem.message
    assert hint in problem.help


@pytest.mark.parametrize(
    ("condition", "forbidden"),
    [
        ('path.matches(target, ["*.txt", "!b.txt"])', ["a.txt"]),
        ('path.name(target) == ["a.txt", "c.md"]', ["a.txt", "c.md"]),
        ('path.name(target) != ["a.txt", "c.md"]', ["b.txt"]),
    ],
)
def test_a_condition_takes_a_list(repo, condition, forbidden):
    repo.policy(json.dumps([{"id": "x", "forbid": "keep", "when": [condition]}]))
    report = repo.write({"a.txt": "", "b.txt": "", "c.md": ""}).load().check()
    assert [ruling.action.target for ruling in report.rulings if ruling.verdict == "forbidden"] == forbidden
