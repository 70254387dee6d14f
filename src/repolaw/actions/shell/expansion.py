"""Braces, `~` and globs. A word arrives with a backslash before each character that was quoted."""

import os
import re
from fnmatch import fnmatchcase

from repolaw.actions.shell.calls import HOLE, Disk
from repolaw.model import limits, patterns

_SPECIAL = re.compile(r"([\\*?\[\]{},~])")


def protected(text: str) -> str:
    return _SPECIAL.sub(r"\\\1", text)


def bare(word: str) -> str:
    return re.sub(r"(?s)\\(.)", r"\1", word)


def at_home(word: str) -> str:
    return re.sub(r"^(\w+=)?(~[\w.-]*)(?=/|$)", lambda m: (m[1] or "") + protected(os.path.expanduser(m[2])), word)


def _sequence(found: re.Match[str]) -> str:
    first, last = sorted((int(found[1]), int(found[2])))
    if last - first >= limits.ALTERNATIVES:
        return HOLE
    width = len(found[1]) * found[1].startswith("0")
    return "{" + ",".join(f"{number:0{width}}" for number in range(first, last + 1)) + "}" if last > first else found[1]


def expanded(word: str, folder: str | None, disk: Disk) -> list[str]:
    """A glob that matches nothing stands as typed."""
    try:
        choices = patterns.alternatives(re.sub(r"(?<!\\)\{([0-9]{1,9})\.\.([0-9]{1,9})\}", _sequence, word))
    except ValueError:
        return [HOLE]
    return [path for choice in map(at_home, choices) for path in _glob(choice, folder, disk) or [bare(choice)]]


def _is_glob(word: str) -> bool:
    return bool(re.search(r"[*?]|\[.+\]", re.sub(r"(?s)\\.", "x", word)))


def _glob(word: str, folder: str | None, disk: Disk) -> list[str]:
    if not _is_glob(word) or HOLE in word or (folder is None and not word.startswith("/")):
        return []
    found = [""]
    for index, segment in enumerate(word.split("/")):
        starts = [start + "/" * bool(index) for start in found]
        if not _is_glob(segment):
            found = [start + bare(segment) for start in starts]
            continue
        wanted = re.sub(
            r"(?s)\\(.)|\[\^", lambda m: "[!" if not m[1] else f"[{m[1]}]" if m[1] in "*?[" else m[1], segment
        )
        found = [
            start + name
            for start in starts
            for name in _names(os.path.normpath(os.path.join(folder or "/", start)), disk)
            if fnmatchcase(name, wanted) and (wanted.startswith(".") or not name.startswith("."))
        ]
        if len(found) > limits.FILES_PER_FOLDER:
            return [HOLE]
    exists = disk.is_folder if word.endswith("/") else disk.exists
    return [path for path in found if exists(os.path.normpath(os.path.join(folder or "/", path)))]


def _names(folder: str, disk: Disk) -> list[str]:
    made = {os.path.basename(path) for path in disk.changed if os.path.dirname(path) == folder}
    try:
        return sorted(made.union(os.listdir(folder)))
    except (OSError, ValueError):
        return sorted(made)
