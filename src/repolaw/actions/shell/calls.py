"""One simple command being worked out: its words, its options and what it has been found to do."""

import os
import re
from collections.abc import Callable
from typing import Literal

from repolaw.actions.effects import Content, Detail, Effect, EffectKind
from repolaw.model.catalog import Catalog
from repolaw.model.commands import HOLE, Saved, SimpleCommand, Stream, spelt
from repolaw.model.locations import BUILD_OUTPUT, TEMPORARY, TOOL_FOLDERS
from repolaw.model.options import Options
from repolaw.model.programs import UNKNOWN_PROGRAM
from repolaw.model.targets import UNKNOWN, is_within
from repolaw.repo.git import Git
from repolaw.repo.snapshots import relative
from repolaw.system.environment import Environment

OWN_JOB = "job"  # the value of `$!`: a process that the line itself started

PathState = Literal["file", "folder", "gone"]

_DEVICE = r"/dev/(?!shm/)"
_DISK_DEVICE = r"/dev/(r?disk|[shv]d|nvme|mmc|xvd|md\d|mapper/)"
_BUILT = f"^(?!/).*(?:{BUILD_OUTPUT})"  # `/usr/bin` is no build output
_SEEN_FROM_AFAR = ("send", "publish", "deploy", "purchase", "service")  # the rest are another machine's own business


class Disk:
    """The machine's files and folders, with those that earlier commands in the line make and remove.

    The package also reads the environment and opens repositories through here, and nowhere else.
    """

    def __init__(self, environment: Environment, catalog: Catalog) -> None:
        self.environment = environment
        self.catalog = catalog
        self.changed: dict[str, PathState] = {}
        self.read: set[str] = set()
        self.missing: set[str] = set()  # the line has tested for these, and writes them only if they are not there
        self.moved: dict[str, str] = {}  # from where a file now is to where it was
        self.copies: set[Saved] = set()  # those that no later command has deleted or overwritten
        self.staged: list[Saved] = []  # what the next commit saves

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

    def holds_something(self, path: str | None) -> bool:
        """Whether a write would replace anything. A path that is not known may."""
        return path is None or (self.exists(path) and path not in self.missing)

    def lose(self, path: str) -> list[str]:
        """Forget the copies at or below a path. Returns the first places of the files that were moved there."""
        self.copies = {each for each in self.copies if not is_within(each.copy, path)}
        return [self.moved.pop(goal) for goal in list(self.moved) if is_within(goal, path)]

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


class RemoteDisk(Disk):
    """Another machine's or a container's, of which nothing is known."""

    is_throwaway = False

    def is_folder(self, path: str | None) -> bool:
        return False

    def exists(self, path: str | None) -> bool:
        return False

    def names_in(self, folder: str) -> list[str]:
        return []

    def home(self, tilde: str = "~") -> str:
        return tilde

    def git_at(self, folder: str | None) -> Git | None:
        return None


class Call:
    def __init__(self, words: list[str], folder: str | None, stdin: str | None, disk: Disk) -> None:
        self.words = words
        self.folder = folder
        self.stdin = stdin
        self.disk = disk
        self.inner_disk = disk  # where the commands that it runs do so
        self.row = UNKNOWN_PROGRAM
        self.dropped = Options([], [], None)  # the options that stood before git's subcommand
        self.variables: list[str] = []  # each `NAME=value` that is set for it alone
        self.via: tuple[tuple[str, ...], ...] = ()
        self.redirections: list[tuple[Stream, str | None]] = []
        self.pipes_into: list[Call] = []
        self.feeds_a_deletion = False  # what it prints may name files to delete
        self.saved: list[Saved] = []  # by the calls that must have succeeded before it
        self.saves: list[Saved] = []
        self.prints: Callable[[], list[Saved]] = list  # what its output saves, asked only if that goes to a file
        self.stdout: str | None = None
        self.effects: list[Effect] = []
        self.flags: set[str] = set()
        self.inner: list[Call | str] = []  # the commands and the scripts that it runs
        self.is_wrapper = False  # a wrapper only runs another command, and does not count as one itself
        self.reports_on_inner = True  # its success means that the commands which it ran have ended well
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
        return list(map(spelt, self.words))

    @property
    def git(self) -> Git | None:
        return self.disk.git_at(self.folder)

    def folder_from(self, root: str) -> str | None:
        if self.folder is None:
            return None
        return relative(root, os.path.realpath(self.folder))

    def as_command(self) -> SimpleCommand:
        pipes_into = tuple(tuple(call.words) for call in self.pipes_into)
        words = tuple(self.words)
        return SimpleCommand(words, self.via, self.folder, tuple(self.redirections), pipes_into, tuple(self.saved))

    def path(self, word: str) -> str | None:
        """Absolute. A path with `..` is not normalised, because what stands before it may be a symbolic link."""
        if HOLE in word or isinstance(self.disk, RemoteDisk):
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
        if re.match(_DEVICE, path or word):
            if kind != "read" and re.match(_DISK_DEVICE, path or word):
                self.flags.add("disk.change")
            return
        if isinstance(self.disk, RemoteDisk):
            is_lost = kind in ("delete", "discard") and "moved" not in flags and not self.disk.is_throwaway
            if is_lost and not _is_named_as_scratch(word):
                self.flags.add("data.erase")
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

    def replace(self, word: str, content: Content = None) -> None:
        """Note a write of the whole file. One that the command has read first, as `sort -o a a` does, is an edit."""
        path = self.path(word)
        is_an_edit = any(effect.kind == "read" and effect.target == path for effect in self.effects)
        if is_an_edit or not self.disk.holds_something(path):
            self.touch("write", word, "replaces", content=content)
        else:
            self.touch("write", word, "replaces", "overwrites", content=content)

    def _change_disk(self, kind: EffectKind, path: str, flags: tuple[str, ...]) -> None:
        if (kind == "delete" and "moved" not in flags) or ("overwrites" in flags and "folder" not in flags):
            self.effects += [Effect("delete", origin, ("direct",)) for origin in self.disk.lose(path)]
        if kind == "read":
            self.disk.read.add(path)
        elif kind == "delete":
            self.disk.changed[path] = "gone"
        elif kind == "write" and "folder" in flags:
            self.disk.changed[path] = "folder"
        elif kind == "write":
            self.disk.changed[path] = "file"

    def save(self, saved: Saved) -> None:
        self.saves.append(saved)
        if saved.copy:
            self.disk.copies.add(saved)

    def forget_lost_copies(self) -> None:
        self.saved = [each for each in self.saved if not each.copy or each in self.disk.copies]

    def do(self, kind: EffectKind, name: str, *flags: str, detail: Detail = None) -> None:
        """Note an effect on a target that is taken as it is named, such as a branch, a package or a host."""
        if isinstance(self.disk, RemoteDisk) and kind not in _SEEN_FROM_AFAR:
            if kind == "discard":
                self.flags.add("data.erase")
            return
        target = spelt(name)
        if HOLE in name:
            self.flags.add("opaque")
            if kind not in ("install", "send"):
                target = UNKNOWN
        self.effects.append(Effect(kind, target, flags, detail=detail))

    def goes_elsewhere(self, *, is_throwaway: bool) -> None:
        """Note that the commands which this one runs do so on another machine."""
        self.inner_disk = RemoteDisk(self.disk.environment, self.disk.catalog)
        self.inner_disk.is_throwaway = is_throwaway

    @property
    def inner_folder(self) -> str | None:
        return self.folder if self.inner_disk is self.disk else None

    def runs(self, words: list[str]) -> "Call":
        """Note a command that this one runs."""
        call = Call(words, self.inner_folder, self.stdin, self.inner_disk)
        call.variables = list(self.variables)
        call.feeds_a_deletion = self.feeds_a_deletion
        call.flags = self.flags & {"elevated", "opaque"}
        call.matched = dict(self.matched)
        if words:
            self.inner.append(call)
        return call


def _is_named_as_scratch(word: str) -> bool:
    spellings = (word, word.rstrip("/") + "/")
    return ".." not in word and any(re.search(f"{TEMPORARY}|{TOOL_FOLDERS}|{_BUILT}", each) for each in spellings)


Handler = Callable[[Call, Options], None]
