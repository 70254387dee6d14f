"""What a CODEOWNERS file says, in either forge's dialect."""

import re
from typing import NamedTuple

from repolaw.model.patterns import STAR, joined

ANY_FOLDERS = "(?:.+/)?"


class Line(NamedTuple):
    regex: str
    owners: tuple[str, ...]  # without the leading `@`
    number: int
    section: str = ""  # this and the rest are GitLab's
    approvals: int = 1  # 0 in an optional section
    excludes: bool = False


def deciding(lines: tuple[Line, ...], path: str) -> list[Line]:
    """In each section the last line that matches, even if it names nobody, unless one excludes the path."""
    last = {}
    excluded = set()
    for line in lines:
        if re.fullmatch(line.regex, path):
            last[line.section] = line
            if line.excludes:
                excluded.add(line.section)
    return [line for section, line in last.items() if section not in excluded and line.owners]


def name_regex(name: str, tokens: str) -> str:
    """For one segment of a pattern. `tokens` finds its parts, and only GitLab's finds a set such as `[a-z]`."""
    pieces = []
    for token in re.findall(tokens, name):
        if token.startswith("*"):
            pieces.append(STAR)
        elif token == "?":
            pieces.append("[^/]")
        elif token.startswith("[") and len(token) > 1:
            pieces.append(_set_regex(token[1:-1]))
        else:
            pieces.append(re.escape(token[-1]))
    return joined(pieces)


def _set_regex(inside: str) -> str:
    is_negated = inside.startswith(("!", "^"))
    if is_negated:
        inside = inside[1:]
    members = ""
    for first, last in re.findall(r"\\?(.)(?:-\\?(.))?", inside):
        joint = "-" if first < last else ""  # of a range that runs backwards, only the two ends match
        members += re.escape(first) + joint + re.escape(last)
    if is_negated:
        return f"[^/{members}]"
    return f"(?!/)[{members}]"
