"""What an agent has done in this conversation."""

from collections.abc import Iterable, Iterator, Sequence

from repolaw.facts.context import FactContext
from repolaw.model import patterns, spellings
from repolaw.model.errors import DeferredError, UndecidedError
from repolaw.store.journal import Deed, Entry


def _entries(context: FactContext) -> Sequence[Entry]:
    if context.journal is None:
        raise DeferredError("only an agent's hook has a journal")
    return context.journal


def _runs(context: FactContext, words: tuple[str, ...], since: tuple[str, ...]) -> Iterator[Entry]:
    """Of this command, the latest first, back to the last edit of such a file."""
    for entry in reversed(_entries(context)):
        if _is_a_run_of(context, words, entry):
            yield entry
        if entry.is_edit and any(since) and context.view.matches(entry.path, since):
            return


def _is_a_run_of(context: FactContext, words: tuple[str, ...], entry: Entry) -> bool:
    """`pytest --help` runs no test."""
    if entry.did not in ("ran", "failed", "unsure"):
        return False
    if any(option in entry.words and option not in " ".join(words) for option in ("--help", "--version")):
        return False
    return spellings.fits(context.view.catalog, words, entry.words)


def _ended_in(deed: Deed, runs: Iterable[Entry], folder: tuple[str, ...]) -> bool:
    doubt = ""
    for entry in runs:
        if entry.did not in (deed, "unsure"):
            continue
        if any(folder) and entry.folder is None:
            doubt = doubt or "the folder that it ran in is not known"
        elif any(folder) and not patterns.matches_name([each.rstrip("/") for each in folder], str(entry.folder)):
            continue
        elif entry.did == "unsure":
            doubt = doubt or "the host did not say how it ended"
        else:
            return True
    if doubt:
        raise UndecidedError(f"the agent ran the command, but {doubt}", "run it again with `&&` before this one")
    return False


def journal_ran(context: FactContext, words: tuple[str, ...], since: tuple[str, ...], folder: tuple[str, ...]) -> bool:
    return _ended_in("ran", _runs(context, words, since), folder)


def journal_failed(
    context: FactContext, words: tuple[str, ...], since: tuple[str, ...], folder: tuple[str, ...]
) -> bool:
    return _ended_in("failed", _runs(context, words, since), folder)


def journal_called(context: FactContext) -> list[str]:
    return [entry.words[0] for entry in _entries(context) if entry.did == "called"]


def journal_command(context: FactContext) -> list[str]:
    return [" ".join(entry.words) for entry in _entries(context) if entry.did == "ran"]


def journal_read(context: FactContext) -> list[str]:
    return [entry.path for entry in _entries(context) if entry.did == "read"]


def journal_created(context: FactContext) -> list[str]:
    return [entry.path for entry in _entries(context) if entry.did == "created"]


def journal_edited(context: FactContext) -> list[str]:
    return [entry.path for entry in _entries(context) if entry.is_edit]
