"""The dependencies in package.json."""

import re
from collections.abc import Iterator

from repolaw.formats import data
from repolaw.repo.snapshots import Snapshot

SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_LOCAL = ("workspace:", "file:", "link:")


def dependencies(snapshot: Snapshot, manifest: str) -> Iterator[str]:
    top = data.settings(snapshot, manifest)
    for section in SECTIONS:
        if not isinstance(top.get(section), dict):
            continue
        for name, version in top[section].items():
            if alias := re.match(r"npm:(@?[^@]+)", str(version)):
                yield alias[1]
            elif not str(version).startswith(_LOCAL):
                yield name
