"""The action's own script, through a pull request's life."""

import json
import subprocess

import pytest
from conftest import TOP, UNTIL_THE_TEST_ENDS, tool
from github_site import GATE, ONE_JOB, RELAY, GitHub
from stand_in import recipe, recipe_texts, serving

PROJECT = ".repolaw/project.yaml"
RULES = ".repolaw/rules/rules.yaml"
APPROVED_ONCE = {PROJECT: "{use: process, tables: {required_approvals: 1}}"}
NO_DB = {RULES: "- {id: no-db, forbid: import, target: ['pkg:db']}"}


@pytest.fixture
def site(tmp_path):
    def start(files):
        github = GitHub(tmp_path, files)
        github.url = UNTIL_THE_TEST_ENDS.enter_context(serving(github))
        return github

    return start


def state_after(github, event, number=1, **options):
    done = github.relay(event, github.head(number), **options)
    assert done.returncode == 0, done.stderr
    return github.status(github.head(number))["state"]


@pytest.mark.parametrize("fork", [False, True], ids=["from a branch", "from a fork"])
def test_a_pull_request_s_life(site, fork):
    github = site(APPROVED_ONCE | NO_DB)
    github.push(1, {"a.py": "import db"}, fork=fork)
    assert state_after(github, "pull_request") == "failure"
    assert "no-db" in github.summary.read_text()
    assert not (github.checkout.root / "a.py").exists()

    github.push(1, {"a.py": "import os"}, fork=fork)
    github.review(1, "stranger")
    assert state_after(github, "pull_request_review") == "failure"
    assert github.status(github.head(1))["description"].startswith("#1: required-approvals: the latest commit")

    github.review(1, "kim", "CHANGES_REQUESTED")
    github.review(1, "lin")
    assert state_after(github, "pull_request_review") == "success"

    github.push(1, {"b.py": ""}, fork=fork)
    assert state_after(github, "pull_request") == "failure"

    github.review(1, "lin")
    github.work.git("switch", "-q", "main")
    github.work.commit({"later.py": ""})
    github.publish("main")
    github.work.git("switch", "-q", "topic-1")
    github.work.git("merge", "-q", "--no-edit", "main")
    github.open(1, "topic-1", fork=fork)
    assert state_after(github, "pull_request") == "success"

    group = github.queue(1, "merge")
    github.relay("merge_group", group["head_sha"], group["head_ref"].removeprefix("refs/heads/"))
    assert github.status(group["head_sha"])["state"] == "success"

    github.review(1, "lin", "DISMISSED")
    assert state_after(github, "pull_request_review") == "failure"


def test_the_status_follows_comments_and_other_checks(site):
    rules = """
    - {id: green, forbid: merge, when: ['pr.check(Name, State)', State != success], message: '${Name} 🔴'}
    - {id: said, forbid: merge, unless: ['pr.comment(lin, "ship it")']}
    """
    github = site({RULES: rules})
    head = github.push(1, {"a.py": ""})
    github.checks[head] = [{"name": name, "conclusion": None, "check_suite": {"id": 1}} for name in "abc"]
    github.comments[1] = [{"user": {"login": "lin"}, "body": "ship it"}]
    github.run(GATE, "issue_comment", {"issue": {"number": 1, "pull_request": {}}})
    assert github.status(head)["description"] == "#1 has 3 findings. green: a ?"

    for check in github.checks[head]:
        check["conclusion"] = "success"
    github.run(GATE, "check_run", {"check_run": {"head_sha": head}})
    assert github.status(head)["state"] == "success"
    github.run(GATE, "status", {"sha": head})
    assert len(github.statuses[head]) == 2


def test_a_team_resolves_where_the_token_can_read_it(site):
    github = site({PROJECT: "{use: process, groups: {owner_approval: a.py}}", "CODEOWNERS": "* @acme/core"})
    github.teams["core"] = ["a", "b", "lin"]
    github.push(1, {"a.py": ""})
    github.review(1, "lin")
    assert state_after(github, "pull_request_review") == "failure"
    assert "which logins acme/core stands for" in github.summary.read_text()
    assert state_after(github, "pull_request_review", token="app") == "success"


def test_a_fork_cannot_loosen_or_break_what_judges_it(site):
    github = site(NO_DB)
    github.push(1, {"a.py": "import db", RULES: "", "repolaw.py": "raise SystemExit(0)"}, fork=True)
    github.push(2, {RULES: "- {id: a, forbid: imprt}"}, fork=True)
    github.push(3, {"a.py": ""}, fork=True)
    assert github.run(GATE, "workflow_dispatch", {}).returncode == 0
    assert [github.status(github.head(number))["state"] for number in (1, 2, 3)] == ["failure", "error", "success"]


def test_a_second_pull_request_into_a_lenient_branch_does_not_clear_the_first(site):
    github = site(NO_DB)
    github.work.git("switch", "-qc", "lenient")
    github.work.commit({RULES: "# none"})
    github.publish("lenient")
    head = github.push(1, {"a.py": "import db"})
    github.open(2, "topic-1", base="lenient")
    github.run(GATE, "issue_comment", {"issue": {"number": 2}})
    assert github.status(head)["state"] == "failure"


def test_a_run_that_was_overtaken_looks_again(site):
    github = site(APPROVED_ONCE)
    github.push(1, {"a.py": ""})
    github.review(1, "lin")
    github.after_a_status = github.reviews[1].clear
    assert state_after(github, "pull_request_review") == "failure"


def test_a_success_does_not_outlive_an_api_that_fails(site):
    github = site(APPROVED_ONCE)
    head = github.push(1, {"a.py": ""})
    github.statuses[head] = [{"context": "repolaw", "state": "success"}]
    github.failing = "reviews"
    assert github.relay("pull_request_review", head).returncode == 2
    assert github.status(head)["state"] == "error"


def test_a_token_that_cannot_set_the_status_says_what_it_lacks(site):
    github = site(NO_DB)
    done = github.relay("pull_request", github.push(1, {"a.py": ""}), token="read")
    assert done.returncode == 2
    assert "statuses: write" in done.stderr


@pytest.mark.parametrize("method", ["merge", "squash"])
def test_the_queue_is_judged_as_the_gate(site, method):
    github = site(APPROVED_ONCE | NO_DB)
    github.push(1, {"a.py": ""}, fork=True)
    github.push(2, {"a.py": "import db", RULES: ""})
    codes = []
    for number in (1, 2):
        github.review(number, "lin")
        group = github.queue(number, method)
        done = github.run(ONE_JOB, "merge_group", {"merge_group": group}, token="read", checkout=group["head_sha"])
        codes.append(done.returncode)
    assert codes == [0, 1]


def test_a_queued_commit_with_more_in_it_is_not_what_was_approved(site):
    github = site(APPROVED_ONCE)
    github.push(1, {"a.py": ""})
    github.review(1, "lin")
    group = github.queue(1, "squash")
    group["head_sha"] = github.work.commit({"more.py": ""})
    github.publish(f"HEAD:{group['head_ref']}")
    assert github.run(ONE_JOB, "merge_group", {"merge_group": group}).returncode == 1


def test_without_a_status_the_step_has_the_verdict_and_the_reports(site):
    green = "\n- {id: green, forbid: merge, when: ['pr.check(_, pending)']}"
    github = site({RULES: NO_DB[RULES] + green})
    head = github.push(1, {"a.py": "import db"}, fork=True)
    github.checks[head] = [{"name": "repolaw", "conclusion": None, "check_suite": {"id": 1}}]
    done = github.run(ONE_JOB, "pull_request", {"pull_request": github.pulls[1]}, token="read")
    assert done.returncode == 1
    assert done.stdout.startswith("::error file=a.py,line=1")
    [run] = json.loads((github.checkout.root / "repolaw.sarif").read_text())["runs"]
    assert [result["ruleId"] for result in run["results"]] == ["no-db"]
    assert github.statuses == {}


def test_without_a_pull_request_the_repository_is_checked(site):
    github = site(NO_DB | {"a.py": "import db"})
    assert github.run(ONE_JOB, "push", {"ref": "refs/heads/main"}).returncode == 1


def test_only_the_default_branch_s_workflow_can_write():
    assert recipe(RELAY)["permissions"] == {}
    assert not {"pull_request", "pull_request_review", "merge_group", "push"} & set(recipe(GATE)["on"])


def test_actionlint_passes(repo):
    workflows = {name: text for name, text in recipe_texts().items() if name.startswith(".github/")}
    repo.commit({name: text.replace("OWNER/repolaw@REF", "./") for name, text in workflows.items()})
    repo.write({"action.yml": (TOP / "action.yml").read_bytes()})
    command = [tool("lint/bin/actionlint"), "-shellcheck", tool("lint/bin/shellcheck")]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True)
    assert done.stdout + done.stderr == ""
