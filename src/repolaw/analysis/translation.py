"""A rule's conditions, for one kind of action, to a formula."""

from collections.abc import Iterator, Sequence

from repolaw.analysis import comparisons, paths
from repolaw.analysis.automata import TooHardError
from repolaw.analysis.bindings import Known, Variables, Way, plain_term
from repolaw.analysis.formulas import (
    TARGET,
    TRUE,
    Apply,
    Formula,
    HasValue,
    Size,
    Term,
    all_of,
    any_of,
    in_standard_names,
    negated,
)
from repolaw.analysis.lookups import LookupTranslator
from repolaw.facts.context import FactContext
from repolaw.model import conditions, limits
from repolaw.model.actions import Kind
from repolaw.model.conditions import WHERE, AnyOf, Comparison, Node, Not, binds, variables
from repolaw.model.rules import Rule

_Outcome = tuple[tuple[str, Term], ...]  # the values that a condition gives to the variables of later ones


class Translator:
    def __init__(self, context: FactContext, rule: Rule, kind: Kind) -> None:
        self.rule = rule
        self.kind = kind
        self._variables = Variables()
        self._lookups = LookupTranslator(context, rule, kind, self._variables)
        self._nodes_left = limits.FORMULA_NODES

    def formula(self) -> Formula:
        """Raises TooHardError if the rule's tables and alternatives multiply beyond the limit."""
        file = paths.own_file(self.kind)
        return self._closed([step.node for step in self.rule.steps], {"target": TARGET, "file": file})

    def _closed(self, nodes: Sequence[Node], known: Known) -> Formula:
        """The variables that these conditions bind are theirs alone."""
        return self._variables.closed(self._all(nodes, known), known)

    def _all(self, nodes: Sequence[Node], known: Known) -> Formula:
        """Where the ways of one condition give a later one different values, the rest is spelt out for each."""
        parts: list[Formula] = []
        for index, node in enumerate(nodes):
            rest = nodes[index + 1 :]
            by_outcome = self._by_outcome(node, known, wanted=variables(tuple(rest)))
            if len(by_outcome) != 1:
                branches = []
                for outcome, formula in by_outcome.items():
                    branches.append(all_of([formula, self._all(rest, known | dict(outcome))]))
                return all_of([*parts, any_of(branches)])
            [(outcome, formula)] = by_outcome.items()
            parts.append(formula)
            known = known | dict(outcome)
        return all_of(parts)

    def _by_outcome(self, node: Node, known: Known, wanted: set[str]) -> dict[_Outcome, Formula]:
        ways: dict[_Outcome, list[Formula]] = {}
        for formula, after in self._ways(node, known):
            new = {name: term for name, term in after.items() if name in wanted and name not in known}
            ways.setdefault(tuple(sorted(new.items())), []).append(self._variables.closed(formula, known | new))
        return {outcome: any_of(formulas) for outcome, formulas in ways.items()}

    def _ways(self, node: Node, known: Known) -> Iterator[Way]:
        self._nodes_left -= 1
        if self._nodes_left < 0:
            raise TooHardError
        if isinstance(node, Not):
            yield negated(self._closed(node.body, known)), known
        elif isinstance(node, AnyOf):
            for branch in node.branches:
                for formula, after in self._ways_of_all(branch, known):
                    shared = {name: term for name, term in after.items() if name in known or name in binds(node)}
                    yield self._variables.closed(formula, shared), shared
        elif isinstance(node, Comparison):
            yield self._comparison(node, known)
        else:
            yield from self._lookups.ways(node, known)

    def _ways_of_all(self, nodes: Sequence[Node], known: Known) -> Iterator[Way]:
        if not nodes:
            yield TRUE, known
            return
        for first, after in self._ways(nodes[0], known):
            for rest, last in self._ways_of_all(nodes[1:], after):
                yield all_of([first, rest]), last

    def _comparison(self, node: Comparison, known: Known) -> Way:
        sign, left, right = node
        if left == conditions.Variable(WHERE):
            return TRUE, known
        if sign == "==" and isinstance(left, conditions.Variable):
            value = self._term(right, known)
            is_equal, after = self._variables.equal(left, value, known)
            is_worked_out = isinstance(value, Size | Apply) and not isinstance(right, conditions.Variable)
            if is_worked_out and left.name not in known:  # a count or a sum may be in doubt, though nothing uses it
                is_equal = all_of([HasValue(value), is_equal])
            return is_equal, after
        return comparisons.compared(sign, self._term(left, known), self._term(right, known)), known

    def _term(self, written: conditions.Expression, known: Known) -> Term:
        if isinstance(written, conditions.Arithmetic):
            left = self._term(written.left, known)
            right = self._term(written.right, known)
            return comparisons.calculated(written.operator, left, right)
        if isinstance(written, conditions.Count):
            counted = self._variables.start_counting(written.counted)
            return in_standard_names(Size(counted, self._closed(written.body, known)))
        return plain_term(written, known)
