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
from repolaw.model.values import digest
from repolaw.store.folders import cache_folder
from repolaw.system.environment import Environment
from repolaw.system.files import write_whole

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
    places = {shipped.PACKAGE}
    for name in ("engine", "facts", "rules"):
        places.add(os.path.join(shipped.HOME, name))
    for library in _PARSERS:
        if spec := PathFinder.find_spec(library):
            places.update(spec.submodule_search_locations or ())
    stamps = sorted(stamp for place in places for stamp in _stamps(place))
    return digest(ascii((sys.version, stamps)).encode()).encode()


def _checksum(key: bytes, body: bytes) -> bytes:
    return digest(_build() + key + body).encode()


class Cache:
    def __init__(self, root: str, environment: Environment, *, enabled: bool) -> None:
        self.folder = cache_folder(root, environment)
        self.enabled = enabled

    def size(self, name: str) -> int:
        with suppress(OSError):
            return os.path.getsize(os.path.join(self.folder, name))
        return 0

    def get(self, name: str, key: bytes = b"", **options: Any) -> Any:
        if not self.enabled:
            return None
        with suppress(OSError, ValueError), open(os.path.join(self.folder, name), "rb") as file:
            checksum, _, body = file.read().partition(b"\n")
            if checksum == _checksum(key, body):
                return json.loads(body, **options)
        return None

    def put(self, name: str, value: object, key: bytes = b"") -> None:
        if not self.enabled:
            return
        body = json.dumps(value, separators=(",", ":")).encode()
        with suppress(RepolawError):
            write_whole(os.path.join(self.folder, name), _checksum(key, body) + b"\n" + body, durable=False)
