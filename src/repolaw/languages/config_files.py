"""The settings files that resolvers read, and the paths in them."""

import posixpath
import re
from functools import cache
from typing import Any

from repolaw.formats import data
from repolaw.model.errors import UndecidedError
from repolaw.repo.snapshots import Snapshot

GLOB_ERRORS = (re.error, KeyError, ValueError)  # what `model.patterns` raises for a glob that nothing has checked


class ConfigFiles:
    """Reads each file once. A file that cannot be read counts as empty, and the reason is added to `faults`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.faults: dict[str, str] = {}
        self.read = cache(self._read)

    def _read(self, path: str) -> dict[str, Any]:
        """A file that git ignores is not there in CI, so it counts nowhere."""
        if not self.snapshot.is_file(path):
            return {}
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


def is_outside(path: str) -> bool:
    """For a normalised path."""
    return path == ".." or path.startswith(("../", "/"))


def as_list(value: object) -> list[Any]:
    if isinstance(value, list):
        return value
    if value:
        return [value]
    return []


def table_at(top: object, *keys: str) -> dict[str, Any]:
    """The mapping that these keys lead to. Empty if there is none."""
    for key in keys:
        if isinstance(top, dict):
            top = top.get(key)
    if isinstance(top, dict):
        return top
    return {}


def members_of(workspace: dict[str, Any]) -> list[str]:
    """The globs of a workspace of Cargo or uv."""
    excluded = [f"!{glob}" for glob in as_list(workspace.get("exclude"))]
    return [*map(str, as_list(workspace.get("members"))), *excluded]


def collections_at(top: object, *keys: str) -> list[Any]:
    """The lists and mappings that these keys lead to. `*` is any key."""
    found = [top]
    for key in keys:
        mappings = [each for each in found if isinstance(each, dict)]
        found = [value for each in mappings for name, value in each.items() if key in (name, "*")]
    return [each for each in found if isinstance(each, list | dict)]
