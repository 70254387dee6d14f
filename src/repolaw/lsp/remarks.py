"""What there is to show in an editor, as plain values that a worker can send."""

from typing import Literal, NamedTuple

from repolaw.model.errors import Place
from repolaw.model.lifting import NewException

Severity = Literal["error", "warning", "information"]


class Point(NamedTuple):
    """Both count from 0, and the column is in characters."""

    line: int
    column: int


class Span(NamedTuple):
    start: Point
    end: Point

    def touches(self, other: "Span") -> bool:
        return self.start <= other.end and other.start <= self.end


class Link(NamedTuple):
    place: Place
    label: str


class Waiving(NamedTuple):
    rule: str
    line: int  # of the finding, or 0 if it is about the whole file


class Remark(NamedTuple):
    path: str
    span: Span
    severity: Severity | None  # with none, it shows only on hovering
    message: str
    code: str = ""  # the rule's id
    source: Place | str | None = None  # the quoted sentence, or the address of its page
    links: tuple[Link, ...] = ()
    circle: str = ""  # in Markdown
    waiving: Waiving | None = None
    exception: NewException | None = None
