"""What a CODEOWNERS file says, in either forge's dialect."""

import re
from typing import NamedTuple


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
