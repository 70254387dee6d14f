"""What the parts of the compiler share: variables, the state after a step, and the lines written so far."""

from collections.abc import Sequence
from typing import NamedTuple

from repolaw.model.conditions import Constant, Expression, Variable
from repolaw.model.doubts import Weight
from repolaw.solve import terms
from repolaw.solve.terms import Argument, Term

SURE = terms.term(0)  # no doubt
VAGUE = terms.term(Weight.VAGUE)
DOUBT = Term("Doubt")  # that of the steps so far
MORE = Term("More")  # what one more step adds


def variable(name: str) -> Term:
    """A team's variables get a prime, so that they cannot meet the compiler's own."""
    if name.startswith("_"):
        return Term(f"V{name}")
    if name[0].isupper():
        return Term(f"{name}'")
    return Term(f"The{name.title()}")


ACTION = variable("action")


def plain_term(side: Expression) -> Term:
    if isinstance(side, Variable):
        return variable(side.name)
    assert isinstance(side, Constant)
    return terms.value(str(side.value))


def atom_over(predicate: str, names: Sequence[str], *more: Argument) -> Term:
    """An atom whose first arguments are the variables of these names."""
    return terms.atom(predicate, *map(variable, names), *more)


class State(NamedTuple):
    """What holds so far: a literal, the variables that it binds, and its doubt."""

    literal: Term
    bound: tuple[str, ...]
    doubt: Term = DOUBT
    is_every_action: bool = False  # the literal is `action` itself, and no step has narrowed it


class Way(NamedTuple):
    """One way to pass a step."""

    doubt: Term  # what it adds
    literals: list[Term]


class Output:
    """The ASP of one rule, as it is written."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.lines: list[str] = []
        self._predicates = 0

    def new_predicate(self, role: str) -> str:
        self._predicates += 1
        return f"{self.prefix}_{role}{self._predicates}"

    def derive(self, head: Term, *body: Term) -> None:
        self.lines.append(terms.rule(head, *body))

    def take(self) -> str:
        """The text so far. What is written next starts another."""
        text = "".join(f"{line}\n" for line in self.lines)
        self.lines.clear()
        return text
