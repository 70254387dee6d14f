"""What an action on files, or an import, points at. Rules and reports spell a target as text."""

from functools import lru_cache
from typing import Literal, NamedTuple

UNKNOWN = "?"
PACKAGE_PREFIX = "pkg:"
REMEMBERED_NAMES = 2**16  # a check asks about each of a repository's names many times

Form = Literal[
    "file",  # a path from the root: `app/db.py`
    "folder",  # a folder that is imported as a whole: `internal/db/`
    "package",  # a name that code imports by: `pkg:requests`
    "outside",  # an absolute path, which lies outside the root
    "unknown",  # `?`
]


class Target(NamedTuple):
    form: Form
    text: str

    @staticmethod
    @lru_cache(REMEMBERED_NAMES)
    def parse(text: str) -> "Target":
        if text.startswith(PACKAGE_PREFIX):
            return Target("package", text)
        if text.startswith("/"):
            return Target("outside", text)
        if text.endswith("/"):
            return Target("folder", text)
        if text == UNKNOWN:
            return Target("unknown", text)
        return Target("file", text)

    @staticmethod
    def file(path: str) -> "Target":
        return Target("file", path)

    @staticmethod
    def folder(path: str) -> "Target":
        return Target("folder", f"{path}/")

    @staticmethod
    def package(name: str) -> "Target":
        return Target("package", PACKAGE_PREFIX + name)

    @property
    def is_folder(self) -> bool:
        return self.form == "folder"

    @property
    def is_package(self) -> bool:
        return self.form == "package"

    @property
    def is_outside(self) -> bool:
        return self.form == "outside"

    @property
    def is_unknown(self) -> bool:
        return self.form == "unknown"

    @property
    def is_external(self) -> bool:
        """Whether it is known to be no path of the repository."""
        return self.form in ("package", "outside")

    @property
    def is_path(self) -> bool:
        """Whether it names a place on the disk, inside the root or not."""
        return self.form not in ("package", "unknown")

    @property
    def name(self) -> str:
        """A package without its prefix, or a path without its closing slash."""
        if self.is_package:
            return self.text.removeprefix(PACKAGE_PREFIX)
        return self.text.rstrip("/")


def escape_file_name(path: str) -> str:
    """A file named `?` or `pkg:x` gets `./` before it, or it would be an unknown target or a package."""
    if path == UNKNOWN or path.startswith(PACKAGE_PREFIX):
        return "./" + path
    return path


def as_package(text: str) -> str:
    """The target for a package's name that was typed with its prefix or without."""
    return PACKAGE_PREFIX + text.removeprefix(PACKAGE_PREFIX)


def folder_of(path: str) -> str:
    """The root is `""`."""
    return path.rpartition("/")[0]


@lru_cache(REMEMBERED_NAMES)
def ending_of(path: str) -> str:
    """From the last dot on, or the whole name if it has none."""
    name = path[path.rfind("/") + 1 :]
    return name[max(name.rfind("."), 0) :]


def ancestors(folder: str) -> list[str]:
    """The folder and those above it, nearest first. The root is `""`."""
    found = [folder]
    while folder:
        folder = folder_of(folder)
        found.append(folder)
    return found


def is_within(path: str, folder: str) -> bool:
    """Whether a path is that folder, or lies below it."""
    return (path + "/").startswith(folder.rstrip("/") + "/")
