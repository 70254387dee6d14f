"""The gate judges what merging would give, by what the base says."""

import json

import pytest
from conftest import Repo, git_that_first_runs, outcomes
from test_merge import PROJECT, RULES, branch, merged, request

from repolaw.model.errors import RepolawError

BASELINE = ".repolaw/baseline.yaml"
NO_TODO = "- {id: no-todo, forbid: keep, when: ['text.matches(target, \"TODO\")']}\n"
UNLESS_MARKED = NO_TODO.replace("]}", "], unless: [file.generated(target), file.vendored(target)]}")
CYCLES = "{use: codebase, adjust: {code-has-tests: {status: deprecated}}}"
BODY = "".join(f"line{number} = {number}\n" for number in range(20))


def move_base_on(repo, files):
    repo.git("switch", "-q", "main")
    repo.commit(files)
    repo.git("switch", "-q", "topic")


@pytest.fixture
def old_git(tmp_path, monkeypatch):
    """A git whose `merge-tree` has no `--write-tree`, as before 2.38."""
    refusing = 'case "$*" in *merge-tree*) echo "usage: git merge-tree" >&2; exit 129;; esac'
    monkeypatch.setenv("PATH", git_that_first_runs(refusing, tmp_path), prepend=":")


def test_two_harmless_changes_that_clash_and_nothing_is_touched(repo):
    branch(repo, {PROJECT: CYCLES, "a.py": "", "b.py": ""}, {"a.py": "import b"})
    move_base_on(repo, {"b.py": "import a"})
    state = (repo.git("for-each-ref"), (repo.root / ".git/index").read_bytes(), (repo.root / "b.py").read_text())
    assert merged(repo).verdict == "forbidden"
    assert (
        repo.git("for-each-ref"),
        (repo.root / ".git/index").read_bytes(),
        (repo.root / "b.py").read_text(),
    ) == state


def test_two_edits_of_one_file_are_judged_together(repo, needs_git):
    needs_git(2, 38)
    rules = "- {id: short, forbid: keep, when: ['file.lines(target) > 21']}"
    branch(repo, {RULES: rules, "a.py": BODY}, {"a.py": f"first = 1\n{BODY}"})
    move_base_on(repo, {"a.py": f"{BODY}last = 1\n"})
    assert merged(repo).verdict == "forbidden"


def test_an_old_git_says_so_and_judges_file_by_file(repo, old_git):
    branch(repo, {PROJECT: CYCLES, "a.py": "", "b.py": ""}, {"a.py": "import b"})
    move_base_on(repo, {"b.py": "import a"})
    done = repo.run("check", "--base", "main")
    assert done.returncode == 1
    assert "git could not merge HEAD into main, as that needs git 2.38 or newer" in done.stdout


def test_a_conflict_is_named_and_the_branch_s_own_lines_are_judged(repo, needs_git):
    needs_git(2, 38)
    branch(repo, {RULES: NO_TODO, "a.txt": "one"}, {"a.txt": "TODO"})
    move_base_on(repo, {"a.txt": "TODO too"})
    report = merged(repo)
    assert report.verdict == "forbidden"
    assert "a conflict in a.txt" in report.coverage.left_out[0].reason


def test_a_merge_driver_of_the_repository_is_not_run(repo, needs_git):
    needs_git(2, 38)
    branch(repo, {".gitattributes": "* merge=own", "a.py": BODY}, {"a.py": f"first = 1\n{BODY}"})
    move_base_on(repo, {"a.py": f"{BODY}last = 1\n"})
    repo.git("config", "merge.own.driver", f"touch {repo.root}/ran")
    assert "conflict" in merged(repo).coverage.left_out[0].reason
    assert not (repo.root / "ran").exists()


def test_an_approved_policy_has_what_the_base_has_added(repo):
    branch(repo, {}, {"a.txt": "TODO", PROJECT: "# a note"})
    move_base_on(repo, {RULES: NO_TODO})
    assert merged(repo, request(repo, "lin")).verdict == "forbidden"


@pytest.mark.parametrize("approver", ["lin", "sam"])
@pytest.mark.parametrize(
    ("base", "change"),
    [
        ({}, {RULES: NO_TODO}),
        ({RULES: NO_TODO, PROJECT: "ignore: [a.txt]"}, {PROJECT: ""}),
        (
            {RULES: NO_TODO, BASELINE: "{version: 1, findings: {no-todo: [{path: a.txt, text: TODO}]}}"},
            {BASELINE: None},
        ),
    ],
    ids=["a new rule", "no longer ignored", "the baseline deleted"],
)
def test_a_policy_that_would_turn_the_base_red_fails(repo, base, change, approver):
    branch(repo, {"a.txt": "TODO", **base}, change)
    assert merged(repo, request(repo, approver)).exit_code() == 1


def test_a_new_rule_passes_with_its_baseline(repo):
    branch(repo, {"a.txt": "TODO"}, {RULES: NO_TODO})
    repo.run("baseline")
    repo.commit()
    assert merged(repo).verdict == "permitted"


def test_what_the_base_already_breaks_is_inherited_through_a_change_of_policy(repo):
    branch(repo, {RULES: NO_TODO, "a.txt": "TODO"}, {PROJECT: "stakes: product"})
    assert merged(repo).verdict == "permitted"


@pytest.mark.parametrize(
    ("base", "change"),
    [
        ({"a.py": ""}, {"a.py": "# TODO", ".gitattributes": "*.py linguist-vendored"}),
        ({}, {"a.py": "# TODO", ".gitattributes": "a.py linguist-generated"}),
        ({"a.py": ""}, {"a.py": "# @generated\n# TODO"}),
        ({"a.py": "# @generated\n"}, {"a.py": "x = 1  # TODO"}),
        ({"a.py": "# TODO", ".gitattributes": "*.py linguist-vendored"}, {".gitattributes": None}),
        ({"a.py": BODY}, {"a.py": None, "vendor/a.py": f"{BODY}# TODO"}),
    ],
    ids=["marked", "new and marked", "a header added", "a header removed", "unmarked", "moved under vendor"],
)
def test_the_stricter_reading_of_a_mark_holds(repo, base, change):
    repo.commit({RULES: UNLESS_MARKED, **base})
    repo.git("switch", "-qc", "topic")
    repo.write(change).git("add", "-A")
    assert repo.load().check(staged=True).verdict == "forbidden"
    repo.commit()
    assert "so the stricter answer is used" in repo.run("check", "--base", "main").stdout


def test_a_permit_needs_both_readings(repo):
    permit = "- {id: theirs, permit: keep, when: [file.vendored(target)], overrides: [no-todo]}"
    branch(repo, {RULES: NO_TODO + permit}, {"a.py": "# TODO", ".gitattributes": "*.py linguist-vendored"})
    assert merged(repo).verdict == "forbidden"


def test_an_owner_can_approve_a_mark(repo):
    branch(repo, {RULES: UNLESS_MARKED}, {"a.py": "# TODO", ".gitattributes": "*.py linguist-vendored"})
    assert merged(repo, request(repo, "lin")).verdict == "permitted"


def test_a_new_file_is_born_with_its_mark(repo):
    branch(repo, {RULES: UNLESS_MARKED}, {"a.py": "# @generated\n# TODO", "vendor/b.py": "# TODO"})
    assert merged(repo).verdict == "permitted"


def test_an_ignore_file_does_not_exempt_a_deletion(repo):
    rules = "- {id: kept, forbid: delete, unless: [file.ignored(target)]}"
    branch(repo, {RULES: rules, "a.txt": "a"}, {"a.txt": None, ".gitignore": "a.txt"})
    assert merged(repo).verdict == "forbidden"


@pytest.mark.parametrize("has_own", [False, True], ids=["a nearer root is added", "the nearer root is deleted"])
def test_the_root_is_the_base_s(tmp_path, has_own):
    top = Repo(tmp_path / "top").policy("" if has_own else NO_TODO)
    nested = "svc/.repolaw/rules/a.yaml"
    branch(top, {nested: NO_TODO} if has_own else {}, {"svc/a.txt": "TODO", nested: None if has_own else ""})
    top.git("clean", "-qfd")
    assert top.run("-C", "svc", "check", "--base", "main").returncode == 1


def test_an_approval_of_a_commit_that_is_not_here_does_not_count(repo):
    branch(repo, {PROJECT: "{use: process, tables: {required_approvals: 1}}"}, {"a.txt": ""})
    pr = request(repo, "lin")
    pr.write_text(pr.read_text().replace(repo.git("rev-parse", "HEAD"), "1" * 40))
    assert outcomes(merged(repo, pr)) == {"required-approvals": "applied"}


def test_checks_of_another_commit_are_not_known(repo):
    rules = "- {id: green, forbid: merge, unless: ['pr.check(tests, success)']}"
    branch(repo, {RULES: rules}, {"a.txt": ""})
    pr = request(repo)
    checks = [{"name": "tests", "conclusion": "SUCCESS"}]
    pr.write_text(json.dumps(json.loads(pr.read_text()) | {"statusCheckRollup": checks}))
    assert merged(repo, pr).verdict == "permitted"
    repo.commit({"a.txt": "more"})
    assert merged(repo, pr).verdict == "undetermined"


def test_a_merge_like_ci_s_with_more_in_it_is_not_approved(repo):
    tip = branch(repo, {PROJECT: "{use: process, tables: {required_approvals: 1}}"}, {"a.txt": ""})
    repo.git("switch", "-q", "--detach", "main")
    repo.git("merge", "--no-ff", "--no-commit", "topic")
    repo.commit({"more.txt": ""}, f"Merge {tip} into {tip}")
    assert merged(repo, request(repo, "lin", approved=tip, tip=tip)).verdict == "forbidden"


def test_nothing_beyond_the_base_is_an_error(repo):
    repo.commit()
    with pytest.raises(RepolawError, match="all of it is in `main`"):
        merged(repo)


def test_the_branch_of_a_detached_merge_is_not_known(repo):
    branch(repo, {RULES: "- {id: r, forbid: merge, when: [\"git.branch =~ '^wip'\"]}"}, {})
    repo.git("switch", "-q", "--detach")
    assert merged(repo).verdict == "undetermined"


@pytest.mark.parametrize("content", ["new", None], ids=["write", "delete"])
@pytest.mark.parametrize(("by_the_bot", "verdict"), [("de.json", "permitted"), ("other.txt", "forbidden")])
def test_commit_facts_are_of_the_commits_that_touched_the_path(tmp_path, content, by_the_bot, verdict):
    rules = "- {id: bot, forbid: [write, delete], target: [de.json], unless: [\"commit.author =~ 'bot'\"]}"
    top, root = Repo(tmp_path / "top"), Repo(tmp_path / "top/svc").policy(rules)
    branch(top, {"svc/de.json": "old", "svc/other.txt": "old too"}, {})
    for name in ("de.json", "other.txt"):
        root.write({name: content}).git("add", "-A")
        root.git("commit", "-qm", "work", f"--author={'bot' if name == by_the_bot else 'Ada'} <a@example.com>")
    move_base_on(top, {"later.txt": ""})
    top.git("merge", "--no-edit", "main")
    assert merged(root).verdict == verdict


def test_a_mark_above_the_root_counts_and_cannot_exempt(tmp_path):
    top, root = Repo(tmp_path / "top"), Repo(tmp_path / "top/svc").policy(UNLESS_MARKED)
    branch(top, {".gitattributes": "svc/gen/** linguist-generated", "svc/gen/a.py": "# TODO"}, {"svc/b.py": ""})
    assert root.load().check().verdict == "permitted"
    top.commit({".gitattributes": ""})
    assert merged(root).verdict == "forbidden"


def test_deleting_the_policy_is_said(repo):
    branch(repo, {RULES: NO_TODO}, {RULES: None, PROJECT: None})
    assert "this change deletes the policy" in repo.run("check", "--base", "main").stdout


APPROVED_ONCE = {PROJECT: "{use: process, tables: {required_approvals: 1}}", "a.py": BODY}


@pytest.mark.parametrize(
    ("on_the_base", "in_the_merge", "verdict"),
    [
        pytest.param({"b.py": ""}, {}, "permitted", id="another file"),
        pytest.param({"a.py": f"first = 1\n{BODY}"}, {}, "permitted", id="other lines of the same file"),
        pytest.param({"b.py": ""}, {"b.py": "more"}, "forbidden", id="with an edit"),
        pytest.param({"a.py": f"{BODY}other = 1\n"}, {"a.py": f"{BODY}last = 1\n"}, "forbidden", id="a conflict"),
        pytest.param({"new.py": ""}, {}, "forbidden", id="the base has part of the diff"),
    ],
)
def test_an_approval_survives_only_a_clean_merge_of_the_base(repo, on_the_base, in_the_merge, verdict):
    approved = branch(repo, APPROVED_ONCE, {"a.py": f"{BODY}last = 1\n", "new.py": ""})
    for files, edits in ((on_the_base, in_the_merge), ({"later.py": ""}, {})):
        move_base_on(repo, files)
        repo.git("merge", "--no-commit", "main", check=False)
        repo.commit(edits)
    assert merged(repo, request(repo, "lin", approved=approved)).verdict == verdict


def test_an_approval_does_not_survive_the_merge_of_another_branch(repo):
    approved = branch(repo, APPROVED_ONCE, {"new.py": ""})
    repo.git("switch", "-qc", "other", "main")
    repo.commit({"more.py": ""})
    repo.git("switch", "-q", "topic")
    repo.git("merge", "--no-edit", "other")
    assert merged(repo, request(repo, "lin", approved=approved)).verdict == "forbidden"


@pytest.mark.parametrize("commits", ["main...topic", "main..topic"])
def test_a_range_is_judged_whatever_is_checked_out(repo, commits):
    named = "- {id: named, forbid: merge, when: [git.branch == topic]}"
    branch(repo, {RULES: NO_TODO + named}, {"a.txt": "TODO"})
    repo.git("switch", "-q", "main")
    done = repo.write({RULES: "- {id: broken"}).run("check", "--base", commits)
    assert "forbidden  no-todo" in done.stdout
    assert "forbidden  named" in done.stdout
