"""An action with its parts, as it is handed to the solver."""

from collections.abc import Iterator
from typing import NamedTuple

from repolaw.facts.context import FactContext
from repolaw.model.actions import Action
from repolaw.model.doubts import Doubt


class ActionTree(NamedTuple):
    action: Action
    parts: "tuple[ActionTree, ...]" = ()
    context: FactContext | None = None  # what its facts are read from; None takes that of the action above
    unseen: Doubt | None = None  # why its target or its content is not known, if the report should say so
    is_whole_change: bool = False  # it also answers for the files that it does not write, which `evaluate` finds

    def walk(self) -> Iterator[Action]:
        yield self.action
        for part in self.parts:
            yield from part.walk()

    def with_parts(self, *more: "ActionTree") -> "ActionTree":
        return self._replace(parts=(*self.parts, *more))

    def in_context(self, context: FactContext) -> "ActionTree":
        return self._replace(context=context)

    @property
    def own_context(self) -> FactContext:
        """For an action that always has one, as a change does."""
        assert self.context is not None
        return self.context
