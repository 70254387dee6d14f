"""Every call to git. Names travel as bytes with `-z`, and are never read as options or pathspecs."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from repolaw.model import limits
from repolaw.model.errors import RepolawError
from repolaw.model.values import as_target

if TYPE_CHECKING:
    import subprocess

# A hook's GIT_DIR makes git take a subfolder for the top level. GIT_INDEX_FILE stays: `commit -a` needs it.
_DROPPED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
# A repository's own configuration may name programs for git to run.
_COMMAND = ("git", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "--no-optional-locks")
_EMPTY, _FAILING = "REPOLAW_EMPTY", "REPOLAW_FAILING"
_OWN_ENVIRONMENT = {_EMPTY: "", _FAILING: "false", "LANGUAGE": "en"}
_UNREADABLE = r"could not open directory '(.*)'"  # git only warns, and lists the rest
_MISSING = RepolawError("git is not installed, and this folder is a git repository", "install git and put it on PATH")


class GitError(RepolawError):
    pass


class Commit(NamedTuple):
    hash: str
    parents: tuple[str, ...]
    name: str
    email: str
    message: str | None  # None until `commit-msg`


def find_top(folder: str) -> str | None:
    while not (os.path.isfile(os.path.join(folder, ".git")) or os.path.exists(os.path.join(folder, ".git", "HEAD"))):
        if (parent := os.path.dirname(folder)) == folder:
            return None
        folder = parent
    return folder


class Git:
    def __init__(self, root: str, top: str) -> None:
        self.root = root
        self.top = top
        self.prefix = "" if root == top else os.path.relpath(root, top) + "/"
        self.environment = {name: value for name, value in os.environ.items() if name not in _DROPPED}
        self.environment |= _OWN_ENVIRONMENT
        if index := self.environment.get("GIT_INDEX_FILE"):
            self.environment["GIT_INDEX_FILE"] = os.path.join(top, index)
        self._servers: dict[str, subprocess.Popen[bytes]] = {}

    @classmethod
    def at(cls, root: str) -> Git | None:
        top = find_top(root)
        return cls(root, top) if top else None

    def __del__(self) -> None:
        for server in self._servers.values():
            with server:
                server.kill()

    def run(self, *arguments: str, seconds: float = limits.GIT_SECONDS, fine: tuple[int, ...] = (0,)) -> bytes:
        import subprocess

        verb = next(argument for argument in arguments if not argument.startswith("-"))
        try:
            done = subprocess.run(
                (*_COMMAND, "--literal-pathspecs", *arguments),
                cwd=self.root,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=seconds,
            )
        except FileNotFoundError:
            raise _MISSING from None
        except subprocess.TimeoutExpired:
            raise GitError(f"git {verb} gave no answer in {seconds:g} seconds") from None
        if verb == "ls-files" and (unread := re.search(_UNREADABLE, os.fsdecode(done.stderr))):
            raise GitError(f"the folder {unread[1]} cannot be read", "make it readable, or list it in .gitignore")
        if done.returncode not in fine:
            raise GitError(f"git {verb} failed: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout

    def line(self, *arguments: str) -> str:
        """The answer to a question that git answers "no" to with exit code 1."""
        return os.fsdecode(self.run(*arguments, fine=(0, 1))).strip()

    def fields(self, *arguments: str, seconds: float = limits.GIT_SECONDS) -> list[str]:
        return os.fsdecode(self.run(*arguments, seconds=seconds)).split("\0")[:-1]

    def _ask(self, question: bytes, *arguments: str) -> subprocess.Popen[bytes]:
        """Put a question to a git process that stays up for the next one."""
        import subprocess

        if arguments[0] not in self._servers:
            pipe = subprocess.PIPE
            try:
                self._servers[arguments[0]] = subprocess.Popen(
                    (*_COMMAND, *arguments), cwd=self.root, env=self.environment, stdin=pipe, stdout=pipe, stderr=pipe
                )
            except FileNotFoundError:
                raise _MISSING from None
        server = self._servers[arguments[0]]
        assert server.stdin
        with suppress(BrokenPipeError):  # it has died, and the missing answer says so
            os.write(server.stdin.fileno(), question)
        return server

    def blob(self, name: str) -> bytes:
        """An object's content, cut off just past the size limit."""
        answer = self._ask(name.encode() + b"\n", "cat-file", "--batch").stdout
        assert answer
        header = answer.readline().split()
        if len(header) != 3:
            raise GitError(f"git does not hold the object {name}", "fetch the whole repository")
        size = int(header[2])
        data = answer.read(min(size, limits.FILE_BYTES + 1))
        left = size + 1 - len(data)
        while left and (skipped := len(answer.read(min(left, 1 << 20)))):
            left -= skipped
        if left:
            raise GitError(f"git stopped in the middle of the object {name}", "run `git fsck`")
        return data

    def size(self, name: str) -> int:
        size = len(self.blob(name))
        return size if size <= limits.FILE_BYTES else int(self.line("cat-file", "-s", name))

    def ignores(self, path: str) -> bool:
        # Reading a large index is slow, so it is asked only about what the ignore files name.
        server = self._ask(b"./" + os.fsencode(path) + b"\0", "check-ignore", "--no-index", "--stdin", "-z", "-v", "-n")
        assert server.stdout
        answer = b""
        while answer.count(b"\0") < 4:
            if not (more := os.read(server.stdout.fileno(), 65536)):
                said = self._servers.pop("check-ignore").communicate()[1]
                if os.path.realpath(folder := os.path.dirname(f"{self.root}/{path}")) != folder:
                    return True  # it gives up on a path behind a link
                raise GitError(f"git check-ignore failed: {said.decode(errors='replace').strip()}")
            answer += more
        pattern = answer.split(b"\0")[2]
        return bool(pattern) and not pattern.startswith(b"!") and not self.run("ls-files", "-z", "--", path)

    def resolve(self, name: str) -> str | None:
        return self.line("rev-parse", "-q", "--verify", "--end-of-options", f"{name}^{{commit}}") or None

    def resolve_here_or_at_origin(self, name: str) -> str | None:
        """A clone may hold a branch only as `origin/NAME`."""
        return self.resolve(name) or self.resolve(f"origin/{name}")

    @cached_property
    def branch(self) -> str | None:
        return self.line("symbolic-ref", "-q", "HEAD").removeprefix("refs/heads/") or None

    @cached_property
    def is_shallow(self) -> bool:
        return self.line("rev-parse", "--is-shallow-repository") == "true"

    @cached_property
    def is_partial(self) -> bool:
        """Whether git fetches a file's content only when it is asked for."""
        return bool(self.line("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"))

    def config(self, key: str) -> str:
        return self.line("config", "--get", key)

    def path(self, name: str) -> str:
        """Where git keeps `hooks` or `MERGE_HEAD`, in a linked worktree too."""
        return os.path.normpath(os.path.join(self.root, self.line("rev-parse", "--git-path", name)))

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.line("merge-base", older, newer) == older

    def commits(self, *revisions: str) -> list[Commit]:
        """Oldest first."""
        raw = self.run("log", "-z", "--reverse", "--format=%H%n%P%n%an%n%ae%n%B", *revisions, "--")
        records = [record.split("\n", 4) for record in raw.decode(errors="replace").split("\0") if record]
        return [Commit(id, tuple(parents.split()), name, email, text) for id, parents, name, email, text in records]

    def commits_by_path(self, commits: list[Commit], tip: str, base: str) -> dict[str, tuple[Commit, ...]]:
        """Which of these commits touched each path. A merge touches only what differs from all its parents."""
        by_hash = {commit.hash: commit for commit in commits}
        options = ("-z", "--reverse", "--format=%H", "--name-only", "--no-renames", "--no-relative", "-c")
        found: dict[str, list[Commit]] = {}
        commit, is_first = None, False
        for field in self.fields("log", *options, tip, "--not", base, "--"):
            path = field.removeprefix("\n") if is_first else field
            if is_first := field in by_hash:
                commit = by_hash[field]
            elif commit and path and path.startswith(self.prefix):
                found.setdefault(as_target(path.removeprefix(self.prefix)), []).append(commit)
        return {path: tuple(touching) for path, touching in found.items()}

    def refs(self) -> list[str]:
        return os.fsdecode(self.run("for-each-ref", "--format=%(refname)")).split()

    def next_commit(self, message: str | None) -> Commit:
        """The commit that `git commit` would make now."""
        author = self.run("var", "GIT_AUTHOR_IDENT", fine=(0, 128)).decode(errors="replace")
        name, _, rest = author.partition(" <")
        parents = (self.resolve("HEAD"), self.resolve("MERGE_HEAD"))
        return Commit("staged", tuple(filter(None, parents)), name, rest.partition(">")[0], message)

    def _own_keys(self, regex: str) -> list[str]:
        """The settings of this name in the repository's own configuration."""
        listed = self.run("config", "-z", "--show-scope", "--name-only", "--get-regexp", regex, fine=(0, 1))
        fields = os.fsdecode(listed).split("\0")[:-1]
        return [key for scope, key in zip(fields[::2], fields[1::2], strict=True) if scope in ("local", "worktree")]

    @cached_property
    def _filters_off(self) -> tuple[str, ...]:
        """Options that keep git from running the filters that the repository's own configuration names."""
        return tuple(f"--config-env={key}={_EMPTY}" for key in self._own_keys(r"^filter\."))  # `-c` splits at a `=`

    def merged_tree(self, base: str, head: str) -> tuple[str, list[str]]:
        """The tree that merging gives, and the files in conflict. git stores that tree, and changes nothing else."""
        drivers = (f"--config-env={key}={_FAILING}" for key in self._own_keys(r"^merge\..*\.driver$"))
        options = ("--write-tree", "-z", "--name-only", "--no-messages")
        answer = self.run(*self._filters_off, *drivers, "merge-tree", *options, base, head, fine=(0, 1))
        tree, *conflicts = os.fsdecode(answer).removesuffix("\0").split("\0")
        if not tree:
            raise GitError("git merge-tree gave no tree")
        return tree, conflicts

    def status(self, seconds: float = limits.GIT_SECONDS, below: str = ".") -> dict[str, str]:
        """Each changed, untracked or ignored path below the root, with its two status letters."""
        options = ("--porcelain", "-z", "-uall", "--no-renames", "--ignored=matching")
        lines = self.fields(*self._filters_off, "status", *options, "--", below, seconds=seconds)
        return {as_target(line[3:].removeprefix(self.prefix)): line[:2] for line in lines}

    def differences(self, *between: str) -> list[tuple[str, str, str]]:
        """A status letter, the old path and the new path for each file that differs."""
        options = ("--name-status", "-z", "-M", "--relative", "--no-ext-diff", "--no-textconv")
        fields = iter(self.fields("diff", *options, "--ignore-submodules=dirty", *between, "--"))
        names = map(as_target, fields)
        return [(state[0], old := next(names), next(names) if state[0] in "RC" else old) for state in fields]
