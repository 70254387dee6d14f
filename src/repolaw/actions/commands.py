"""A command line as an action: `shell`, with a `run` for each simple command and its effects below that."""

import os
import re
from collections.abc import Iterator

from repolaw.actions.effects import Committing, Effect, Pushing
from repolaw.actions.proposals import Proposal, plain_action
from repolaw.actions.shell.calls import Call
from repolaw.actions.shell.line import Line
from repolaw.actions.tree import ActionTree
from repolaw.facts.context import FactContext
from repolaw.model.actions import Action
from repolaw.model.commands import HOLE
from repolaw.model.targets import UNKNOWN
from repolaw.repo.git import Git, find_top
from repolaw.store.journal import Entry


def shell(context: FactContext, line: Line) -> ActionTree:
    context = context._replace(line=line.text)
    builder = _Builder(context)
    runs = tuple(builder.run(index, call) for index, call in enumerate(line.calls))
    return ActionTree(Action("shell", line.text), runs, context)


def _spelt(call: Call) -> str:
    words = [word if re.fullmatch(r"[^\s'\"]+", word) else repr(word) for word in call.spelt]
    return " ".join(words) or "(redirection)"


def _is_in_this_repository(call: Call, git: Git | None) -> bool:
    return not git or not call.folder or find_top(os.path.realpath(call.folder)) == git.top


class _Builder:
    """Takes a line's commands in order, and remembers what the earlier ones would have done."""

    def __init__(self, context: FactContext) -> None:
        self.context = context
        self.proposal = Proposal(context.snapshot)
        self.staging: list[Effect] = []
        # Entries that the journal would gain, each with the call that must succeed for it, if one must.
        self.done: list[tuple[int | None, Entry]] = []

    def run(self, index: int, call: Call) -> ActionTree:
        context = self._context_of(call)
        parts = tuple(self._effects(context, call))
        for part in parts:
            if part.action.kind in ("write", "delete"):
                edits = [action for action in part.walk() if action.kind in ("write", "delete")]
                self.done += [(None, Entry("edited", [action.target])) for action in edits]
        self.done.append((index, Entry("ran", call.spelt, call.folder_from(self.proposal.root))))
        return ActionTree(Action("run", _spelt(call), tuple(sorted(call.flags))), parts, context)

    def _context_of(self, call: Call) -> FactContext:
        context = self.context._replace(command=call.as_command(), branch=call.branch)
        if context.journal is None or not self.done:
            return context
        sure = [entry for index, entry in self.done if index is None or index in call.earlier]
        return context._replace(journal=[*context.journal, *sure])

    def _effects(self, context: FactContext, call: Call) -> Iterator[ActionTree]:
        yield from self.proposal.actions(context, [effect for effect in call.effects if effect.is_on_a_path])
        for effect in call.effects:
            if effect.kind == "stage":
                self.staging.append(effect)
            elif not effect.is_on_a_path:
                yield from self._not_on_a_path(context, call, effect)

    def _not_on_a_path(self, context: FactContext, call: Call, effect: Effect) -> list[ActionTree]:
        from repolaw.actions import history

        git = context.snapshot.git
        detail = effect.detail
        if effect.kind == "add-dependency":
            return self.proposal.dependency(effect)
        if effect.kind == "create-ref":
            return history.created_ref(context, effect.target, str(detail).replace(HOLE, UNKNOWN), effect.flags)
        if isinstance(detail, Committing):
            from repolaw.actions.committing import proposed_commit

            if not _is_in_this_repository(call, git):
                return []
            return [proposed_commit(context, self.proposal, self.staging, detail, effect.flags)]
        if isinstance(detail, Pushing) and git and effect.target != UNKNOWN and _is_in_this_repository(call, git):
            source = detail.source
            if source and HOLE in source:
                source = None
            old = git.resolve(f"refs/remotes/{effect.target}")
            return [history.push(context, git, detail.remote, detail.ref, source, old, effect.flags)]
        return [ActionTree(plain_action(effect, effect.target))]
