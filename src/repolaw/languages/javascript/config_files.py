"""What tsconfig.json and package.json have in common: how they are read, and how they map names to paths."""

import posixpath
from functools import cache
from typing import Any

from repolaw.formats import data
from repolaw.model.errors import UndecidedError
from repolaw.repo.snapshots import Snapshot


class ConfigFiles:
    """Reads each file once. A file that cannot be read counts as empty, and the reason is added to `faults`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.faults: dict[str, str] = {}
        self.read = cache(self._read)

    def _read(self, path: str) -> dict[str, Any]:
        try:
            return data.settings(self.snapshot, path)
        except UndecidedError as error:
            self.faults[path] = str(error)
            return {}


def join(*parts: str) -> str:
    """A normalised path with forward slashes. The root is `""`."""
    joined = posixpath.join(*parts).replace("\\", "/")
    joined = posixpath.normpath(joined)
    if joined == ".":
        return ""
    return joined


def as_list(value: object) -> list[Any]:
    if isinstance(value, list):
        return value
    if value:
        return [value]
    return []


def paths_in(value: object) -> list[str]:
    """Every path under conditions such as `import` and `require`, with type declarations last."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, dict):
        conditions = sorted(value, key=lambda condition: condition == "types")
        value = [value[condition] for condition in conditions]
    paths = []
    if isinstance(value, list):
        for item in value:
            paths += paths_in(item)
    return paths


def look_up(table: dict[str, Any], name: str) -> tuple[str, list[str]]:
    """The key that a name matches in `paths`, `imports` or `exports`, and the paths that it maps the name to.

    An exact key wins, and after that the one with the longest text before its `*`."""
    if name in table:
        return name, paths_in(table[name])
    for key in sorted(table, key=lambda key: -key.find("*")):
        prefix, star, suffix = key.partition("*")
        if not star or not name.startswith(prefix):
            continue
        rest = name.removeprefix(prefix)
        if rest.endswith(suffix):
            matched = rest.removesuffix(suffix)
            return key, [path.replace("*", matched) for path in paths_in(table[key])]
    return "", []
