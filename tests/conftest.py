"""Real folders, real git and the real command line, under a temporary HOME."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from contextlib import ExitStack
from pathlib import Path

import pytest

import repolaw
from repolaw.model import limits
from repolaw.queries.instructing import instruction_from
from repolaw.repo.git import Git
from repolaw.store import content_ids, instructions, kept
from repolaw.store.folders import state_folder
from repolaw.system.environment import Environment

pytest.register_assert_rewrite("editing", "reference_checks", "serving")

TOP = Path(__file__).parent.parent
CASES = Path(__file__).parent / "cases"
BIN = Path(sys.executable).parent
INHERITED = (
    "GIT_",
    "XDG_",
    "PRE_COMMIT",
    "CLAUDE_",
    "CODEX_",
    "COPILOT_",
    "GITHUB_",
    "GH_",
    "GITLAB_",
    "CI_",
    "HUSKY",
    "LEFTHOOK",
    "INIT_CWD",
    "SKIP",
    "PREK_",
)
UNTIL_THE_TEST_ENDS = ExitStack()


@pytest.fixture(autouse=True)
def end_child_processes():
    with UNTIL_THE_TEST_ENDS:
        yield


def environment(folder):
    return UNTIL_THE_TEST_ENDS.enter_context(Environment.of_this_process(str(folder)))


def workspace(repository, folder=""):
    """What the code below the ways in starts from."""
    return UNTIL_THE_TEST_ENDS.enter_context(repository.workspace(str(folder)))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    (home / ".gitconfig").write_text("[user]\nname = Ada\nemail = ada@example.com\n[init]\ndefaultBranch = main\n")
    for name in [name for name in os.environ if name.startswith(INHERITED)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("REPOLAW_NO_SERVER", "1")
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    return home


class Repo:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return self

    def policy(self, rules="", project=""):
        return self.write({".repolaw/rules/rules.yaml": rules, ".repolaw/project.yaml": project})

    def git(self, *arguments, check=True):
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True, errors="replace")
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip() if check else done

    def commit(self, files=None, message="work"):
        if not (self.root / ".git").exists():
            self.git("init", "-q")
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "--no-verify", "-m", message)
        return self.git("rev-parse", "HEAD")

    def run(self, *arguments, stdin="", **options):
        options = {"cwd": self.root, "capture_output": True, "text": True, "timeout": 120, **options}
        done = subprocess.run([BIN / "repolaw", *arguments], input=stdin, **options)
        assert "Traceback" not in (done.stderr or ""), done.stderr
        assert "this is a bug" not in (done.stderr or ""), done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--format", "json", **options).stdout)

    def load(self):
        """The Python API, which is much quicker than a process for each question."""
        return repolaw.load(self.root)

    def workspace(self):
        return workspace(self.load())

    def environment(self):
        return environment(self.root)

    @property
    def state(self):
        return state_folder(str(self.root.resolve()), self.environment())

    def instruct(self, verb, kind, target, flags=(), lasts="1h", folder=""):
        typed_in = workspace(self.load(), self.root / folder)
        return instructions.give(self.state, instruction_from(typed_in, verb, kind, target, flags, lasts, ""))


def outcomes(report):
    """What became of each rule but the default, anywhere in a report."""
    return {bearing.rule: bearing.outcome for _, bearing in report.bearings() if bearing.strength != "default"}


def stopped_by(rule, done):
    return done.returncode != 0 and f"forbidden  {rule}" in done.stdout + done.stderr


def with_remote(repo):
    repo.git("init", "-q", "--bare", remote := str(repo.root.parent / "remote.git"))
    repo.git("remote", "add", "origin", remote)


def git_that_first_runs(shell_line, tmp_path):
    """Returns the folder to put in front of PATH."""
    script = tmp_path / "bin" / "git"
    script.parent.mkdir()
    script.write_text(f'#!/bin/sh\n{shell_line}\nexec {shutil.which("git")} "$@"\n')
    script.chmod(0o755)
    return str(script.parent)


def shared(name):
    path = TOP.parent / "shared" / "cases" / "outside" / name
    if not path.exists():
        pytest.skip(f"{name} is other people's data, and is not on this machine")
    return path.read_text()


def tool(name):
    path = TOP / ".venv" / "tools" / name
    if not path.exists():
        pytest.skip(f"scripts/tools installs {name}")
    return path


@pytest.fixture
def needs_git(tmp_path):
    def require(*version):
        if Git(str(tmp_path), str(tmp_path), environment(tmp_path)).version < version:
            pytest.skip(f"this needs git {version}")

    return require


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo").policy()


@pytest.fixture
def as_if_large(monkeypatch):
    """Every table of the cache is used, each check is on demand, and a stamp is trusted after 50 ms."""
    monkeypatch.setattr(kept, "FEW", 0)
    monkeypatch.setattr(kept, "_BYTES_AN_ENTRY_IS_WORTH", 10**9)
    monkeypatch.setattr(limits, "FILES_READ_WHOLE", 0)
    monkeypatch.setattr(content_ids, "_SETTLED_NANOSECONDS", 50_000_000)


@pytest.fixture
def example(tmp_path):
    shutil.copytree(TOP / "example-repo", tmp_path / "shop")
    example = Repo(tmp_path / "shop")
    example.commit()
    return example


@pytest.fixture
def bare(tmp_path):
    """A folder with no policy."""
    return Repo(tmp_path / "repo")
