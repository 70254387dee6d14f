"""The dependencies in Cargo.toml."""

from collections.abc import Iterator
from typing import Any

from repolaw.formats import data
from repolaw.repo.snapshots import Snapshot

_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")
_PLACES = ((), ("workspace",), ("target", "*"))


def dependencies(snapshot: Snapshot, manifest: str) -> Iterator[str]:
    top = data.settings(snapshot, manifest)
    for section in _SECTIONS:
        for place in _PLACES:
            for table in data.collections_at(top, *place, section):
                if isinstance(table, dict):
                    yield from _from_a_registry(table)


def _from_a_registry(table: dict[str, Any]) -> Iterator[str]:
    for name, entry in table.items():
        if not isinstance(entry, dict):
            yield name
        elif "path" not in entry and "workspace" not in entry:
            yield str(entry.get("package", name))
