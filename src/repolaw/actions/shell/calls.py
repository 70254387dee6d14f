"""One simple command being worked out: its words, its options and what it has been found to do."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Literal, NamedTuple

from repolaw.actions.effects import Content, Detail, Effect, EffectKind
from repolaw.model.targets import UNKNOWN
from repolaw.repo.git import Git
from repolaw.system.environment import Environment

HOLE = "\0"  # stands in a word for what cannot be known
OWN_JOB = "job"  # the value of `$!`: a process that the line itself started

PathState = Literal["file", "folder", "gone"]

_DEVICE = r"/dev/(?!shm/)"
_DISK_DEVICE = r"/dev/(r?disk|[shv]d|nvme|mmc|xvd)"


class Options(NamedTuple):
    given: list[tuple[str, str]]
    operands: list[str]
    after_dashes: list[str] | None  # the operands that follow `--`

    def values(self, names: str) -> list[str]:
        return [value for name, value in self.given if name in names.split()]

    def last(self, names: str) -> str:
        """The last value given to any of these options, or an empty string."""
        if values := self.values(names):
            return values[-1]
        return ""

    def has(self, names: str) -> bool:
        return bool(self.values(names))

    def abbreviates(self, name: str, shortest: int) -> bool:
        """git takes any unambiguous start of a long option."""
        return any(len(given) >= shortest and name.startswith(given) for given, _ in self.given)


def parse_options(words: Iterable[str], valued: str = "", attached: str = "", *, leading: bool = False) -> Options:
    """`valued` options take a value, and `attached` ones only if it is joined on. `leading` stops at an operand."""
    valued_names = valued.split()
    given: list[tuple[str, str]] = []
    operands: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            after_dashes = list(rest)
            return Options(given, operands + after_dashes, after_dashes)
        if word in valued_names:
            given.append((word, next(rest, "")))
        elif word.startswith("--"):
            name, _, value = word.partition("=")
            given.append((name, value))
        elif word.startswith("-") and word != "-":
            given += _short_options(word, rest, valued_names, attached.split())
        else:
            operands.append(word)
            if leading:
                operands.extend(rest)
    return Options(given, operands, None)


def _short_options(word: str, rest: Iterator[str], valued: list[str], attached: list[str]) -> list[tuple[str, str]]:
    """The options in a word such as `-xvf`. The first that takes a value takes the remaining letters."""
    given: list[tuple[str, str]] = []
    letters = word.removeprefix("-")
    for end, letter in enumerate(letters, start=1):
        name = f"-{letter}"
        if name in valued:
            value = letters[end:] or next(rest, "")
            return [*given, (name, value)]
        if name in attached:
            return [*given, (name, letters[end:])]
        given.append((name, ""))
    return given


class Disk:
    """The machine's files and folders, with those that earlier commands in the line make and remove.

    The package also reads the environment and opens repositories through here, and nowhere else.
    """

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.changed: dict[str, PathState] = {}

    def is_folder(self, path: str | None) -> bool:
        if path is None:
            return False
        if path in self.changed:
            return self.changed[path] == "folder"
        return os.path.isdir(path)

    def exists(self, path: str | None) -> bool:
        if path is None:
            return False
        if path in self.changed:
            return self.changed[path] != "gone"
        return os.path.lexists(path)

    def names_in(self, folder: str) -> list[str]:
        """Includes the names that the line has removed."""
        changed = {os.path.basename(path) for path in self.changed if os.path.dirname(path) == folder}
        try:
            return sorted(changed.union(os.listdir(folder)))
        except (OSError, ValueError):
            return sorted(changed)

    def home(self, tilde: str = "~") -> str:
        """The folder that `~` or `~user` stands for."""
        return self.environment.expand_user(tilde)

    def temporary_folder(self) -> str:
        return self.environment.variables.get("TMPDIR", "/tmp")

    def git_at(self, folder: str | None) -> Git | None:
        if not folder or not os.path.isdir(folder):
            return None
        return Git.at(os.path.realpath(folder), self.environment)


class Call:
    def __init__(self, words: list[str], folder: str | None, stdin: str | None, disk: Disk) -> None:
        self.words = words
        self.folder = folder
        self.stdin = stdin
        self.disk = disk
        self.stdout: str | None = None
        self.effects: list[Effect] = []
        self.flags: set[str] = set()
        self.inner: list[Call | str] = []  # the commands and the scripts that it runs
        self.is_wrapper = False  # a wrapper only runs another command, and does not count as one itself
        self.matched: dict[str, list[str]] = {}  # for `find -exec`: the paths that a starting point stands for
        self.branch: str | None = None  # where an earlier command in the line has switched to
        self.earlier: frozenset[int] = frozenset()  # the calls that must have succeeded for this one to run

    @property
    def program(self) -> str:
        return self.words[0]

    @property
    def arguments(self) -> list[str]:
        return self.words[1:]

    @property
    def spelt(self) -> list[str]:
        return [word.replace(HOLE, UNKNOWN) for word in self.words]

    def path(self, word: str) -> str | None:
        """Absolute. A path with `..` is not normalised, because what stands before it may be a symbolic link."""
        if HOLE in word:
            return None
        if self.folder is None and not word.startswith("/"):
            return None
        full = os.path.join(self.folder or "/", word)
        if ".." in word:
            return full
        return "/" + os.path.normpath(full).lstrip("/")

    def touch(self, kind: EffectKind, word: str, *flags: str, content: Content = None, direct: bool = True) -> None:
        """Note an effect on the path that `word` names."""
        path = self.path(word)
        if path and re.match(_DEVICE, path):
            if kind == "write" and re.match(_DISK_DEVICE, path):
                self.flags.add("disk.change")
            return
        is_stream = word == "-" and kind != "delete"
        if not word or is_stream:
            return
        if path is None:
            self.flags.add("opaque")
        if direct and kind != "discard":
            flags = (*flags, "direct")
        self.effects.append(Effect(kind, path or UNKNOWN, flags, content, only=self.matched.get(word)))
        if path and word not in self.matched:
            self._change_disk(kind, path, flags)

    def _change_disk(self, kind: EffectKind, path: str, flags: tuple[str, ...]) -> None:
        if kind == "delete":
            self.disk.changed[path] = "gone"
        elif kind == "write" and "folder" in flags:
            self.disk.changed[path] = "folder"
        elif kind == "write":
            self.disk.changed[path] = "file"

    def do(self, kind: EffectKind, name: str, *flags: str, detail: Detail = None) -> None:
        """Note an effect on a target that is taken as it is named, such as a branch, a package or a host."""
        target = name.replace(HOLE, UNKNOWN)
        if HOLE in name:
            self.flags.add("opaque")
            if kind not in ("install", "send"):
                target = UNKNOWN
        self.effects.append(Effect(kind, target, flags, detail=detail))

    def runs(self, words: list[str]) -> "Call":
        """Note a command that this one runs."""
        call = Call(words, self.folder, self.stdin, self.disk)
        call.flags = self.flags & {"elevated", "opaque"}
        call.matched = dict(self.matched)
        if words:
            self.inner.append(call)
        return call


Handler = Callable[[Call, Options], None]


class Program(NamedTuple):
    """A row of the table of programs. Options are separated by spaces."""

    operands: str = ""  # each operand's effect, and the last for all the rest; `-` for none
    valued: str = ""
    attached: str = ""
    reads: str = ""  # options whose value is a file that is read
    writes: str = ""
    instead: str = ""  # options that take the place of the first operand
    dry: str = ""  # options with which it does nothing
    does: str = ""  # an effect that it always has: its kind, its target and its flags
    flags: str = ""
    leading: bool = False  # its options end at the first operand
    handler: Handler | None = None


def table(rows: dict[str, Program]) -> dict[str, Program]:
    """A key is a program's leading words, each with its alternatives between `|`."""
    expanded = {}
    for key, program in rows.items():
        alternatives = [word.split("|") for word in key.split()]
        for words in product(*alternatives):
            expanded[" ".join(words)] = program
    return expanded
