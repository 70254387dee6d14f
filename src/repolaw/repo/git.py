"""Every call to git. Names travel as bytes with `-z`, and are never read as options or pathspecs."""

import os
import re
from contextlib import suppress
from functools import cached_property
from typing import IO, NamedTuple

from repolaw.model import limits
from repolaw.model.errors import RepolawError
from repolaw.model.targets import escape_file_name
from repolaw.model.values import decode
from repolaw.system.environment import Command, Environment

STAGED = "staged"  # stands for the hash of a commit that is yet to be made

OLDEST_VERSION = (2, 30)

# Two of the states in `git status`.
IGNORED = "!!"
UNTRACKED = "??"

# A hook's GIT_DIR makes git take a subfolder for the top level. GIT_INDEX_FILE stays: `commit -a` needs it.
_DROPPED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
# `--config-env` takes a value from a variable. For each value that is given that way: the variable that holds it.
_VARIABLE_HOLDING = {"": "REPOLAW_EMPTY", "false": "REPOLAW_FAILING"}
_OWN_VARIABLES = {name: value for value, name in _VARIABLE_HOLDING.items()} | {"LANGUAGE": "en"}

# A repository's own configuration may name programs for git to run.
_GIT = ("git", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "--no-optional-locks")
_ONE_COMMAND = (*_GIT, "--literal-pathspecs")
_CAT_FILE = (*_GIT, "cat-file", "--batch")
_CHECK_IGNORE = (*_GIT, "check-ignore", "--no-index", "--stdin", "-z", "-v", "-n")
_DIFF_OPTIONS = ("--raw", "--no-abbrev", "-z", "-M", "--relative", "--no-ext-diff", "--no-textconv")
_DIFF_TREE = (*_GIT, "diff-tree", "--stdin", "-r", "--no-commit-id", "--ignore-submodules=dirty", *_DIFF_OPTIONS)
_END_OF_DIFF = b"//end\n"  # git echoes a line that names no object, and no path has two slashes

_VERB = r"[a-z][a-z-]*"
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

    @property
    def first_parent(self) -> str | None:
        return next(iter(self.parents), None)


class Difference(NamedTuple):
    state: str  # git's letter: A for added, M modified, D deleted, R renamed, C copied
    old: str
    new: str
    old_entry: str = ""  # the mode and the object id, where git has told them
    new_entry: str = ""


def find_top(folder: str) -> str | None:
    while not _is_top(folder):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder


def _is_top(folder: str) -> bool:
    own = os.path.join(folder, ".git")
    return os.path.isfile(own) or os.path.exists(os.path.join(own, "HEAD"))


class Git:
    def __init__(self, root: str, top: str, environment: Environment) -> None:
        self.root = root
        self.top = top
        self.environment = environment
        self.prefix = ""  # from the top level to the root
        if root != top:
            self.prefix = os.path.relpath(root, top) + "/"

    @classmethod
    def at(cls, root: str, environment: Environment) -> "Git | None":
        if top := find_top(root):
            return cls(root, top, environment)
        return None

    def at_top(self) -> "Git":
        return Git(self.top, self.top, self.environment)

    @cached_property
    def _variables(self) -> dict[str, str]:
        variables = {name: value for name, value in self.environment.variables.items() if name not in _DROPPED}
        if index := variables.get("GIT_INDEX_FILE"):
            variables["GIT_INDEX_FILE"] = os.path.join(self.top, index)
        return variables | _OWN_VARIABLES

    def run(self, *arguments: str, seconds: float = limits.GIT_SECONDS, fine: tuple[int, ...] = (0,)) -> bytes:
        """`fine` are the exit codes that are no failure."""
        verb = next(argument for argument in arguments if re.fullmatch(_VERB, argument))
        try:
            done = self.environment.run((*_ONE_COMMAND, *arguments), self.root, self._variables, seconds)
        except FileNotFoundError:
            raise _MISSING from None
        except TimeoutError:
            raise GitError(f"git {verb} gave no answer in {seconds:g} seconds") from None
        if verb == "ls-files" and (unread := re.search(_UNREADABLE, os.fsdecode(done.stderr))):
            raise GitError(f"the folder {unread[1]} cannot be read", "make it readable, or list it in .gitignore")
        if done.returncode not in fine:
            if verb != "version":
                self._require_a_recent_git()
            raise _failure(verb, done.stderr)
        return done.stdout

    @cached_property
    def version(self) -> tuple[int, ...]:
        return tuple(int(number) for number in re.findall(r"\d+", self.line("version"))[:2])

    def _require_a_recent_git(self) -> None:
        """Asked only once a command has failed or found nothing, which is how an older git takes a newer option."""
        if self.version < OLDEST_VERSION:
            raise RepolawError(
                "this is git {}.{}, and repolaw needs {}.{} or newer".format(*self.version, *OLDEST_VERSION),
                "put a newer git on PATH",
            )

    def start_ahead(self, *arguments: str) -> None:
        """Start a command early, so that it works meanwhile. `run` must be given the same command later."""
        with suppress(FileNotFoundError):  # `run` says so
            self.environment.start_ahead((*_ONE_COMMAND, *arguments), self.root, self._variables)

    def line(self, *arguments: str) -> str:
        """The answer to a question that git answers "no" to with exit code 1."""
        return os.fsdecode(self.run(*arguments, fine=(0, 1))).strip()

    def fields(self, *arguments: str, seconds: float = limits.GIT_SECONDS) -> list[str]:
        return _split_fields(self.run(*arguments, seconds=seconds))

    def _ask(self, command: Command, question: bytes) -> IO[bytes]:
        """Put a question to a git process that stays up for the next one. Returns where its answer comes."""
        try:
            server = self.environment.server(command, self.root, self._variables)
        except FileNotFoundError:
            raise _MISSING from None
        assert server.stdin is not None
        assert server.stdout is not None
        with suppress(BrokenPipeError):  # it has died, and the missing answer says so
            os.write(server.stdin.fileno(), question)
        return server.stdout

    def blob(self, name: str) -> bytes:
        """An object's content, cut off just past the size limit."""
        answer = self._ask(_CAT_FILE, name.encode() + b"\n")
        header = answer.readline().split()
        if len(header) != 3:
            raise GitError(f"git does not hold the object {name}", "fetch the whole repository")
        size = int(header[-1])
        data = answer.read(min(size, limits.FILE_BYTES + 1))
        left = size + 1 - len(data)
        while left:
            skipped = len(answer.read(min(left, 1 << 20)))
            if not skipped:
                raise GitError(f"git stopped in the middle of the object {name}", "run `git fsck`")
            left -= skipped
        return data

    def size(self, name: str) -> int:
        size = len(self.blob(name))
        if size <= limits.FILE_BYTES:
            return size
        return int(self.line("cat-file", "-s", name))

    def ignores(self, path: str) -> bool:
        stream = self._ask(_CHECK_IGNORE, b"./" + os.fsencode(path) + b"\0")
        answer = b""
        while answer.count(b"\0") < 4:
            more = os.read(stream.fileno(), 65536)
            if not more:
                self._require_a_link_above(path)
                return True
            answer += more
        _source, _line, pattern, *_ = answer.split(b"\0")
        if not pattern or pattern.startswith(b"!"):
            return False
        # Reading a large index is slow, so it is asked only about what the ignore files name.
        return not self.run("ls-files", "-z", "--", path)

    def _require_a_link_above(self, path: str) -> None:
        """`check-ignore` gives up on a path behind a link. If it has died of anything else, that is an error."""
        errors = self.environment.errors_of_dead_server(_CHECK_IGNORE, self.root)
        folder = os.path.dirname(f"{self.root}/{path}")
        if os.path.realpath(folder) == folder:
            raise _failure("check-ignore", errors)

    def resolve(self, name: str) -> str | None:
        if commit := self.line("rev-parse", "-q", "--verify", "--end-of-options", f"{name}^{{commit}}"):
            return commit
        self._require_a_recent_git()
        return None

    def resolve_here_or_at_origin(self, name: str) -> str | None:
        """A clone may hold a branch only as `origin/NAME`."""
        return self.resolve(name) or self.resolve(f"origin/{name}")

    def fetch(self, remote: str, refspecs: list[str], setting: str = "") -> None:
        """`setting` is one `key=value` of git's configuration."""
        settings = ("-c", setting) if setting else ()
        self.run(*settings, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", remote, *refspecs)

    def fetch_commits(self, remote: str, commits: list[str], setting: str = "") -> None:
        """Those that are not here yet."""
        if missing := [commit for commit in commits if not self.resolve(commit)]:
            self.fetch(remote, missing, setting)

    @cached_property
    def branch(self) -> str | None:
        return self.line("symbolic-ref", "-q", "HEAD").removeprefix("refs/heads/") or None

    def full_name(self, name: str) -> str:
        """The ref that a name stands for, or the empty text."""
        return self.line("rev-parse", "-q", "--verify", "--symbolic-full-name", "--end-of-options", name)

    def branch_named(self, name: str) -> str | None:
        ref = self.full_name(name)
        if ref.startswith("refs/heads/"):
            return ref.removeprefix("refs/heads/")
        return None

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
        options = ("-z", "--reverse", "--encoding=UTF-8", "--format=%H%n%P%n%an%n%ae%n%B")
        log = self.run("log", *options, *revisions, "--")
        commits = []
        for record in filter(None, log.decode(errors="replace").split("\0")):
            hash, parents, name, email, message = record.split("\n", 4)
            commits.append(Commit(hash, tuple(parents.split()), name, email, message))
        return commits

    def _from_root(self, path: str) -> str:
        return escape_file_name(path.removeprefix(self.prefix))

    def refs(self) -> list[str]:
        return os.fsdecode(self.run("for-each-ref", "--format=%(refname)")).split()

    def commit_text(self, data: bytes) -> str:
        """A message or a name that is about to be committed, as git will read it back."""
        encoding = ""
        if not data.isascii():
            encoding = self.config("i18n.commitEncoding")
        try:
            return decode(data, encoding=encoding)
        except LookupError:
            raise RepolawError(f"git's i18n.commitEncoding is `{encoding}`, which is no known encoding") from None

    def next_commit(self, message: str | None) -> Commit:
        """The commit that `git commit` would make now."""
        author = self.commit_text(self.run("var", "GIT_AUTHOR_IDENT", fine=(0, 128)))
        name, _, rest = author.partition(" <")
        email, _, _ = rest.partition(">")
        parents = filter(None, (self.resolve("HEAD"), self.resolve("MERGE_HEAD")))
        return Commit(STAGED, tuple(parents), name, email, message)

    def _own_keys(self, regex: str) -> list[str]:
        """The settings of this name in the repository's own configuration."""
        listed = self.run("config", "-z", "--show-scope", "--name-only", "--get-regexp", regex, fine=(0, 1))
        fields = _split_fields(listed)
        settings = zip(fields[::2], fields[1::2], strict=True)
        return [key for scope, key in settings if scope in ("local", "worktree")]

    def _overriding(self, regex: str, value: str) -> list[str]:
        """Options that give this value to the repository's own settings of such a name."""
        options = []
        for key in self._own_keys(regex):
            if "=" in key:  # `-c` would split it there. This needs git 2.31, and an older one refuses to run
                options.append(f"--config-env={key}={_VARIABLE_HOLDING[value]}")
            else:
                options += ["-c", f"{key}={value}"]
        return options

    @cached_property
    def _filters_off(self) -> list[str]:
        """Options that keep git from running the filters that the repository's own configuration names."""
        return self._overriding(r"^filter\.", "")

    def merged_tree(self, base: str, head: str) -> tuple[str, list[str]]:
        """The tree that merging gives, and the files in conflict. git stores that tree, and changes nothing else."""
        drivers_off = self._overriding(r"^merge\..*\.driver$", "false")
        options = ("--write-tree", "-z", "--name-only", "--no-messages")
        answer = self.run(*self._filters_off, *drivers_off, "merge-tree", *options, base, head, fine=(0, 1))
        tree, *conflicts = os.fsdecode(answer).removesuffix("\0").split("\0")
        if not tree:
            raise GitError("git merge-tree gave no tree")
        return tree, conflicts

    def status(self, seconds: float = limits.GIT_SECONDS, below: str = ".") -> dict[str, str]:
        """Each changed, untracked or ignored path below the root, with its two status letters."""
        options = ("--porcelain", "-z", "-uall", "--no-renames", "--ignored=matching")
        lines = self.fields(*self._filters_off, "status", *options, "--", below, seconds=seconds)
        return {self._from_root(line[3:]): line[:2] for line in lines}

    def differences(self, *between: str) -> list[Difference]:
        return _read_differences(self.fields("diff", *_DIFF_OPTIONS, "--ignore-submodules=dirty", *between, "--"))

    def patch(self, old: str, new: str) -> bytes:
        """Of the whole repository, with one line of context."""
        options = ("-r", "-U1", "--binary", "--no-renames", "--no-ext-diff", "--no-textconv")
        return self.at_top().run("diff-tree", *options, old, new, "--")

    def differences_of_one_of_many(self, parent: str, commit: str) -> list[Difference]:
        """One process answers for them all, and keeps the trees that they share unpacked."""
        stream = self._ask(_DIFF_TREE, f"{commit} {parent}\n".encode() + _END_OF_DIFF)
        answer = bytearray()
        while not answer.endswith(_END_OF_DIFF):
            more = os.read(stream.fileno(), 65536)
            if not more:
                errors = self.environment.errors_of_dead_server(_DIFF_TREE, self.root)
                raise _failure("diff-tree", errors)
            answer += more
        return _read_differences(_split_fields(bytes(answer)))


def _failure(verb: str, errors: bytes) -> GitError:
    return GitError(f"git {verb} failed: {errors.decode(errors='replace').strip()}")


def _split_fields(output: bytes) -> list[str]:
    """With `-z`, a NUL ends each field."""
    return os.fsdecode(output).split("\0")[:-1]


def _read_differences(listed: list[str]) -> list[Difference]:
    fields = iter(listed)
    found = []
    for about in fields:
        old_mode, new_mode, old_id, new_id, status = about.removeprefix(":").split()
        state = status[0]
        old = new = escape_file_name(next(fields))
        if state in "RC":
            new = escape_file_name(next(fields))
        found.append(Difference(state, old, new, f"{old_mode} {old_id}", f"{new_mode} {new_id}"))
    return found
