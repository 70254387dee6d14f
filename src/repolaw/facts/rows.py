"""What a collector gives back."""

from collections.abc import Callable
from typing import NamedTuple

from repolaw.model.doubts import Doubt
from repolaw.model.errors import UndecidedError
from repolaw.model.rulings import Excerpt
from repolaw.model.values import Value

Chain = list[tuple[str, int]]  # the file and the line of each import on the way


class Hit(NamedTuple):
    """A row of a fact, with its place if it has one."""

    values: tuple[Value, ...] = ()
    path: str = ""
    line: int = 0
    text: str = ""
    captured: dict[str, Value] | None = None
    chain: Callable[[], Chain] | None = None  # costly, so worked out only if it is shown
    doubts: tuple[Doubt, ...] = ()  # if it only may hold
    full_names: tuple[str, ...] = ()  # of the import that it stands for
    excerpt: Excerpt | None = None  # if more is known of its place than the line


class Unread(NamedTuple):
    """A file for the report to list as not read in full, whether or not that leaves the fact undecided."""

    path: str
    reason: str
    is_minor: bool = False  # any other reason for the same file takes its place


class Rows:
    """All that a fact gives for one set of arguments."""

    def __init__(self) -> None:
        self.hits: list[Hit] = []
        self.doubts: list[Doubt] = []  # why there may be more
        self.unread: list[Unread] = []
        self.indexes: dict[tuple[int, ...], dict[tuple[object, ...], list[Hit]]] = {}  # the hits, by some columns

    def add_error(self, error: UndecidedError, path: str) -> None:
        self.doubts.append(error.doubt(path))
        if error.unread:
            self.unread.append(Unread(error.unread, str(error)))
