"""CODEOWNERS, as GitLab reads it: in sections, and with patterns that are not gitignore's."""

import re
from typing import NamedTuple

from repolaw.formats.codeowners import ANY_FOLDERS, Line, name_regex

_HEADER = r"(\^?)\[(.*?)\](?:\[([\s\d]*)\])?([@\w.\-/\s]*)"
_WELL_FORMED_HEADER = r"(?m)^[ \t]*\^?\[[^\]\n]+\](\[\d+\])?([ \t]+\S*@.*)?[ \t]*$"
_OWNER = r"(?<![^@\s])[^@\s]++@[^@\s]+(?<!\W)|(?<![\w@])@@?[\w.\-/]*\w"
_ROLE = r"(?i)^(@(?:developer|maintainer|owner))s$"
_TOKEN = r"\\.|\*+|\[[!^]?(?:\\.|[^\]\\])+\]|."


class _Section(NamedTuple):
    name: str = "codeowners"
    approvals: int = 1
    owners: tuple[str, ...] = ()


def has_sections(text: str) -> bool:
    return bool(re.search(_WELL_FORMED_HEADER, text))


def parse(text: str) -> tuple[tuple[Line, ...], list[str]]:
    """The lines, and what GitLab would read otherwise than it was probably meant."""
    lines: dict[tuple[str, str], Line] = {}  # a pattern that a section repeats replaces the earlier one
    faults = []
    section = _Section()
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        fault = ""
        if line.startswith(("[", "^[")):
            section, fault = _header(line, section)
        elif line and not line.startswith("#"):
            entry, fault = _entry(line, number, section)
            lines.pop((section.name, entry.regex), None)
            lines[section.name, entry.regex] = entry
        if fault:
            faults.append(f"line {number}: {fault}")
    return _with_mixed_sections_required(list(lines.values())), faults


def _header(line: str, current: _Section) -> tuple[_Section, str]:
    header = re.match(_HEADER, line)
    if not header:
        return current, "the section's name is not closed, so GitLab skips the line"
    is_optional, name, count, owners = header.groups()
    approvals = 1
    if is_optional:
        approvals = 0
    elif numbers := (count or "").split():
        approvals = max(1, int(numbers[0][:9]))
    fault = ""
    if not has_sections(line):
        fault = f"GitLab takes this for the section `{name}`, and cannot read all that follows the name"
    return _Section(name.casefold(), approvals, _owners(owners)), fault


def _entry(line: str, number: int, section: _Section) -> tuple[Line, str]:
    pattern, *rest = re.split(r"(?<!\\)\s+", line, maxsplit=1)
    owners = section.owners
    fault = ""
    if rest:
        owners = _owners(rest[0])
        if not owners and not pattern.startswith("!"):
            fault = f"`{rest[0]}` names no owner, so GitLab gives `{pattern}` none"
    regex = _regex(pattern.removeprefix("!"))
    return Line(regex, owners, number, section.name, section.approvals, pattern.startswith("!")), fault


def _owners(text: str) -> tuple[str, ...]:
    """GitLab looks for them anywhere in the text, in a comment too."""
    names = (name.removeprefix("@") for name in re.findall(_OWNER, text))
    return tuple(re.sub(_ROLE, r"\1", name) for name in names)


def _with_mixed_sections_required(lines: list[Line]) -> tuple[Line, ...]:
    """A section that has several headers is optional only if all of them say so."""
    required = {line.section for line in lines if line.approvals}
    found = []
    for line in lines:
        if line.section in required and not line.approvals:
            line = line._replace(approvals=1)
        found.append(line)
    return tuple(found)


def _regex(pattern: str) -> str:
    """It floats unless it starts with a slash, and covers a folder's files only if it ends with one."""
    if not pattern.startswith("/"):
        pattern = f"/**/{pattern}"
    if pattern.endswith("/"):
        pattern += "**/*"
    *folders, name = pattern.removeprefix("/").split("/")
    found = "(?s)"
    for folder in folders:
        if folder != "**":
            found += name_regex(folder, _TOKEN) + "/"
        elif not found.endswith(ANY_FOLDERS):
            found += ANY_FOLDERS
    return found + name_regex(name, _TOKEN)
