"""The difference between two snapshots."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from repolaw.model.errors import UndecidedError
from repolaw.model.values import decode, is_binary
from repolaw.repo import placeholders
from repolaw.repo.git import Difference, Git
from repolaw.repo.snapshots import Snapshot, Stored, commit_or_empty

_LONG_FILE_LINES = 2000  # past this, lines that recur very often are not matched, which keeps the comparison quick


class ChangedLines(NamedTuple):
    removed: set[int]  # their numbers in the old file
    added: set[int]  # and in the new


class Change:
    """A rename counts as a delete and a write, and is remembered so that findings can follow it."""

    def __init__(
        self,
        before: Snapshot,
        after: Snapshot,
        differences: Iterable[Difference],
        renames: Mapping[str, str] | None = None,
    ) -> None:
        self.before = before
        self.after = after
        self._source = differences  # read late: most commits of a range are never asked what they changed
        self._known_renames = renames or {}
        self._lines: dict[str, ChangedLines] = {}

    @classmethod
    def between(cls, git: Git, old: str | None, new: str | None, *, is_one_of_many: bool = False) -> "Change":
        """From a commit, or from nothing, to a commit or the index."""
        before = commit_or_empty(git, old, is_one_of_many=is_one_of_many)
        after = Stored(git, new, is_one_of_many=is_one_of_many)

        def differences() -> Iterator[Difference]:
            if not old:
                yield from (Difference("A", path, path) for path in after.files)
            elif new and is_one_of_many:
                yield from _noting_entries(git.differences_of_one_of_many(old, new), before, after)
            elif new:
                yield from git.differences(old, new)
            else:
                yield from git.differences("--cached", old)

        return cls(before, after, differences())

    @classmethod
    def to_paths(
        cls, before: Snapshot, after: Snapshot, paths: Iterable[str], renames: Mapping[str, str] | None = None
    ) -> "Change":
        """A file that moved with its content unchanged is a rename. `renames` has others, from new name to old."""
        differences = {}
        for path in sorted(paths):
            if state := _state(before, after, path):
                differences[path] = Difference(state, path, path)
        deleted = [path for path, each in differences.items() if each.state == "D"]
        added = [path for path, each in differences.items() if each.state == "A"]
        gone = {_content(before, path): path for path in deleted}
        for path in added:
            if gone and (content := _content(after, path)) and content in gone:
                old = gone.pop(content)
                differences[path] = Difference("R", old, path)
                del differences[old]
        return cls(before, after, differences.values(), renames)

    def only(self, paths: set[str]) -> "Change":
        """The part of it that concerns these paths."""
        differences = []
        for each in self.differences:
            if each.old in paths and each.new in paths:
                differences.append(each)
            elif each.new in paths:
                differences.append(Difference("A", each.new, each.new))
            elif each.old in paths and each.state == "R":
                differences.append(Difference("D", each.old, each.old))
        return Change(self.before, self.after, differences, self._known_renames)

    @cached_property
    def differences(self) -> list[Difference]:
        return list(self._source)

    @cached_property
    def written(self) -> dict[str, bool]:
        """Each path that is written, and whether it is new."""
        return {each.new: each.state in "ARC" for each in self.differences if each.state != "D"}

    @property
    def added(self) -> list[str]:
        return [path for path, is_new in self.written.items() if is_new]

    @cached_property
    def deleted(self) -> list[str]:
        return [each.old for each in self.differences if each.state in "DR"]

    @cached_property
    def renamed(self) -> dict[str, str]:
        """From the new name to the old."""
        known = {new: old for new, old in self._known_renames.items() if new in self.written}
        return renames_in(self.differences) | known

    @property
    def paths(self) -> list[str]:
        return sorted({*self.written, *self.deleted})

    def touches(self, path: str) -> bool:
        return path in self.written or path in self.deleted

    def old_name(self, path: str) -> str:
        return self.renamed.get(path, path)

    def lines(self, path: str) -> ChangedLines:
        if path not in self._lines:
            if path in self.renamed.values() or not self.touches(path):
                return ChangedLines(set(), set())
            old = _lines_of(self.before, self.old_name(path))
            self._lines[path] = _differing(old, _lines_of(self.after, path))
        return self._lines[path]

    def wrote(self, path: str, line: int) -> bool:
        """For a report's order, and not for a verdict: a file that cannot be compared counts as written whole."""
        try:
            return line in self.lines(path).added
        except UndecidedError:
            return True


def _noting_entries(differences: list[Difference], before: Snapshot, after: Stored) -> list[Difference]:
    """A diff names the objects on both sides, so that neither side need be listed to read them."""
    assert isinstance(before, Stored)
    for each in differences:
        if each.state != "A":
            before.entries[each.old] = each.old_entry
        if each.state != "D":
            after.entries[each.new] = each.new_entry
    return differences


def renames_in(differences: Iterable[Difference]) -> dict[str, str]:
    """From the new name to the old."""
    return {each.new: each.old for each in differences if each.state == "R"}


def _state(before: Snapshot, after: Snapshot, path: str) -> str | None:
    if before.exists(path):
        return "M" if after.exists(path) else "D"
    if after.exists(path):
        return "A"
    return None


def _content(snapshot: Snapshot, path: str) -> bytes | None:
    with suppress(UndecidedError):
        return snapshot.read(path)
    return None


def _lines_of(snapshot: Snapshot, path: str) -> list[str]:
    """A binary file has no lines, even if it is too large to be read."""
    if snapshot.link(path):
        return []
    data = snapshot.raw(path) or b""
    if is_binary(data):
        return []
    if placeholders.lfs_size(data) is None:  # a pointer's lines are the ones that a reviewer is shown
        data = snapshot.read(path) or b""
    if not data:
        return []
    return decode(data).removesuffix("\n").split("\n")


def _differing(old: list[str], new: list[str]) -> ChangedLines:
    from difflib import SequenceMatcher

    shorter = min(len(old), len(new))
    start = end = 0  # how many lines the two share at each end
    while start < shorter and old[start] == new[start]:
        start += 1
    while start + end < shorter and old[-1 - end] == new[-1 - end]:
        end += 1
    old = old[start : len(old) - end]
    new = new[start : len(new) - end]

    lines = ChangedLines(set(), set())
    first = start + 1
    matcher = SequenceMatcher(None, old, new, autojunk=len(old) > _LONG_FILE_LINES)
    for tag, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        if tag != "equal":
            lines.removed.update(range(first + old_from, first + old_to))
            lines.added.update(range(first + new_from, first + new_to))
    return lines
