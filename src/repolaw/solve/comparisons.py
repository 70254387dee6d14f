"""Comparisons, arithmetic and counts to ASP."""

from collections.abc import Callable, Sequence

from repolaw.model import limits
from repolaw.model.conditions import Arithmetic, Comparison, Count, Expression, Node, Variable, counts
from repolaw.solve import terms
from repolaw.solve.steps import DOUBT, SURE, VAGUE, Output, State, Way, atom_over, plain_term, variable
from repolaw.solve.terms import UNKNOWN, Term, comparison, negation, operation

CompileBody = Callable[[Sequence[Node], State, set[str]], State]

_MANY = 1_000_000  # the upper bound of a count that nothing bounds
_ONE = Term("One")
_OTHER = Term("Other")
_SIZE = Term("Size")


def is_plain_equality(node: Comparison) -> bool:
    has_numbers = any(isinstance(side, Arithmetic | Count) for side in (node.left, node.right))
    return node.operator in ("==", "!=") and not has_numbers


def equality(node: Comparison, bound: tuple[str, ...]) -> list[Way]:
    left = plain_term(node.left)
    right = plain_term(node.right)
    if isinstance(node.left, Variable) and node.left.name not in bound:
        return [Way(SURE, [comparison(left, "=", right)])]
    compared = [*_operands(node.left), *_operands(node.right)]
    known = [comparison(each, "!=", UNKNOWN) for each in compared]
    sure = Way(SURE, [*known, comparison(left, node.operator.replace("==", "="), right)])
    return [sure, *(Way(VAGUE, [comparison(each, "=", UNKNOWN)]) for each in compared)]


def measure(
    output: Output, compile_body: CompileBody, node: Comparison, start: State, outputs: tuple[str, ...], rows: str
) -> None:
    """Numbers. A count has a lower and an upper bound, and the comparison is tried at each.

    What is worked out is the difference of the two sides, or the right side if that gives the left its value.
    """
    keys = start.bound
    doubts = output.new_predicate("doubt")
    results = output.new_predicate("result")
    usable = atom_over(output.new_predicate("usable"), keys)
    may = atom_over(output.new_predicate("may"), keys)
    may_not = atom_over(output.new_predicate("may_not"), keys)

    assigns = isinstance(node.left, Variable) and node.left.name not in keys
    whole = node.right if assigns else Arithmetic("-", node.left, node.right)
    output.derive(usable, start.literal, *(comparison(each, "<=", limits.NUMBER) for each in _operands(whole)))
    calculation = _Calculation()
    at_some_bounds = [usable]
    for count in counts(whole):
        sizes = _derive_sizes(output, compile_body, count, start, doubts)
        at_some_bounds.append(atom_over(sizes, keys, calculation.name_size(count)))
    result = calculation.checked(whole) if assigns else calculation.unchecked(whole)
    output.derive(atom_over(results, keys, result), *at_some_bounds, *calculation.guards)

    # With a value that is no number, or a result that is too large, it may go either way.
    unsure_bodies = [[start.literal, negation(usable)]]
    unsure_bodies += [[*at_some_bounds, negation(guard)] for guard in calculation.guards]
    for body in unsure_bodies:
        for head in (may, may_not, atom_over(doubts, keys, VAGUE)):
            output.derive(head, *body)

    one = atom_over(results, keys, _ONE)
    other = atom_over(results, keys, _OTHER)
    if assigns:
        output.derive(may, one)
        output.derive(may_not, one, other, comparison(_ONE, "!=", _OTHER))
    else:
        _derive_truth(output, node.operator, one, other, may, may_not)
    output.derive(atom_over(rows, keys, *(_ONE for _ in outputs), SURE), one, may, negation(may_not))
    unsure = atom_over(rows, keys, *(UNKNOWN for _ in outputs), DOUBT)
    output.derive(unsure, may, may_not, atom_over(doubts, keys, DOUBT))


def _derive_truth(output: Output, operator: str, one: Term, other: Term, may: Term, may_not: Term) -> None:
    """`one` and `other` each give one of the differences."""
    if operator not in ("==", "!="):
        output.derive(may, one, comparison(_ONE, operator, 0))
        output.derive(may_not, one, negation(comparison(_ONE, operator, 0)))
        return
    equal, unequal = may, may_not
    if operator == "!=":
        equal, unequal = may_not, may
    output.derive(equal, one, other, comparison(_ONE, "<=", 0), comparison(_OTHER, ">=", 0))
    output.derive(unequal, one, comparison(_ONE, "!=", 0))


def _derive_sizes(output: Output, compile_body: CompileBody, count: Count, start: State, doubts: str) -> str:
    """The predicate for a count's bounds: its sure rows, and all of them."""
    keys = start.bound
    rows = output.new_predicate("counted")
    sizes = output.new_predicate("size")
    end = compile_body(count.body, start, {*keys, *count.counted})
    output.derive(atom_over(rows, keys + count.counted, end.doubt), end.literal)

    any_row = atom_over(rows, keys + count.counted, DOUBT)
    for row in (atom_over(rows, keys + count.counted, SURE), any_row):
        size = terms.count(map(variable, count.counted), row)
        output.derive(atom_over(sizes, keys, _SIZE), start.literal, comparison(_SIZE, "=", size))
    is_doubtful = comparison(DOUBT, ">", 0)
    for name in count.counted:
        output.derive(atom_over(sizes, keys, _MANY), any_row, is_doubtful, comparison(variable(name), "=", UNKNOWN))
    output.derive(atom_over(doubts, keys, DOUBT), any_row, is_doubtful)
    return sizes


def _operands(expression: Expression) -> list[Term]:
    if isinstance(expression, Arithmetic):
        return _operands(expression.left) + _operands(expression.right)
    if isinstance(expression, Variable):
        return [variable(expression.name)]
    return []


class _Calculation:
    """Builds a term, and the guards that must hold for it not to overflow, which clingo would let it do unnoticed."""

    def __init__(self) -> None:
        self.guards: list[Term] = []
        self._sizes: dict[int, Term] = {}

    def name_size(self, count: Count) -> Term:
        self._sizes[id(count)] = Term(f"{_SIZE}{len(self._sizes)}")
        return self._sizes[id(count)]

    def checked(self, expression: Expression) -> Term:
        result = self.unchecked(expression)
        if isinstance(expression, Arithmetic):
            self.guards.append(comparison(terms.absolute(result), "<=", limits.NUMBER))
        return result

    def unchecked(self, expression: Expression) -> Term:
        """The difference of two numbers that are within the limit always fits."""
        if isinstance(expression, Count):
            return self._sizes[id(expression)]
        if not isinstance(expression, Arithmetic):
            return plain_term(expression)
        left = self.checked(expression.left)
        right = self.checked(expression.right)
        if expression.operator == "*":
            most = operation(2 * limits.NUMBER, "/", operation(terms.absolute(right), "+", 1))
            self.guards.append(comparison(terms.absolute(left), "<=", most))
        return operation(left, expression.operator, right)
