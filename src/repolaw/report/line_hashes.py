"""GitHub's fingerprint of a line. Its upload action warns of any other value under the same key."""

from array import array
from collections import Counter

_WINDOW = 100  # UTF-16 code units, from the start of the line
_END_OF_FILE = "\uffff"
_FACTOR = 37


class LineHashes:
    def __init__(self, text: str) -> None:
        """`text` has every line break as `\\n`."""
        dense = text.replace(" ", "").replace("\t", "") + _END_OF_FILE
        self._windows: list[tuple[bytes, int]] = []  # each with how many lines have had it so far
        seen: Counter[bytes] = Counter()
        start = 0
        for line in dense.split("\n"):
            window = dense[start : start + _WINDOW].ljust(_WINDOW, "\0").encode("utf-16")[2 : 2 + 2 * _WINDOW]
            seen[window] += 1
            self._windows.append((window, seen[window]))
            start += len(line) + 1

    def of_line(self, number: int) -> str | None:
        if number > len(self._windows):
            return None
        window, count = self._windows[number - 1]
        value = 0
        for unit in array("H", window):
            value = (value * _FACTOR + unit) % 2**64
        return f"{value:x}:{count}"
