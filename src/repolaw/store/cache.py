"""Results that can be worked out again. Plain JSON under a checksum: whatever is wrong with it is a miss."""

import json
import os
from contextlib import suppress
from functools import cache
from typing import Any

from repolaw.model import shipped
from repolaw.model.errors import RepolawError
from repolaw.store import folders


@cache
def _build() -> bytes:
    """Changes with any file of repolaw that a cached result depends on."""
    places = [os.path.join(shipped.HOME, name) for name in ("facts", "rules")]
    places += [os.path.join(shipped.PACKAGE, name) for name in ("model", "policy", "extract", "solve")]
    files = [entry for place in places for entry in os.scandir(place) if entry.is_file()]
    return repr(sorted((entry.name, entry.stat().st_size, entry.stat().st_mtime_ns) for entry in files)).encode()


class Cache:
    def __init__(self, root: str, enabled: bool = True) -> None:
        self.root = root
        self.enabled = enabled

    def size(self, name: str) -> int:
        with suppress(OSError):
            return os.path.getsize(folders.cache(self.root, name))
        return 0

    def get(self, name: str, key: bytes = b"", **options: Any) -> Any:
        if not self.enabled:
            return None
        with suppress(OSError, ValueError), open(folders.cache(self.root, name), "rb") as file:
            checksum, _, body = file.read().partition(b"\n")
            if checksum.decode() == folders.digest(_build() + key + body):
                return json.loads(body, **options)
        return None

    def put(self, name: str, value: object, key: bytes = b"") -> None:
        if self.enabled:
            body = json.dumps(value, separators=(",", ":")).encode()
            checksum = folders.digest(_build() + key + body).encode()
            with suppress(RepolawError):
                folders.write_whole(folders.cache(self.root, name), checksum + b"\n" + body, durable=False)
