"""What an agent has done, kept for each conversation."""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from repolaw.model import limits
from repolaw.model.values import digest
from repolaw.store import lines
from repolaw.system.files import make_private_folder

_KEPT_SECONDS = 30 * 24 * 3600

Deed = Literal[
    "ran",
    "failed",  # it was in a line that failed
    "unsure",  # it ran, and the host did not say how it ended
    "called",  # a tool, by its name
    "read",
    "created",
    "edited",
    # The rest are notes that the hook keeps for itself.
    "changed",  # a path, and the digests of its content before and after the agent wrote it
    "told",  # the subagent, if it is one, and what it or the user has been told once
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
    folder: str | None = None  # of a command, from the root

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
            lines.append(_journal_file(self.folder), map(_record, added))
            self.entries += added

    def words_of(self, did: Deed) -> list[Sequence[str]]:
        return [entry.words for entry in self.entries if entry.did == did]

    def forget_others(self) -> None:
        """Drop the conversations that have been still for a month."""
        import shutil

        with suppress(OSError):
            for other in os.scandir(os.path.dirname(self.folder)):
                if other.is_symlink():
                    if not os.path.exists(other):
                        os.remove(other)
                    continue
                last_change = max(each.stat().st_mtime for each in (other, *os.scandir(other)))
                if last_change < time.time() - _KEPT_SECONDS:
                    shutil.rmtree(other)


def mark_of(content: bytes | None) -> str:
    """What the journal records of a file's content. Empty if there is no file."""
    if content is None:
        return ""
    return digest(content)


def mark_of_file(path: str) -> str | None:
    """None for a folder, or a file that is too large or cannot be read."""
    if not os.path.lexists(path):
        return ""
    with suppress(OSError):
        if os.path.isfile(path) and os.path.getsize(path) <= limits.FILE_BYTES:
            with open(path, "rb") as file:
                return digest(file.read())
    return None


def _record(entry: Entry) -> dict[str, object]:
    return {key: value for key, value in entry._asdict().items() if value is not None}


def _journal_file(folder: str) -> str:
    return os.path.join(folder, "journal.jsonl")


def _folder(state: str, conversation: str) -> str:
    return os.path.join(state, "conversations", digest(conversation.encode(errors="replace")))


def open_journal(state: str, conversation: str, parent: str = "") -> Journal:
    """A subagent that has a conversation of its own shares its parent's journal, and so do its own subagents."""
    folder = _folder(state, conversation)
    if parent and parent != conversation:
        link = folder
        folder = os.path.realpath(_folder(state, parent))
        with suppress(OSError):
            make_private_folder(folder)
            os.symlink(os.path.basename(folder), link)
    entries = []
    for record in lines.read(_journal_file(folder)):
        if lines.has_fields(record, did=str, words=list):
            entries.append(Entry(record["did"], record["words"], record.get("folder")))
    return Journal(folder, entries)
