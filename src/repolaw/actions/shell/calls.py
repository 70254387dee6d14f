"""One simple command being worked out: its words, its options and what it has been found to do."""

import os
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from repolaw.actions.effects import Content, Effect
from repolaw.model.actions import UNKNOWN

HOLE = "\0"  # stands in a word for what cannot be known


class Options(NamedTuple):
    given: list[tuple[str, str]]
    operands: list[str]
    after_dashes: list[str] | None  # the operands that follow `--`

    def values(self, names: str) -> list[str]:
        return [value for name, value in self.given if name in names.split()]

    def has(self, names: str) -> bool:
        return bool(self.values(names))

    def abbreviates(self, name: str, shortest: int) -> bool:
        """git takes any unambiguous start of a long option."""
        return any(len(given) >= shortest and name.startswith(given) for given, _ in self.given)


def options_of(words: Iterable[str], valued: str = "", attached: str = "", *, leading: bool = False) -> Options:
    """`valued` options take a value, and `attached` ones only if it is joined on. `leading` stops at an operand."""
    takes, given, operands = valued.split(), list[tuple[str, str]](), list[str]()
    rest = iter(words)
    for word in rest:
        if word == "--":
            return Options(given, operands + (last := list(rest)), last)
        if word in takes:
            given.append((word, next(rest, "")))
        elif word.startswith("--"):
            given.append(word.partition("=")[::2])
        elif word.startswith("-") and len(word) > 1:
            for index, letter in enumerate(word[1:], 2):
                if f"-{letter}" in (*takes, *attached.split()):
                    given.append((f"-{letter}", word[index:] or (next(rest, "") if f"-{letter}" in takes else "")))
                    break
                given.append((f"-{letter}", ""))
        else:
            operands += [word, *rest] if leading else [word]
    return Options(given, operands, None)


class Disk:
    """The machine's folders, with those that earlier commands in the line make and remove."""

    def __init__(self) -> None:
        self.changed: dict[str, str] = {}  # to file, folder or gone

    def is_folder(self, path: str | None) -> bool:
        return path is not None and (self.changed[path] == "folder" if path in self.changed else os.path.isdir(path))

    def exists(self, path: str | None) -> bool:
        return path is not None and (self.changed[path] != "gone" if path in self.changed else os.path.lexists(path))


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
        self.is_wrapper = False  # and so is no command of its own
        self.matched: dict[str, list[str]] = {}  # for `find -exec`: the paths that a starting point stands for
        self.branch: str | None = None  # where an earlier command in the line has switched to
        self.earlier: frozenset[int] = frozenset()  # the calls that must have succeeded for this one to run

    @property
    def spelt(self) -> list[str]:
        return [word.replace(HOLE, UNKNOWN) for word in self.words]

    def path(self, word: str) -> str | None:
        """Absolute, and not yet normalised: `link/..` is not where it seems."""
        if HOLE in word or (self.folder is None and not word.startswith("/")):
            return None
        full = os.path.join(self.folder or "/", word)
        return full if ".." in word else "/" + os.path.normpath(full).lstrip("/")

    def touch(self, kind: str, word: str, *flags: str, content: Content = None, direct: bool = True) -> None:
        path = self.path(word)
        if path and re.match(r"/dev/(?!shm/)", path):
            self.flags |= (
                {"disk.change"} if kind == "write" and re.match(r"/dev/(r?disk|[shv]d|nvme|mmc|xvd)", path) else set()
            )
        elif word and (word != "-" or kind == "delete"):
            self.flags |= {"opaque"} if path is None else set()
            flags = (*flags, *["direct"] * (direct and kind != "discard"))
            self.effects.append(Effect(kind, path or UNKNOWN, flags, content, self.matched.get(word)))
            if path and kind in ("write", "delete") and word not in self.matched:
                self.disk.changed[path] = "gone" if kind == "delete" else "folder" if "folder" in flags else "file"

    def do(self, kind: str, name: str, *flags: str, detail: object = None) -> None:
        self.flags |= {"opaque"} if HOLE in name else set()
        known = UNKNOWN if HOLE in name and kind not in ("install", "send") else name.replace(HOLE, UNKNOWN)
        self.effects.append(Effect(kind, known, flags, detail=detail))

    def runs(self, words: list[str], folder: str | None = "") -> "Call":
        call = Call(words, self.folder if folder == "" else folder, self.stdin, self.disk)
        call.flags, call.matched = self.flags & {"elevated", "opaque"}, dict(self.matched)
        self.inner += [call] * bool(words)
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
    expanded: dict[str, Program] = {}
    for key, program in rows.items():
        names = [""]
        for choices in key.split():
            names = [f"{name} {choice}" for name in names for choice in choices.split("|")]
        expanded |= {name[1:]: program for name in names}
    return expanded
