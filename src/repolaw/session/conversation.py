"""One agent's work under one root."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import filterfalse, islice
from typing import TYPE_CHECKING

from repolaw.model.actions import Action
from repolaw.model.errors import PolicyError
from repolaw.model.rules import PACKS, PROGRAMS, Rule
from repolaw.model.rulings import Report, Ruling
from repolaw.model.targets import is_within
from repolaw.repo.snapshots import relative
from repolaw.session import pending_calls
from repolaw.session.tool_calls import Outcome, ToolCall
from repolaw.store import log
from repolaw.store.folders import state_folder
from repolaw.store.journal import Entry, Journal, open_journal
from repolaw.system.environment import Environment

if TYPE_CHECKING:
    from repolaw.evaluate.request import Request
    from repolaw.facts.context import FactContext
    from repolaw.queries.workspace import Workspace

_FILES_TOLD_OF = 5


class Conversation:
    def __init__(self, root: str, host: str, journal: Journal, environment: Environment) -> None:
        self.root = root
        self.host = host
        self.journal = journal
        self.environment = environment
        self._workspace: Workspace | None = None

    @property
    def workspace(self) -> Workspace:
        """The policy is loaded only when it is needed: after a tool call it seldom is."""
        if self._workspace is None:
            from repolaw.queries.workspace import load_workspace
            from repolaw.store.cache import Cache

            cache = Cache(self.root, self.environment, enabled=True)
            self._workspace = load_workspace(self.root, self.environment, cache)
        return self._workspace

    def save_cache(self) -> None:
        if self._workspace:
            self._workspace.memory.save()

    def start(self) -> None:
        if not self.journal.words_of("start"):
            from repolaw.session import turns

            turns.record_start(self._context(self.workspace), self.journal)

    def judge_call(self, call: ToolCall) -> Report:
        """Before it runs. `lower` rules give the mode, and `warn` rules the consequences."""
        from repolaw.evaluate.judging import judge

        request = self._request_for(call)._replace(families=("lower",))
        if any(rule.verb == "warn" for rule in self.workspace.policy.rules):
            request = request._replace(if_it_asks=("warn",))  # consequences are shown only with a question
        return judge(request, everything=True)

    def expect(self, call: ToolCall, notes: list[Entry], advice: str) -> None:
        """Keep what the journal and the agent are to be told if the call runs."""
        if call.opaque_commands:
            self.start()  # in case the host sent no start event
        pending_calls.keep(self.root, self.journal, call, notes, advice)

    def after(self, call: ToolCall, outcome: Outcome) -> str:
        """Returns the advice that was held back. A command that failed may still have changed files."""
        pending = pending_calls.take(self.root, self.journal, call)
        if outcome == "passed":
            self.journal.add(pending.entries)
        elif call.line:
            self.journal.add(_without_success(pending.entries, outcome))
        return pending.advice

    def with_own_programs(self, call: ToolCall) -> ToolCall:
        """Follow the line again with this policy's own programs. At first it is not known which policy applies."""
        if not call.line or not any(os.path.exists(os.path.join(self.root, each)) for each in (PROGRAMS, PACKS)):
            return call
        from repolaw.actions.shell.line import follow

        catalog = self._context(self.workspace).view.catalog
        return call._replace(line=follow(call.line.text, call.line.folder, self.environment, catalog))

    def own_rules(self, call: ToolCall, told: set[str]) -> dict[str, list[Rule]]:
        """For the first few files that a call reads or writes, the rules not yet told that pick each out."""
        from repolaw.facts.scopes import rules_for

        effects = (effect for effect in call.all_effects() if effect.kind in ("read", "write"))
        paths = dict.fromkeys(effect.target for effect in effects if is_within(effect.target, self.root))
        left = [rule for rule in self.workspace.policy.rules if rule.scope and rule.id not in told]
        found = {}
        for path in islice(filterfalse(os.path.isdir, paths), _FILES_TOLD_OF):
            name = relative(self.root, path)
            listed = rules_for(self._context(self.workspace).view, name, left)
            if own := [each.rule for each in listed if each.is_its_own and each.rule.verb != "permit"]:
                found[name] = own
                left = [rule for rule in left if rule not in own]
        return found

    def judge_turn(self) -> Report:
        """A change to the policy that nobody was asked about does not judge the turn that made it."""
        from repolaw.actions.turns import finish
        from repolaw.evaluate.judging import judge
        from repolaw.session import turns

        workspace = self.workspace
        context = self._context(workspace)
        start = turns.recorded_start(self.journal)
        tree = finish(context, start)
        with suppress(PolicyError):  # then the turn has mended it
            if files := turns.policy_at_the_start(tree, workspace.policy_files, self.journal):
                workspace = workspace.under(files)
                context = self._context(workspace)
                tree = finish(context, start)
        return judge(workspace.request([tree], context), everything=True)

    def record(self, report: Report, decision: str) -> None:
        """Add a decision to the log."""
        top = report.rulings[0]
        unanswered = [ruling.action for ruling in report.walk() if ruling.is_unanswered]
        log.add(
            state_folder(self.root, self.environment),
            host=self.host,
            conversation=os.path.basename(self.journal.folder)[:8],
            kind=top.action.kind,
            target=_logged_target(top)[: log.TARGET_CHARACTERS],
            verdict=report.verdict,
            cause=next((ruling.cause for ruling in report.rulings if ruling.cause), None),
            decision=decision,
            mode=top.judgement and top.judgement.mode,
            rules=_outcomes(report),
            gaps=[[action.kind, action.target[: log.TARGET_CHARACTERS]] for action in unanswered],
        )

    def _context(self, workspace: Workspace) -> FactContext:
        return workspace.context("agent", actor=self.host)._replace(journal=self.journal.entries)

    def _request_for(self, call: ToolCall) -> Request:
        from repolaw.actions.proposals import Proposal
        from repolaw.actions.tree import ActionTree

        workspace = self.workspace
        context = self._context(workspace)
        if call.line:
            from repolaw.actions import commands

            trees = [commands.shell(context, call.line)]
        else:
            trees = Proposal(context.snapshot).actions(context, call.effects)
        if call.is_guessed or not trees:
            return workspace.request([ActionTree(Action("tool", call.tool)), *trees], context)
        request = workspace.request(trees, context)
        edited = trees[0].own_context
        if edited.change is None:
            return request
        from repolaw.evaluate import steady

        return request._replace(passed_over=steady.for_written_files(request, edited))


@contextmanager
def open_conversation(
    root: str, host: str, id: str, environment: Environment, parent: str = ""
) -> Iterator[Conversation]:
    conversation = Conversation(root, host, open_journal(state_folder(root, environment), id, parent), environment)
    yield conversation
    conversation.save_cache()


def _without_success(entries: list[Entry], outcome: Outcome) -> Iterator[Entry]:
    """What the journal gains from a line that failed, is still running, or ended in an unknown way."""
    for entry in entries:
        if entry.did == "ran" and outcome != "running":
            yield entry._replace(did="failed" if outcome == "failed" else "unsure")
        elif entry.did not in ("ran", "read", "called") or outcome == "unknown":
            yield entry


def _logged_target(top: Ruling) -> str:
    """A command is logged by its programs alone: its arguments may be a file's content, or a secret."""
    if top.action.kind != "shell":
        return top.action.target
    commands = [part.action.target for part in top.parts if part.action.kind == "run"]
    return " ".join(dict.fromkeys(command.split()[0] for command in commands))


def _outcomes(report: Report) -> dict[str, str]:
    outcomes: dict[str, str] = {each.rule: each.outcome for _, each in report.bearings() if each.strength != "default"}
    for ruling in report.rulings:
        if ruling.judgement:
            outcomes |= dict.fromkeys(ruling.judgement.lowered_by, "lowered")
    return outcomes
