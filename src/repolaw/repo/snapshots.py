"""The files of a repository at one moment, read the same way wherever they are kept."""

from __future__ import annotations

import os
import posixpath
import stat
from collections.abc import Iterable
from functools import cached_property

from repolaw.model import limits
from repolaw.model.errors import NoPolicyError, RepolawError, UndecidedError
from repolaw.model.rules import FOLDER
from repolaw.model.values import as_target, decode
from repolaw.repo import placeholders
from repolaw.repo.git import Git

LINK = "120000"
SUBMODULE = "160000"
_OUTSIDE = "it lies outside the root, and is not read"


def find_root(start: str) -> str:
    folder = os.path.realpath(start)
    while not os.path.isdir(os.path.join(folder, FOLDER)):
        if (parent := os.path.dirname(folder)) == folder:
            raise NoPolicyError(f"no {FOLDER}/ at or above {start}", "run `repolaw init` at the top of the repository")
        folder = parent
    return folder


def relative(root: str, path: str) -> str:
    """An absolute path as the policy names it: from the root if it is inside, else as it is."""
    path = "/" + os.path.normpath(path).lstrip("/")
    return "." if path == root else as_target(path.removeprefix(root.rstrip("/") + "/"))


def _joined(folder: str, name: str) -> str:
    return as_target(posixpath.join(folder, name))


def _by_folder(paths: Iterable[str]) -> dict[str, dict[str, bool]]:
    """The names in each folder, and whether each is itself a folder."""
    folders: dict[str, dict[str, bool]] = {"": {}}
    for path in paths:
        is_folder = False
        while True:
            folder, _, name = path.rpartition("/")
            folder = "" if folder == "." else folder
            known = folder in folders
            folders.setdefault(folder, {})[name] = is_folder
            if known:
                break
            path, is_folder = folder, True
    return folders


class Snapshot:
    """Paths are relative to the root and use `/`. Files that git ignores can be read, but are not listed."""

    def __init__(self, root: str, git: Git | None) -> None:
        self.root = root
        self.git = git

    def _list(self) -> list[str]:
        raise NotImplementedError

    def raw(self, path: str) -> bytes | None:
        """The file's own bytes, cut off just past the size limit. None if it is not there."""
        raise NotImplementedError

    def link(self, path: str) -> str | None:
        """Where the path points, if it is a symbolic link."""
        raise NotImplementedError

    @cached_property
    def files(self) -> dict[str, None]:
        return dict.fromkeys(sorted(self._list()))

    @cached_property
    def _folders(self) -> dict[str, dict[str, bool]]:
        return _by_folder(self.files)

    def is_file(self, path: str) -> bool:
        return path in self.files

    def is_folder(self, path: str) -> bool:
        return path not in self.files and (path == "." or path in self._folders)

    def exists(self, path: str) -> bool:
        return self.is_file(path) or self.is_folder(path)

    def children(self, folder: str, *, folders: bool) -> list[str]:
        """The folders, or the files, directly in a folder. The root is `""`."""
        names = self._folders.get(folder, {})
        return sorted(_joined(folder, name) for name in names if names[name] == folders)

    def below(self, folder: str) -> list[str]:
        """Every file below a folder, listed or not."""
        return [path for path in self.files if path.startswith(folder + "/")]

    def blob_id(self, path: str) -> str | None:
        """The content's name in git, where that is known without reading it."""
        return None

    def is_submodule(self, path: str) -> bool:
        """Whether this listed path stands for another repository, whose files are not listed."""
        return False

    def size(self, path: str) -> int | None:
        data = self.raw(path)
        return None if data is None else len(data)

    def at_top(self) -> Snapshot:
        """The same moment from git's top level, where CODEOWNERS lives."""
        return WorkTree(self.git.top, None) if self.git and self.git.prefix else self

    def follow(self, path: str) -> str:
        """The path that a link leads to in the end, or the path itself. No link may lead out of the root."""
        for _ in range(limits.NESTING):
            if path.startswith(("/", "../")):
                raise UndecidedError(_OUTSIDE)
            if (link := self.link(path)) is None:
                return path
            path = relative(self.root, os.path.join(self.root, posixpath.dirname(path), link))
        raise UndecidedError("its symbolic links form a loop")

    def read(self, path: str) -> bytes | None:
        """A file's content, through links."""
        if (data := self.raw(self.follow(path))) is None:
            return None
        if len(data) > limits.FILE_BYTES:
            raise UndecidedError(f"it is larger than {limits.FILE_BYTES // 1_000_000} MB")
        placeholders.refuse(data)
        return data

    def text(self, path: str) -> str | None:
        data = self.read(path)
        return None if data is None else decode(data)


class WorkTree(Snapshot):
    """Until someone asks for the whole list it looks only at the paths named, so one edit costs little."""

    def __init__(self, root: str, git: Git | None) -> None:
        super().__init__(root, git)
        self._inside: dict[str, bool] = {}
        self._ignored: dict[str, bool] = {"": False}
        self._submodules: set[str] = set()

    def _list(self) -> list[str]:
        if not self.git:
            return self._walk("", skip_ignored=True)
        tracked = [entry.partition("\t") for entry in self.git.fields("ls-files", "-z", "--stage")]
        listed = {path for _, _, path in tracked}
        self._submodules = {path for about, _, path in tracked if about.startswith(SUBMODULE)}
        for entry in self.git.fields("ls-files", "-z", "-t", "--others", "--deleted", "--exclude-standard"):
            state, path = entry[0], entry[2:].rstrip("/")
            if state == "?":
                listed.add(path)
            elif self._is_gone(path):
                listed.discard(path)
            if entry.endswith("/"):  # a repository that nobody has added
                self._submodules.add(path)
        return list(map(as_target, listed))

    def _is_gone(self, path: str) -> bool:
        """git also calls a file deleted if it may not look into its folder."""
        try:
            os.lstat(os.path.join(self.root, path))
        except OSError as error:
            return not isinstance(error, PermissionError)
        return False

    def is_submodule(self, path: str) -> bool:
        return path in self._submodules

    def _walk(self, folder: str, skip_ignored: bool) -> list[str]:
        found: list[str] = []
        todo = [folder]
        while todo:
            current = todo.pop()
            for name, is_folder in self._scan(current).items():
                path = _joined(current, name)
                if not (skip_ignored and self.ignored(path)):
                    (todo if is_folder else found).append(path)
        return found

    def _scan(self, folder: str) -> dict[str, bool]:
        try:
            with os.scandir(os.path.join(self.root, folder)) as scan:
                return {entry.name: entry.is_dir(follow_symlinks=False) for entry in scan if entry.name != ".git"}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            raise RepolawError(f"{folder or '.'}: the folder cannot be read: {error.strerror}") from None

    def ignored(self, path: str) -> bool:
        if path not in self._ignored:
            self._ignored[path] = (
                self.git.ignores(path) if self.git else self._ignored_without_git(path.removeprefix("./"))
            )
        return self._ignored[path]

    def _ignored_without_git(self, path: str) -> bool:
        folder = posixpath.dirname(path)
        if self.ignored(folder):
            return True
        name = path + "/" * os.path.isdir(os.path.join(self.root, path))
        while True:
            if os.path.isfile(file := os.path.join(self.root, folder, ".gitignore")) and not os.path.islink(file):
                from repolaw.repo.gitignore import verdict

                if (said := verdict(file, name[len(folder) + bool(folder) :])) is not None:
                    return said
            if not folder:
                return False
            folder = posixpath.dirname(folder)

    @property
    def _listed(self) -> bool:
        return "files" in self.__dict__

    def is_file(self, path: str) -> bool:
        if self._listed:
            return path in self.files
        full = os.path.join(self.root, path)
        return (os.path.isfile(full) or os.path.islink(full)) and not path.startswith("/") and not self.ignored(path)

    def is_folder(self, path: str) -> bool:
        return not (self._listed and path in self.files) and os.path.isdir(os.path.join(self.root, path))

    def exists(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.root, path))

    def children(self, folder: str, *, folders: bool) -> list[str]:
        if self._listed:
            return super().children(folder, folders=folders)
        paths = (_joined(folder, name) for name, is_folder in self._scan(folder).items() if is_folder == folders)
        return sorted(path for path in paths if not self.ignored(path))

    def below(self, folder: str) -> list[str]:
        return sorted(self._walk(folder, skip_ignored=False))

    def size(self, path: str) -> int | None:
        full = os.path.join(self.root, path)
        return os.path.getsize(full) if os.path.isfile(full) else None

    def link(self, path: str) -> str | None:
        full = f"{self.root}/{path}"
        return os.readlink(full) if os.path.islink(full) else None

    def raw(self, path: str) -> bytes | None:
        folder = path.rpartition("/")[0]
        if folder not in self._inside:
            self._inside[folder] = not relative(self.root, os.path.realpath(f"{self.root}/{folder}")).startswith("/")
        if not self._inside[folder]:
            raise UndecidedError(_OUTSIDE)
        try:
            descriptor = os.open(f"{self.root}/{path}", os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            if self._listed and path in self.files and not self.is_submodule(path):
                raise UndecidedError("git lists it, and it is not on the disk", "check it out") from None
            return None
        except OSError as error:
            raise UndecidedError(f"it cannot be read: {error.strerror}") from None
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                return None
            return os.read(descriptor, min(status.st_size, limits.FILE_BYTES) + 1)
        finally:
            os.close(descriptor)


class Stored(Snapshot):
    """A commit or a tree, or with neither named the index."""

    git: Git

    def __init__(self, git: Git, commit: str | None = None) -> None:
        super().__init__(git.root, git)
        self.commit = commit

    @cached_property
    def _objects(self) -> dict[str, str]:
        listing = ("ls-tree", "-r", "-z", self.commit) if self.commit else ("ls-files", "--stage", "-z")
        entries = (line.partition("\t") for line in self.git.fields(*listing))
        return {as_target(path): about for about, _, path in entries}

    def _list(self) -> list[str]:
        return list(self._objects)

    def object_id(self, path: str) -> str | None:
        """For a submodule, that is its commit."""
        about = self._objects.get(path)
        return about.split()[2 if self.commit else 1] if about else None

    def blob_id(self, path: str) -> str | None:
        return None if self.is_submodule(path) else self.object_id(path)

    def is_submodule(self, path: str) -> bool:
        return self._objects.get(path, "").startswith(SUBMODULE)

    def size(self, path: str) -> int | None:
        name = self.blob_id(path)
        return self.git.size(name) if name else None

    def at_top(self) -> Snapshot:
        return Stored(Git(self.git.top, self.git.top), self.commit) if self.git.prefix else self

    def link(self, path: str) -> str | None:
        return os.fsdecode(self.raw(path) or b"") if self._objects.get(path, "").startswith(LINK) else None

    def raw(self, path: str) -> bytes | None:
        name = self.blob_id(path)
        return self.git.blob(name) if name else None


class Empty(Snapshot):
    """What comes before the first commit."""

    def _list(self) -> list[str]:
        return []

    def raw(self, path: str) -> bytes | None:
        return None

    def link(self, path: str) -> str | None:
        return None


Content = bytes | UndecidedError | Snapshot | None


class Edited(Snapshot):
    """Another snapshot with some files changed in memory.

    An edit is the new bytes, None for a deletion, another snapshot to take the file from,
    or the reason why the content cannot be known.
    """

    def __init__(self, base: Snapshot, edits: dict[str, Content]) -> None:
        super().__init__(base.root, base.git)
        self.base = base
        self.edits = edits

    def _list(self) -> list[str]:
        kept = [path for path in self.base.files if path not in self.edits]
        return kept + [path for path, edit in self.edits.items() if edit is not None and not path.startswith("/")]

    def is_file(self, path: str) -> bool:
        return self.edits[path] is not None if path in self.edits else self.base.is_file(path)

    @cached_property
    def _made(self) -> dict[str, dict[str, bool]]:
        return _by_folder(path for path, edit in self.edits.items() if edit is not None and not path.startswith("/"))

    def is_folder(self, path: str) -> bool:
        return (bool(path) and path in self._made) or self.base.is_folder(path)

    def exists(self, path: str) -> bool:
        return self.is_file(path) if path in self.edits else self.base.exists(path) or self.is_folder(path)

    def children(self, folder: str, *, folders: bool) -> list[str]:
        kept = {path for path in self.base.children(folder, folders=folders) if path not in self.edits}
        made = {_joined(folder, name) for name, is_folder in self._made.get(folder, {}).items() if is_folder == folders}
        return sorted(kept | made)

    def below(self, folder: str) -> list[str]:
        found = {*self.base.below(folder), *(path for path in self.edits if path.startswith(folder + "/"))}
        return sorted(path for path in found if self.edits.get(path, b"") is not None)

    def holder(self, path: str) -> Snapshot | None:
        """The snapshot that this file is taken from, unless it is edited in memory."""
        edit = self.edits.get(path, self.base)
        return edit if isinstance(edit, Snapshot) else None

    def blob_id(self, path: str) -> str | None:
        return holder.blob_id(path) if (holder := self.holder(path)) else None

    def is_submodule(self, path: str) -> bool:
        holder = self.holder(path)
        return holder is not None and holder.is_submodule(path)

    def size(self, path: str) -> int | None:
        return holder.size(path) if (holder := self.holder(path)) else super().size(path)

    def at_top(self) -> Snapshot:
        return self.base.at_top() if self.git and self.git.prefix else self

    def link(self, path: str) -> str | None:
        return holder.link(path) if (holder := self.holder(path)) else None

    def raw(self, path: str) -> bytes | None:
        edit = self.edits.get(path, self.base)
        if isinstance(edit, UndecidedError):
            raise edit
        return edit.raw(path) if isinstance(edit, Snapshot) else edit
