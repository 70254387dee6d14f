"""Finds the import statements of many files: from the cache where the content is known, else on every core."""

import os
from collections.abc import Iterable
from importlib import import_module

from repolaw.languages.statements import Scan
from repolaw.model import progress
from repolaw.model.errors import DeferredError, UndecidedError
from repolaw.model.languages import language_of
from repolaw.repo.snapshots import Snapshot
from repolaw.store import folders
from repolaw.store.cache import Cache

FAMILIES = {
    "python": "python",
    "go": "go",
    **dict.fromkeys(("typescript", "javascript", "vue", "svelte"), "javascript"),
}
_SCANNERS = {"python": "python.scanner", "go": "go.scanner", "javascript": "javascript.scanner"}
_WORTH_A_PROCESS = 80_000_000  # in bytes of Python; a syntax tree costs 50 times as much
_FEW = 20
_WORTH_A_SCAN = 8_000  # this many bytes of the cache are read in the time that one file is scanned
_BATCH = 64_000_000


def family_of(path: str) -> str | None:
    return FAMILIES.get(language_of(path) or "")


def scan(path: str, content: bytes) -> Scan:
    module = import_module(f"repolaw.languages.{_SCANNERS[family_of(path) or '']}")
    found: Scan = module.scan(path, content)
    return found


def _scan_all(files: list[tuple[str, bytes]]) -> list[Scan]:
    work = sum(len(content) * (50 if family_of(path) == "javascript" else 1) for path, content in files)
    if work < _WORTH_A_PROCESS or (os.cpu_count() or 1) < 2 or not hasattr(os, "fork"):
        return [scan(*file) for file in files]
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    try:
        pool = ProcessPoolExecutor(min(os.cpu_count() or 1, 8), multiprocessing.get_context("fork"))
    except OSError:  # a sandbox with no semaphores
        return [scan(*file) for file in files]
    with pool:
        return list(pool.map(scan, *zip(*files, strict=True), chunksize=len(files) // 32 + 1))


def _blob_id(content: bytes) -> str:
    from hashlib import sha1

    return sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


class Scans:
    """Keyed by content, as git names it, so that the work tree, the index and commits all share it."""

    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self.known: dict[str, Scan] = {}
        self.stored: dict[str, Scan] | None = None
        self.asked = 0
        self.has_news = False

    def of(self, snapshot: Snapshot, paths: Iterable[str]) -> dict[str, Scan]:
        """The cache is opened only once so many files are asked about that it saves more time than it takes."""
        self.asked += len(paths := list(paths))
        is_wanted = self.stored is None and self.cache.enabled and self.asked > _FEW
        if is_wanted and self.asked > self.cache.size("imports") // _WORTH_A_SCAN:
            self.stored = self.cache.get("imports") or {}
        keys: dict[str, str] = {}
        todo: dict[str, tuple[str, bytes]] = {}
        waiting = 0
        for path in progress.through("Reading", paths):
            try:
                keys[path], content = self._look_up(snapshot, path)
            except UndecidedError as error:
                is_fault = not isinstance(error, DeferredError)
                self.known[keys.setdefault(path, f"?{error}")] = Scan([], str(error) * is_fault, hides=is_fault)
                continue
            if content is not None:
                todo[keys[path]], waiting = (path, content), waiting + len(content)
                self.has_news |= self.stored is not None
            if waiting > _BATCH:
                self.known.update(zip(todo, _scan_all(list(todo.values())), strict=True))
                todo, waiting = {}, 0
        self.known.update(zip(todo, _scan_all(list(todo.values())), strict=True))
        return {path: self.known[key] for path, key in keys.items()}

    def save(self) -> None:
        if self.has_news and self.stored is not None:
            kept = self.stored if len(self.stored) < 2 * len(self.known) + 5000 else {}
            self.cache.put("imports", kept | self.known)
            self.has_news = False

    def _look_up(self, snapshot: Snapshot, path: str) -> tuple[str, bytes | None]:
        """A file's key, and its content if that has yet to be scanned."""
        content = None
        if not (name := snapshot.blob_id(path)):
            content = snapshot.read(path) or b""
            name = folders.digest(content) if self.stored is None else _blob_id(content)
        key = name + path[path.rfind(".") :]
        if key not in self.known and self.stored and key in self.stored:
            self.known[key] = Scan(*self.stored[key])
        if key in self.known:
            return key, None
        return key, (snapshot.read(path) or b"") if content is None else content
