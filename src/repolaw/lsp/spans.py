"""Where in a file's text something is that the rest of repolaw knows by its line."""

import re
from collections.abc import Iterable

from repolaw.lsp.remarks import Point, Span
from repolaw.model.rulings import Excerpt

_LINE_BREAK = r"\r\n|\r|\n"


def lines_of(text: str) -> list[str]:
    """As an editor counts them, which `str.splitlines` does not: it also breaks at a form feed."""
    return re.split(_LINE_BREAK, text)


def whole_line(lines: list[str], number: int) -> Span:
    """Without its indent. What has no line stands on the first."""
    index = min(max(number, 1), len(lines)) - 1
    line = lines[index].rstrip()
    return Span(Point(index, len(line) - len(line.lstrip())), Point(index, len(line)))


def of_excerpt(lines: list[str], number: int, excerpt: Excerpt) -> Span | None:
    """The scripts of a component keep their lines and not their columns, so the text is looked for too."""
    first, *more = excerpt.text.split("\n")
    if not first or not 1 <= number <= len(lines):
        return None
    line = lines[number - 1]
    column = excerpt.column if line.startswith(first, excerpt.column) else line.find(first)
    if column < 0:
        return None
    start = Point(number - 1, column)
    if more:
        return Span(start, Point(start.line + len(more), len(more[-1])))
    return Span(start, Point(start.line, column + len(first)))


def of_words(lines: list[str], number: int, words: Iterable[str]) -> Span:
    """The first of these that stands whole on the line, or else the line."""
    line = whole_line(lines, number)
    index = line.start.line
    for word in filter(None, words):
        found = re.search(rf"(?<![\w.]){re.escape(word)}(?!\w)", lines[index])
        if number and found:
            return Span(Point(index, found.start()), Point(index, found.end()))
    return line
