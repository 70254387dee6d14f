"""What the checker knows while it goes through the conditions of one rule."""

import re
from typing import NamedTuple

from repolaw.model.actions import KINDS_WITH_A_FILE
from repolaw.model.conditions import OWN_WORDS, Term, Variable
from repolaw.model.errors import Place, suggest
from repolaw.model.facts import Fact
from repolaw.model.rules import Group
from repolaw.policy.fields import Fields
from repolaw.policy.syntax import ConditionError
from repolaw.policy.value_types import Types
from repolaw.policy.written import Written

NO_CHOICE = ("",)  # choices that no word fits; with an empty tuple, any word would
_VARIABLE_NAME = r"(?<![$\w])[A-Z]\w*"

Scope = dict[str, Term]  # what each variable stands for inside a macro or a count


class InertError(Exception):
    """A pack's rule names a group or table that the team has not declared."""


class Macro(NamedTuple):
    parameters: tuple[str, ...]
    body: list[Written]
    syntax: dict[str, str]


class Names(NamedTuple):
    """Everything that a condition can name."""

    facts: dict[str, Fact]
    groups: dict[str, Group]
    macros: dict[str, list[Macro]]  # the definitions of one name are alternatives
    kinds: tuple[str, ...]  # the team's own
    expected: dict[str, str]  # in a pack: the groups and tables that the team may declare, and their shapes

    def fact(self, name: str) -> Fact:
        if name in self.facts:
            return self.facts[name]
        if name in self.expected:
            raise InertError(name)
        hint = suggest(name, [*self.facts, *self.macros], "declare it under `groups` or `tables`")
        raise ConditionError(f"`{name}` is not a known fact", hint)


def variables_in(text: str) -> set[str]:
    return set(re.findall(_VARIABLE_NAME, text))


class CheckContext:
    def __init__(
        self, fields: Fields, names: Names, kinds: tuple[str, ...], syntax: dict[str, str], mentioned: set[str]
    ) -> None:
        self.fields = fields
        self.names = names
        self.kinds = kinds
        self.types = Types(fields)
        self.conditions_seen = 0
        self._last_number = 0

        # These change while a macro is expanded.
        self.place = Place("")
        self.syntax = syntax
        self.mentioned = mentioned  # a code pattern captures only the metavariables that are used
        self.expanding: list[str] = []  # the macros, from the outermost
        self.prefix = ""  # keeps a macro's variables apart from its caller's

    def helper(self) -> Variable:
        """A variable that nothing else uses."""
        self._last_number += 1
        return Variable(f"_{self._last_number}")

    def new_prefix(self) -> str:
        return self.helper().name + "_"

    def variable(self, name: str, scope: Scope) -> Term:
        """What a variable stands for here."""
        if name == "file" and set(self.kinds).isdisjoint(KINDS_WITH_A_FILE):
            raise ConditionError("`file` is the importer, and this rule is not about `import`", "write `target`")
        if name in OWN_WORDS:
            return Variable(name)
        if name == "_":
            return self.helper()
        return scope.get(name, Variable(self.prefix + name))
