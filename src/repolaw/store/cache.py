"""Results that can be worked out again. Plain JSON under a checksum: whatever is wrong with it is a miss."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from typing import Any

from repolaw.model import shipped
from repolaw.model.errors import RepolawError
from repolaw.store import folders

_PARSERS = ("ast_grep_py", "yaml")


def _stamps(folder: str) -> Iterator[tuple[str, int, int, int]]:
    """Installers may give every file one fixed time, so the time of the inode's last change counts too."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_file():
                status = entry.stat()
                yield entry.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            elif entry.is_dir() and entry.name != "__pycache__":
                yield from _stamps(entry.path)


@cache
def _build() -> bytes:
    """Changes with any file of repolaw, with the parsers that it stands on, and with Python."""
    places = {shipped.PACKAGE, *(os.path.join(shipped.HOME, name) for name in ("engine", "facts", "rules"))}
    for library in _PARSERS:
        if spec := PathFinder.find_spec(library):
            places.update(spec.submodule_search_locations or ())
    stamps = sorted(stamp for place in places for stamp in _stamps(place))
    return folders.digest(ascii((sys.version, stamps)).encode()).encode()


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
