"""What one question leaves for the next, in this process and in the cache."""

from typing import Any

from repolaw.facts.resolved import ResolvedImports
from repolaw.facts.scanning import Scans
from repolaw.store.cache import Cache
from repolaw.store.content_ids import ContentIds


class Memory:
    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self.ids = ContentIds(cache)
        self.scans = Scans(cache, self.ids)
        self.resolved = ResolvedImports(cache, self.ids)
        self._records: dict[str, tuple[bytes, Any]] = {}
        self._unsaved: set[str] = set()

    def recall(self, name: str, key: bytes) -> Any:
        """The record that was last kept under this name, if it has this key."""
        if name not in self._records:
            return self.cache.get(name, key)
        kept_key, record = self._records[name]
        if kept_key == key:
            return record
        return None

    def keep(self, name: str, key: bytes, record: object) -> None:
        """`record` is plain JSON."""
        self._records[name] = (key, record)
        self._unsaved.add(name)

    def save(self) -> None:
        """For the way in to call, once its question is answered."""
        self.ids.table.save()
        self.scans.table.save()
        self.resolved.save()
        while self._unsaved:
            name = self._unsaved.pop()
            key, record = self._records[name]
            self.cache.put(name, record, key)
