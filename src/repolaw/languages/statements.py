"""What a scanner finds and a resolver answers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from repolaw.model.targets import Target

TYPE_ONLY = 1
DYNAMIC = 2
FLAGS = ((), ("type-only",), ("dynamic",), ("dynamic", "type-only"))  # the names for each sum of those bits

# The module as written, the line, the bits above, and the names taken from it. It is cached as a JSON list.
# The module is empty if it is computed, and the one name is then the part of it that is written out.
Statement = tuple[str, int, int, Sequence[str]]


class Scan(NamedTuple):
    statements: Sequence[Statement]
    fault: str = ""  # why the file could not be parsed
    hides: bool = False  # and whether that could hide an import
    skips: bool = False  # it has imports of a form that the scanner does not read


class Resolution(NamedTuple):
    target: Target | None  # if it is missing: where it would be, or None if that is not known
    missing: bool = False
    may_be: str = ""  # for what looks like a package: the file or folder of the repository that it may stand for
    broken_settings: str = ""  # the file that would have told where it leads


class Resolver(Protocol):
    faults: dict[str, str]  # the settings files that it has tried and could not read, and why

    def resolve(self, folder: str, module: str, members: tuple[str, ...]) -> Sequence[Resolution]: ...

    def below(self, folder: str, start: str) -> str:
        """The folder, with its closing slash, that holds every module whose name has this start. Empty if not known."""
        return ""

    def sources(self, folder: str) -> list[str]:
        """The files that an import of this folder takes in."""
        return []

    def names(self, path: str) -> list[str]:
        """The names by which this file or folder is imported."""

    def package(self, path: str) -> str | None: ...
