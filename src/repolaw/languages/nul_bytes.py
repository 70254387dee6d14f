"""Text that NUL bytes make unreadable, as when Windows PowerShell appends UTF-16 to a file."""

import re

from repolaw.model.errors import UndecidedError
from repolaw.model.values import HOLDS_NUL_BYTES
from repolaw.repo.snapshots import Snapshot

_BETWEEN_LETTERS = r"\0[\t-~](?:\0{1,3}[\t-~]){2}\0"


def garble_code(text: str) -> bool:
    """Real code may have a NUL in a string, but not one after each character."""
    return "\0" in text and re.search(_BETWEEN_LETTERS, text) is not None


def readable_text(snapshot: Snapshot, path: str, *, is_code: bool = False) -> str:
    """Of a manifest or a settings file. Empty if there is no such file."""
    text = snapshot.text(path) or ""
    is_garbled = garble_code(text) if is_code else "\0" in text
    if is_garbled:
        raise UndecidedError(f"{path} {HOLDS_NUL_BYTES}; save it as UTF-8")
    return text
