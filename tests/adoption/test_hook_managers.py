"""`install git` under each real hook manager, and `install --status`."""

import json
import subprocess

import pytest
from conftest import BIN, Repo, stopped_by, tool, with_remote
from test_git_hooks import RULES

OWN_HOOK = "touch ../theirs"
PRE_COMMIT = f"""\
# The team's hooks.
files: ^src/
repos:
-   repo: local
    hooks:
    -   {{id: own, name: own, entry: {OWN_HOOK}, language: system, always_run: true, stages: [pre-commit]}}

fail_fast: true
"""
PREK = f"""\
[[repos]]
repo = "local"
hooks = [{{id = "own", name = "own", entry = "{OWN_HOOK}", language = "system", always_run = true}}]
"""
LEFTHOOK = f"pre-commit:  # first\n    jobs:\n        - run: {OWN_HOOK}\n\n# last\npre-push:\n  parallel: true\n"
HUSKY_8 = f'#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\n{OWN_HOOK}\n'
SIMPLE = {"name": "a", "simple-git-hooks": {"pre-commit": OWN_HOOK, "pre-push": "cat >../refs"}}
EVERY_TYPE = ["-t", "pre-commit", "-t", "commit-msg", "-t", "pre-push"]

# Each manager's files, and the command with which it rewrites git's hooks.
MANAGERS = {
    "husky": ({".husky/pre-commit": OWN_HOOK}, ["node", "husky/bin.js"]),
    "husky 8": ({".husky/pre-commit": HUSKY_8}, ["node", "husky8/lib/bin.js", "install"]),
    "simple-git-hooks": ({"package.json": json.dumps(SIMPLE, indent=4) + "\n"}, ["node", "simple-git-hooks/cli.js"]),
    "lefthook": ({"lefthook.yml": LEFTHOOK}, ["lefthook", "install", "--force"]),
    "lefthook in TOML": (
        {"lefthook.toml": f'[pre-commit.commands.own]\nrun = "{OWN_HOOK}"\n'},
        ["lefthook", "install"],
    ),
    "pre-commit": ({".pre-commit-config.yaml": PRE_COMMIT}, ["pre-commit", "install", "--overwrite", *EVERY_TYPE]),
    "prek": ({"prek.toml": PREK}, ["prek", "install", "--overwrite"]),
}


def rewrite_hooks(repo, command):
    program, *arguments = command
    if program == "node":
        arguments[0] = tool(f"npm/node_modules/{arguments[0]}")
    else:
        program = BIN / program
    subprocess.run([program, *arguments], cwd=repo.root, check=True, capture_output=True)


def managed(repo, files):
    repo.policy(RULES).write(files)
    for name in files:
        if name.startswith(".husky/"):
            (repo.root / name).chmod(0o755)
    repo.commit({"a.py": ""})
    return repo


def states(repo, *arguments):
    lines = repo.run("install", *arguments, "--status").stdout.splitlines()
    return {line[:16].strip(): line[16:].split()[0] for line in lines}


@pytest.mark.parametrize("name", MANAGERS)
def test_a_bad_commit_is_stopped_after_the_manager_has_rewritten_the_hooks(repo, name, needs_git):
    files, command = MANAGERS[name]
    if command[0] != "node":
        needs_git(2, 31)  # as these managers do
    with_remote(managed(repo, files))
    rewrite_hooks(repo, command)
    assert repo.run("install", "git").returncode == 0
    assert set(states(repo, "git").values()) == {"ready"}
    repo.commit()
    rewrite_hooks(repo, command)

    assert set(states(repo, "git").values()) == {"ready"}
    assert stopped_by("no-db", repo.write({"a.py": "import db"}).git("commit", "-am", "work", check=False))
    assert stopped_by("no-wip", repo.write({"a.py": "import os"}).git("commit", "-am", "wip", check=False))
    repo.git("commit", "-am", "work")
    assert (repo.root.parent / "theirs").exists()
    assert stopped_by("no-release", repo.git("push", "origin", "main:release", check=False))


@pytest.mark.parametrize("name", MANAGERS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_installing_twice_and_removing_leaves_the_files_as_they_were(repo, name, line_end):
    files, _ = MANAGERS[name]
    managed(repo, {path: text.replace("\n", line_end).encode() for path, text in files.items()})
    repo.run("install", "git")
    once = repo.git("diff")
    assert "repolaw check --staged" in once
    assert str(BIN) not in once
    repo.run("install", "git")
    assert repo.git("diff") == once
    repo.run("install", "git", "--remove")
    assert repo.git("status", "--porcelain") == ""
    assert set(states(repo, "git").values()) == {"absent"}


def test_the_hooks_work_before_the_manager_has_ever_run(repo):
    managed(repo, {"lefthook.yml": "# nothing yet\n"}).run("install", "git")
    assert stopped_by("no-db", repo.write({"a.py": "import db"}).git("commit", "-am", "work", check=False))


def test_lefthook_judges_a_push_that_changes_no_file(repo, needs_git):
    needs_git(2, 31)
    with_remote(managed(repo, {"lefthook.yml": "pre-push:\n"}))
    repo.git("push", "-u", "origin", "main")
    repo.run("install", "git")
    rewrite_hooks(repo, ["lefthook", "install", "--force"])
    assert stopped_by("no-release", repo.git("push", "origin", "main:release", check=False))


def test_a_command_that_was_there_still_gets_the_refs(repo):
    files, command = MANAGERS["simple-git-hooks"]
    with_remote(managed(repo, files))
    repo.run("install", "git")
    rewrite_hooks(repo, command)
    repo.git("push", "origin", "main")
    assert (repo.root.parent / "refs").read_text().startswith("refs/heads/main ")


@pytest.mark.parametrize("name", ["lefthook", "pre-commit"])
def test_two_roots_share_a_manager_and_leave_one_by_one(repo, name):
    files, _ = MANAGERS[name]
    other = Repo(repo.root / "my svc").policy()
    managed(repo, files)
    for root in (repo, other):
        root.run("install", "git")
    repo.run("install", "git", "--remove")
    assert set(states(other, "git").values()) == {"ready"}
    other.run("install", "git", "--remove")
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    "files",
    [
        {".simple-git-hooks.js": "module.exports = {}"},
        {".pre-commit-config.yaml": "repos: []"},
        {"lefthook.json": "{}"},
        {"package.json": '{"husky": {"hooks": {}}}'},
        {".git/hooks/pre-commit": "#!/bin/sh\ncall_lefthook run"},
    ],
    ids=lambda files: next(iter(files)),
)
def test_what_cannot_be_edited_is_refused_with_the_lines_to_add(repo, files):
    repo.commit()
    repo.commit(files)
    done = repo.run("install", "git")
    assert done.returncode == 2
    assert "repolaw check --push" in done.stderr
    assert repo.git("status", "--porcelain") == ""
    assert not (repo.root / ".git/hooks/commit-msg").exists()


def test_the_printed_lines_are_accepted_once_they_are_added(repo):
    repo.commit({".simple-git-hooks.js": ""})
    _, _, lines = repo.run("install", "git").stderr.partition("\n\n")
    repo.write({".simple-git-hooks.js": f"module.exports = {lines}"})
    assert repo.run("install", "git").returncode == 0


def test_status_tells_of_hooks_that_cannot_run(repo):
    repo.commit()
    assert set(states(repo).values()) == {"absent"}
    for what in ("git", "claude", "cursor"):
        repo.run("install", what)
    assert repo.run("install", "--status").returncode == 0

    (repo.root / ".git/hooks/pre-push").chmod(0o644)
    repo.write({".claude/settings.local.json": '{"disableAllHooks": true}'})
    cursor = repo.root / ".cursor/hooks.json"
    cursor.write_text(cursor.read_text().replace('"repolaw hook', '"/gone/repolaw hook'))
    assert repo.run("install", "--status").returncode == 1
    assert [name for name, state in states(repo).items() if state == "broken"] == ["git pre-push", "claude", "cursor"]


def test_status_tells_of_a_manager_that_came_later(repo):
    repo.commit()
    repo.run("install", "git")
    done = repo.write({"lefthook.yml": ""}).run("install", "git", "--status")
    assert done.returncode == 1
    assert "so lefthook may erase it" in done.stdout
