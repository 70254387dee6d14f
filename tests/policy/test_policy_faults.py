"""Rules that load, and can never do what they seem to."""

import json

import pytest


def rule(kind, *when, **more):
    return json.dumps({"id": "r", "forbid": kind, "when": list(when), **more})


def kinds(repo, rules="", project=""):
    return [fault.kind for fault in repo.policy(rules, project).load().policy.faults]


@pytest.mark.parametrize(
    ("rules", "kind"),
    [
        (rule("merge", "pr.label(WIP)"), "lone-variable"),
        (rule("merge", "pr.base == Main"), "lone-variable"),
        (rule("merge", "pr.label(WIP)", message="it is WIP"), "lone-variable"),
        (rule("merge", "pr.label(WIP) or pr.check(WIP, failure)"), "lone-variable"),
        ("- {define: wip, when: ['pr.label(WIP)']}", "lone-variable"),
        (rule("keep", "path.folder(target) == 'app/core/'"), "impossible-path"),
        (rule("keep", "'./app' != path.folder(target)"), "impossible-path"),
        (rule("keep", "F == path.folder(target)", "F == '/app'"), "impossible-path"),
        (rule("keep", "path.folder(target) == ''"), "impossible-path"),
        (rule("keep", "path.name(target) == 'app/a.py'"), "impossible-path"),
        (rule("write", "target == 'src/*.py'"), "impossible-path"),
        (rule("write", "not target == 'docs/'"), "impossible-path"),
        (rule("import", "file == 'app/'"), "impossible-path"),
        (rule("import", "target == 'requests'"), "impossible-path"),
        (rule("merge", "changed(F)", "F == './a'"), "impossible-path"),
        (rule("keep", "target =~ '^/app'"), "impossible-path"),
        (rule("write", r"target =~ '^\./app/'"), "impossible-path"),
        (rule("keep", "path.folder(target) =~ 'core/$'"), "impossible-path"),
        (rule("push", "pr.draft"), "unenforced"),
        (rule("merge", "journal.ran('pytest')"), "unenforced"),
        (rule("merge", "actor.is_agent"), "unenforced"),
        (rule("write", "is(direct)", "not pr.label('ok')"), "unenforced"),
        (rule("shell", "commit.subject == 'a'"), "unenforced"),
        (rule("finish", "not commit.subject =~ 'a'"), "unenforced"),
    ],
)
def test_a_rule_with_a_fault(repo, rules, kind):
    assert kinds(repo, rules) == [kind]


@pytest.mark.parametrize(
    "rules",
    [
        rule("merge", "pr.label('WIP')", "pr.check(_, failure)"),
        rule("merge", "pr.label(L)", message="it has ${L}"),
        rule("merge", "count(W where pr.approved_by(W)) < 2"),
        rule("keep", "F == path.folder(target)", "not path.exists('${F}/README.md')"),
        rule("keep", "text.matches(target, '(?P<Word>a+)')", "Word != 'a'"),
        rule("keep", "path.folder(target) == '.' or path.name(target) == '[id].tsx'"),
        rule("import", "target == 'internal/db/'"),
        rule("write", "target == '/etc/hosts'"),
        rule("write", "target =~ '^/etc/'"),
        rule("keep", "target =~ '^/?app'", "target =~ '^/a|^b'", "target =~ '^./a'"),
        rule("import", "target =~ 'db/$'"),
        rule("push", "target == 'origin/*'"),
        rule(["push", "merge"], "pr.draft"),
        rule("push", "pr.draft or is(forced)"),
        rule("push", "pr.draft", status="deprecated"),
    ],
)
def test_a_sound_rule(repo, rules):
    assert kinds(repo, rules) == []


@pytest.mark.parametrize(
    ("project", "said"),
    [
        ("{use: codebase, groups: {layers: {a: a/}}, orders: {layer_above: [a]}}", "did you mean `layer`?"),
        ("{use: codebase, groups: {secrets: ['*.env']}}", "did you mean `secret`?"),
        ("{use: process, tables: {required-approval: 2}}", "did you mean `required_approvals`?"),
        ("{groups: {generate: [gen/]}}", "did you mean `generated`?"),
        ("{tables: {required_approvals: 2}}", "add `process` to `use`"),
        ("{use: codebase, groups: {layer: {a: a/}}}", "checks nothing until `layer_above` is declared"),
    ],
)
def test_a_decision_that_misses_its_pack(repo, project, said):
    [fault] = repo.policy(project=project).load().policy.faults
    assert said in fault.message


def test_a_name_that_the_team_s_own_rule_reads_is_no_miss(repo):
    assert (
        kinds(repo, rule("keep", "imports.reach(target, layers, a)"), "{use: codebase, groups: {layers: {a: a/}}}")
        == []
    )


def test_lint_fails_and_check_tells_in_one_line_also_from_the_cache(repo):
    repo.policy(rule("merge", "pr.label(WIP)")).write({"a.txt": ""})
    assert repo.run("rules", "lint").returncode == 1
    done = repo.run("check")
    assert done.returncode == 0
    assert done.stdout.splitlines()[0].startswith("fault: r  .repolaw/rules/rules.yaml:1: `WIP` is a variable")
    assert done.stdout.count("WIP") == 2
