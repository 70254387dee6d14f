"""The dependencies in Cargo.toml."""

from collections.abc import Iterator
from typing import Any

from repolaw.formats import data
from repolaw.languages.config_files import is_outside, join, table_at
from repolaw.languages.dependencies import Dependency, from_source
from repolaw.languages.rust.cargo import dependency_entries
from repolaw.model.targets import folder_of
from repolaw.repo.snapshots import Snapshot


def dependencies(snapshot: Snapshot, manifest: str) -> Iterator[Dependency]:
    top = data.settings(snapshot, manifest)
    for key, entry in (*dependency_entries(top), *dependency_entries(table_at(top, "workspace"))):
        if "path" not in entry and "workspace" not in entry:
            yield from from_source(str(entry.get("package", key)), _source(entry))

    for table in (*table_at(top, "patch").values(), table_at(top, "replace")):
        for key, entry in table_at(table).items():
            entry = table_at(entry)
            name = str(entry.get("package", key)).partition(":")[0]
            path = str(entry.get("path", ""))
            if not path or is_outside(join(folder_of(manifest), path)):
                yield from from_source(name, path or _source(entry))


def _source(entry: dict[str, Any]) -> str:
    source = str(entry.get("git") or entry.get("registry") or entry.get("registry-index") or "")
    if source == "crates-io":
        return ""
    return source
