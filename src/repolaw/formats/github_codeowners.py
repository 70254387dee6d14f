"""CODEOWNERS, as GitHub reads it. That is close to gitignore, and differs where it matters."""

import re

from repolaw.formats.codeowners import ANY_FOLDERS, Line, name_regex

_OWNER = r"@[\w.-]+(/[\w./-]+)?|[^@\s]+@[^@\s]+\.\w+"
_RANGE_IN_A_NAME = r"(?<!\\)\[[^\]]*\](?![^/]*/)"
_TOKEN = r"\\.|\*+|."


def _segment_regex(segment: str) -> str:
    """With its closing slash."""
    if segment == "**":
        return ANY_FOLDERS
    return name_regex(segment, _TOKEN) + "/"


def regex(pattern: str) -> str:
    """No ranges and no negation, and `docs/*` stops at the files directly in `docs`."""
    if pattern == "/":
        return "(?!)"
    segments = pattern.strip("/").split("/")
    is_anchored = pattern.startswith("/") or len(segments) > 1
    found = "(?s)"
    if not is_anchored:
        found += ANY_FOLDERS
    found += "".join(map(_segment_regex, segments))
    if pattern.endswith("/") or segments[-1] == "**":
        return found + ".*"
    found = found.removesuffix("/")
    if is_anchored and segments[-1] == "*":
        return found
    return found + "(?:/.*)?"


def parse(text: str) -> tuple[tuple[Line, ...], list[str]]:
    """The lines, and what is wrong with those that GitHub would skip."""
    lines = []
    faults = []
    for number, line in enumerate(text.split("\n"), 1):
        uncommented = re.sub(r"(^|\s)#.*", "", line)
        words = re.findall(r"(?:\\.|\S)+", uncommented)
        if not words:
            continue
        pattern, *owners = words
        if pattern.startswith("!") or re.search(_RANGE_IN_A_NAME, pattern):
            faults.append(f"line {number}: GitHub has no ranges and no negation, and skips `{pattern}`")
        elif bad := [name for name in owners if not re.fullmatch(_OWNER, name)]:
            faults.append(f"line {number}: `{bad[0]}` is not a login, a team or an address, so GitHub skips the line")
        else:
            lines.append(Line(regex(pattern), tuple(name.removeprefix("@") for name in owners), number))
    return tuple(lines), faults
