"""The dependencies in package.json and pnpm-workspace.yaml."""

import re
from collections.abc import Iterator

from repolaw.formats import data
from repolaw.languages.config_files import table_at
from repolaw.languages.dependencies import Dependency, from_source
from repolaw.model import limits
from repolaw.repo.snapshots import Snapshot

SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_REPLACEMENTS = (("overrides",), ("resolutions",), ("pnpm", "overrides"), ("catalog",), ("catalogs",))
_LOCAL = ("workspace:", "file:", "link:", "portal:", "./", "../")
_ALIAS = r"npm:(?![\d^~<>=*])(@?[^@]+)"
_SOURCE = r"(?!(catalog|jsr|npm|patch):)([a-z+]+:|git@|[\w.-]+/[\w.-]+(#|$))"
_LAST_PACKAGE = r"(@[\w.-]+/)?[\w.-]+(?=(@[^/>]*)?$)"  # of a selector such as `a/**/b` or `a@1>b`


def dependencies(snapshot: Snapshot, manifest: str) -> Iterator[Dependency]:
    top = data.settings(snapshot, manifest)
    for section in SECTIONS:
        for name, version in table_at(top, section).items():
            if not str(version).startswith(_LOCAL):
                yield from _from_elsewhere(name, str(version)) or [Dependency(name)]
    for keys in _REPLACEMENTS:
        yield from _replacements(table_at(top, *keys))


def _from_elsewhere(name: str, version: str) -> list[Dependency]:
    """Empty for a version of that name in the registry."""
    if alias := re.match(_ALIAS, version):
        return [Dependency(alias[1])]
    if re.match(_SOURCE, version) and not version.startswith(_LOCAL):
        return list(from_source(name, version))
    return []


def _replacements(table: dict[str, object], around: str = "", depth: int = 0) -> Iterator[Dependency]:
    """Pinning a version adds nothing. npm nests them, with `.` for the package around."""
    for selector, value in table.items():
        name = around
        if selector != "." and (package := re.search(_LAST_PACKAGE, selector)):
            name = package[0]
        if not isinstance(value, dict):
            yield from _from_elsewhere(name, str(value))
        elif depth < limits.NESTING:
            yield from _replacements(value, name, depth + 1)
