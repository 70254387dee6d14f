"""A machine that fails, and a repository that cannot be trusted: nothing is lost, run or passed by accident."""

import os
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import BIN

from repolaw.model.errors import RepolawError
from repolaw.store import instructions, log

RULES = "- {id: no-todo, forbid: keep, when: [\"text.matches(target, 'TODO')\"]}\n"
NEVER = ("instruct", "never", "delete", "a.txt")


@pytest.fixture
def faulty(repo):
    return repo.policy(RULES).write({"a.txt": "TODO"})


def patched(repo, patch, *arguments):
    """The command line, with a fault put in."""
    command = [sys.executable, "-c", f"import os, signal\n{patch}\nfrom repolaw import cli\ncli.main()", *arguments]
    return subprocess.run(command, cwd=repo.root, capture_output=True, text=True, timeout=120)


def full_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))


@pytest.mark.parametrize("fault", ["killed", "full"])
def test_a_write_that_fails_leaves_what_was_there(faulty, fault):
    faulty.write({".repolaw/baseline.yaml": "version: 1\nfindings: {no-todo: [{path: a.txt, text: TODO}]}\n"})
    given = faulty.instruct("never", "delete", "a.txt")
    faulty.write({"b.txt": "TODO"})
    for arguments in (NEVER, ("baseline", "--add")):
        if fault == "killed":
            assert patched(faulty, "os.fsync = lambda _: os.kill(os.getpid(), 9)", *arguments).returncode == -9
        else:
            done = faulty.run(*arguments, preexec_fn=full_disk, env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"})
            assert done.returncode == 2
            assert "cannot be written" in done.stderr
    assert instructions.in_force(faulty.state) == [given]
    assert [faulty.load().check([name]).verdict for name in ("a.txt", "b.txt")] == ["permitted", "forbidden"]


def test_a_line_that_was_cut_off_costs_no_other(repo):
    state = repo.state
    log.add(state, n=1)
    with open(f"{state}/log.jsonl", "ab") as file:
        file.write(b'{"version": 1, "n": "\xc3')
    log.add(state, n=3)
    assert [record["n"] for record in log.read(state)] == [1, 3]


def test_writers_at_once_lose_nothing(repo):
    def write(number):
        instructions.give(state, first._replace(target=f"f{number}"))
        log.add(state, n=number)
        return instructions.in_force(state)

    state = repo.state
    first = repo.instruct("never", "delete", "first")
    with ThreadPoolExecutor(32) as pool:
        assert all(pool.map(write, range(32)))
    assert len(instructions.in_force(state)) == 1 + 32
    assert len(log.read(state)) == 32


def test_a_home_that_cannot_be_written_changes_no_verdict(faulty, monkeypatch):
    monkeypatch.setenv("HOME", os.devnull)
    assert faulty.run("check").returncode == faulty.run("why", "keep", "a.txt").returncode == 1
    done = faulty.run(*NEVER)
    assert done.returncode == 2
    assert "cannot be written" in done.stderr


def test_a_missing_git_is_named(faulty, monkeypatch):
    faulty.commit()
    monkeypatch.setenv("PATH", str(faulty.root))
    for options in ({}, {"staged": True}, {"base": "main"}):
        with pytest.raises(RepolawError, match="git is not installed"):
            faulty.load().check(**options)


def test_a_git_that_dies_in_the_middle_of_a_file_gives_no_verdict(faulty, tmp_path, monkeypatch):
    faulty.commit({"a.txt": "fine"})
    faulty.write({"a.txt": "all is well, TODO"}).git("add", "-A")
    script = (
        f'case "$*" in *cat-file*) read a; printf "a blob 17\\nall";; *) PATH="{os.environ["PATH"]}" git "$@";; esac'
    )
    (tmp_path / "git").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "git").chmod(0o755)
    assert faulty.run("check", "--staged", env={**os.environ, "PATH": str(tmp_path)}).returncode in (2, 3)


def test_ctrl_c_ends_grounding(faulty):
    patch = """
import clingo, threading
ground = clingo.Control.ground
def endless(self, *arguments):
    self.add("n(1..9000). no :- n(A), n(B), n(C), A * B + C < 0.")
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    ground(self, *arguments)
clingo.Control.ground = endless
"""
    assert patched(faulty, patch, "check").returncode == -signal.SIGINT


@pytest.mark.parametrize("arguments", [("check",), ("why", "keep", "a.txt")])
@pytest.mark.parametrize("error", ["KeyError", "BaseException"])
def test_an_internal_error_exits_2(faulty, error, arguments):
    done = patched(faulty, f"import clingo\ndef fail(*_): raise {error}\nclingo.Control.ground = fail", *arguments)
    assert done.returncode == 2
    assert not done.stdout
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="this system has no /dev/full")
@pytest.mark.parametrize(
    "line",
    ["check >/dev/full", "why keep a.txt >/dev/full", "check --base x 2>/dev/full", "why 2>/dev/full", "check >&-"],
)
def test_output_that_cannot_be_written_exits_2(faulty, line):
    done = subprocess.run(["sh", "-c", f'"$0" {line}', BIN / "repolaw"], cwd=faulty.root, capture_output=True)
    assert done.returncode == 2
    assert b"Traceback" not in done.stderr


def test_none_of_the_repository_s_code_is_run(repo, tmp_path, needs_git):
    needs_git(2, 31)  # for a filter with `=` in its name
    mark = tmp_path / "ran"
    planted = dict.fromkeys(("repolaw.py", "yaml.py", "clingo.py", "sitecustomize.py"), f"open({str(mark)!r}, 'w')")
    repo.policy(RULES + "- {id: dirty, forbid: keep, target: [a.txt], when: [vcs.uncommitted(target)]}\n")
    repo.commit({**planted, "a.txt": "one", "b.txt": "", ".gitattributes": "a.txt filter=a=b diff=a\nb.txt filter=b\n"})
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit({"a.txt": "two"})
    repo.write({"a.txt": "six"}).git("add", "-A")
    for key in ("core.fsmonitor", "filter.a=b.clean", "filter.b.process", "diff.a.textconv", "diff.external"):
        repo.git("config", key, f"touch {mark}; false")
    repo.git("config", "filter.b.required", "true")
    for name in ("a.txt", "b.txt"):
        os.utime(repo.root / name, (1, 1))
    assert repo.run("check").returncode == 1
    repo.load().check(staged=True)
    repo.load().check(base="main")
    repo.load().why("shell", "git reset --hard")
    assert not mark.exists()


@pytest.mark.parametrize("name", ["link", "folder/secret", "../out/secret", "d/../../out/secret", "{out}/secret"])
def test_nothing_outside_the_root_is_read(repo, tmp_path, name):
    (out := tmp_path / "out").mkdir()
    (out / "secret").write_text("hidden")
    (repo.root / "link").symlink_to(out / "secret")
    (repo.root / "folder").symlink_to(out)
    source = f"source: {{file: '{name.format(out=out)}', quote: hidden}}"
    repo.policy(f"- {{id: r, forbid: keep, target: [none], {source}}}").write({"d/a": ""})
    try:
        assert repo.load().check().suspended
    except RepolawError as error:
        assert "root" in str(error)


def test_no_fact_comes_through_a_link(repo, tmp_path):
    (tmp_path / "secret").write_text("a.txt\n" * 1000)
    for name in ("link", ".gitignore"):
        (repo.root / name).symlink_to(tmp_path / "secret")
    conditions = ["text.matches(target, 'txt')", "file.size(target) == 6000", "file.lines(target) == 1000"]
    rules = "".join(f'- {{id: r{n}, forbid: keep, when: ["{each}"]}}\n' for n, each in enumerate(conditions))
    report = repo.policy(rules).write({"a.txt": ""}).load().check(all=True)
    assert report.verdict != "forbidden"
    assert "a.txt" in [ruling.action.target for ruling in report.rulings]


@pytest.mark.parametrize("damaged", [{}, {"kind": "run", "target": "ls", "rules": []}, {"kind": 1, "gaps": [3]}])
def test_a_damaged_log_entry_costs_only_itself(repo, damaged):
    log.add(repo.state, **damaged)
    log.add(repo.state, kind="write", target="whole.txt", rules={})
    assert "write whole.txt" in repo.run("log").stdout
    assert repo.run("log", "--gaps").returncode == 0
