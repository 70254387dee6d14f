"""`rules lint`: silent on sound policies, and a witness for each planted fault."""

import pytest
from conftest import TOP, workspace

import repolaw
from repolaw.authoring import lint

EVERY_PACK = """
use: [codebase, process, consequences, judge]
groups:
  layer: {high: high/, low: low/}
  context: ["app/{name}/"]
  secret: ["*.env"]
  owner_approval: [high/]
orders: {layer_above: [high, low]}
tables:
  approved_dependency: ["pkg:rich"]
  protected_branch: [main, "release/*"]
  required_approvals: [2]
  minimum_open_time: [2d]
  sign_off: [required]
  subject_form: ['^\\w+: ']
  changes_together: [[high/, low/]]
  max_changed_lines: [500]
  policy_owner: [ada]
"""
CONSEQUENCE = """
- id: dull
  action: {type: fs.delete}
  interest: {dimension: data_work}
  consequence: {type: loss, severity: low, recoverability: high, confidence: 0.1}
  non_obviousness: 0.1
  disclosure: {life: It goes., technical: unlink}
"""


def faults(repo, rules, project=""):
    return lint.find_faults(repo.policy(rules, project).workspace())


def pair(permit, forbid, kind="write"):
    return f"- {{id: p, permit: {kind}, {permit}}}\n- {{id: f, forbid: {kind}, {forbid}}}"


def when(*conditions):
    return f"when: {list(conditions)}"


def matches(pattern, subject="target"):
    return f'path.matches({subject}, "{pattern}")'


def found(repo, rules):
    """But for patterns that match no file, since there are no files."""
    return [fault for fault in faults(repo, rules) if fault.kind != "unused"]


def test_the_shipped_packs_are_sound(repo):
    repo.write(dict.fromkeys(["high/a.py", "low/a.py", "app/one/a.py", "prod.env"], ""))
    assert faults(repo, "", EVERY_PACK) == []


@pytest.mark.parametrize("name", ["agents", "prometheus"])
def test_no_rule_with_a_working_example_is_called_dead(name):
    assert {fault.kind for fault in lint.find_faults(workspace(repolaw.load(TOP / "tests/norms" / name)))} <= {
        "unused",
        "undecided",
    }


def test_the_example_is_sound(example):
    done = example.run("rules", "lint")
    assert done.returncode == 0
    assert done.stdout == "No faults.\n"


@pytest.mark.parametrize(
    ("rules", "witness"),
    [
        (pair("target: docs/", "target: '*.sql'"), "write docs/q.sql"),
        (pair("target: 'a/*/c'", "target: '*/b/'"), "write a/b/c"),
        (pair("target: 'pkg:a'", "target: 'pkg:a.b'", "import"), "pkg:a.b"),
        (pair(when(matches("a/", "file")), "target: b/", "import"), "b/q"),
        (pair(when("pr.label(urgent)"), when("pr.draft"), "merge"), "where pr.draft and pr.label(urgent)"),
        (pair(when("change.lines < 50"), when("change.lines > 48"), "commit"), "change.lines is 49"),
        (pair("target: 'feature/*'", when("is(forced)"), "push"), "feature/q --flag forced"),
        (pair("target: 'feature/*'", "target: '*-old'", "push"), "feature/-old"),
        (pair("target: 'v[0-5]*'", "target: 'v[3-9].0'", "create-ref"), "v3.0"),
        (pair("target: '/[a-m]*.py'", "target: '/[!a-k]x.*'"), "lx.py"),
        (pair("target: git", "target: git push", "run"), "git push"),
        (pair(when("actor == ada"), when("pr.title == wip"), "merge"), "pr.title is wip"),
        (pair(when("pr.label(L)", "L == a"), when("pr.label(L)", "L == b"), "merge"), "not decided"),
        (pair(when("actor == ada"), when("pr.draft"), "merge"), "actor is ada"),
        (pair(when("file.lines(target) < 10"), when("not file.generated(target)")), "file.lines(target) is 9"),
    ],
)
def test_a_clash_that_no_file_shows(repo, rules, witness):
    [fault] = found(repo, rules)
    assert fault.kind == "clash"
    assert fault.rule == "p"
    assert witness in fault.witness


@pytest.mark.parametrize(
    "rules",
    [
        pair("target: docs/", "target: src/"),
        pair("target: 'docs/*.md'", "target: 'src/**/*.md'"),
        pair("target: '*.md'", "target: '*.sql'"),
        pair("target: docs/", "target: ['*.sql', '!docs/']"),
        pair("target: 'pkg:a'", "target: 'pkg:ab'", "import"),
        pair("target: main", "target: 'release/*'", "push"),
        pair("target: git status", "target: git push", "run"),
        pair(when("pr.draft"), when("not pr.draft"), "merge"),
        pair(when("is(new)"), when("not is(new)")),
        pair(when("change.lines < 50"), when("change.lines >= 50"), "commit"),
        pair(when("actor == ada"), when("actor == lin"), "merge"),
        pair(when("count(A where pr.approved_by(A)) > 2"), when("count(B where pr.approved_by(B)) < 2"), "merge"),
        pair("target: docs/, overrides: f", "target: '*.sql'"),
        pair("target: docs/", "target: '*.sql', strength: strict"),
    ],
)
def test_no_false_clash(repo, rules):
    assert found(repo, rules) == []


@pytest.mark.parametrize(
    ("rules", "kind", "said"),
    [
        (f"- {{id: a, forbid: merge, {when('pr.draft', 'not pr.draft')}}}", "never-bears", "contradict"),
        (f"- {{id: a, forbid: commit, {when('change.lines > 9', 'change.lines < 5')}}}", "never-bears", "contradict"),
        (f"- {{id: a, forbid: write, target: a/, {when(matches('b/'))}}}", "never-bears", "no target meets"),
        (pair("target: a/, overrides: f", "target: a/b/"), "always-overruled", "a/b/q"),
        (
            pair(when("pr.draft", "pr.label(x)"), when("pr.draft") + ", strength: strict", "merge"),
            "always-overruled",
            "`f`",
        ),
        (CONSEQUENCE, "never-shown", "relevance"),
        ("- {id: a, forbid: read, last_reviewed: 2001-02-03}", "overdue", "2001-02-03"),
        ("""- {id: a, forbid: keep, when: ['text.matches(target, "(a+)+b")']}""", "slow-regex", "(a+)+"),
        ("- {id: a, permit: write, target: README.md}", "floating", "/README.md"),
    ],
)
def test_a_fault_in_a_rule(repo, rules, kind, said):
    [fault] = found(repo, rules)
    assert fault.kind == kind
    assert said in fault.message + fault.witness


@pytest.mark.parametrize(
    "rules",
    [
        pair("target: a/b/, overrides: f", "target: a/"),
        pair("target: a/, overrides: f, " + when("file.generated(target)"), "target: a/b/"),
        "- {id: a, forbid: read, last_reviewed: 2999-01-01}",
    ],
)
def test_a_rule_that_can_decide_is_left_alone(repo, rules):
    assert found(repo, rules) == []


@pytest.mark.parametrize(
    ("project", "kind", "said"),
    [
        ("groups: {old: [gone/]}", "unused", "`gone/` matches no file"),
        ("groups: {old: [expired/]}", "unused", "`expired/` matches no file"),
        ("exceptions: [{rule: a, file: b.py, reason: x}]", "unused", "matches nothing"),
        ("exceptions: [{rule: a, file: a.py, reason: x, until: 2001-02-03}]", "expired", "2001-02-03"),
    ],
)
def test_a_stale_decision(repo, project, kind, said):
    repo.write({"a.py": "import db", "b.py": ""})
    [fault] = faults(repo, "- {id: a, forbid: import, target: 'pkg:db'}", project)
    assert fault.kind == kind
    assert fault.place.file == ".repolaw/project.yaml"
    assert said in fault.message


def test_what_it_cannot_decide_is_said_and_does_not_fail(repo):
    repo.policy("""- {id: a, forbid: write, when: ['target =~ "^x{3}[0-9]y$"']}""")
    done = repo.run("rules", "lint")
    assert done.returncode == 0
    assert done.stdout.splitlines()[-1] == "No faults; 1 could not be decided."


def test_a_fault_fails_the_command(repo):
    done = repo.policy(pair(when("pr.label(urgent)"), when("pr.draft"), "merge")).run(
        "rules", "lint", "--format", "json"
    )
    assert done.returncode == 1
    assert '"clash"' in done.stdout


@pytest.mark.parametrize(
    ("pattern", "more", "kinds"),
    [("prnt", "", ["untried"]), ("print", "", []), ("eval", ", examples: {action: keep a.py, verdict: forbidden}", [])],
)
def test_a_code_pattern_that_never_matched_needs_an_example(repo, pattern, more, kinds):
    repo.policy(f"{{id: r, forbid: keep, when: 'code.matches(target, \"{pattern}($A)\")'{more}}}").write(
        {"a.py": "print(1)"}
    )
    assert [fault.kind for fault in lint.find_faults(repo.workspace())] == kinds


def test_a_rule_about_the_home_folder_can_bear(repo):
    assert repo.policy("{id: r, forbid: read, target: [~/.ssh/, //etc/]}").run("rules", "lint").returncode == 0
