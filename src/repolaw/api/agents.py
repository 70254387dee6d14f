"""An agent's tool calls, under each policy that they touch."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from repolaw.actions.effects import Effect
from repolaw.actions.proposals import ON_PATHS, Proposal, names_of
from repolaw.api.judging import judge
from repolaw.api.repository import Repository
from repolaw.extract.scene import Scene
from repolaw.model.actions import UNKNOWN, Action
from repolaw.model.errors import NoPolicyError
from repolaw.model.rulings import Report
from repolaw.repo.snapshots import find_root
from repolaw.store import log
from repolaw.store.cache import Cache
from repolaw.store.journal import Entry, Journal

if TYPE_CHECKING:
    from repolaw.actions.shell.line import Line


class ToolCall(NamedTuple):
    tool: str
    effects: tuple[Effect, ...] = ()
    line: Line | None = None

    def all_effects(self) -> list[Effect]:
        return [effect for call in self.line.calls for effect in call.effects] if self.line else list(self.effects)


def _root(folder: str) -> str | None:
    with suppress(NoPolicyError):
        return find_root(folder)
    return None


def roots(call: ToolCall | None, homes: list[str]) -> list[str]:
    """The policies of the paths that a call touches. The one where the agent is answers for everything else."""
    paths = (
        [each.target for each in call.all_effects() if each.kind in ON_PATHS and each.target[0] == "/"] if call else []
    )
    folders = {
        name if os.path.isdir(name) else os.path.dirname(name)
        for path in paths
        for name in (path, os.path.realpath(path))
    }
    folders |= {each.folder for each in call.line.calls if each.folder} if call and call.line else set()
    found = {_root(folder) for folder in folders}
    if not found or None in found or (call and call.line):
        found.add(next(filter(None, map(_root, homes)), None))
    return sorted(filter(None, found))


class Conversation:
    """One agent's work under one root."""

    def __init__(self, root: str, host: str, id: str) -> None:
        self.root = root
        self.host = host
        self.journal = Journal(root, id)

    @cached_property
    def repository(self) -> Repository:
        return Repository(self.root, Cache(self.root))

    def scene(self) -> Scene:
        return self.repository.scene("agent", actor=self.host)._replace(journal=self.journal.entries)

    def start(self) -> None:
        if not self.journal.of("start"):
            from repolaw.api import turns

            turns.remember(self.scene(), self.journal)

    def before(self, call: ToolCall) -> Report:
        scene = self.scene()
        if call.line:
            from repolaw.actions import commands

            actions = [commands.shell(scene, call.line)]
        else:
            actions = Proposal(scene).actions(scene, call.effects) or [Action("tool", call.tool)]
        case = self.repository.case(actions, scene)
        report = judge(case._replace(families=("lower",))).report(everything=True)
        if report.asks and any(rule.verb == "warn" for rule in scene.policy.rules):  # only then are they shown
            return judge(case._replace(families=("lower", "warn"))).report(everything=True)
        return report

    def new_paths(self, call: ToolCall) -> list[str]:
        written = [effect for effect in call.all_effects() if effect.kind == "write" and effect.target != UNKNOWN]
        moved = {effect.target for effect in call.all_effects() if "moved" in effect.flags}
        made = [effect for effect in written if not os.path.lexists(effect.target) and effect.content not in moved]
        return [name for effect in made for name in names_of(self.root, effect)]

    def after(self, call: ToolCall, succeeded: bool, new: list[str] | None) -> None:
        """`new` is what did not exist before the call, if the call was seen beforehand."""
        if call.line:
            from repolaw.actions.commands import spelt

            for index, each in enumerate(call.line.calls):
                ran = [Entry("ran", spelt(each))] * (succeeded and index in call.line.succeeded)
                self.journal.add([*self._entries(each.effects, new, succeeded), *ran])
        elif succeeded:
            self.journal.add(self._entries(list(call.effects), new, succeeded))

    def _entries(self, effects: list[Effect], new: list[str] | None, succeeded: bool) -> Iterator[Entry]:
        for effect in effects:
            if effect.kind in ("write", "delete", "read")[: 2 + succeeded] and effect.target != UNKNOWN:
                for name in names_of(self.root, effect):
                    created = name in new if new is not None else "replaces" in effect.flags and self._is_new(name)
                    yield Entry("read" if effect.kind == "read" else "created" if created else "edited", [name])

    def _is_new(self, path: str) -> bool:
        from repolaw.api import turns

        git = self.scene().snapshot.git
        is_tracked = git and not path.startswith("/") and git.run("ls-files", "-z", "--", path)
        return not is_tracked and not turns.was_there(self.journal, path)

    def finish(self) -> Report:
        from repolaw.api import turns

        action = turns.finish(scene := self.scene(), self.journal)
        return judge(self.repository.case([action], scene)).report(everything=True)

    def record(self, report: Report, decision: str) -> None:
        """A command is logged by its programs alone: its arguments may be a file's content, or a secret."""
        top = report.rulings[0]
        programs = dict.fromkeys(part.action.target.split()[0] for part in top.parts if part.action.kind == "run")
        parts = [part for ruling in report.rulings for part in ruling.walk()]
        rules = {bearing.rule: bearing.outcome for _, bearing in report.bearings() if bearing.strength != "default"}
        log.add(
            self.root,
            host=self.host,
            conversation=os.path.basename(self.journal.folder)[:8],
            kind=top.action.kind,
            target=(" ".join(programs) if top.action.kind == "shell" else top.action.target)[:300],
            verdict=report.verdict,
            cause=next((ruling.cause for ruling in report.rulings if ruling.cause), None),
            decision=decision,
            mode=top.judgement and top.judgement.mode,
            rules=rules
            | {rule: "lowered" for each in report.rulings if each.judgement for rule in each.judgement.lowered_by},
            gaps=[
                [part.action.kind, part.action.target[:300]]
                for part in parts
                if part.own == "undetermined" and not part.circle
            ],
        )
