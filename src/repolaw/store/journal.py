"""What an agent has done, kept for each conversation."""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from repolaw.model.values import digest
from repolaw.store import lines

_KEPT_SECONDS = 30 * 24 * 3600

Deed = Literal[
    "ran",
    "read",
    "created",
    "edited",
    # The rest are notes that the hook keeps for itself.
    "start",  # HEAD, then each uncommitted path and the digest of its content
    "time",  # when the conversation started
    "compacted",  # the host has shortened the conversation
    "reminded",  # the agent has had the digest of the rules again
    "raised",  # findings that the agent or the user has been told of
    "report",  # a line for the user at the end of the turn
    "reported",  # one such line has been given
    "policy",  # policy files whose change the user has been told of
]


class Entry(NamedTuple):
    did: Deed
    words: Sequence[str]

    @property
    def is_edit(self) -> bool:
        return self.did in ("created", "edited")

    @property
    def path(self) -> str:
        """The file that was read, created or edited."""
        return self.words[0]


class Journal:
    def __init__(self, folder: str, entries: list[Entry]) -> None:
        self.folder = folder
        self.entries = entries

    def add(self, entries: Iterable[Entry]) -> None:
        if added := list(entries):
            lines.append(_journal_file(self.folder), [entry._asdict() for entry in added])
            self.entries += added

    def words_of(self, did: Deed) -> list[Sequence[str]]:
        return [entry.words for entry in self.entries if entry.did == did]

    def forget_others(self) -> None:
        """Drop the conversations that have been still for a month."""
        import shutil

        with suppress(OSError):
            for other in os.scandir(os.path.dirname(self.folder)):
                last_change = max(each.stat().st_mtime for each in (other, *os.scandir(other)))
                if last_change < time.time() - _KEPT_SECONDS:
                    shutil.rmtree(other)


def _journal_file(folder: str) -> str:
    return os.path.join(folder, "journal.jsonl")


def open_journal(state: str, conversation: str) -> Journal:
    folder = os.path.join(state, "conversations", digest(conversation.encode(errors="replace")))
    entries = []
    for record in lines.read(_journal_file(folder)):
        if lines.has_fields(record, did=str, words=list):
            entries.append(Entry(record["did"], record["words"]))
    return Journal(folder, entries)
