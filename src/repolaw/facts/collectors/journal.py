"""What an agent has done in this conversation."""

from collections.abc import Sequence

from repolaw.facts.context import FactContext
from repolaw.model import patterns
from repolaw.model.errors import DeferredError
from repolaw.store.journal import Entry


def _entries(context: FactContext) -> Sequence[Entry]:
    if context.journal is None:
        raise DeferredError("only an agent's hook has a journal")
    return context.journal


def journal_ran(context: FactContext, words: tuple[str, ...], since: tuple[str, ...]) -> bool:
    for entry in reversed(_entries(context)):
        if entry.did == "ran" and patterns.matches_command(words, entry.words):
            return True
        if entry.is_edit and any(since) and context.view.matches(entry.path, since):
            return False
    return False


def journal_command(context: FactContext) -> list[str]:
    return [" ".join(entry.words) for entry in _entries(context) if entry.did == "ran"]


def journal_read(context: FactContext) -> list[str]:
    return [entry.path for entry in _entries(context) if entry.did == "read"]


def journal_created(context: FactContext) -> list[str]:
    return [entry.path for entry in _entries(context) if entry.did == "created"]


def journal_edited(context: FactContext) -> list[str]:
    return [entry.path for entry in _entries(context) if entry.is_edit]
