"""What a tool call will add to the journal once it has run.

It is worked out before the call, because afterwards a glob, a new file and even the agent's folder look different.
"""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from repolaw.actions.effects import Effect, names_of
from repolaw.model.targets import UNKNOWN, is_within
from repolaw.model.values import digest
from repolaw.repo.snapshots import relative
from repolaw.session.tool_calls import ToolCall
from repolaw.store.journal import Deed, Entry, Journal, mark_of_file
from repolaw.system.files import make_private_folder, write_whole

_FILES_FOLLOWED = 50


class PendingCall(NamedTuple):
    """It is stored as a JSON list, in this order."""

    entries: list[Entry]
    advice: str = ""  # for a host that takes none before the call
    files_nearby: list[str] | None = None  # before an opaque command, to tell afterwards which files it made


def keep(root: str, journal: Journal, call: ToolCall, notes: list[Entry], advice: str) -> None:
    theirs = _copies_of_others_work(root, journal, call)
    entries = [*_entries(root, call, theirs), *_marks_before(root, journal, call, theirs), *notes]
    pending = PendingCall(entries, advice)
    opaque = call.opaque_commands
    if not pending.entries and not advice and not opaque:
        return
    # What git brings back, such as a stash, is a person's and not the agent's.
    if opaque and not any(command.words[:1] == ["git"] for command in opaque):
        pending = pending._replace(files_nearby=_files_nearby(root, call))
    make_private_folder(journal.folder)
    write_whole(_path(journal, call), json.dumps(pending).encode(), durable=False)


def take(root: str, journal: Journal, call: ToolCall) -> PendingCall:
    """For a call that has now run. One that was not seen beforehand is worked out now."""
    path = _path(journal, call)
    try:
        with open(path, "rb") as file:
            began = os.fstat(file.fileno()).st_mtime_ns
            stored, advice, files_before = json.load(file)
        os.remove(path)
    except (OSError, ValueError):
        theirs = _copies_of_others_work(root, journal, call)
        return PendingCall(list(_entries(root, call, theirs)))
    entries = list(_with_marks_after(root, [Entry(*entry) for entry in stored]))
    if files_before is None:
        return PendingCall(entries, advice)
    foreseen = {entry.path for entry in entries if entry.is_edit}
    unforeseen = set(_files_nearby(root, call)) - set(files_before) - foreseen
    made = [Entry("created", [name]) for name in sorted(unforeseen) if _is_written_since(root, name, began)]
    return PendingCall(made + entries, advice)


def _marks_before(root: str, journal: Journal, call: ToolCall, theirs: set[str]) -> Iterator[Entry]:
    if call.is_guessed:
        return
    effects = [effect for effect in call.all_effects() if effect.kind in ("write", "delete")]
    # A new file of unknown content is a command's output, which may go on growing.
    paths = [each.target for each in effects if each.content is not None or os.path.lexists(each.target)]
    if call.opaque_commands:  # a formatter, for one, rewrites what the agent wrote
        earlier = dict.fromkeys(words[0] for words in reversed(journal.words_of("changed")))
        paths += [os.path.join(root, name) for name in islice(earlier, _FILES_FOLLOWED)]
    for path in dict.fromkeys(os.path.realpath(path) for path in paths if path not in theirs):
        if is_within(path, root) and (mark := mark_of_file(path)) is not None:
            yield Entry("changed", [relative(root, path), mark])


def _with_marks_after(root: str, entries: list[Entry]) -> Iterator[Entry]:
    """A `changed` entry gains the mark of the file's new content, or is dropped if the file did not change."""
    for entry in entries:
        if entry.did != "changed":
            yield entry
            continue
        mark = mark_of_file(os.path.join(root, entry.path))
        if mark is not None and mark != entry.words[-1]:
            yield entry._replace(words=[*entry.words, mark])


def _path(journal: Journal, call: ToolCall) -> str:
    identity: object = [(effect.kind, effect.target) for effect in call.effects] or call.tool
    if call.line:
        identity = call.line.text
    return os.path.join(journal.folder, f"plan-{digest(ascii(identity).encode())}.json")


def _entries(root: str, call: ToolCall, theirs: set[str]) -> Iterator[Entry]:
    if call.is_guessed or not (call.effects or call.line):
        yield Entry("called", [call.tool])
        written = [effect for effect in call.all_effects() if effect.kind != "read"]
        yield from (entry._replace(did="edited") for entry in _on_files(root, written, set()))
        return
    yield from _on_files(root, call.effects, theirs)
    for index, command in enumerate(call.commands):
        yield from _on_files(root, command.effects, theirs)
        if call.line and index in call.line.succeeded:
            yield Entry("ran", command.spelt, command.folder_from(root))


def _copies_of_others_work(root: str, journal: Journal, call: ToolCall) -> set[str]:
    """The files that become the only copy of something which the agent did not make, by a move or a copy."""
    created = {entry.path for entry in journal.entries if entry.did == "created"}
    effects = call.all_effects()
    lost = {each.target for each in effects if each.kind in ("delete", "discard") or "overwrites" in each.flags}
    copies = [(effect.source, effect.target) for effect in effects if effect.source and effect.source != effect.target]
    for command in call.commands:
        copies += [(saved.name, saved.copy) for saved in command.saves if saved.copy]
    found: set[str] = set()
    for source, copy in copies:
        is_theirs = source in found or (os.path.lexists(source) and relative(root, source) not in created)
        if is_theirs and (source in lost or any(is_within(source, path) or is_within(path, source) for path in lost)):
            found.add(copy)
    return found


def _on_files(root: str, effects: Sequence[Effect], theirs: set[str]) -> Iterator[Entry]:
    for effect in effects:
        if effect.kind not in ("read", "write", "delete") or effect.target == UNKNOWN:
            continue
        did: Deed = "edited"
        if effect.kind == "read":
            did = "read"
        elif effect.kind == "write" and effect.target not in theirs and not os.path.lexists(effect.target):
            did = "created"
        for name in names_of(root, effect):
            yield Entry(did, [name])


def _files_nearby(root: str, call: ToolCall) -> list[str]:
    """The files directly in the folders where opaque commands run. Looking deeper would slow every call."""
    found = []
    for folder in {command.folder for command in call.opaque_commands if command.folder}:
        with suppress(OSError), os.scandir(os.path.realpath(folder)) as scan:
            found += [relative(root, entry.path) for entry in scan if entry.is_file(follow_symlinks=False)]
    return found


def _is_written_since(root: str, name: str, nanoseconds: int) -> bool:
    """Otherwise it was only moved here."""
    with suppress(OSError):
        return os.lstat(os.path.join(root, name)).st_mtime_ns >= nanoseconds
    return False
