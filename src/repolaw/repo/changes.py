"""The difference between two snapshots."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from repolaw.model.errors import UndecidedError
from repolaw.model.values import decode, is_binary
from repolaw.repo import placeholders
from repolaw.repo.git import Git
from repolaw.repo.snapshots import Empty, Snapshot, Stored


class Change:
    """A rename is a delete and a write, and is remembered so that findings can follow it."""

    def __init__(self, before: Snapshot, after: Snapshot, differences: Iterable[tuple[str, str, str]]) -> None:
        self.before = before
        self.after = after
        self._source = differences  # read late: most commits of a range are never asked what they changed
        self._lines: dict[str, tuple[set[int], set[int]]] = {}

    @cached_property
    def _differences(self) -> list[tuple[str, str, str]]:
        return list(self._source)

    @cached_property
    def written(self) -> dict[str, bool]:
        """Each path that is written, and whether it is new."""
        return {new: state in "ARC" for state, _, new in self._differences if state != "D"}

    @cached_property
    def deleted(self) -> list[str]:
        return [old for state, old, _ in self._differences if state in "DR"]

    @cached_property
    def renamed(self) -> dict[str, str]:
        """From the new name to the old."""
        return {new: old for state, old, new in self._differences if state == "R"}

    @classmethod
    def between(cls, git: Git, old: str | None, new: str | None) -> "Change":
        """From a commit, or from nothing, to a commit or the index."""
        before, after = Stored(git, old) if old else Empty(git.root, git), Stored(git, new)

        def differences() -> Iterator[tuple[str, str, str]]:
            if not old:
                yield from (("A", path, path) for path in after.files)
            else:
                yield from git.differences(old, new) if new else git.differences("--cached", old)

        return cls(before, after, differences())

    @classmethod
    def of(cls, before: Snapshot, after: Snapshot, paths: Iterable[str]) -> "Change":
        """The change to these paths. A file that moved with its content unchanged is a rename."""
        states = {path: "DAM"[after.exists(path) * (1 + before.exists(path))] for path in sorted(paths)}
        gone = {_content(before, path): path for path, state in states.items() if state == "D"}
        differences = {
            path: (state, path, path) for path, state in states.items() if state != "D" or before.exists(path)
        }
        for path, state in states.items():
            if gone and state == "A" and (content := _content(after, path)) and (old := gone.pop(content, None)):
                differences[path] = ("R", old, path)
                del differences[old]
        return cls(before, after, differences.values())

    @property
    def paths(self) -> list[str]:
        return sorted({*self.written, *self.deleted})

    def old_name(self, path: str) -> str:
        return self.renamed.get(path, path)

    def lines(self, path: str) -> tuple[set[int], set[int]]:
        """The numbers of the lines that were removed from the old file, and added to the new."""
        if path not in self._lines:
            if path in self.renamed.values() or not (path in self.written or path in self.deleted):
                return set(), set()
            old, new = _split(self.before, self.old_name(path)), _split(self.after, path)
            self._lines[path] = _differing(old, new)
        return self._lines[path]


def _content(snapshot: Snapshot, path: str) -> bytes | None:
    with suppress(UndecidedError):
        return snapshot.read(path)
    return None


def _split(snapshot: Snapshot, path: str) -> list[str]:
    """A binary file has no lines, even if it is too large to be read."""
    if snapshot.link(path) or is_binary(data := snapshot.raw(path) or b""):
        return []
    if placeholders.lfs_size(data) is None:  # a pointer's lines are the ones that a reviewer is shown
        data = snapshot.read(path) or b""
    return decode(data).removesuffix("\n").split("\n") if data else []


def _differing(old: list[str], new: list[str]) -> tuple[set[int], set[int]]:
    from difflib import SequenceMatcher

    start, end, shorter = 0, 0, min(len(old), len(new))
    while start < shorter and old[start] == new[start]:
        start += 1
    while start + end < shorter and old[-1 - end] == new[-1 - end]:
        end += 1
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    removed: set[int] = set()
    added: set[int] = set()
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=len(old) > 2000).get_opcodes():
        if tag != "equal":
            removed.update(range(start + a + 1, start + b + 1))
            added.update(range(start + c + 1, start + d + 1))
    return removed, added
