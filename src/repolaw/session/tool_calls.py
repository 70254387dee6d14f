"""A tool call in terms that no host owns, and the policies that it touches."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING, Literal, NamedTuple

from repolaw.actions.effects import Effect
from repolaw.model.errors import NoPolicyError
from repolaw.model.rules import FOLDER
from repolaw.policy.roots import find_root

if TYPE_CHECKING:
    from repolaw.actions.shell.calls import Call
    from repolaw.actions.shell.line import Line

Outcome = Literal["passed", "failed", "running", "unknown"]


class ToolCall(NamedTuple):
    tool: str
    effects: tuple[Effect, ...] = ()
    line: "Line | None" = None  # for a shell tool, in place of the effects
    is_guessed: bool = False  # the tool is not known, and its effects are read from its name and its arguments

    @property
    def commands(self) -> "list[Call]":
        if self.line is None:
            return []
        return list(self.line.calls)

    @property
    def opaque_commands(self) -> "list[Call]":
        """Those that may do more than can be told."""
        return [command for command in self.commands if "opaque" in command.flags]

    def all_effects(self) -> list[Effect]:
        effects = list(self.effects)
        for command in self.commands:
            effects += command.effects
        return effects


def roots(call: ToolCall | None, homes: list[str]) -> list[str]:
    """The policies of the paths that a call touches. The one where the agent is answers for everything else."""
    found = set()
    if call:
        found = {_root_of(folder) for folder in _folders_touched(call)}
    if not found or None in found or (call and call.line):
        found.add(next(filter(None, map(_root_of, homes)), None))
    return sorted(filter(None, found))


def _folders_touched(call: ToolCall) -> set[str]:
    paths = {effect.target for effect in call.all_effects() if effect.is_on_a_path and os.path.isabs(effect.target)}
    folders = {command.folder for command in call.commands if command.folder}
    for path in {*paths, *map(os.path.realpath, paths)}:
        folders.add(path if os.path.isdir(path) else os.path.dirname(path))
    return folders


def _root_of(folder: str) -> str | None:
    """An empty `.repolaw/`, which takes only a `mkdir`, does not take its folder out of the policy above."""
    root = None
    with suppress(NoPolicyError):
        root = find_root(folder)
        while root != "/" and not _holds_a_file(os.path.join(root, FOLDER)):
            root = find_root(os.path.dirname(root))
    return root


def _holds_a_file(folder: str) -> bool:
    return any(files for _, _, files in os.walk(folder))
