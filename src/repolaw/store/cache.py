"""Results that can be worked out again. Plain JSON under a checksum: whatever is wrong with it is a miss."""

import json
import os
from contextlib import suppress
from typing import Any, NamedTuple

from repolaw.model.errors import RepolawError
from repolaw.model.values import digest
from repolaw.store import build
from repolaw.store.folders import cache_folder
from repolaw.system.environment import Environment
from repolaw.system.files import Stamp, stamp_of, write_whole


def _seal(key: bytes) -> bytes:
    return digest(build.name() + key).encode()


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
        seal = _seal(key)
        held = _held.get(path)
        if held is None or held.stamp != stamp_of(path):
            held = _load(path, seal)
        if held and held.seal == seal:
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
