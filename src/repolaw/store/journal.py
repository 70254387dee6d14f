"""What an agent has done, kept for each conversation."""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from repolaw.store import folders, lines

_KEPT_SECONDS = 30 * 24 * 3600


class Entry(NamedTuple):
    did: str  # ran, read, created or edited; anything else is a note that the hook keeps for itself
    words: Sequence[str]


class Journal:
    def __init__(self, root: str, conversation: str) -> None:
        self.folder = folders.state(root, "conversations", folders.digest(conversation.encode(errors="replace")))
        self.path = os.path.join(self.folder, "journal.jsonl")
        records = [record for record in lines.read(self.path) if lines.has_fields(record, did=str, words=list)]
        self.entries = [Entry(record["did"], record["words"]) for record in records]

    def add(self, entries: Iterable[Entry]) -> None:
        if added := list(entries):
            lines.append(self.path, [entry._asdict() for entry in added])
            self.entries += added

    def of(self, did: str) -> list[Sequence[str]]:
        return [entry.words for entry in self.entries if entry.did == did]

    def forget_others(self) -> None:
        """Drop the conversations that have been still for a month."""
        import shutil

        with suppress(OSError):
            for other in os.scandir(os.path.dirname(self.folder)):
                if max(each.stat().st_mtime for each in (other, *os.scandir(other))) < time.time() - _KEPT_SECONDS:
                    shutil.rmtree(other)
