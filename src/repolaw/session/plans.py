"""What a tool call will add to the journal.

It is worked out before the call, because afterwards a glob, a new file and even the agent's folder look different.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from repolaw.actions.proposals import names_of
from repolaw.model.actions import UNKNOWN
from repolaw.repo.snapshots import relative
from repolaw.store import folders
from repolaw.store.journal import Entry, Journal

if TYPE_CHECKING:
    from repolaw.session.agents import ToolCall


class Plan(NamedTuple):
    entries: list[Entry]
    advice: str = ""  # for a host that takes none before the call
    beside: list[str] | None = None  # before an opaque command, to tell afterwards which files it made


def entries(root: str, journal: Journal, call: ToolCall) -> Iterator[Entry]:
    """A file that is moved is the agent's own only if it was so before."""
    own = {words[0] for words in journal.of("created")}
    steps = [each.effects for each in call.line.calls] if call.line else [list(call.effects)]
    for index, effects in enumerate(steps):
        moved = [effect.target for effect in effects if "moved" in effect.flags]
        others = [path for path in moved if relative(root, path) not in own]
        for effect in effects:
            if effect.kind not in ("read", "write", "delete") or effect.target == UNKNOWN:
                continue
            is_new = effect.kind == "write" and effect.source not in others and not os.path.lexists(effect.target)
            for name in names_of(root, effect):
                own |= {name} if is_new else set()
                yield Entry("read" if effect.kind == "read" else "created" if is_new else "edited", [name])
        if call.line and index in call.line.succeeded:
            yield Entry("ran", call.line.calls[index].spelt)


def beside(root: str, call: ToolCall) -> list[str]:
    """The files directly in the folders where opaque commands run. Looking deeper would slow every call."""
    found = []
    for folder in (
        {each.folder for each in call.line.calls if each.folder and "opaque" in each.flags} if call.line else ()
    ):
        with suppress(OSError), os.scandir(os.path.realpath(folder)) as scan:
            found += [relative(root, entry.path) for entry in scan if entry.is_file(follow_symlinks=False)]
    return found


def _path(journal: Journal, call: ToolCall) -> str:
    identity = call.line.text if call.line else [effect[:2] for effect in call.effects]
    return os.path.join(journal.folder, f"plan-{folders.digest(ascii(identity).encode())}.json")


def keep(journal: Journal, call: ToolCall, plan: Plan) -> None:
    os.makedirs(journal.folder, mode=0o700, exist_ok=True)
    folders.write_whole(_path(journal, call), json.dumps(plan).encode(), durable=False)


def take(root: str, journal: Journal, call: ToolCall) -> Plan:
    """The plan of a call that has now run. One that was not seen beforehand is worked out now."""
    path = _path(journal, call)
    try:
        with open(path, "rb") as file:
            began, (listed, advice, before) = os.fstat(file.fileno()).st_mtime_ns, json.load(file)
        os.remove(path)
    except (OSError, ValueError):
        return Plan(list(entries(root, journal, call)))
    planned = [Entry(*entry) for entry in listed]
    made = []
    if before is not None:
        for name in sorted({*beside(root, call)} - {*before, *(entry.words[0] for entry in planned)}):
            with suppress(OSError):
                if os.lstat(os.path.join(root, name)).st_mtime_ns >= began:  # else it was only moved here
                    made.append(Entry("created", [name]))
    return Plan(made + planned, advice)
