"""The files of a repository at one moment, read the same way wherever they are kept."""

from __future__ import annotations

import os
import posixpath
import stat
from functools import cached_property

from repolaw.model import limits
from repolaw.model.errors import NoPolicyError, RepolawError, UndecidedError
from repolaw.model.rules import FOLDER
from repolaw.model.values import as_target, decode
from repolaw.repo.git import Git

LINK = "120000"
SUBMODULE = "160000"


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
        folders: dict[str, dict[str, bool]] = {"": {}}
        for path in self.files:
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

    def size(self, path: str) -> int | None:
        data = self.raw(path)
        return None if data is None else len(data)

    def at_top(self) -> Snapshot:
        """The same moment from git's top level, where CODEOWNERS lives."""
        return WorkTree(self.git.top, None) if self.git and self.git.prefix else self

    def read(self, path: str) -> bytes | None:
        """A file's content. Links are followed while they stay inside the root."""
        for _ in range(limits.NESTING):
            if path.startswith(("/", "../")):
                raise UndecidedError("it lies outside the root, and is not read")
            if (link := self.link(path)) is None:
                data = self.raw(path)
                if data is not None and len(data) > limits.FILE_BYTES:
                    raise UndecidedError(f"it is larger than {limits.FILE_BYTES // 1_000_000} MB")
                return data
            path = relative(self.root, os.path.join(self.root, posixpath.dirname(path), link))
        raise UndecidedError("its symbolic links form a loop")

    def text(self, path: str) -> str | None:
        data = self.read(path)
        return None if data is None else decode(data)


class WorkTree(Snapshot):
    """Until someone asks for the whole list it looks only at the paths named, so one edit costs little."""

    def __init__(self, root: str, git: Git | None) -> None:
        super().__init__(root, git)
        self._inside: dict[str, bool] = {}
        self._ignored: dict[str, bool] = {"": False}

    def _list(self) -> list[str]:
        if not self.git:
            return self._walk("", skip_ignored=True)
        listed = self.git.fields("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        gone = self.git.fields("ls-files", "-z", "--deleted")
        return list(map(as_target, {path.rstrip("/") for path in listed}.difference(gone)))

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
            raise UndecidedError("it lies outside the root, and is not read")
        try:
            descriptor = os.open(f"{self.root}/{path}", os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
        except (FileNotFoundError, NotADirectoryError, ValueError):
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
    """A commit, or with no commit named the index."""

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

    def blob_id(self, path: str) -> str | None:
        about = self._objects.get(path)
        return about.split()[2 if self.commit else 1] if about and not about.startswith(SUBMODULE) else None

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
    def _made(self) -> set[str]:
        written = [path for path, edit in self.edits.items() if edit is not None]
        return {path[:index] for path in written for index, letter in enumerate(path) if letter == "/"}

    def is_folder(self, path: str) -> bool:
        return path in self._made or self.base.is_folder(path)

    def exists(self, path: str) -> bool:
        return self.is_file(path) if path in self.edits else self.base.exists(path) or self.is_folder(path)

    def children(self, folder: str, *, folders: bool) -> list[str]:
        found = {path for path in self.base.children(folder, folders=folders) if path not in self.edits}
        start = folder + "/" if folder else ""
        for path, edit in self.edits.items():
            name, slash, _ = (path[len(start) :] if folder else path.removeprefix("./")).partition("/")
            if edit is not None and name and path.startswith(start) and bool(slash) == folders:
                found.add(_joined(folder, name))
        return sorted(found)

    def below(self, folder: str) -> list[str]:
        found = {*self.base.below(folder), *(path for path in self.edits if path.startswith(folder + "/"))}
        return sorted(path for path in found if self.edits.get(path, b"") is not None)

    def _holder(self, path: str) -> Snapshot | None:
        edit = self.edits.get(path, self.base)
        return edit if isinstance(edit, Snapshot) else None

    def blob_id(self, path: str) -> str | None:
        return holder.blob_id(path) if (holder := self._holder(path)) else None

    def size(self, path: str) -> int | None:
        return holder.size(path) if (holder := self._holder(path)) else super().size(path)

    def at_top(self) -> Snapshot:
        return self.base.at_top() if self.git and self.git.prefix else self

    def link(self, path: str) -> str | None:
        return holder.link(path) if (holder := self._holder(path)) else None

    def raw(self, path: str) -> bytes | None:
        edit = self.edits.get(path, self.base)
        if isinstance(edit, UndecidedError):
            raise edit
        return edit.raw(path) if isinstance(edit, Snapshot) else edit
