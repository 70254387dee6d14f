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


@pytest.mark.parametrize(
    ("script", "state"),
    [
        ("CHECK", "ready"),
        ("CHECK && echo done", "ready"),
        ("lint | CHECK >&2", "ready"),
        ("exec CHECK\necho done", "ready"),
        ("set -eu\nCHECK\necho done", "ready"),
        ("set -euo pipefail\nCHECK | tee log\necho done", "ready"),
        ("CHECK || exit\necho done", "ready"),
        ("CHECK || { echo no; exit 1; }\necho done", "ready"),
        ("die() { exit 1; }\nCHECK || die\necho done", "ready"),
        ("CHECK\ncode=$?\necho done\nexit $code", "ready"),
        ("CHECK\nif [ $? -ne 0 ]; then exit 1; fi\necho done", "ready"),
        ('CHECK || failed=1\nlint\n[ -z "$failed" ] || exit 1', "ready"),
        ("if ! CHECK; then exit 1; fi\necho done", "ready"),
        ("out=$(CHECK) || exit 1\necho done", "ready"),
        ("main() {\nCHECK\n}\nmain", "ready"),
        ("CHECK || true\nCHECK", "ready"),
        ("CHECK\necho done", "broken"),
        ("CHECK; exit 0", "broken"),
        ("CHECK | tee log", "broken"),
        ("set -e\nCHECK | tee log", "broken"),
        ("set -e\nCHECK && echo fine\necho done", "broken"),
        ("set -e\nset +e\nCHECK\necho done", "broken"),
        ("CHECK || logger failed", "broken"),
        ("CHECK || failed=1\nlint || exit 1", "broken"),
        ("CHECK &", "broken"),
        ("! CHECK", "broken"),
        ("if ! CHECK; then echo no; fi", "broken"),
        ("(CHECK || exit 1)\necho done", "broken"),
        ('echo "$(CHECK)"', "broken"),
        ("exit 0\nCHECK", "broken"),
        ("unused() {\nCHECK\n}", "broken"),
        ("# CHECK", "absent"),
    ],
)
def test_a_hook_is_ready_only_if_it_fails_when_repolaw_does(repo, script, state):
    repo.policy(RULES).commit()
    repo.write({".git/hooks/pre-commit": "#!/bin/bash\n" + script.replace("CHECK", "repolaw check --staged")})
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    assert git_hooks.status(str(repo.root), repo.environment())[0].state == state
    git_hooks.install(str(repo.root), repo.environment(), remove=False)
    assert (b">>> repolaw" not in hooks(repo)["pre-commit"]) == (state == "ready")
    assert git_hooks.status(str(repo.root), repo.environment())[0].state == "ready"
