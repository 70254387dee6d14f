"""Results that can be worked out again. Plain JSON under a checksum: whatever is wrong with it is a miss."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from typing import Any, NamedTuple

from repolaw.model import shipped
from repolaw.model.errors import RepolawError
from repolaw.model.values import digest
from repolaw.store.folders import cache_folder
from repolaw.system.environment import Environment
from repolaw.system.files import Stamp, stamp_of, write_whole

_LIBRARIES = ("ast_grep_py", "clingo", "yaml")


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
    """Changes with any file of repolaw, with the libraries that it stands on, and with Python."""
    places = {shipped.PACKAGE}
    for name in ("engine", "facts", "rules"):
        places.add(os.path.join(shipped.HOME, name))
    for library in _LIBRARIES:
        if spec := PathFinder.find_spec(library):
            places.update(spec.submodule_search_locations or ())
    stamps = sorted(stamp for place in places for stamp in _stamps(place))
    return digest(ascii((sys.version, stamps)).encode()).encode()


def note_build() -> None:
    """For a process that may outlive an upgrade, before it loads any more of repolaw."""
    _build()


def is_this_build_installed() -> bool:
    return _build.__wrapped__() == _build()


def _seal(key: bytes) -> bytes:
    return digest(_build() + key).encode()


class _Held(NamedTuple):
    stamp: Stamp | None
    seal: bytes
    value: Any


_held: dict[str, _Held] = {}  # by path: the files that a resident process has parsed for the children that it forks


class Cache:
    def __init__(self, root: str, environment: Environment, *, enabled: bool) -> None:
        self.folder = cache_folder(root, environment)
        self.enabled = enabled

    def size(self, name: str) -> int:
        with suppress(OSError):
            return os.path.getsize(os.path.join(self.folder, name))
        return 0

    def get(self, name: str, key: bytes = b"") -> Any:
        """The caller must not change it."""
        if not self.enabled:
            return None
        path = os.path.join(self.folder, name)
        held = _held.get(path)
        if held is None or held.stamp != stamp_of(path):
            held = _load(path, _seal(key))
        if held and held.seal == _seal(key):
            return held.value
        return None

    def put(self, name: str, value: object, key: bytes = b"") -> None:
        if not self.enabled:
            return
        body = json.dumps(value, separators=(",", ":"), check_circular=False).encode()
        seal = _seal(key)
        content = b"%b %b\n%b" % (seal, digest(seal + body).encode(), body)
        with suppress(RepolawError):
            write_whole(os.path.join(self.folder, name), content, durable=False)

    def hold(self, name: str) -> None:
        """Keep a file parsed in this process, for as long as it stays the same."""
        path = os.path.join(self.folder, name)
        if path in _held and _held[path].stamp == stamp_of(path):
            return
        _held.pop(path, None)
        if held := _load(path):
            _held[path] = held

    def is_held(self, name: str) -> bool:
        return os.path.join(self.folder, name) in _held


def _load(path: str, wanted: bytes | None = None) -> _Held | None:
    stamp = stamp_of(path)
    with suppress(OSError, ValueError), open(path, "rb") as file:
        seal, checksum = file.readline().split()
        if wanted not in (None, seal):
            return None
        body = file.read()
        if checksum == digest(seal + body).encode():
            return _Held(stamp, seal, json.loads(body))
    return None
