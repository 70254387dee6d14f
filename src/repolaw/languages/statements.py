"""What a scanner finds and a resolver answers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

TYPE_ONLY, DYNAMIC = 1, 2
FLAGS = ((), ("type-only",), ("dynamic",), ("dynamic", "type-only"))

# The module as written, the line, the flags above, and the names taken from it.
# The module is empty if it is computed, and the one name is then the part of it that is written out.
Statement = tuple[str, int, int, Sequence[str]]


class Scan(NamedTuple):
    statements: Sequence[Statement]
    fault: str = ""  # why the file could not be parsed
    hides: bool = False  # and whether that could hide an import
    skips: bool = False  # it has imports of a form that the scanner does not read


class Target(NamedTuple):
    name: str  # a file, a Go package or `pkg:`. If missing: where the file would be, or nothing
    missing: bool = False
    may_be: str = ""  # for what looks like a package: the file or folder of the repository that it may stand for


class Resolver(Protocol):
    def resolve(self, folder: str, module: str, members: tuple[str, ...]) -> Sequence[Target]: ...

    def below(self, folder: str, start: str) -> str:
        """The folder, with its closing slash, that holds every module whose name has this start. Empty if not known."""

    def names(self, path: str) -> list[str]:
        """The names by which this file or package is imported."""

    def package(self, path: str) -> str | None: ...


def ancestors(folder: str) -> list[str]:
    """The folder and those above it, nearest first. The root is `""`."""
    found = [folder]
    while folder:
        found.append(folder := folder.rpartition("/")[0])
    return found
