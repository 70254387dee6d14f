"""The files of a repository at one moment, read the same way wherever they are kept."""

from __future__ import annotations

import os
import posixpath
from bisect import bisect_left
from collections.abc import Container, Iterable
from functools import cached_property

from repolaw.model import limits
from repolaw.model.errors import DeferredError, UndecidedError
from repolaw.model.targets import Target, escape_file_name
from repolaw.model.values import decode
from repolaw.repo import placeholders
from repolaw.repo.git import Git
from repolaw.system.files import Stamp

LINK_MODE = "120000"
SUBMODULE_MODE = "160000"
_FOLDER_MODE = "040000"
_SINGLE_LOOKS = 8  # after looking up this many paths one by one, a commit is listed whole
_AFTER_SLASH = chr(ord("/") + 1)  # in sorted order, a folder's files end before its name with this after it
OUTSIDE_THE_ROOT = "it lies outside the root, and is not read"

Listing = dict[str, dict[str, bool]]  # the names in each folder, and whether each is itself a folder


def relative(root: str, path: str) -> str:
    """An absolute path as the policy names it: from the root if it is inside, else as it is."""
    path = "/" + os.path.normpath(path).lstrip("/")
    if path == root:
        return "."
    return escape_file_name(path.removeprefix(root.rstrip("/") + "/"))


def child_path(folder: str, name: str) -> str:
    return escape_file_name(posixpath.join(folder, name))


def _by_folder(paths: Iterable[str]) -> Listing:
    folders: Listing = {"": {}}
    for path in paths:
        is_folder = False
        while True:
            folder, _, name = path.rpartition("/")
            if folder == ".":
                folder = ""
            if folder in folders:
                folders[folder][name] = is_folder
                break
            folders[folder] = {name: is_folder}
            path = folder
            is_folder = True
    return folders


def _children(listing: Listing, folder: str, *, folders: bool) -> list[str]:
    names = listing.get(folder, {})
    return [child_path(folder, name) for name, is_folder in names.items() if is_folder == folders]


class Snapshot:
    """Paths are relative to the root and use `/`. Files that git ignores can be read, but are not listed."""

    def __init__(self, root: str, git: Git | None) -> None:
        self.root = root
        self.git = git
        self.own: Container[str] = ()  # for `store/reads.py`: the files whose reads now bear on no other file

    def _list(self) -> list[str]:
        raise NotImplementedError

    def raw(self, path: str) -> bytes | None:
        """The file's own bytes, cut off just past the size limit. None if it is not there."""
        raise NotImplementedError

    def link(self, path: str) -> str | None:
        """Where the path points, if it is a symbolic link."""
        raise NotImplementedError

    def list_ahead(self) -> None:
        """Have the listing made while this process does something else. `files` must be asked for afterwards."""

    @cached_property
    def files(self) -> dict[str, None]:
        return dict.fromkeys(sorted(self._list()))

    @cached_property
    def _folders(self) -> Listing:
        return _by_folder(self.files)

    def is_file(self, path: str) -> bool:
        return path in self.files

    def is_folder(self, path: str) -> bool:
        return path not in self.files and (path == "." or path in self._folders)

    def exists(self, path: str) -> bool:
        return self.is_file(path) or self.is_folder(path)

    def children(self, folder: str, *, folders: bool) -> list[str]:
        """The folders, or the files, directly in a folder. The root is `""`."""
        return sorted(_children(self._folders, folder, folders=folders))

    def folder_names(self, folder: str) -> list[str]:
        """Of the folders directly in a folder, whether or not git ignores them."""
        return list(map(posixpath.basename, self.children(folder, folders=True)))

    def below(self, folder: str) -> list[str]:
        """Every file below a folder, listed or not."""
        start = bisect_left(self._in_order, folder + "/")
        end = bisect_left(self._in_order, folder + _AFTER_SLASH, start)
        return self._in_order[start:end]

    @cached_property
    def _in_order(self) -> list[str]:
        return list(self.files)

    def blob_id(self, path: str) -> str | None:
        """The content's name in git, where that is known without reading it."""
        return None

    def is_submodule(self, path: str) -> bool:
        """Whether this listed path stands for another repository, whose files are not listed."""
        return False

    def submodules(self) -> set[str]:
        return set(filter(self.is_submodule, self.files))

    def object_id(self, path: str) -> str | None:
        """What git has on record for the path, in the index unless this is a commit. For a submodule, its commit."""
        if self.git is None:
            return None
        return Stored(self.git).object_id(path)

    def stamp(self, path: str) -> Stamp | None:
        """For a file on the disk: what changes whenever it does."""
        return None

    def deferral(self, path: str) -> DeferredError | None:
        """Why only a later stage will see what is written to this file, if that is so."""
        return None

    def has_file_above(self, path: str) -> bool:
        """For an absolute path that lies above the root, and so is the same in every snapshot."""
        return os.path.isfile(path)

    def size(self, path: str) -> int | None:
        data = self.raw(path)
        if data is None:
            return None
        return len(data)

    def at_top(self) -> Snapshot:
        """The same moment from git's top level, where CODEOWNERS lives."""
        return self

    def follow(self, path: str) -> str:
        """The path that a link leads to in the end, or the path itself. No link may lead out of the root."""
        for _ in range(limits.NESTING):
            if path.startswith(("/", "../")):
                raise UndecidedError(OUTSIDE_THE_ROOT)
            link = self.link(path)
            if link is None:
                return path
            path = relative(self.root, os.path.join(self.root, posixpath.dirname(path), link))
        raise UndecidedError("its symbolic links form a loop")

    def read(self, path: str) -> bytes | None:
        """A file's content, through links."""
        data = self.raw(self.follow(path))
        if data is None:
            return None
        if len(data) > limits.FILE_BYTES:
            raise UndecidedError(f"it is larger than {limits.FILE_BYTES // 1_000_000} MB")
        placeholders.refuse(data)
        return data

    def text(self, path: str) -> str | None:
        data = self.read(path)
        if data is None:
            return None
        return decode(data)


class Stored(Snapshot):
    """A commit or a tree, or with neither named the index."""

    git: Git

    def __init__(self, git: Git, commit: str | None = None, *, is_one_of_many: bool = False) -> None:
        """One of many commits is seldom asked about more than a few paths, which it looks up without a listing."""
        super().__init__(git.root, git)
        self.commit = commit
        self.entries: dict[str, str] = {}  # what is known before any listing. Each is a mode and an id, or empty
        self._single_looks_left = 0
        if is_one_of_many:
            self._single_looks_left = _SINGLE_LOOKS

    @cached_property
    def _objects(self) -> dict[str, str]:
        if self.commit:
            return self._listed("ls-tree", "-r", "-z", self.commit)
        return self._listed("ls-files", "--stage", "-z")

    def _listed(self, *command: str) -> dict[str, str]:
        """For each path: its mode, type and id in a commit, or its mode, id and stage in the index."""
        entries = (line.partition("\t") for line in self.git.fields(*command))
        return {escape_file_name(path): about for about, _, path in entries}

    def _entry(self, path: str) -> str:
        """It starts with the mode. A folder has one only if it was looked up by itself."""
        if path in self.entries:
            return self.entries[path]
        if not self._is_to_be_looked_up(path):
            return self._objects.get(path, "")
        self._single_looks_left -= 1
        self.entries[path] = self._listed("ls-tree", "-z", str(self.commit), "--", path).get(path, "")
        return self.entries[path]

    def _is_to_be_looked_up(self, path: str) -> bool:
        if not self._single_looks_left or "_objects" in self.__dict__:
            return False
        is_plain = path == posixpath.normpath(path) and path != "." and "\0" not in path
        return is_plain and not path.startswith(("/", ".."))

    def _list(self) -> list[str]:
        return list(self._objects)

    def is_file(self, path: str) -> bool:
        entry = self._entry(path)
        return bool(entry) and not entry.startswith(_FOLDER_MODE)

    def is_folder(self, path: str) -> bool:
        entry = self._entry(path)
        if path in self.entries:
            return entry.startswith(_FOLDER_MODE)
        return super().is_folder(path)

    def object_id(self, path: str) -> str | None:
        if not self.is_file(path):
            return None
        return max(self._entry(path).split(), key=len)  # the id is the longest field, in either order of them

    def blob_id(self, path: str) -> str | None:
        if self.is_submodule(path):
            return None
        return self.object_id(path)

    def is_submodule(self, path: str) -> bool:
        return self._entry(path).startswith(SUBMODULE_MODE)

    def size(self, path: str) -> int | None:
        if name := self.blob_id(path):
            return self.git.size(name)
        return None

    def at_top(self) -> Snapshot:
        if self.git.prefix:
            return Stored(self.git.at_top(), self.commit)
        return self

    def link(self, path: str) -> str | None:
        if self._entry(path).startswith(LINK_MODE):
            return os.fsdecode(self.raw(path) or b"")
        return None

    def raw(self, path: str) -> bytes | None:
        if name := self.blob_id(path):
            return self.git.blob(name)
        return None


class Empty(Snapshot):
    """What comes before the first commit."""

    def _list(self) -> list[str]:
        return []

    def raw(self, path: str) -> bytes | None:
        return None

    def link(self, path: str) -> str | None:
        return None


def commit_or_empty(git: Git, commit: str | None, *, is_one_of_many: bool = False) -> Snapshot:
    if commit:
        return Stored(git, commit, is_one_of_many=is_one_of_many)
    return Empty(git.root, git)


# An edit: the new bytes, the reason why they cannot be known, a snapshot to take the file from, or None for a deletion.
Content = bytes | UndecidedError | Snapshot | None


def as_in(snapshot: Snapshot, path: str) -> Content:
    """The edit that makes a file what it is in that snapshot."""
    if snapshot.is_file(path):
        return snapshot
    return None


class Edited(Snapshot):
    """Another snapshot with some files changed in memory."""

    def __init__(self, base: Snapshot, edits: dict[str, Content]) -> None:
        super().__init__(base.root, base.git)
        self.base = base
        self.edits = edits

    def _written(self) -> list[str]:
        written = [path for path, edit in self.edits.items() if edit is not None]
        return [path for path in written if not Target.parse(path).is_outside]

    def list_ahead(self) -> None:
        self.base.list_ahead()

    def _list(self) -> list[str]:
        kept = [path for path in self.base.files if path not in self.edits]
        return kept + self._written()

    def is_file(self, path: str) -> bool:
        if path in self.edits:
            return self.edits[path] is not None
        return self.base.is_file(path)

    @cached_property
    def _written_folders(self) -> Listing:
        return _by_folder(self._written())

    def is_folder(self, path: str) -> bool:
        if path and path in self._written_folders:
            return True
        return self.base.is_folder(path)

    def exists(self, path: str) -> bool:
        if path in self.edits:
            return self.is_file(path)
        return self.base.exists(path) or self.is_folder(path)

    def children(self, folder: str, *, folders: bool) -> list[str]:
        kept = {path for path in self.base.children(folder, folders=folders) if path not in self.edits}
        return sorted(kept.union(_children(self._written_folders, folder, folders=folders)))

    def below(self, folder: str) -> list[str]:
        kept = {path for path in self.base.below(folder) if path not in self.edits}
        edited = [path for path in self.edits if path.startswith(folder + "/")]
        return sorted(kept.union(filter(self.is_file, edited)))

    def holder(self, path: str) -> Snapshot | None:
        """The snapshot that this file is taken from, unless it is edited in memory."""
        edit = self.edits.get(path, self.base)
        if isinstance(edit, Snapshot):
            return edit
        return None

    def blob_id(self, path: str) -> str | None:
        if holder := self.holder(path):
            return holder.blob_id(path)
        return None

    def is_submodule(self, path: str) -> bool:
        holder = self.holder(path)
        return holder is not None and holder.is_submodule(path)

    def stamp(self, path: str) -> Stamp | None:
        if holder := self.holder(path):
            return holder.stamp(path)
        return None

    def deferral(self, path: str) -> DeferredError | None:
        edit = self.edits.get(path)
        if isinstance(edit, DeferredError):
            return edit
        return None

    def size(self, path: str) -> int | None:
        if holder := self.holder(path):
            return holder.size(path)
        return super().size(path)

    def at_top(self) -> Snapshot:
        if self.git and self.git.prefix:
            return self.base.at_top()
        return self

    def link(self, path: str) -> str | None:
        if holder := self.holder(path):
            return holder.link(path)
        return None

    def raw(self, path: str) -> bytes | None:
        edit = self.edits.get(path, self.base)
        if isinstance(edit, UndecidedError):
            raise edit
        if isinstance(edit, Snapshot):
            return edit.raw(path)
        return edit
