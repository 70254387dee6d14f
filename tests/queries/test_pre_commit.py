"""`.pre-commit-hooks.yaml`, run by the real pre-commit and prek."""

import subprocess

import pytest
import yaml
from conftest import BIN, TOP

RULES = """
- {id: no-db, forbid: import, target: ['pkg:db']}
- {id: frozen, forbid: write, target: [gen/]}
- {id: no-wip, forbid: commit, when: ['commit.subject =~ "wip"']}
"""
PROJECT = "{use: process, tables: {required_approvals: 1}}"


@pytest.fixture(params=["pre-commit", "prek"])
def manager(request, repo, needs_git):
    """Under a top-level filter that matches no file."""
    needs_git(2, 31)
    entries = [entry | {"language": "system"} for entry in yaml.safe_load((TOP / ".pre-commit-hooks.yaml").read_text())]
    config = {"files": "^nowhere/", "repos": [{"repo": "local", "hooks": entries}]}
    repo.policy(RULES, PROJECT).commit({".pre-commit-config.yaml": yaml.dump(config), "a.py": ""})

    def run(*arguments):
        return subprocess.run([BIN / request.param, *arguments], cwd=repo.root, capture_output=True, text=True)

    return run


def test_all_files_checks_the_repository_and_what_is_staged(repo, manager):
    assert manager("run", "--all-files").returncode == 0
    repo.commit({"old.py": "import db"})
    assert "forbidden  no-db" in manager("run", "--all-files").stdout
    repo.write({"gen/a.txt": ""}).git("add", "-A")
    output = manager("run", "--all-files").stdout
    assert "forbidden  no-db" in output
    assert "forbidden  frozen" in output


def test_from_ref_checks_the_range(repo, manager):
    repo.commit({"old.py": "import db"})
    repo.commit({"b.py": ""})
    repo.commit({"gen/a.txt": ""})
    assert manager("run", "--from-ref", "HEAD~2", "--to-ref", "HEAD~1").returncode == 0
    assert "forbidden  frozen" in manager("run", "--from-ref", "HEAD~2", "--to-ref", "HEAD").stdout
    assert "forbidden  no-db" in manager("run", "--from-ref", "HEAD", "--to-ref", "HEAD").stdout


def test_a_commit_and_a_merge_are_judged_with_their_own_messages(repo, manager):
    repo.commit({"old.py": "import db"})
    repo.git("switch", "-qc", "topic")
    manager("install", "-t", "pre-commit", "-t", "commit-msg")
    assert "no-wip" in repo.git("commit", "--allow-empty", "-m", "wip", check=False).stderr
    repo.git("commit", "--allow-empty", "-m", "work")
    repo.git("switch", "-q", "main")
    assert "no-wip" in repo.git("merge", "--no-ff", "-m", "wip", "topic", check=False).stderr


def test_the_push_stage_checks_something_when_nothing_is_pushed(repo, manager):
    repo.commit({"old.py": "import db"})
    repo.commit({"gen/a.txt": ""})
    assert "forbidden  no-db" in manager("run", "--hook-stage", "pre-push", "--all-files").stdout
    in_range = manager("run", "--hook-stage", "pre-push", "--from-ref", "HEAD~1", "--to-ref", "HEAD")
    assert "forbidden  frozen" in in_range.stdout
