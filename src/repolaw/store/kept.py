"""A large table in the cache, which is opened only once so much is asked of it that it saves time."""

from typing import Any

from repolaw.store.cache import Cache

FEW = 20  # entries that are quicker to work out again than to load or to save
_BYTES_AN_ENTRY_IS_WORTH = 8_000  # this many bytes of the cache are read in the time that one file is scanned
_SPARE_ENTRIES = 5000  # past twice the entries in use and this many, the rest are dropped


def is_worth_opening(cache: Cache, name: str, asked: int) -> bool:
    if not cache.enabled or asked <= FEW:
        return False
    return cache.is_held(name) or asked > cache.size(name) // _BYTES_AN_ENTRY_IS_WORTH


class KeptTable:
    def __init__(self, cache: Cache, name: str) -> None:
        self.cache = cache
        self.name = name
        self._used: dict[str, Any] = {}
        self._stored: dict[str, Any] | None = None
        self._asked = 0
        self._unsaved = 0

    @property
    def is_empty(self) -> bool:
        return not self._used and not self._stored

    def expect(self, questions: int) -> None:
        """Count the entries that are about to be asked for, and open the stored table once they are enough."""
        self._asked += questions
        if self._stored is None and is_worth_opening(self.cache, self.name, self._asked):
            self._stored = self.cache.get(self.name) or {}
            self._unsaved = len(self._used.keys() - self._stored.keys())

    def get(self, key: str) -> Any:
        """What was put in this process, or else what JSON has made of it."""
        if key not in self._used and self._stored and key in self._stored:
            self._used[key] = self._stored[key]
        return self._used.get(key)

    def put(self, key: str, value: object) -> None:
        self._used[key] = value
        self._unsaved += 1

    def discard(self, key: str) -> None:
        if self._used.pop(key, None) is not None and self._unsaved:
            self._unsaved -= 1

    def save(self) -> None:
        if self._stored is None or self._unsaved <= FEW:
            return
        entries = self._used
        if len(self._stored) < 2 * len(self._used) + _SPARE_ENTRIES:
            entries = self._stored | self._used
        self.cache.put(self.name, entries)
        self._unsaved = 0
