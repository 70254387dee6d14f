"""Braces, `~` and globs. A word arrives with a backslash before each character that was quoted."""

import os
import re
from fnmatch import fnmatchcase

from repolaw.actions.shell.calls import Disk
from repolaw.model import limits, patterns
from repolaw.model.commands import HOLE

_SPECIAL = re.compile(r"([\\*?\[\]{},~])")
_SPECIAL_EXCEPT_GLOBS = r"([\\{},~])"
_ESCAPE = r"(?s)\\(.)"
_ESCAPE_OR_NEGATED_SET = r"(?s)\\(.)|\[\^"
_WILDCARD = r"[*?]|\[.+\]"
_LEADING_TILDE = r"^(\w+=)?(~[\w.-]*)(?=/|$)"
_NUMBER_RANGE = r"(?<!\\)\{([0-9]{1,9})\.\.([0-9]{1,9})\}"


def protected(text: str) -> str:
    return _SPECIAL.sub(r"\\\1", text)


def protected_except_globs(text: str) -> str:
    return re.sub(_SPECIAL_EXCEPT_GLOBS, r"\\\1", text)


def bare(word: str) -> str:
    return re.sub(_ESCAPE, r"\1", word)


def expand_tilde(word: str, disk: Disk) -> str:
    found = re.match(_LEADING_TILDE, word)
    if not found:
        return word
    assignment, tilde = found.groups(default="")
    return assignment + protected(disk.home(tilde)) + word[found.end() :]


def expand(word: str, folder: str | None, disk: Disk) -> list[str]:
    """A glob that matches nothing stands as typed."""
    try:
        choices = patterns.alternatives(re.sub(_NUMBER_RANGE, _range_as_alternatives, word))
    except ValueError:
        return [HOLE]
    fields = []
    for choice in choices:
        pattern = expand_tilde(choice, disk)
        fields += _glob(pattern, folder, disk) or [bare(pattern)]
    return fields


def _range_as_alternatives(found: re.Match[str]) -> str:
    """`{1..3}` becomes `{1,2,3}`."""
    start, end = found.groups()
    lowest, highest = sorted((int(start), int(end)))
    if highest - lowest >= limits.ALTERNATIVES:
        return HOLE
    if lowest == highest:
        return start
    numbers = [str(number) for number in range(lowest, highest + 1)]
    if start.startswith("0"):
        numbers = [number.zfill(len(start)) for number in numbers]
    return "{" + ",".join(numbers) + "}"


def _is_glob(word: str) -> bool:
    without_escapes = re.sub(_ESCAPE, "x", word)
    return bool(re.search(_WILDCARD, without_escapes))


def _glob(word: str, folder: str | None, disk: Disk) -> list[str]:
    if not _is_glob(word) or HOLE in word:
        return []
    if folder is None and not word.startswith("/"):
        return []
    starts = [""]
    for segment in word.split("/"):
        if _is_glob(segment):
            paths = _matches(starts, segment, folder, disk)
            if len(paths) > limits.FILES_PER_FOLDER:
                return [HOLE]
        else:
            paths = [start + bare(segment) for start in starts]
        starts = [path + "/" for path in paths]
    if word.endswith("/"):
        return [path for path in paths if disk.is_folder(_absolute(path, folder))]
    return [path for path in paths if disk.exists(_absolute(path, folder))]


def _matches(starts: list[str], segment: str, folder: str | None, disk: Disk) -> list[str]:
    """The paths directly below any of `starts` whose name fits the glob `segment`."""
    pattern = re.sub(_ESCAPE_OR_NEGATED_SET, _for_fnmatch, segment)
    paths = []
    for start in starts:
        for name in disk.names_in(_absolute(start, folder)):
            is_hidden = name.startswith(".") and not pattern.startswith(".")
            if fnmatchcase(name, pattern) and not is_hidden:
                paths.append(start + name)
    return paths


def _for_fnmatch(found: re.Match[str]) -> str:
    """fnmatch has no backslash escapes, and negates a set only with `!`."""
    if found[0] == "[^":
        return "[!"
    character = found[1]
    if character in "*?[":
        return f"[{character}]"
    return character


def _absolute(path: str, folder: str | None) -> str:
    return os.path.normpath(os.path.join(folder or "/", path))
