"""Gradle's version catalogs."""

import re
from collections.abc import Iterator
from typing import Any

from repolaw.formats import data
from repolaw.languages.config_files import as_list, table_at
from repolaw.languages.dependencies import Dependency
from repolaw.repo.snapshots import Snapshot


def dependencies(snapshot: Snapshot, manifest: str) -> Iterator[Dependency]:
    for names in entries(data.settings(snapshot, manifest)).values():
        for name in names:
            yield Dependency(name, written=name.rpartition(":")[2])


def entries(top: dict[str, Any]) -> dict[str, list[str]]:
    """By the path that a script reaches each entry by. A plugin with no version is the build's own."""
    found = {accessor_of(key): [_library(entry)] for key, entry in table_at(top, "libraries").items()}
    for key, members in table_at(top, "bundles").items():
        libraries = []
        for member in as_list(members):
            libraries += found.get(accessor_of(str(member)), [])
        found[f"bundles.{accessor_of(key)}"] = libraries
    for key, entry in table_at(top, "plugins").items():
        if isinstance(entry, str):
            found[f"plugins.{accessor_of(key)}"] = [entry.partition(":")[0]]
        elif table_at(entry).get("version", "unspecified") != "unspecified":
            found[f"plugins.{accessor_of(key)}"] = [str(entry.get("id"))]
    return found


def accessor_of(alias: str) -> str:
    return re.sub(r"[-_]", ".", alias)


def _library(entry: object) -> str:
    table = table_at(entry)
    if "group" in table:
        return f"{table['group']}:{table.get('name')}"
    coordinates = str(table.get("module", entry))
    return ":".join(coordinates.split(":")[:2])  # without the version
