"""A merge commit answers for what it adds itself."""

import pytest
from conftest import outcomes, stopped_by, with_remote

RULES = """
- {id: frozen, forbid: [write, delete], target: [gen/]}
- {id: no-todo, forbid: keep, target: ['*.py'], when: ['text.matches(target, "TODO")']}
- {id: apart, forbid: [commit, push], when: [changed("/gen/a")]}
"""
CYCLES = "{use: codebase, adjust: {code-has-tests: {status: deprecated}}}"
BODY = "".join(f"line{number} = {number}\n" for number in range(20))
OTHER_PEOPLE_S = {"gen/a": "new", "gen/old": None, "theirs.py": "# TODO"}


def diverge(repo, theirs, ours):
    """On `topic`, with `main` ahead."""
    repo.policy(RULES, CYCLES).commit({"a.py": BODY, "b.py": "", "gen/old": "old", "gen/a": ""})
    repo.git("branch", "topic")
    repo.commit(theirs)
    repo.git("switch", "-q", "topic")
    repo.commit(ours)


def merging(repo, edits=None):
    repo.git("merge", "--no-commit", "main", check=False)
    repo.write(edits or {}).git("add", "-A")
    report = repo.load().check(staged=True)
    return {bearing.rule for _, bearing in report.bearings() if bearing.objects}


def test_other_people_s_commits_are_not_blamed_at_any_stage(repo):
    diverge(repo, OTHER_PEOPLE_S, {"ours.py": ""})
    with_remote(repo)
    repo.git("push", "origin", "main", "topic")
    repo.run("install", "git")
    repo.git("merge", "--no-edit", "main")
    repo.git("push", "origin", "topic")
    assert repo.load().check(base="main").verdict == "permitted"
    assert repo.load().why("commit", "HEAD").verdict == "permitted"


@pytest.mark.parametrize(
    ("edits", "rules"),
    [
        ({"gen/a": "mine"}, {"frozen", "apart"}),
        ({"gen/b": ""}, {"frozen"}),
        ({"theirs.py": "# TODO\n# TODO"}, {"no-todo"}),
        ({"theirs.py": "\n# TODO"}, set()),
    ],
)
def test_an_edit_in_the_merge_is_its_own(repo, edits, rules):
    diverge(repo, OTHER_PEOPLE_S, {"ours.py": ""})
    assert merging(repo, edits) == rules


def test_undoing_the_other_side_s_change_is_an_edit(repo, needs_git):
    needs_git(2, 38)
    diverge(repo, OTHER_PEOPLE_S, {"ours.py": ""})
    assert merging(repo, {"gen/old": "old"}) == {"frozen"}


def test_a_cycle_that_neither_side_had_is_its_own(repo):
    diverge(repo, {"a.py": "import b"}, {"b.py": "import a"})
    assert merging(repo) == {"no-cycles"}


def test_each_side_s_findings_in_one_file_add_up(repo):
    diverge(repo, {"a.py": f"# TODO\n{BODY}"}, {"a.py": f"{BODY}# TODO\n"})
    assert merging(repo) == set()


@pytest.mark.parametrize(("resolution", "rules"), [("theirs", set()), ("neither", {"frozen"})])
def test_a_conflict_is_an_edit_unless_one_side_is_taken(repo, resolution, rules):
    diverge(repo, {"gen/old": "theirs"}, {"gen/old": "ours"})
    assert merging(repo, {"gen/old": resolution}) == rules


def test_an_agent_that_concludes_a_merge_is_not_blamed_either(repo):
    diverge(repo, OTHER_PEOPLE_S | {"b.py": "x = 1"}, {"b.py": "x = 2"})
    repo.git("merge", "main", check=False)
    repo.write({"b.py": "x = 3"})
    assert outcomes(repo.load().why("shell", "git add -A && git commit -m merged")) == {"no-todo": "excused"}


def test_the_main_line_answers_for_work_that_lands_but_not_for_a_pull(repo):
    diverge(repo, {"ours.py": ""}, OTHER_PEOPLE_S)
    repo.git("switch", "-q", "main")
    repo.run("install", "git")
    assert stopped_by("frozen", repo.git("merge", "--no-edit", "topic", check=False))
    repo.git("merge", "--abort")
    repo.git("update-ref", "refs/remotes/origin/main", "topic")
    assert repo.git("merge", "--no-edit", "origin/main", check=False).returncode == 0


def test_an_amended_merge_is_still_a_merge(repo):
    repo.policy(project="{use: process, tables: {subject_form: '^work'}}").commit()
    repo.git("branch", "topic")
    repo.commit({"theirs.py": ""})
    repo.git("switch", "-q", "topic")
    repo.run("install", "git")
    repo.git("merge", "--no-ff", "--no-edit", "main")
    repo.git("commit", "--amend", "--no-edit")
    assert stopped_by("subject-form", repo.git("commit", "--allow-empty", "-m", "Merge it", check=False))


@pytest.mark.parametrize(
    ("remote", "branch", "is_stopped"),
    [("upstream", "topic", False), ("upstream", "main", False), ("other", "topic", False), ("other", "main", True)],
)
def test_a_fork_is_not_blamed_for_the_project_s_commits(repo, remote, branch, is_stopped):
    repo.policy(project="{use: process, tables: {subject_form: '^work'}}").commit()
    with_remote(repo)
    repo.git("push", "origin", "main")
    repo.git("update-ref", f"refs/remotes/{remote}/main", repo.commit(message="Theirs"))
    repo.commit()
    repo.run("install", "git")
    assert stopped_by("subject-form", repo.git("push", "origin", f"main:{branch}", check=False)) == is_stopped
    repo.commit(message="Mine")
    assert stopped_by("subject-form", repo.git("push", "origin", f"main:{branch}", check=False))
