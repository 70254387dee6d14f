"""Finds the import statements of many files: from the cache where the content is known, else on every core."""

import hashlib
from collections.abc import Sequence

from repolaw.languages.registry import language_of
from repolaw.languages.statements import Scan
from repolaw.model import progress
from repolaw.model.errors import DeferredError, UndecidedError
from repolaw.model.targets import ending_of
from repolaw.model.values import digest
from repolaw.repo.snapshots import Snapshot
from repolaw.store.cache import Cache

_WORTH_A_PROCESS = 80_000_000  # bytes, times their language's `scan_cost`
_FEW_FILES = 20
_WORTH_A_SCAN = 8_000  # this many bytes of the cache are read in the time that one file is scanned
_BATCH_BYTES = 64_000_000
_SPARE_ENTRIES = 5000  # past twice the entries in use and this many, the cache drops the rest

File = tuple[str, bytes]


def _scan(file: File) -> Scan:
    path, content = file
    return language_of(path).scan(path, content)


def _scan_all(files: list[File]) -> list[Scan]:
    work = sum(len(content) * language_of(path).scan_cost for path, content in files)
    if work < _WORTH_A_PROCESS:
        return list(map(_scan, files))
    from repolaw.system.parallel import map_on_every_core

    return map_on_every_core(_scan, files)


def _blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def _unreadable(error: UndecidedError) -> Scan:
    if isinstance(error, DeferredError):
        return Scan([])
    return Scan([], str(error), hides=True)


class Scans:
    """Keyed by content, as git names it, so that the work tree, the index and commits all share it."""

    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self._known: dict[str, Scan] = {}
        self._stored: dict[str, Scan] | None = None  # None until the cache is opened
        self._asked = 0
        self._has_news = False

    def scan(self, snapshot: Snapshot, paths: Sequence[str]) -> dict[str, Scan]:
        self._open_cache_if_worth_it(len(paths))
        unreadable: dict[str, Scan] = {}
        keys: dict[str, str] = {}
        batch: dict[str, File] = {}
        batch_bytes = 0
        for path in progress.through("Reading", paths):
            try:
                keys[path], content = self._look_up(snapshot, path)
            except UndecidedError as error:
                unreadable[path] = _unreadable(error)
                continue
            if content is not None:
                batch[keys[path]] = (path, content)
                batch_bytes += len(content)
            if batch_bytes > _BATCH_BYTES:
                self._learn(batch)
                batch = {}
                batch_bytes = 0
        self._learn(batch)
        return unreadable | {path: self._known[key] for path, key in keys.items()}

    def save(self) -> None:
        """For the way in to call, once its question is answered."""
        if not self._has_news or self._stored is None:
            return
        entries = self._known
        if len(self._stored) < 2 * len(self._known) + _SPARE_ENTRIES:
            entries = self._stored | self._known
        self.cache.put("imports", entries)
        self._has_news = False

    def _open_cache_if_worth_it(self, more_files: int) -> None:
        """Only once so many files are asked about that the cache saves more time than it takes."""
        self._asked += more_files
        if self._stored is not None or not self.cache.enabled or self._asked <= _FEW_FILES:
            return
        if self._asked > self.cache.size("imports") // _WORTH_A_SCAN:
            self._stored = self.cache.get("imports") or {}

    def _learn(self, batch: dict[str, File]) -> None:
        self._known.update(zip(batch, _scan_all(list(batch.values())), strict=True))
        if batch and self._stored is not None:
            self._has_news = True

    def _look_up(self, snapshot: Snapshot, path: str) -> tuple[str, bytes | None]:
        """A file's key, and its content if that has yet to be scanned."""
        content = None
        name = snapshot.blob_id(path)
        if not name:
            content = snapshot.read(path) or b""
            name = digest(content) if self._stored is None else _blob_id(content)
        key = name + ending_of(path)
        if key not in self._known and self._stored and key in self._stored:
            self._known[key] = Scan(*self._stored[key])
        if key in self._known:
            return key, None
        if content is None:
            content = snapshot.read(path) or b""
        return key, content
