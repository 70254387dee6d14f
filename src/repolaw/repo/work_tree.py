"""The files on the disk, and the work tree as a whole however little of it is checked out."""

import os
import posixpath
from contextlib import suppress

from repolaw.model import limits
from repolaw.model.errors import RepolawError, UndecidedError
from repolaw.model.targets import Target, ancestors, escape_file_name, folder_of
from repolaw.repo.git import Git
from repolaw.repo.snapshots import (
    OUTSIDE_THE_ROOT,
    SUBMODULE_MODE,
    Content,
    Edited,
    Snapshot,
    Stored,
    child_path,
    relative,
)
from repolaw.system.environment import Environment
from repolaw.system.files import Stamp, read_regular, stamp_of

_TRACKED = ("ls-files", "-z", "--stage")
_DELETED = ("ls-files", "-z", "--deleted")
_UNTRACKED = ("ls-files", "-z", "--others", "--exclude-standard")
_NOT_FETCHED = UndecidedError(
    "it lies outside the sparse checkout of a partial clone", "run `git sparse-checkout disable`, or add its folder"
)


def git_for(root: str, environment: Environment) -> Git | None:
    """None outside git, and in a folder that git ignores, where it would list no file and see no change."""
    git = Git.at(root, environment)
    if git and git.prefix and git.at_top().ignores(git.prefix.rstrip("/")):
        return None
    return git


def whole_work_tree(root: str, git: Git | None) -> Snapshot:
    """What a sparse checkout leaves out is read from the index, unless git would have to fetch it."""
    on_disk = WorkTree(root, git)
    if git is None or not _may_be_sparse(git):
        return on_disk
    tagged = git.fields("ls-files", "-z", "-t")
    skipped = [entry.removeprefix("S ") for entry in tagged if entry.startswith("S ")]
    absent = [escape_file_name(path) for path in skipped if not on_disk.exists(path)]
    if not absent:
        return on_disk
    source: Content = Stored(git)
    if git.is_partial:
        source = _NOT_FETCHED
    return Edited(on_disk, dict.fromkeys(absent, source))


def _may_be_sparse(git: Git) -> bool:
    """Told from git's own folder, which spares the agent hook a process."""
    folder = os.path.join(git.top, ".git")
    with suppress(IsADirectoryError), open(folder, "rb") as link:  # a linked worktree, or a submodule
        folder = os.path.join(git.top, os.fsdecode(link.read()).removeprefix("gitdir:").strip())
    return os.path.exists(os.path.join(folder, "info", "sparse-checkout"))


class WorkTree(Snapshot):
    """Until someone asks for the whole list it looks only at the paths named, so one edit costs little."""

    def __init__(self, root: str, git: Git | None) -> None:
        super().__init__(root, git)
        self._is_inside: dict[str, bool] = {}
        self._ignored: dict[str, bool] = {"": False}
        self._submodules: set[str] = set()
        self._links: dict[str, str | None] = {}
        self._is_listed = False

    def at_top(self) -> Snapshot:
        if self.git and self.git.prefix:
            return WorkTree(self.git.top, None)
        return self

    def _on_disk(self, path: str) -> str:
        return os.path.join(self.root, path)

    def list_ahead(self) -> None:
        if self.git and not self._is_listed:
            for command in (_UNTRACKED, _DELETED, _TRACKED):
                self.git.start_ahead(*command)

    def _list(self) -> list[str]:
        listed = self._list_by_git(self.git) if self.git else self._walk("", skip_ignored=True)
        self._is_listed = True
        return listed

    def _list_by_git(self, git: Git) -> list[str]:
        self.list_ahead()
        tracked = git.fields(*_TRACKED)
        listed = dict.fromkeys([entry[entry.index("\t") + 1 :] for entry in tracked])
        self._submodules = {entry.partition("\t")[2] for entry in tracked if entry.startswith(SUBMODULE_MODE)}
        for path in filter(self._is_gone, git.fields(*_DELETED)):
            listed.pop(path, None)
        for name in git.fields(*_UNTRACKED):
            listed[name.rstrip("/")] = None
            if name.endswith("/"):  # git lists a folder only if it is a repository that nobody has added
                self._submodules.add(name.rstrip("/"))
        return list(map(escape_file_name, listed))

    def _is_gone(self, path: str) -> bool:
        """git also calls a file deleted if it may not look into its folder."""
        try:
            os.lstat(self._on_disk(path))
        except OSError as error:
            return not isinstance(error, PermissionError)
        return False

    def is_submodule(self, path: str) -> bool:
        return path in self._submodules

    def submodules(self) -> set[str]:
        return self.files.keys() & self._submodules

    def stamp(self, path: str) -> Stamp | None:
        return stamp_of(f"{self.root}/{path}")

    def _walk(self, top: str, *, skip_ignored: bool) -> list[str]:
        found = []
        todo = [top]
        while todo:
            folder = todo.pop()
            for name, is_folder in self._scan(folder).items():
                path = child_path(folder, name)
                if skip_ignored and self.ignored(path):
                    continue
                if is_folder:
                    todo.append(path)
                else:
                    found.append(path)
        return found

    def _scan(self, folder: str) -> dict[str, bool]:
        try:
            with os.scandir(self._on_disk(folder)) as scan:
                return {entry.name: entry.is_dir(follow_symlinks=False) for entry in scan if entry.name != ".git"}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            raise RepolawError(f"{folder or '.'}: the folder cannot be read: {error.strerror}") from None

    def ignored(self, path: str) -> bool:
        if path in self._ignored:
            return self._ignored[path]
        if self.git:
            self._ignored[path] = self.git.ignores(path)
        else:
            self._ignored[path] = self._ignored_without_git(path.removeprefix("./"))
        return self._ignored[path]

    def _ignored_without_git(self, path: str) -> bool:
        parent = posixpath.dirname(path)
        if self.ignored(parent):
            return True
        if os.path.isdir(self._on_disk(path)):
            path += "/"
        for folder in ancestors(parent):
            file = os.path.join(self.root, folder, ".gitignore")
            if os.path.isfile(file) and not os.path.islink(file):
                from repolaw.repo import gitignore

                is_ignored = gitignore.verdict(file, path.removeprefix(f"{folder}/"))
                if is_ignored is not None:
                    return is_ignored
        return False

    def is_file(self, path: str) -> bool:
        if self._is_listed:
            return path in self.files
        full = self._on_disk(path)
        if not os.path.isfile(full) and not os.path.islink(full):
            return False
        return not Target.parse(path).is_outside and not self.ignored(path)

    def is_folder(self, path: str) -> bool:
        if self._is_listed and path in self.files:
            return False
        return os.path.isdir(self._on_disk(path))

    def exists(self, path: str) -> bool:
        return os.path.lexists(self._on_disk(path))

    def children(self, folder: str, *, folders: bool) -> list[str]:
        if self._is_listed:
            return super().children(folder, folders=folders)
        paths = [child_path(folder, name) for name, is_folder in self._scan(folder).items() if is_folder == folders]
        return sorted(path for path in paths if not self.ignored(path))

    def folder_names(self, folder: str) -> list[str]:
        return [name for name, is_folder in self._scan(folder).items() if is_folder]

    def below(self, folder: str) -> list[str]:
        return sorted(self._walk(folder, skip_ignored=False))

    def size(self, path: str) -> int | None:
        full = self._on_disk(path)
        if os.path.isfile(full):
            return os.path.getsize(full)
        return None

    def link(self, path: str) -> str | None:
        if path not in self._links:
            try:
                self._links[path] = os.readlink(f"{self.root}/{path}")
            except (OSError, ValueError):
                self._links[path] = None
        return self._links[path]

    def raw(self, path: str) -> bytes | None:
        self._require_inside(folder_of(path))
        try:
            return read_regular(f"{self.root}/{path}", limits.FILE_BYTES)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            if self._is_listed and path in self.files and not self.is_submodule(path):
                raise UndecidedError("git lists it, and it is not on the disk", "check it out") from None
            return None
        except OSError as error:
            raise UndecidedError(f"it cannot be read: {error.strerror}") from None

    def _require_inside(self, folder: str) -> None:
        """A folder on the way may be a link that leads out of the root."""
        if folder not in self._is_inside:
            real = relative(self.root, os.path.realpath(f"{self.root}/{folder}"))
            self._is_inside[folder] = not Target.parse(real).is_outside
        if not self._is_inside[folder]:
            raise UndecidedError(OUTSIDE_THE_ROOT)
