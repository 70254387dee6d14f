"""Recorded reads: a snapshot that notes each content, listing and probe, so that a result can be used again."""

from __future__ import annotations

import os
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from repolaw.model import limits
from repolaw.model.errors import DeferredError, RepolawError, UndecidedError
from repolaw.model.values import digest
from repolaw.repo.git import Git
from repolaw.repo.snapshots import Snapshot
from repolaw.store.content_ids import LINK, ContentIds, blob_id

_SEPARATOR = "\0"


def _digest_of_names(names: Iterable[str]) -> str:
    return digest(os.fsencode(_SEPARATOR.join(names)))


def _git_answer(snapshot: Snapshot, arguments: str) -> str:
    if snapshot.git is None:
        return ""
    return digest(snapshot.git.run(*arguments.split(_SEPARATOR), fine=(0, 1)))


# For each kind of probe, how to put it to a snapshot. An answer is plain JSON.
_PROBES: dict[str, Callable[[Snapshot], Callable[[str], Any]]] = {
    "is_file": lambda snapshot: snapshot.is_file,
    "is_folder": lambda snapshot: snapshot.is_folder,
    "exists": lambda snapshot: snapshot.exists,
    "has_file_above": lambda snapshot: snapshot.has_file_above,
    "object_id": lambda snapshot: snapshot.object_id,
    "below": lambda snapshot: snapshot.below,
    "files_in": lambda snapshot: lambda folder: snapshot.children(folder, folders=False),
    "folders_in": lambda snapshot: lambda folder: snapshot.children(folder, folders=True),
    "files": lambda snapshot: lambda _: _digest_of_names(snapshot.files),
    "submodules": lambda snapshot: lambda _: sorted(snapshot.submodules()),
    "place_in_git": lambda snapshot: lambda _: snapshot.git and snapshot.git.prefix,
    "git": lambda snapshot: lambda arguments: _git_answer(snapshot, arguments),
}


class Reads:
    """What some work has read of a snapshot, and what it found."""

    def __init__(self) -> None:
        self.probes: dict[str, dict[str, Any]] = {kind: {} for kind in _PROBES}
        self.contents: dict[str, str] = {}  # the id of each file that was looked into
        self.shared: set[str] = set()  # those whose content was read for another file's sake
        self.followed: set[str] = set()  # those whose imports were followed for another file's sake
        # For each file whose declarations a resolver read: the id of its content, and a digest of the declarations.
        self.declarations: dict[str, list[str]] = {}
        self.above: Reads | None = None  # what was read from git's top level, if that is not the root
        self.is_repeatable = True  # nothing else went into the work

    def to_json(self) -> list[Any]:
        above = self.above and self.above.to_json()
        return [self.probes, self.contents, list(self.shared), list(self.followed), self.declarations, above]

    @staticmethod
    def from_json(fields: list[Any]) -> Reads:
        reads = Reads()
        reads.probes, reads.contents, shared, followed, reads.declarations, above = fields
        reads.shared = set(shared)
        reads.followed = set(followed)
        if above:
            reads.above = Reads.from_json(above)
        return reads


class Watched(Snapshot):
    """Another snapshot, of which every read is noted."""

    def __init__(self, base: Snapshot, ids: ContentIds, reads: Reads | None = None) -> None:
        super().__init__(base.root, None)
        self.base = base
        self.ids = ids
        self.reads = reads or Reads()
        if base.git:
            self.git = _WatchedGit(base.git, self)
        self._probe("place_in_git")

    def confirms(self, earlier: Reads) -> bool:
        """Whether the shared reads of some earlier work find the same here. If so, they count as made.

        Its `declarations` are left to `facts/declarations.py`."""
        try:
            if not self._agrees_with(earlier):
                return False
        except RepolawError:  # the work itself will meet this, and say so
            return False
        for kind, answers in earlier.probes.items():
            self.reads.probes[kind].update(answers)
        self.reads.shared |= earlier.shared
        return True

    def _agrees_with(self, earlier: Reads) -> bool:
        for kind, answers in earlier.probes.items():
            if list(map(_PROBES[kind](self.base), answers)) != list(answers.values()):
                return False
        if any(self.content_id(path) != earlier.contents[path] for path in earlier.shared):
            return False
        if earlier.above is None:
            return True
        top = self.at_top()
        return top is not self and top.confirms(earlier.above)

    def content_id(self, path: str) -> str:
        contents = self.reads.contents
        if path not in contents:
            if isinstance(self.base, Watched):
                contents[path] = self.base._look_into(path)
            else:
                contents[path] = self.ids.of(self.base, path)
        return contents[path]

    def _look_into(self, path: str) -> str:
        if path not in self.own:
            self.reads.shared.add(path)
        return self.content_id(path)

    def _probe(self, kind: str, argument: str = "") -> Any:
        answers = self.reads.probes[kind]
        if argument not in answers:
            answers[argument] = _PROBES[kind](self.base)(argument)
        return answers[argument]

    # Names.

    @property
    def files(self) -> dict[str, None]:  # it must be noted each time
        self._probe("files")
        return self.base.files

    def is_file(self, path: str) -> bool:
        found = self.reads.probes["is_file"][path] = self.base.is_file(path)
        return found

    def is_folder(self, path: str) -> bool:
        return bool(self._probe("is_folder", path))

    def exists(self, path: str) -> bool:
        return bool(self._probe("exists", path))

    def has_file_above(self, path: str) -> bool:
        return bool(self._probe("has_file_above", path))

    def children(self, folder: str, *, folders: bool) -> list[str]:
        if folders:
            return list(self._probe("folders_in", folder))
        return list(self._probe("files_in", folder))

    def below(self, folder: str) -> list[str]:
        return list(self._probe("below", folder))

    def submodules(self) -> set[str]:
        return set(self._probe("submodules"))

    def is_submodule(self, path: str) -> bool:
        return path in self._probe("submodules")

    def object_id(self, path: str) -> str | None:
        id: str | None = self._probe("object_id", path)
        return id

    def at_top(self) -> Watched:
        if not self.git or not self.git.prefix:
            return self
        self.reads.above = self.reads.above or Reads()
        return Watched(self._top, self.ids, self.reads.above)

    @cached_property
    def _top(self) -> Snapshot:
        return self.base.at_top()

    # Content.

    def link(self, path: str) -> str | None:
        id = self._look_into(path)
        if id.startswith(LINK):
            return id.removeprefix(LINK)
        return None

    def raw(self, path: str) -> bytes | None:
        id = self._look_into(path)
        content = self.base.raw(path)
        if content is None or id.startswith(LINK) or self.base.blob_id(path):
            return content
        if not id.startswith(blob_id(content)):  # the file on the disk has changed since its id was taken
            self.reads.is_repeatable = False
        return content

    def size(self, path: str) -> int | None:
        if self.link(path) is not None:  # the size may be that of a file anywhere
            self.reads.is_repeatable = False
        return self.base.size(path)

    def blob_id(self, path: str) -> str | None:
        self._look_into(path)
        return self.base.blob_id(path)

    def deferral(self, path: str) -> DeferredError | None:
        return self.base.deferral(path)


class _WatchedGit(Git):
    """An object that is asked for by its id never changes, so only commands are noted."""

    def __init__(self, git: Git, snapshot: Watched) -> None:
        super().__init__(git.root, git.top, git.environment)
        self.git = git
        self.snapshot = snapshot

    def run(self, *arguments: str, seconds: float = limits.GIT_SECONDS, fine: tuple[int, ...] = (0,)) -> bytes:
        reads = self.snapshot.reads
        try:
            output = self.git.run(*arguments, seconds=seconds, fine=fine)
        except (RepolawError, UndecidedError):
            reads.is_repeatable = False
            raise
        reads.probes["git"][_SEPARATOR.join(arguments)] = digest(output)
        return output

    def ignores(self, path: str) -> bool:
        self.snapshot.reads.is_repeatable = False
        return self.git.ignores(path)


@contextmanager
def for_the_sake_of(snapshot: Snapshot, paths: Container[str]) -> Iterator[None]:
    """What is read of these files meanwhile bears on no other file."""
    if not isinstance(snapshot, Watched):
        yield
        return
    outer = snapshot.own
    snapshot.own = paths
    try:
        yield
    finally:
        snapshot.own = outer


def unwatched(snapshot: Snapshot) -> Snapshot:
    """For what bears on no answer, such as which files to fetch ahead."""
    while isinstance(snapshot, Watched):
        snapshot = snapshot.base
    return snapshot


def content_id(snapshot: Snapshot, path: str, ids: ContentIds) -> str:
    if isinstance(snapshot, Watched):
        return snapshot.content_id(path)
    return ids.of(snapshot, path)


def note_unrepeatable(snapshot: Snapshot) -> None:
    """The work has gone by something that no snapshot holds, such as the time."""
    if isinstance(snapshot, Watched):
        snapshot.reads.is_repeatable = False


def note_declarations(snapshot: Snapshot, declarations: dict[str, list[str]]) -> None:
    while isinstance(snapshot, Watched):
        snapshot.reads.declarations.update(declarations)
        snapshot = snapshot.base
