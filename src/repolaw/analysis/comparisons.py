"""Comparisons and sums, worked out as far as their constants allow."""

import operator
from collections.abc import Iterable

from repolaw.analysis.formulas import (
    TRUE,
    Apply,
    AtLeast,
    Compare,
    Const,
    Formula,
    Size,
    Term,
    all_of,
    exists,
    negated,
    truth,
)
from repolaw.model import limits
from repolaw.model.values import MIRRORED_SIGNS, SIGNS, Value

ANOTHER_TEXT = "\0"  # stands for any text that no rule names

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def holds(sign: str, left: Value, right: Value) -> bool | None:
    """None where the engine leaves it undecided: only numbers have an order."""
    if sign in MIRRORED_SIGNS and not (isinstance(left, int) and isinstance(right, int)):
        return None
    return bool(SIGNS[sign](left, right))


def telling_values(constants: Iterable[Value], *, is_a_number: bool, is_a_size: bool) -> list[Value]:
    """One value for each case that comparisons with these constants can tell apart."""
    values: list[Value] = []
    for constant in constants:
        if isinstance(constant, int):
            values += [each for each in (constant - 1, constant, constant + 1) if each >= 0 or not is_a_size]
        else:
            values.append(constant)
    other = 0 if is_a_number else ANOTHER_TEXT
    return [*dict.fromkeys(values), other]


def calculated(sign: str, left: Term, right: Term) -> Term:
    match left, right:
        case Const(int(one)), Const(int(other)) if abs(_OPERATORS[sign](one, other)) <= limits.NUMBER:
            return Const(_OPERATORS[sign](one, other))
    return Apply(sign, (left, right))


def compared(sign: str, left: Term, right: Term) -> Formula:
    if isinstance(left, Const) and not isinstance(right, Const):
        return compared(MIRRORED_SIGNS.get(sign, sign), right, left)
    match left, right:
        case Const(one), Const(other) if holds(sign, one, other) is not None:
            return truth(bool(holds(sign, one, other)))
        case Size() as size, Const(int(number)):
            return _count_compared(sign, size, number)
    return Compare(sign, left, right)


def _count_compared(sign: str, size: Size, number: int) -> Formula:
    reached, passed = _at_least(number, size), _at_least(number + 1, size)
    exactly = all_of([reached, negated(passed)])
    by_sign = {
        ">=": reached,
        ">": passed,
        "<": negated(reached),
        "<=": negated(passed),
        "==": exactly,
        "!=": negated(exactly),
    }
    return by_sign[sign]


def _at_least(number: int, size: Size) -> Formula:
    if number <= 0:
        return TRUE
    if number == 1:
        return exists(frozenset(size.bound), size.body)
    return AtLeast(number, size)
