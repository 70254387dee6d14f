"""`check --base`."""

import json

import pytest
from conftest import Repo, outcomes

from repolaw.model import limits
from repolaw.model.errors import RepolawError

RULES, PROJECT = ".repolaw/rules/rules.yaml", ".repolaw/project.yaml"
NO_DB = "- {id: no-db, forbid: import, target: ['pkg:db']}\n"
ASK = "- {id: ask-api, ask: write, target: [api/]}\n"
QUOTED = "- {id: quoted, forbid: delete, source: {file: a.md, quote: Keep it.}}\n"
SIGNED = "work\n\nSigned-off-by: Ada <ada@example.com>"


def branch(repo, base, change, message="work"):
    repo.commit({"CODEOWNERS": "* @lin", **base})
    repo.git("checkout", "-q", "-b", "topic")
    return repo.commit(change, message)


def request(repo, *approvers, approved="HEAD", tip="HEAD"):
    commit = {"oid": repo.git("rev-parse", approved)}
    reviews = [{"author": {"login": who}, "state": "APPROVED", "commit": commit} for who in approvers]
    path = repo.root.parent / "pr.json"
    path.write_text(
        json.dumps({"author": {"login": "ada"}, "headRefOid": repo.git("rev-parse", tip), "reviews": reviews})
    )
    return path


def merged(repo, pr=None, **options):
    return repo.load().check(base="main", pr=pr, **options)


def test_the_net_difference_since_the_fork_is_judged(repo):
    branch(repo, {RULES: NO_DB, "old.py": "import db"}, {"a.py": "import db"})
    assert merged(repo).verdict == "forbidden"
    repo.commit({"a.py": "", "old.py": "import os, db"})
    repo.git("checkout", "-q", "main")
    repo.commit({"old.py": None, "later.py": "import db"})
    repo.git("checkout", "-q", "topic")
    report = merged(repo.write({"a.py": "import db"}))
    assert report.verdict == "permitted"
    assert outcomes(report) == {"no-db": "excused"}


@pytest.mark.parametrize(
    "loosening",
    [
        {RULES: ""},
        {PROJECT: "exceptions: [{rule: no-db, reason: mine}]"},
        {PROJECT: "ignore: [a.py]", "CODEOWNERS": "* @sam"},
        {PROJECT: "{ignore: [a.py], tables: {member: [[lin, sam]]}}"},
    ],
    ids=["rule deleted", "exception", "new owner", "new member"],
)
def test_a_looser_policy_counts_only_once_its_owner_approves(repo, loosening):
    branch(repo, {RULES: NO_DB}, {"a.py": "import db", **loosening})
    assert merged(repo, request(repo, "sam")).verdict == "forbidden"
    assert merged(repo, request(repo, "lin")).verdict == "permitted"


def test_a_change_that_deletes_the_policy_is_judged_by_it(repo):
    branch(repo, {RULES: NO_DB}, {"a.py": "import db", RULES: None, PROJECT: None})
    (repo.root / ".repolaw/rules").rmdir()
    (repo.root / ".repolaw").rmdir()
    assert repo.run("check", "--base", "main").returncode == 1


def test_a_first_policy_judges_its_own_change(repo):
    branch(repo, {RULES: None, PROJECT: None}, {RULES: NO_DB, "a.py": "import db"})
    assert merged(repo).verdict == "forbidden"


def test_a_base_policy_that_does_not_load_is_mended_with_an_approval(repo):
    branch(repo, {RULES: "- {id: a, forbid: imprt}"}, {RULES: NO_DB})
    with pytest.raises(RepolawError, match=r"(?s)policy of `main` does not load.*imprt"):
        merged(repo, request(repo, "sam"))
    assert merged(repo, request(repo, "lin")).verdict == "permitted"


@pytest.mark.parametrize(("old", "new", "code"), [("Keep it.", "Lose it.", 3), ("Lose it.", "Keep\nit.", 0)])
def test_breaking_a_quotation_fails_and_its_repair_passes(repo, old, new, code):
    branch(repo, {RULES: QUOTED, "a.md": old}, {"a.md": new})
    assert merged(repo).exit_code("forbidden") == code


def test_an_ask_yields_to_an_owner_and_not_to_an_instruction(repo):
    branch(repo, {RULES: ASK}, {"api/a.txt": ""})
    assert repo.run("instruct", "allow", "write", "api/").returncode == 0
    report = merged(repo, request(repo, "sam"))
    assert report.exit_code() == 3
    assert report.exit_code("forbidden") == 0
    report = merged(repo, request(repo, "LIN"))
    assert report.verdict == "permitted"
    assert outcomes(report) == {"ask-api": "excused"}


def test_an_owner_does_not_excuse_a_forbid(repo):
    branch(repo, {RULES: NO_DB}, {"a.py": "import db"})
    assert merged(repo, request(repo, "lin")).verdict == "forbidden"


def test_a_missing_fact_fails_whatever_fail_on_says(repo):
    branch(repo, {PROJECT: "{use: process, tables: {required_approvals: 1}}"}, {})
    done = repo.run("check", "--base", "main", "--fail-on", "forbidden")
    assert done.returncode == 3
    assert "pass --pr" in done.stdout
    assert merged(repo, facts=["pr.approved_by(lin)"]).verdict == "permitted"


def test_a_moved_file_and_a_large_binary_add_no_lines(repo, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    base = {PROJECT: "{use: process, tables: {max_changed_lines: 2}}", "a.txt": "1\n2\n3\n", "c.txt": "1\n"}
    branch(repo, base, {"a.txt": None, "b.txt": "1\n2\n3\n", "c.txt": "2\n", "big.png": bytes(2000)})
    assert merged(repo).verdict == "permitted"
    repo.commit({"c.txt": None, "d.txt": "4\n5\n"})
    assert outcomes(merged(repo)) == {"change-size": "applied"}


def test_the_merge_commit_that_ci_makes_is_not_judged(repo):
    rules = "- {id: linear, forbid: commit, when: [is(merge)]}"
    project = "{use: process, tables: {required_approvals: 1, sign_off: required}}"
    tip = branch(repo, {RULES: rules, PROJECT: project}, {"a.txt": ""}, SIGNED)
    repo.git("checkout", "-q", "main")
    base = repo.commit({"b.txt": ""})
    repo.git("checkout", "-q", "--detach")
    repo.git("merge", "-q", "--no-ff", "topic", "-m", f"Merge {tip} into {base}")
    assert merged(repo, request(repo, "lin", approved=tip, tip=tip)).verdict == "permitted"
    assert merged(repo, facts=["pr.approved_by(lin)"]).verdict == "permitted"
    pushed_by_its_author = merged(repo, request(repo, "lin", approved=tip))
    assert outcomes(pushed_by_its_author) == {"linear": "applied"}


def test_a_checkout_of_the_base_is_not_taken_for_the_pull_request(repo):
    branch(repo, {RULES: NO_DB}, {"a.py": "import db"})
    pr = request(repo)
    repo.git("checkout", "-q", "main")
    with pytest.raises(RepolawError, match="nothing of the pull request"):
        merged(repo, pr)


def test_the_base_is_named_as_a_branch_however_it_is_given(repo):
    branch(repo, {}, {})
    repo.git("update-ref", "refs/remotes/origin/release/1", base := repo.git("rev-parse", "main"))
    given = {"release/1": "release/1", "origin/release/1": "release/1", base: "main"}
    assert {name: repo.load().check(base=name, all=True).rulings[0].action.target for name in given} == given


def test_owners_are_read_at_the_top_when_the_root_is_a_subfolder(tmp_path):
    top, root = Repo(tmp_path / "top"), Repo(tmp_path / "top/svc").policy(ASK)
    branch(top, {"CODEOWNERS": "/svc/api/ @lin\n/api/ @sam"}, {"svc/api/a.txt": ""})
    assert [merged(root, request(top, who)).verdict for who in ("lin", "sam")] == ["permitted", "undetermined"]


@pytest.mark.parametrize(
    ("depth", "arguments", "way_out"),
    [
        (["--depth=1"], ["origin/main"], "fetch-depth: 0"),
        ([], ["origin/gone"], "git fetch origin gone"),
        ([], ["origin/main", "--pr", "CODEOWNERS"], "gh pr view --json"),
    ],
    ids=["shallow", "missing base", "malformed file"],
)
def test_what_cannot_be_judged_exits_2_with_the_way_out(repo, tmp_path, depth, arguments, way_out):
    branch(repo, {}, {})
    repo.git("clone", "-q", *depth, repo.root.as_uri(), str(tmp_path / "clone"))
    done = Repo(tmp_path / "clone").run("check", "--base", *arguments)
    assert done.returncode == 2
    assert way_out in done.stderr
