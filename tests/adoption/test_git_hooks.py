"""Real git, stopped and passed by the installed hooks."""

import subprocess
import sys

import pytest
import yaml
from conftest import BIN, TOP, Repo, stopped_by, with_remote

from repolaw.adoption import git_hooks

RULES = """
- {id: no-db, forbid: import, target: ['pkg:db']}
- {id: no-wip, forbid: commit, when: ['commit.subject =~ "wip"']}
- {id: no-release, forbid: push, target: [release]}
"""


def hooks(repo):
    return {p.name: p.read_bytes() for p in (repo.root / ".git/hooks").iterdir() if p.suffix != ".sample"}


@pytest.fixture
def hooked(repo):
    repo.policy(RULES).commit({"a.py": "", "b.py": ""})
    git_hooks.install(str(repo.root), repo.environment(), remove=False)
    return repo


def test_each_way_to_commit_is_judged_by_what_it_commits(hooked):
    hooked.write({"a.py": "import db"})
    assert stopped_by("no-db", hooked.git("commit", "-am", "work", check=False))
    hooked.write({"b.py": "import os"}).git("add", "a.py")
    assert stopped_by("no-db", hooked.git("commit", "-m", "work", check=False))
    assert stopped_by("no-wip", hooked.git("commit", "-m", "#12 wip", "b.py", check=False))
    hooked.git("commit", "-m", "work", "b.py")
    assert hooked.git("show", "--name-only", "--format=") == "b.py"


def test_a_clean_merge_is_judged(hooked):
    for name, text in (("good", "import os"), ("bad", "import db")):
        hooked.git("checkout", "-q", "-b", name, "main")
        hooked.commit({f"{name}.py": text})
    hooked.git("checkout", "-q", "main")
    assert hooked.git("merge", "--no-ff", "--no-edit", "good", check=False).returncode == 0
    assert stopped_by("no-db", hooked.git("merge", "--no-edit", "bad", check=False))


def test_a_linked_worktree_with_the_root_in_a_subfolder_and_moved_hooks(tmp_path):
    top, root = Repo(tmp_path / "top"), Repo(tmp_path / "top/my svc").policy(RULES)
    top.commit({"my svc/a.py": "", "outside.py": ""})
    top.git("config", "core.hooksPath", str(tmp_path / "hooks"))
    top.git("worktree", "add", "-q", "-b", "topic", str(tmp_path / "linked"))
    with_remote(top)
    assert root.run("install", "git").returncode == 0
    linked = Repo(tmp_path / "linked").write({"my svc/a.py": "import db"})
    assert stopped_by("no-db", linked.git("commit", "-am", "work", check=False))
    linked.write({"my svc/a.py": "import os", "outside.py": "import db"}).git("commit", "-am", "work")
    assert stopped_by("no-release", linked.git("push", "origin", "topic:release", check=False))


def test_a_relative_hooks_path_is_taken_from_the_top(tmp_path):
    top, root = Repo(tmp_path / "top"), Repo(tmp_path / "top/svc").policy()
    top.commit()
    top.git("config", "core.hooksPath", "hooks")
    git_hooks.install(str(root.root), root.environment(), remove=False)
    assert (top.root / "hooks/pre-push").exists()


@pytest.mark.parametrize(
    "script",
    ["#!/bin/sh -e\ncat >seen\nexit 1\n", f"#!{sys.executable}\nopen('seen', 'w').write(input())\nexit(1)\n"],
    ids=["shell", "python"],
)
def test_a_hook_that_was_there_keeps_its_input_and_its_say(repo, script):
    tip = repo.commit()
    with_remote(repo)
    (repo.write({".git/hooks/pre-push": script}).root / ".git/hooks/pre-push").chmod(0o755)
    before = hooks(repo)
    git_hooks.install(str(repo.root), repo.environment(), remove=False)
    once = hooks(repo)
    git_hooks.install(str(repo.root), repo.environment(), remove=False)
    assert hooks(repo) == once
    assert repo.git("push", "origin", "main", check=False).returncode != 0
    assert (repo.root / "seen").read_text().split() == ["refs/heads/main", tip, "refs/heads/main", "0" * 40]
    git_hooks.install(str(repo.root), repo.environment(), remove=True)
    assert hooks(repo) == before


@pytest.mark.parametrize(
    ("program", "is_shell"), [("/usr/bin/env bash", True), (" /bin/sh", True), ("/usr/bin/env fish", False)]
)
def test_only_a_posix_shell_script_is_written_into(repo, program, is_shell):
    repo.commit()
    (repo.write({".git/hooks/pre-commit": f"#!{program}\n"}).root / ".git/hooks/pre-commit").chmod(0o755)
    git_hooks.install(str(repo.root), repo.environment(), remove=False)
    assert ("pre-commit.before-repolaw" not in hooks(repo)) == is_shell


def test_two_roots_share_the_hooks_and_leave_one_by_one(hooked):
    alone = hooks(hooked)
    other = Repo(hooked.root / "svc").policy()
    git_hooks.install(str(other.root), other.environment(), remove=False)
    assert hooks(hooked) != alone
    git_hooks.install(str(other.root), other.environment(), remove=True)
    assert hooks(hooked) == alone
    assert hooked.run("install", "git", "--remove").returncode == 0
    assert hooks(hooked) == {}


def test_the_pre_commit_tool_runs_each_entry(repo, needs_git):
    needs_git(2, 31)  # as pre-commit does
    entries = [entry | {"language": "system"} for entry in yaml.safe_load((TOP / ".pre-commit-hooks.yaml").read_text())]
    repo.policy(RULES + "- {id: linear, forbid: commit, when: [is(merge)]}")
    repo.commit({".pre-commit-config.yaml": yaml.dump({"repos": [{"repo": "local", "hooks": entries}]}), "a.py": ""})
    with_remote(repo)
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit({"b.py": ""})
    repo.git("checkout", "-q", "main")
    stages = [f"--hook-type={stage}" for entry in entries for stage in entry["stages"]]
    subprocess.run([BIN / "pre-commit", "install", *stages], cwd=repo.root, check=True, capture_output=True)
    assert stopped_by("no-db", repo.write({"a.py": "import db"}).git("commit", "-am", "work", check=False))
    assert stopped_by("no-wip", repo.write({"a.py": "import os"}).git("commit", "-am", "wip", check=False))
    assert stopped_by("no-release", repo.git("push", "origin", "main:release", check=False))
    repo.git("reset", "-q", "--hard")
    done = repo.git("merge", "--no-ff", "--no-edit", "topic", check=False)
    assert stopped_by("linear", done)
    assert "(message)" not in done.stdout + done.stderr
