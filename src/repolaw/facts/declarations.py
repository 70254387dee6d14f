"""What a resolver reads of other code files. A result that went by it stands while that stays the same."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from repolaw.languages.statements import Scan
from repolaw.model.values import digest
from repolaw.repo.snapshots import Snapshot
from repolaw.store.content_ids import ContentIds
from repolaw.store.reads import Reads, Watched, content_id, note_declarations


class Declarations:
    """`noting` is the resolvers' snapshot. It is `snapshot`, or one more watcher of it."""

    def __init__(
        self, snapshot: Snapshot, noting: Snapshot, ids: ContentIds, scan: Callable[[Sequence[str]], dict[str, Scan]]
    ) -> None:
        self.snapshot = snapshot
        self.noting = noting
        self.ids = ids
        self.scan = scan

    def of(self, paths: Sequence[str]) -> dict[str, Any]:
        if not isinstance(self.noting, Watched):
            return {path: scan.declares for path, scan in self.scan(paths).items()}
        ids = {path: content_id(self.snapshot, path, self.ids) for path in paths}
        found = {path: scan.declares for path, scan in self.scan(paths).items()}
        note_declarations(self.noting, {path: [ids[path], digest_of(found[path])] for path in paths})
        return found

    def are_as_in(self, earlier: Reads) -> bool:
        """Only the files whose content has changed are scanned. If they agree, all count as read."""
        now = {}
        for path, (_, declared) in earlier.declarations.items():
            now[path] = [content_id(self.snapshot, path, self.ids), declared]
        changed = [path for path in now if now[path] != earlier.declarations[path]]
        if any(digest_of(scan.declares) != now[path][1] for path, scan in self.scan(changed).items()):
            return False
        note_declarations(self.noting, now)
        return True


def digest_of(declared: object) -> str:
    return digest(json.dumps(declared).encode())
