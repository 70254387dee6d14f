"""What each of a rule's variables stands for, while the rule is translated."""

from collections.abc import Iterable
from itertools import count

from repolaw.analysis import comparisons
from repolaw.analysis.formulas import TRUE, Apply, Compare, Const, Formula, Patterns, Term, Var, exists
from repolaw.facts.fitting import Bindings
from repolaw.model import conditions

Known = dict[str, Term]  # by the variable's name in the rule
Way = tuple[Formula, Known]  # one way in which a condition holds, and what is known after it


class Variables:
    """Makes the variables of one formula."""

    def __init__(self) -> None:
        self.counted: dict[str, Var] = {}  # such a variable is never replaced by its value
        self._numbers = count(1)

    def new(self, name: str, bound_by: str) -> Var:
        return self.counted.get(name) or Var(bound_by, next(self._numbers))

    def start_counting(self, names: Iterable[str]) -> tuple[Var, ...]:
        counted = {name: Var("count", next(self._numbers)) for name in names}
        self.counted |= counted
        return tuple(counted.values())

    def closed(self, formula: Formula, known: Known) -> Formula:
        """With `exists` for each variable that only this formula has."""
        local = formula.free.difference(self.counted.values(), *(term.free for term in known.values()))
        return exists(local, formula)

    def equal(self, written: conditions.Term, value: Term, known: Known) -> Way:
        """A variable that has no value yet takes this one."""
        if isinstance(written, conditions.Variable) and written.name not in known:
            if counted := self.counted.get(written.name):
                return Compare("==", counted, value), known | {written.name: counted}
            return TRUE, known | {written.name: value}
        return comparisons.compared("==", plain_term(written, known), value), known


def plain_term(written: conditions.Term, known: Known) -> Term:
    if isinstance(written, conditions.Variable):
        return known[written.name]
    if isinstance(written, conditions.Template):
        return Apply("template", (Const(written.text), *(known[name] for name in written.names)))
    if isinstance(written.value, tuple):
        return Patterns(written.value)
    return Const(written.value)


def constants_in(known: Known) -> Bindings:
    return {name: term.value for name, term in known.items() if isinstance(term, Const)}
