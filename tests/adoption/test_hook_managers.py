"""`install git` under each real hook manager, and `install --status`."""

import json
import subprocess

import pytest
import yaml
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
    cursor.write_text(cursor.read_text().replace(" repolaw ", " /gone/repolaw "))
    assert repo.run("install", "--status").returncode == 1
    assert [name for name, state in states(repo).items() if state == "broken"] == ["git pre-push", "claude", "cursor"]


def test_status_tells_of_a_manager_that_came_later(repo):
    repo.commit()
    repo.run("install", "git")
    done = repo.write({"lefthook.yml": ""}).run("install", "git", "--status")
    assert done.returncode == 1
    assert "so lefthook may erase it" in done.stdout


@pytest.mark.parametrize("name", ["pre-commit", "prek"])
def test_pre_commit_does_not_hide_a_deletion_or_a_second_ref(repo, name, needs_git):
    needs_git(2, 31)
    with_remote(managed(repo, MANAGERS[name][0]))
    repo.git("push", "origin", "main:release")
    rewrite_hooks(repo, [name, "install", *EVERY_TYPE])
    repo.run("install", "git")
    repo.commit()
    rewrite_hooks(repo, [name, "install", *EVERY_TYPE])
    assert stopped_by("no-release", repo.git("push", "origin", ":release", check=False))
    assert stopped_by("no-release", repo.git("push", "origin", "main:a", "main:release", check=False))

    rewrite_hooks(repo, [name, "install", "--overwrite", *EVERY_TYPE])
    assert "only one ref of a push" in repo.run("install", "--status").stdout


@pytest.mark.parametrize("name", ["pre-commit", "prek", "lefthook"])
def test_a_root_in_a_subfolder_gets_the_message(repo, name, needs_git):
    needs_git(2, 31)
    files, _ = MANAGERS[name]
    service = Repo(repo.root / "svc").policy(RULES)
    repo.commit({path: text.replace("files: ^src/\n", "") for path, text in files.items()})
    service.run("install", "git")
    repo.commit()
    rewrite_hooks(repo, [name, "install", "-f", *([] if name == "lefthook" else EVERY_TYPE)])
    assert stopped_by("no-wip", repo.git("commit", "--allow-empty", "-m", "wip", check=False))
    repo.git("commit", "--allow-empty", "-m", "work")


@pytest.mark.parametrize(
    ("package", "files", "command"),
    [
        ({"scripts": {"prepare": "cd .. && husky web/.husky"}}, {"web/.husky/pre-commit": ""}, "husky/bin.js"),
        ({"simple-git-hooks": {"pre-commit": "true"}}, {}, "simple-git-hooks/cli.js"),
    ],
    ids=["husky", "simple-git-hooks"],
)
def test_a_manager_in_a_subfolder_is_found(repo, package, files, command):
    managed(repo, {"web/package.json": json.dumps(package), **files}).run("install", "git")
    if files:
        rewrite_hooks(repo, ["node", command, "web/.husky"])
    else:
        rewrite_hooks(Repo(repo.root / "web"), ["node", command])
    assert stopped_by("no-db", repo.write({"a.py": "import db"}).git("commit", "-am", "work", check=False))


def test_removing_also_finds_the_hooks_from_before_husky_ran(repo):
    files, command = MANAGERS["husky"]
    managed(repo, files).run("install", "git")
    rewrite_hooks(repo, command)
    repo.run("install", "git", "--remove")
    assert not (repo.root / ".git/hooks/pre-commit").exists()


def test_a_template_s_husky_is_left_alone(repo):
    managed(repo, {"template/package.json": '{"scripts": {"prepare": "husky"}}', "template/.husky/pre-commit": ""})
    repo.run("install", "git")
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("name", "files", "variables", "cause"),
    [
        ("lefthook", {"lefthook-local.yml": "pre-commit: {skip: true}"}, {}, "`skip: true`"),
        ("lefthook", {"lefthook-local.yml": "pre-commit: {commands: {repolaw: {skip: true}}}"}, {}, "`skip: true`"),
        ("lefthook", {"lefthook-local.yml": "pre-commit: {exclude_tags: [repolaw]}"}, {}, "`exclude_tags`"),
        ("lefthook", {}, {"LEFTHOOK_EXCLUDE": "lint,repolaw"}, "LEFTHOOK_EXCLUDE"),
        ("pre-commit", {}, {"SKIP": "own, repolaw"}, "SKIP"),
        ("husky", {"../home/.config/husky/init.sh": "export HUSKY=0\n"}, {}, "init.sh turns husky off"),
        ("husky 8", {}, {"HUSKY": "0"}, "HUSKY=0"),
    ],
)
def test_status_names_the_setting_that_lets_a_bad_commit_by(
    repo, monkeypatch, needs_git, name, files, variables, cause
):
    needs_git(2, 31)
    managed(repo, MANAGERS[name][0]).run("install", "git")
    repo.commit()
    rewrite_hooks(repo, MANAGERS[name][1])
    repo.write(files)
    for variable, value in variables.items():
        monkeypatch.setenv(variable, value)
    line, *_ = repo.run("install", "git", "--status").stdout.splitlines()
    assert "broken" in line
    assert cause in line
    repo.write({"a.py": "import db"}).git("add", "a.py")
    assert subprocess.run([repo.git("rev-parse", "--git-path", "hooks/pre-commit")], cwd=repo.root).returncode == 0


def test_a_condition_that_the_team_put_on_the_hook_is_pointed_out(repo):
    managed(repo, {"lefthook.yml": "pre-commit:\n  skip:\n    - ref: main\n"})
    assert "only where its `skip` allows" in repo.run("install", "git").stdout
    assert "only where its `skip` allows" in repo.run("install", "--status").stdout


def pre_commit_entry(**keys):
    entry = {"id": "r", "name": "r", "entry": "repolaw check --staged", "language": "system", "pass_filenames": False}
    return {".pre-commit-config.yaml": yaml.dump({"repos": [{"repo": "local", "hooks": [entry | keys]}]})}


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("husky", {".husky/pre-commit": "repolaw check --staged || true\n"}),
        ("husky", {".husky/pre-commit": "repolaw check --staged | tee ../log\n"}),
        ("lefthook", {"lefthook.yml": "pre-commit:\n  jobs:\n    - run: repolaw check --staged; echo done\n"}),
        ("simple-git-hooks", {"package.json": '{"simple-git-hooks": {"pre-commit": "repolaw check --staged; ls"}}'}),
        ("pre-commit", pre_commit_entry(types=["go"])),
        ("pre-commit", pre_commit_entry(files="^src/")),
        ("pre-commit", pre_commit_entry(entry="sh -c", args=["repolaw check --staged | cat"], always_run=True)),
    ],
)
def test_a_call_that_cannot_stop_a_commit_is_broken_until_install_adds_one(repo, name, files, needs_git):
    needs_git(2, 36)  # for `git hook run`
    _, command = MANAGERS[name]
    rewrite_hooks(managed(repo, files), command)
    assert states(repo, "git")["git pre-commit"] == "broken"
    repo.run("install", "git")
    assert states(repo, "git")["git pre-commit"] == "ready"
    repo.write({"a.py": "import db"}).git("add", "-A")
    assert stopped_by("no-db", repo.git("hook", "run", "pre-commit", check=False))


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("husky", {".husky/pre-commit": "repolaw check --staged\necho done\n"}),
        ("husky 8", {".husky/pre-commit": HUSKY_8.replace(OWN_HOOK, "repolaw check --staged\necho done")}),
        ("pre-commit", pre_commit_entry(types=["go"], always_run=True)),
    ],
)
def test_a_call_that_the_manager_fails_with_is_ready(repo, name, files):
    _, command = MANAGERS[name]
    rewrite_hooks(managed(repo, files), command)
    assert states(repo, "git")["git pre-commit"] == "ready"


def test_husky_8_can_switch_off_the_scripts_that_are_new(repo, monkeypatch):
    files, command = MANAGERS["husky 8"]
    rewrite_hooks(managed(repo, files), command)
    repo.run("install", "git")
    monkeypatch.setenv("HUSKY", "0")
    repo.git("commit", "--allow-empty", "-m", "wip")
    repo.run("install", "git", "--remove")
    assert repo.git("status", "--porcelain") == ""


def test_a_worktree_that_husky_has_not_seen_gets_nothing_to_commit(repo):
    files, command = MANAGERS["husky"]
    rewrite_hooks(managed(repo, files), command)
    repo.run("install", "git")
    repo.commit()
    repo.git("worktree", "add", "../linked")
    linked = Repo(repo.root.parent / "linked")
    linked.run("install", "git")
    assert linked.git("status", "--porcelain") == ""
    assert stopped_by("no-wip", linked.git("commit", "--allow-empty", "-m", "wip", check=False))


def test_simple_git_hooks_lets_a_branch_without_a_policy_be(repo):
    files, command = MANAGERS["simple-git-hooks"]
    managed(repo, files).run("install", "git")
    rewrite_hooks(repo, command)
    repo.git("rm", "-qr", ".repolaw")
    assert "no policy here" in repo.git("commit", "-m", "wip", check=False).stderr
    assert repo.git("log", "-1", "--format=%s") == "wip"


def test_a_comment_that_ends_a_command_stays_in_it(repo):
    text = "pre-commit:\n  commands:\n    own:\n      run: |\n        true\n        # done\n"
    managed(repo, {"lefthook.yml": text}).run("install", "git")
    assert (repo.root / "lefthook.yml").read_text().startswith(text + "    repolaw:")


def test_a_file_with_lone_carriage_returns_keeps_its_commands(repo):
    managed(repo, {"lefthook.yml": b"pre-commit:\r  commands:\r    own:\r      run: a\r"})
    repo.run("install", "git")
    assert list(yaml.safe_load((repo.root / "lefthook.yml").read_bytes())["pre-commit"]["commands"]) == [
        "own",
        "repolaw",
    ]


ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 10}]\n" for n in range(9))
UNREADABLE = {
    "stages": (".pre-commit-config.yaml", "repos: [{hooks: [{id: a, stages: true}]}]", "`stages` must be a list"),
    "deep YAML": ("lefthook.yml", "x: " + "[" * 600 + "]" * 600, "nested over 60 deep"),
    "deep TOML": ("lefthook.toml", "x = " + "[" * 600 + "]" * 600, "nested over 60 deep"),
    "a long dotted key": ("lefthook.toml", "pre-commit" + ".a" * 600 + " = 1", "nested over 60 deep"),
    "an alias within itself": ("lefthook.yml", "pre-commit: &a\n  jobs: [*a]\n", "line 2: "),
    "aliases of aliases": ("lefthook.yml", ALIASES, "expands to over"),
    "a wrong tag": ("lefthook.yml", "a: !!bool x", "`!!` tag"),
    "UTF-16 settings": ("lefthook.yml", "a: 1".encode("utf-16"), "not UTF-8"),
    "a UTF-16 script": (".husky/pre-commit", "npm test\r\n".encode("utf-16"), "byte order mark"),
}


@pytest.mark.parametrize(("path", "content", "cause"), UNREADABLE.values(), ids=UNREADABLE)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(repo, path, content, cause):
    done = managed(repo, {path: content}).run("install", "git")
    assert done.returncode == 2
    assert path in done.stderr
    assert cause in done.stderr
    assert not repo.git("status", "--porcelain")


def test_toml_keeps_its_byte_order_mark(repo):
    content = '[pre-commit.commands.a]\nrun = "x"\n'.encode("utf-8-sig")
    assert managed(repo, {"lefthook.toml": content}).run("install", "git").returncode == 0
    assert (repo.root / "lefthook.toml").read_bytes().startswith(content + b"\n[")


def test_a_manager_is_found_in_a_package_file_in_utf_16(repo):
    managed(repo, {"package.json": json.dumps(SIMPLE).encode("utf-16")})
    assert "for simple-git-hooks" in repo.run("install", "git").stdout
