"""Finds the import statements of many files: from the cache where the content is known, else on every core."""

from collections.abc import Sequence

from repolaw.languages.registry import language_of
from repolaw.languages.statements import Scan
from repolaw.model import progress
from repolaw.model.errors import DeferredError, UndecidedError
from repolaw.model.targets import ending_of
from repolaw.repo.snapshots import Snapshot
from repolaw.store.cache import Cache
from repolaw.store.content_ids import ContentIds, blob_id
from repolaw.store.kept import KeptTable
from repolaw.store.reads import content_id

_WORTH_A_PROCESS = 3_000_000  # bytes, times their language's `scan_cost`
_WORK_FOR_A_FILE = 2_000
_BATCH_BYTES = 64_000_000

_LINK = Scan([], "it is a symbolic link", skips=True)

File = tuple[str, bytes]


def _scan(file: File) -> tuple[object, ...]:
    path, content = file
    return tuple(language_of(path).scan(path, content))


def _work(file: File) -> int:
    path, content = file
    return _WORK_FOR_A_FILE + len(content) * language_of(path).scan_cost


def _scan_all(files: list[File]) -> dict[str, Scan]:
    processes = sum(map(_work, files)) // _WORTH_A_PROCESS
    if processes < 2:
        return {path: language_of(path).scan(path, content) for path, content in files}
    from repolaw.system import parallel

    processes = min(processes, parallel.cores())
    largest_first = sorted(files, key=_work, reverse=True)
    shares = [largest_first[start::processes] for start in range(processes)]
    found: dict[str, Scan] = {}
    for share, scans in zip(shares, parallel.map_in_shares(_scan, shares), strict=True):
        found.update(zip((path for path, _ in share), map(Scan._make, scans), strict=True))
    return found


def _unreadable(error: UndecidedError) -> Scan:
    if isinstance(error, DeferredError):
        return Scan([])
    return Scan([], str(error), hides=True)


class Scans:
    """Keyed by content, as git names it, so that the work tree, the index and commits all share it."""

    def __init__(self, cache: Cache, ids: ContentIds) -> None:
        self.ids = ids
        self.table = KeptTable(cache, "imports")

    def scan(self, snapshot: Snapshot, paths: Sequence[str]) -> dict[str, Scan]:
        self.table.expect(len(paths))
        found: dict[str, Scan] = {}
        batch: list[File] = []
        batch_bytes = 0
        for path in progress.through("Reading", paths):
            if snapshot.link(path) is not None:
                found[path] = _LINK
            elif known := self._known(snapshot, path):
                found[path] = known
            else:
                try:
                    content = snapshot.read(path) or b""
                except UndecidedError as error:
                    found[path] = _unreadable(error)
                    continue
                batch.append((path, content))
                batch_bytes += len(content)
            if batch_bytes > _BATCH_BYTES:
                found |= self._learn(snapshot, batch)
                batch = []
                batch_bytes = 0
        return found | self._learn(snapshot, batch)

    def forget(self, path: str, content: bytes) -> None:
        self.table.discard(blob_id(content) + ending_of(path))

    def _known(self, snapshot: Snapshot, path: str) -> Scan | None:
        if self.table.is_empty:
            return None
        if known := self.table.get(content_id(snapshot, path, self.ids) + ending_of(path)):
            return Scan(*known)
        return None

    def _learn(self, snapshot: Snapshot, batch: list[File]) -> dict[str, Scan]:
        """A file on the disk may change at any moment, so its key comes from the bytes that were scanned."""
        found = _scan_all(batch)
        for path, content in batch:
            id = snapshot.blob_id(path)
            if id or self.table.cache.enabled:
                self.table.put((id or blob_id(content)) + ending_of(path), found[path])
        return found
