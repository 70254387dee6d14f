"""`include`: a team's rules bear in its folder, and a team lifts only what it is let."""

import json
import random

import pytest
import random_changes
from conftest import Repo, outcomes
from conversing import Agent, bash, write
from reference_checks import exhaustive
from serving import call, decision, hook, server_for

import repolaw
from repolaw.authoring import examples, lint
from repolaw.model.errors import PolicyError
from repolaw.server import control

ROOT = ".repolaw/project.yaml"
PROJECT = "teams/pay/.repolaw/project.yaml"
RULES = "teams/pay/.repolaw/rules/r.yaml"
NO_TODO = "- {id: no-todo, forbid: keep, when: ['text.matches(target, \"TODO\")']}\n"
OVERRIDABLE = NO_TODO.replace("]}", "], overridable: true}")
TODOS = {"teams/pay/a.txt": "TODO", "teams/web/a.txt": "TODO"}
LIFTS = {
    "overrides": {RULES: "{id: ours, permit: keep, overrides: no-todo}"},
    "exceptions": {PROJECT: "exceptions: [{rule: no-todo, reason: ours}]"},
    "a status": {PROJECT: "adjust: {no-todo: {status: deprecated}}"},
    "a verb": {PROJECT: "adjust: {no-todo: {verb: advise}}"},
    "waivable": {PROJECT: "waivable: no-todo"},
}


@pytest.fixture
def teams(repo):
    return repo.write({ROOT: "include: ['teams/*']", PROJECT: "", "teams/web/b.txt": ""})


def failing(repo, **options):
    report = repo.load().check(**options)
    return {
        (bearing.rule, match.path) for _, bearing in report.bearings() if bearing.objects for match in bearing.matches
    }


def test_two_teams_may_use_one_id_and_each_keeps_to_its_folder(teams):
    teams.write({RULES: NO_TODO, RULES.replace("pay", "web"): NO_TODO, "a.txt": "TODO", **TODOS})
    assert failing(teams) == {("teams/pay/no-todo", "teams/pay/a.txt"), ("teams/web/no-todo", "teams/web/a.txt")}


@pytest.mark.parametrize(
    "condition",
    [
        'path.matches(target, "src/")',
        'path.matches(target, "{src/,nothing}")',
        'path.matches(target, ["*.txt", "!/b.txt"])',
        'target == "src/a.txt"',
        "target =~ '^src/'",
        'path.folder(target) == "src"',
        'F == path.folder(target) and path.exists("${F}/a.txt")',
        'path.exists("/b.txt") and name.matches(target, "src/*")',
        'path.exists("../web/b.txt") and path.name(target) == "a.txt"',
        "listed(target)",
        "pattern(P) and path.matches(target, P)",
        "own(target)",
        'text.matches(F, "^x") and F == target',
    ],
)
def test_paths_start_at_the_team_s_folder(teams, condition):
    project = "{tables: {listed: src/a.txt, pattern: src/}, groups: {own: src/}}"
    teams.write({PROJECT: project, RULES: json.dumps({"id": "r", "forbid": "keep", "when": [condition]})})
    teams.write({"teams/pay/src/a.txt": "x", "teams/pay/b.txt": "", "src/a.txt": "x", "teams/web/src/a.txt": "x"})
    assert failing(teams) == {("teams/pay/r", "teams/pay/src/a.txt")}
    assert "never-bears" not in [fault.kind for fault in lint.find_faults(teams.workspace())]


@pytest.mark.parametrize("seed", range(6))
def test_a_team_finds_what_its_policy_would_as_a_root(tmp_path, seed):
    chance = random.Random(seed)
    local = [
        rule
        for rule in random_changes.RULES
        if not any(word in rule for word in ("pkg:", "owner", "module", "package", "permit"))
    ]
    rules = "".join(f"- {rule}\n" for rule in chance.sample(local, 6))
    alone = Repo(tmp_path / "whole" / "t").policy(
        rules, json.dumps({"use": "codebase", "groups": random_changes.GROUPS})
    )
    alone.write({"pyproject.toml": "[project]\nname = 't'\n"})
    for _ in range(8):
        alone.write(
            {
                path: text
                for path, text in random_changes.step(chance, alone.root, [".py", ".md"], 6).files.items()
                if path != ".gitattributes"
            }
        )
    expected = {(f"t/{each.rule}", f"t/{each.path}") for each in exhaustive(alone)}
    whole = Repo(tmp_path / "whole").policy("", "include: t")
    assert {(each.rule, each.path) for each in exhaustive(whole)} == expected
    assert expected


def test_each_team_has_its_own_layers_and_the_root_s_rules_are_told_once(teams):
    layers = "{use: codebase, groups: {layer: {top: top/, low: low/}}, orders: {layer_above: [top, low]}}"
    teams.write({ROOT: "{use: codebase, include: 'teams/*'}", PROJECT: layers})
    teams.write({"teams/pay/top/a.ts": "import '../low/b'", "teams/pay/low/b.ts": "import '../top/a'"})
    assert {rule for rule, _ in failing(teams)} == {"teams/pay/layers-point-down", "no-cycles"}


def test_a_team_uses_the_root_s_groups_and_templates(teams):
    template = "{template: word, parameters: {in: {type: paths}}, forbid: keep, target: '${in}', when: code(target)}"
    teams.policy(template, "{include: 'teams/*', groups: {code: '*.py'}}")
    teams.write({RULES: "{id: r, like: word, with: {in: src/}}", "teams/pay/src/a.py": "", "teams/pay/src/a.md": ""})
    assert failing(teams) == {("teams/pay/r", "teams/pay/src/a.py")}


@pytest.mark.parametrize("way", LIFTS)
def test_a_team_cannot_lift_an_outer_rule(teams, way):
    teams.write({".repolaw/rules/rules.yaml": NO_TODO, **LIFTS[way]})
    with pytest.raises(PolicyError, match=r"the team teams/pay cannot .* `no-todo`: it is not overridable"):
        teams.load()


@pytest.mark.parametrize("way", LIFTS)
def test_an_overridable_rule_is_lifted_in_the_team_s_folder_alone(teams, way):
    teams.write({".repolaw/rules/rules.yaml": OVERRIDABLE, **LIFTS[way]})
    teams.write(dict.fromkeys(TODOS, "TODO # repolaw: allow no-todo -- ours"))
    assert failing(teams) == {("no-todo", "teams/web/a.txt")}


@pytest.mark.parametrize("true", ["true", "True", "yes"])
def test_the_root_makes_a_pack_s_rule_overridable(teams, true):
    teams.write({ROOT: f"use: codebase\ninclude: 'teams/*'\nadjust:\n  code-has-tests:\n    overridable: {true}\n"})
    teams.write({PROJECT: "adjust: {code-has-tests: {verb: forbid}}", "teams/pay/a.py": "", "teams/web/a.py": ""})
    assert failing(teams) == {("teams/pay/code-has-tests", "teams/pay/a.py")}


@pytest.mark.parametrize("rule", [NO_TODO, OVERRIDABLE])
def test_a_team_s_permit_is_overruled_and_makes_no_conflict(teams, rule):
    teams.write({".repolaw/rules/rules.yaml": rule, RULES: "{id: ours, permit: keep}", **TODOS})
    report = teams.load().why("keep", "teams/pay/a.txt")
    assert report.verdict == "forbidden"
    assert outcomes(report) == {"no-todo": "applied", "teams/pay/ours": "overruled"}
    assert {bearing.whose for _, bearing in report.bearings()} == {"root", "pack base", "team teams/pay"}
    assert "teams/pay/ours (permit; team teams/pay)" in teams.run("why", "keep", "teams/pay/a.txt").stdout


def test_an_inner_team_is_to_an_outer_as_that_is_to_the_root(teams):
    teams.write({ROOT: "include: ['teams/**']", RULES: NO_TODO, "teams/pay/eu/a.txt": "TODO"})
    teams.write({"teams/pay/eu/.repolaw/rules/r.yaml": "{id: ours, permit: keep}"})
    assert teams.load().check().verdict == "forbidden"
    with pytest.raises(PolicyError, match="not overridable"):
        teams.write({"teams/pay/eu/.repolaw/project.yaml": "exceptions: [{rule: no-todo, reason: ours}]"}).load()


@pytest.mark.parametrize(
    "files",
    [
        {PROJECT: "ignore: ['*']"},
        {PROJECT: "groups: {code: nothing/}"},
        {"teams/pay/.repolaw/hidden.py": "TODO", "teams/pay/a.txt": ""},
    ],
    ids=["ignore", "a group of the same name", "code among the policy's files"],
)
def test_nothing_else_of_a_team_s_hides_a_file_from_the_root(teams, files):
    teams.policy(
        NO_TODO.replace("when: [", "when: [code(target), "), "{include: 'teams/*', groups: {code: teams/pay/}}"
    )
    assert [rule for rule, _ in failing(teams.write(TODOS | files))] == ["no-todo"]


def test_a_team_s_ignore_keeps_its_own_rules_away(teams):
    teams.write({PROJECT: "ignore: old/", RULES: NO_TODO, "teams/pay/old/a.txt": "TODO", **TODOS})
    assert failing(teams) == {("teams/pay/no-todo", "teams/pay/a.txt")}


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"teams/pay/.repolaw/baseline.yaml": "version: 1"}, "only the root has a baseline"),
        ({"teams/pay/.repolaw/programs/p.yaml": "- {command: rm}"}, "only the root says what programs do"),
        ({"teams/pay/.repolaw/rules.yaml": NO_TODO}, "would not read this file"),
        ({"teams/pay/.repolaw/rules/r.txt": NO_TODO}, "would skip this one"),
        ({PROJECT: "aliases: {'~/': app/}"}, "only the root can decide `aliases`"),
        ({PROJECT: "include: sub"}, "only the root can decide `include`"),
        ({PROJECT: "groups: {generated: '*'}"}, "only the root can declare `generated`"),
        ({PROJECT: "use: [{name: a, path: a}]"}, "only the root can use a shared pack"),
        ({PROJECT: "exceptions: [{rule: no-todo, file: ../web/, reason: ours}]"}, "could reach files outside"),
        ({RULES: "{id: r, forbid: tool}"}, "`tool` is not tied to a folder"),
        ({RULES: "{id: r, forbid: read, target: ~/.ssh/}"}, "could never match"),
        ({RULES: "{id: r, forbid: write, target: ../web/}"}, "could never match"),
        ({RULES: "{id: r, permit: repo}"}, "`repo` is not tied to a folder"),
        ({RULES: "{id: r, forbid: keep, target: ../../../x/}"}, "leaves its folder"),
        ({RULES: "{id: r, forbid: keep, strength: strict, overridable: true}"}, "cannot be `overridable`"),
    ],
)
def test_what_a_team_cannot_say_is_refused(teams, files, says):
    with pytest.raises(PolicyError, match=says):
        teams.write({".repolaw/rules/rules.yaml": OVERRIDABLE, **files}).load()


def test_a_rule_about_commits_bears_if_the_commit_touches_the_folder(teams):
    teams.write({RULES: "{id: r, forbid: commit, unless: 'changed(\"/NEWS.md\")'}"}).commit()
    teams.write({"teams/web/a.txt": ""}).git("add", "-A")
    assert teams.load().check(staged=True).verdict == "permitted"
    teams.write({"teams/pay/a.txt": "", "NEWS.md": ""}).git("add", "-A")
    assert teams.load().check(staged=True).verdict == "forbidden"
    teams.write({"teams/pay/NEWS.md": ""}).git("add", "-A")
    assert teams.load().check(staged=True).verdict == "permitted"


def test_a_team_s_permit_is_for_a_commit_that_touches_nothing_else(teams):
    teams.write({".repolaw/rules/rules.yaml": "{id: r, forbid: commit, overridable: true}"})
    teams.write({RULES: "{id: ours, permit: commit, overrides: r}"}).commit()
    teams.write({"teams/pay/a.txt": ""}).git("add", "-A")
    assert teams.load().check(staged=True).verdict == "permitted"
    teams.write({"teams/web/a.txt": ""}).git("add", "-A")
    assert teams.load().check(staged=True).verdict == "forbidden"


def test_a_rule_about_commands_bears_where_they_run(teams):
    teams.write({RULES: "{id: r, like: use-instead, with: {use: pnpm, instead_of: npm}}"}).commit()
    assert Agent(teams.root).propose(bash("npm ci")).decision == ""
    assert Agent(teams.root).propose(bash("cd teams/pay && npm ci")).decision == "deny"
    assert Agent(teams.root / "teams/pay").propose(bash("npm ci")).decision == "deny"


def test_a_rule_about_the_team_s_edits_bears_wherever_the_command_runs(teams):
    rule = "{id: r, like: run-before, with: {run: make test, before: commit, after_editing: '*.py'}}"
    agent = Agent(teams.write({RULES: rule}).root)
    teams.commit()
    agent.do(write(teams.root / "teams/web/a.py"))
    assert agent.propose(bash("git commit -am a")).decision == ""
    agent.do(write(teams.root / "teams/pay/a.py"))
    assert agent.propose(bash("git commit -am a")).decision == "deny"


def test_from_inside_the_folder_the_answer_is_the_root_s(teams):
    teams.write({".repolaw/rules/rules.yaml": NO_TODO}).commit()
    teams.git("switch", "-qc", "topic")
    teams.commit(TODOS)
    for arguments in (["check"], ["check", "--base", "main"], ["rules", "list"]):
        assert teams.run("-C", "teams/pay", *arguments).stdout == teams.run(*arguments).stdout
    assert Agent(teams.root / "teams/pay").propose(write(teams.root / "teams/pay/c.txt", "TODO")).decision == "deny"


def test_the_root_s_server_answers_in_a_team_s_folder(teams):
    teams.write({".repolaw/rules/rules.yaml": NO_TODO}).commit()
    folder = teams.root / "teams/pay"
    with server_for(teams.root):
        assert decision(hook(folder, call(folder, "Write", file_path="c.txt", content="TODO"))) == "deny"
        assert control.status(str(folder)).pid is None


def test_a_change_that_leaves_the_root_is_judged_by_the_base_s_root(teams):
    teams.write({".repolaw/rules/rules.yaml": NO_TODO}).commit()
    teams.git("switch", "-qc", "topic")
    teams.commit({ROOT: "", **TODOS})
    assert teams.run("-C", "teams/pay", "check", "--base", "main").returncode == 1


def test_a_turn_that_deletes_a_team_s_rule_unasked_is_judged_by_it(teams):
    teams.write({RULES: NO_TODO}).commit()
    agent = Agent(teams.root)
    agent.start()
    teams.write({RULES: None, **TODOS})
    assert "teams/pay/no-todo" in agent.stop().reason


def test_a_nested_policy_that_is_not_included_stays_a_root(teams):
    teams.write({"teams/pay/sample/.repolaw/rules/r.yaml": NO_TODO, "teams/pay/sample/a.txt": "TODO"})
    assert teams.load().check().verdict == "permitted"
    assert repolaw.load(teams.root / "teams/pay/sample").check().verdict == "forbidden"


def test_a_pattern_that_includes_nothing_is_a_fault(repo):
    done = repo.policy("", "include: 'servics/*'").write({"services/a/.repolaw/project.yaml": ""}).run("rules", "lint")
    assert done.returncode == 1
    assert "`servics/*` includes nothing" in done.stdout


def test_a_team_s_examples_and_quotations_start_at_its_folder(teams):
    rules = """
        - id: r
          forbid: [write, run]
          when: ['path.matches(target, "gen/") or command.is(make)']
          source: {file: GUIDE.md, quote: Hands off.}
          examples:
            - {action: write gen/a, content: "", verdict: forbidden}
            - {action: shell make, verdict: forbidden}
            - {action: write a, content: "", outcome: silent}
        """
    teams.write({RULES: rules, "teams/pay/GUIDE.md": "Hands off."})
    assert [result.fault for result in examples.run(teams.workspace())] == ["", "", ""]
    assert teams.run("rules", "verify").returncode == 0


def test_the_way_to_lift_a_team_s_rule_works_as_it_is_told(teams):
    [ruling] = teams.write({RULES: NO_TODO, **TODOS}).json("check")["rulings"]
    lift = ruling["circle"][-1]["lift"]
    assert lift.endswith(f"to `exceptions` in {PROJECT}")
    exception = lift[lift.index("{") : lift.index("}") + 1]
    assert teams.write({PROJECT: f"exceptions: [{exception}]"}).load().check().verdict == "permitted"


@pytest.mark.parametrize("who", ["@acme/pay", "ACME/PAY", "kim", "teams/pay/"])
def test_one_owner_s_findings(teams, who):
    teams.policy(NO_TODO, "{include: 'teams/*', tables: {member: [[acme/pay, kim]]}}")
    teams.commit({"CODEOWNERS": "* @lin\n/teams/pay/ @acme/pay\n"})
    teams.write(TODOS).git("add", "-A")
    assert failing(teams, owner=who) == {("no-todo", "teams/pay/a.txt")}
    assert failing(teams, owner=who, staged=True) == {("no-todo", "teams/pay/a.txt")}
    teams.write({"teams/pay/a.txt": ""}).git("add", "-A")
    assert teams.load().check(owner=who).verdict == "permitted"
    assert teams.load().check(owner=who, staged=True).verdict == "permitted"


@pytest.mark.parametrize(("files", "says"), [({}, "there is none"), ({"CODEOWNERS": "* @lin"}, "did you mean `lin`")])
def test_an_owner_that_nothing_names_is_an_error(teams, files, says):
    done = teams.write(files).run("check", "--owner", "linn")
    assert done.returncode == 2
    assert says in done.stderr


def test_an_owner_of_none_of_the_files_is_an_error(teams):
    assert teams.run("check", "--owner", "teams/pay", "teams/web").returncode == 2


def test_an_adjusted_rule_keeps_its_baseline_its_exceptions_and_its_name(teams):
    teams.policy(OVERRIDABLE, "{include: 'teams/*', exceptions: [{rule: no-todo, file: e.txt, reason: so}]}")
    teams.write({"teams/pay/b.txt": "TODO", "teams/pay/e.txt": "TODO"}).run("baseline")
    teams.write({PROJECT: "adjust: {no-todo: {verb: ask}}", "teams/pay/new.txt": "TODO"})
    assert failing(teams) == failing(teams, rules=["no-todo"]) == {("teams/pay/no-todo", "teams/pay/new.txt")}
    assert teams.load().check().coverage.unused == ()


def test_a_team_may_close_a_rule_to_the_teams_inside_it(teams):
    teams.policy(OVERRIDABLE, "include: 'teams/**'").write({PROJECT: "adjust: {no-todo: {overridable: false}}"})
    with pytest.raises(PolicyError, match="cannot override `teams/pay/no-todo`"):
        teams.write({"teams/pay/eu/.repolaw/rules/r.yaml": LIFTS["overrides"][RULES]}).load()


def test_a_team_that_adjusts_its_own_use_of_a_pack_leaves_the_root_s_as_it_is(teams):
    teams.write({ROOT: "{use: codebase, include: 'teams/*'}", "teams/pay/a.py": ""})
    teams.write({PROJECT: "{use: codebase, adjust: {code-has-tests: {status: deprecated}}}"})
    assert outcomes(teams.load().check()) == {"code-has-tests": "advised"}


def test_init_in_an_included_folder_starts_a_team(teams):
    assert "as a team's" in teams.run("-C", "teams/web", "init").stdout
    assert teams.run("-C", "teams/web", "check").returncode == 0
