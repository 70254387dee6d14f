"""An agent's tool calls, under each policy that they touch."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from repolaw.actions import impact
from repolaw.actions.effects import Effect
from repolaw.actions.proposals import ON_PATHS, Proposal
from repolaw.evaluate.judging import judge
from repolaw.facts.scene import Scene
from repolaw.model.actions import Action
from repolaw.model.errors import NoPolicyError, PolicyError
from repolaw.model.rules import FOLDER
from repolaw.model.rulings import Report
from repolaw.queries.workspace import Workspace
from repolaw.repo.snapshots import find_root
from repolaw.session import plans
from repolaw.store import log
from repolaw.store.cache import Cache
from repolaw.store.journal import Entry, Journal

if TYPE_CHECKING:
    from repolaw.actions.shell.line import Line

_EVERYDAY = ("shell", "run", "tool", "read", "write", "keep", "import", "repo", "commit", "send", "install")


class ToolCall(NamedTuple):
    tool: str
    effects: tuple[Effect, ...] = ()
    line: Line | None = None

    def all_effects(self) -> list[Effect]:
        return [effect for call in self.line.calls for effect in call.effects] if self.line else list(self.effects)


def _root(folder: str) -> str | None:
    """An empty `.repolaw/`, which takes only a `mkdir`, does not take its folder out of the policy above."""
    root = None
    with suppress(NoPolicyError):
        root = find_root(folder)
        while root != "/" and not any(files for _, _, files in os.walk(os.path.join(root, FOLDER))):
            root = find_root(os.path.dirname(root))
    return root


def roots(call: ToolCall | None, homes: list[str]) -> list[str]:
    """The policies of the paths that a call touches. The one where the agent is answers for everything else."""
    effects = call.all_effects() if call else []
    paths = {each.target for each in effects if each.kind in ON_PATHS and each.target.startswith("/")}
    folders = {
        path if os.path.isdir(path) else os.path.dirname(path) for path in {*paths, *map(os.path.realpath, paths)}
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
    def repository(self) -> Workspace:
        return Workspace(self.root, Cache(self.root))

    def scene(self) -> Scene:
        return self._scene_under(self.repository)

    def _scene_under(self, repository: Workspace) -> Scene:
        return repository.scene("agent", actor=self.host)._replace(journal=self.journal.entries)

    def start(self) -> None:
        if not self.journal.of("start"):
            from repolaw.session import turns

            turns.remember(self.scene(), self.journal)

    def before(self, call: ToolCall) -> Report:
        scene = self.scene()
        if call.line:
            from repolaw.actions import commands

            actions = [commands.shell(scene, call.line)]
        else:
            actions = Proposal(scene).actions(scene, call.effects) or [Action("tool", call.tool)]
        case = self.repository.case(actions, scene)
        if not call.line and isinstance(edited := actions[0].scene, Scene):
            case = case._replace(unmoved=frozenset(impact.unmoved(edited)))
        # Consequences are shown only with a question, so for everyday work they wait until there is one.
        if all(part.kind in _EVERYDAY for action in actions for part in action.walk()):
            report = judge(case._replace(families=("lower",))).report(everything=True)
            if not report.asks or not any(rule.verb == "warn" for rule in scene.policy.rules):
                return report
        return judge(case._replace(families=("lower", "warn"))).report(everything=True)

    def expect(self, call: ToolCall, notes: list[Entry], advice: str) -> None:
        """Keep what the journal and the agent are to be told if the call runs."""
        opaque = [each.words[:1] for each in call.line.calls if "opaque" in each.flags] if call.line else []
        if opaque:
            self.start()  # in case the host sent no start event
        may_make_files = opaque and ["git"] not in opaque  # what git brings back, such as a stash, is a person's
        entries = [*plans.entries(self.root, self.journal, call), *notes]
        if entries or advice or opaque:
            beside = plans.beside(self.root, call) if may_make_files else None
            plans.keep(self.journal, call, plans.Plan(entries, advice, beside))

    def after(self, call: ToolCall, succeeded: bool) -> str:
        """Returns the advice that was held back. A command that failed may still have changed files."""
        plan = plans.take(self.root, self.journal, call)
        if succeeded or call.line:
            self.journal.add(entry for entry in plan.entries if succeeded or entry.did not in ("ran", "read"))
        return plan.advice

    def finish(self) -> Report:
        from repolaw.session import turns

        repository = self.repository
        action = turns.finish(scene := self.scene(), self.journal)
        if (files := turns.policy_at_the_start(action, repository.policy_files, self.journal)) is not None:
            with suppress(PolicyError):  # then the turn has mended it
                repository = repository.under(files)
                scene = self._scene_under(repository)
                action = turns.finish(scene, self.journal)
        return judge(repository.case([action], scene)).report(everything=True)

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
