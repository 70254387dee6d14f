"""Takes the comments and strings out of code, for the scanners that need no syntax tree."""

import re
from collections.abc import Callable

from repolaw.languages.statements import Scan

LINE_COMMENT = r"//[^\n]*+(?:\n[ \t]*+//[^\n]*+)*+"  # and those that follow it
BLOCK_COMMENT = r"/\*(?:[^*]++|\*(?!/))*+(?:\*/|\Z)"
CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"

_COMMENT_DEPTH = 4
_END = "\n;"  # a literal that is never closed takes this in


def nested_comment() -> str:
    """A regular expression for `/* */`, where one may hold another."""
    comment = BLOCK_COMMENT
    for _ in range(_COMMENT_DEPTH):
        comment = rf"/\*(?:[^*/]++|\*(?!/)|/(?!\*)|{comment})*+(?:\*/|\Z)"
    return comment


def any_of(*literals: str) -> str:
    """Each must start with a fixed character, which lets the search pass quickly over the code between them."""
    return "(?s)(" + "|".join(literals) + ")"


def line_breaks(literal: str) -> str:
    return "\n" * literal.count("\n") or " "


def blank(code: str) -> str:
    """Spaces in its place, so that what follows keeps its position and its line."""
    return "\n".join(" " * len(line) for line in code.split("\n"))


def without(literals: str, text: str, rest_of: Callable[[str], str] = line_breaks) -> tuple[str, int]:
    """The code with `rest_of` each literal in its place, and the line of a literal that is never closed, or 0."""
    pieces = re.split(literals, text + _END)
    is_closed = pieces[-1].endswith(_END)
    unclosed_line = 0
    if not is_closed:
        unclosed_line = "".join(pieces[:-2]).count("\n") + 1
    pieces[1::2] = map(rest_of, pieces[1::2])
    return "".join(pieces), unclosed_line


def with_unclosed(scan: Scan, line: int) -> Scan:
    if not line:
        return scan
    return scan._replace(fault=f"a string or comment on line {line} is never closed", hides=True)
