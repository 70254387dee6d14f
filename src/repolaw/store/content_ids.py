"""A name for what is at a path, which is the same in the work tree, the index and a commit."""

import hashlib
import time

from repolaw.model import limits
from repolaw.model.errors import UndecidedError
from repolaw.repo.snapshots import Snapshot
from repolaw.store.cache import Cache
from repolaw.store.kept import KeptTable

LINK = "link:"
_UNREADABLE = "unreadable:"

# A file can change twice within one tick of its file system's clock, and the coarsest tick is two seconds.
_SETTLED_NANOSECONDS = 2_100_000_000


def blob_id(content: bytes) -> str:
    """As git names it."""
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


class ContentIds:
    """A file on the disk is read for its id only if its stamp has changed."""

    def __init__(self, cache: Cache) -> None:
        self.table = KeptTable(cache, "stamps")

    def of(self, snapshot: Snapshot, path: str) -> str:
        stamp = snapshot.stamp(path)
        if stamp is None:
            return _identify(snapshot, path)
        self.table.expect(1)
        if known := self.table.get(path):
            known_stamp, known_id = known
            if known_stamp == hash(stamp):
                return str(known_id)
        changed_at, *_ = stamp
        is_settled = changed_at < time.time_ns() - _SETTLED_NANOSECONDS
        id = _identify(snapshot, path)
        if is_settled and not id.startswith(_UNREADABLE):
            self.table.put(path, (hash(stamp), id))
        return id


def _identify(snapshot: Snapshot, path: str) -> str:
    link = snapshot.link(path)
    if link is not None:
        return LINK + link
    if id := snapshot.blob_id(path):
        return id
    try:
        content = snapshot.raw(path)
    except UndecidedError as error:
        return f"{_UNREADABLE}{error}"
    if content is None:
        return ""
    if len(content) > limits.FILE_BYTES:
        return f"{blob_id(content)}+{snapshot.size(path)}"
    return blob_id(content)
