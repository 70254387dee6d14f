"""What an agent has done in this conversation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from repolaw.facts.scene import Scene
from repolaw.model import patterns
from repolaw.model.errors import DeferredError

if TYPE_CHECKING:
    from repolaw.store.journal import Entry

_EDITS = ("created", "edited")


def _entries(scene: Scene) -> Sequence[Entry]:
    if scene.journal is None:
        raise DeferredError("only an agent's hook has a journal")
    return scene.journal


def journal_ran(scene: Scene, words: tuple[str, ...], since: tuple[str, ...]) -> bool:
    for entry in reversed(_entries(scene)):
        if entry.did == "ran" and patterns.matches_command(words, entry.words):
            return True
        if entry.did in _EDITS and any(since) and scene.view.matches(entry.words[0], since):
            return False
    return False


def journal_command(scene: Scene) -> list[str]:
    return [" ".join(entry.words) for entry in _entries(scene) if entry.did == "ran"]


def journal_read(scene: Scene) -> list[str]:
    return [entry.words[0] for entry in _entries(scene) if entry.did == "read"]


def journal_created(scene: Scene) -> list[str]:
    return [entry.words[0] for entry in _entries(scene) if entry.did == "created"]


def journal_edited(scene: Scene) -> list[str]:
    return [entry.words[0] for entry in _entries(scene) if entry.did in _EDITS]
