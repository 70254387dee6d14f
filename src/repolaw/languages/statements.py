"""What a scanner finds and a resolver answers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple, Protocol

from repolaw.model.targets import Target
from repolaw.repo.snapshots import Snapshot

TYPE_ONLY = 1
DYNAMIC = 2
MOD = 4  # it only makes a file part of its crate, as Rust's `mod x;` does
FLAGS = ((), ("type-only",), ("dynamic",), ("dynamic", "type-only"), ("mod",))  # the names for each sum of those bits
FLAG_BITS = 7

# These tell a resolver how to read the module.
GLOB = 8  # it and the names are patterns for files
PATH = 16  # it is the path of a file or a folder, and never a package

EVERY_NAME = "*"
OWN_MODULE = "<own>"  # the module or package of the file that is read

# The module as written, the line, the bits above, and the names taken from it. It is cached as a JSON list.
# The module is empty if it is computed, and the one name is then the part of it that is written out.
Statement = tuple[str, int, int, Sequence[str]]


def in_order(statements: Iterable[Statement]) -> list[Statement]:
    """By their lines."""
    return sorted(statements, key=itemgetter(1))


class Scan(NamedTuple):
    statements: Sequence[Statement]
    fault: str = ""  # why the file could not be parsed
    hides: bool = False  # and whether that could hide an import
    skips: bool = False  # it has imports of a form that the scanner does not read
    mentions: Mapping[str, int] = {}  # the names in its code that may use a file with no import, and their first lines
    declares: Any = None  # what the resolver needs of it for other files' imports: plain JSON, with no lines


class Resolution(NamedTuple):
    target: Target | None  # if it is missing: where it would be, or None if that is not known
    missing: bool = False
    may_be: str = ""  # the file or folder of the repository that it may stand for, beside the target
    broken_settings: str = ""  # the file that would have told where it leads
    names: tuple[str, ...] = ()  # those that it takes from the target
    modules: tuple[str, ...] = ()  # the names of what it takes them from, where those are not just the target's
    offered: Sequence[str] | None = None  # for a wildcard that takes only what is used: the file's unexplained words


class Project(NamedTuple):
    """What a resolver works from."""

    snapshot: Snapshot
    declarations: Callable[[Sequence[str]], dict[str, Any]]  # `Scan.declares` for each of some files
    packages: frozenset[str]  # those that the policy names
    aliases: Mapping[str, tuple[str, ...]]  # from project.yaml


def dotted(*parts: str) -> str:
    return ".".join(filter(None, parts))


class Resolver(Protocol):
    faults: dict[str, str]  # the settings files that it has tried and could not read, and why

    def resolve(self, path: str, statement: Statement) -> Sequence[Resolution]: ...

    def mentioned(self, path: str, scan: Scan) -> Iterable[tuple[str, int, Resolution]]:
        """Where a file's mentions lead, each after its text and its line."""
        return ()

    def full_names(self, path: str, module: str, rest: Sequence[str]) -> list[str]:
        """The dotted names of what a file reaches through a module, given as the file writes it."""
        modules = [module]
        if module == OWN_MODULE:
            modules = [self.package(path) or ""]
        return [dotted(each, *rest) for each in modules]

    def below(self, folder: str, start: str) -> str:
        """The folder, with its closing slash, that holds every module whose name has this start. Empty if not known."""
        return ""

    def sources(self, folder: str) -> list[str]:
        """The files that an import of this folder takes in."""
        return []

    def has_submodule(self, path: str, name: str) -> bool:
        """Whether this name, after that of a file or folder, is another module. `*` asks if any could be."""
        return False

    def names(self, path: str) -> list[str]:
        """The names by which this file or folder is imported."""

    def package(self, path: str) -> str | None: ...
