"""Trees of actions as one table. The engine knows an action, and a context, only by its number."""

from collections.abc import Sequence

from repolaw.actions.tree import ActionTree
from repolaw.facts.context import FactContext
from repolaw.model.actions import Action, Kind, NamedKind
from repolaw.model.doubts import Doubt

TOP = 0  # the whole that an action is a part of, if it is a part of none


class ActionTable:
    """Actions are numbered from 1, each before its parts."""

    def __init__(self, context: FactContext) -> None:
        self.actions = [Action(NamedKind(""), "")]
        self.wholes = [TOP]
        self.context_numbers = [0]
        self.contexts = [context]
        self.unseen: dict[int, Doubt] = {}

    @property
    def numbers(self) -> range:
        return range(1, len(self.actions))

    @property
    def kinds(self) -> set[Kind]:
        return {action.kind for action in self.actions}

    def context(self, number: int) -> FactContext:
        """The context that the action with this number is judged in."""
        return self.contexts[self.context_numbers[number]]

    def with_parts(self, number: int) -> list[Action]:
        """An action and all that lies below it."""
        end = number + 1
        while end < len(self.actions) and self.wholes[end] >= number:
            end += 1
        return self.actions[number:end]

    def add(self, trees: Sequence[ActionTree], whole: int = TOP) -> None:
        for action, parts, context, unseen, _ in trees:
            number = len(self.actions)
            self.actions.append(action)
            self.wholes.append(whole)
            self.context_numbers.append(self._context_number(context, self.context_numbers[whole]))
            if unseen:
                self.unseen[number] = unseen
            if parts:
                self.add(parts, number)

    def _context_number(self, context: FactContext | None, above: int) -> int:
        if context is None or context is self.contexts[above]:
            return above
        if context is not self.contexts[-1]:
            self.contexts.append(context)
        return len(self.contexts) - 1


def number_actions(trees: Sequence[ActionTree], context: FactContext) -> ActionTable:
    table = ActionTable(context)
    table.add(trees)
    return table
