"""The types of a rule's variables. clingo would compare text with a number and say nothing."""

from typing import NamedTuple

from repolaw.model.conditions import Comparison, Constant, Count, Expression, Variable
from repolaw.model.errors import Place, suggest
from repolaw.model.facts import Parameter
from repolaw.policy.fields import Fields
from repolaw.policy.syntax import ConditionError

_MEASURES = ("number", "duration", "date")
_EQUALITIES = ("==", "!=")
_RESULTS = {
    ("number", "+", "number"): "number",
    ("number", "-", "number"): "number",
    ("number", "*", "number"): "number",
    ("duration", "+", "duration"): "duration",
    ("duration", "-", "duration"): "duration",
    ("duration", "*", "number"): "duration",
    ("number", "*", "duration"): "duration",
    ("date", "+", "duration"): "date",
    ("duration", "+", "date"): "date",
    ("date", "-", "duration"): "date",
    ("date", "-", "date"): "duration",
}
_COMPARABLE = ({"any", "number"}, {"any", "text"})  # besides two values of one type
_HINT = "a number is written `3`, a duration `3d` and a date `2027-06-30`; `date(X)` and `duration(X)` read text"


class _Pending(NamedTuple):
    comparison: Comparison
    constant: str | None  # as it was written, if a side is one
    place: Place


class Types:
    def __init__(self, fields: Fields) -> None:
        self.fields = fields
        self.known = {"target": "text", "file": "text"}
        self._choices: dict[str, tuple[str, tuple[str, ...]]] = {}  # the fact that binds a variable, and its words
        self._pending: list[_Pending] = []

    def learn(self, name: str, parameter: Parameter, fact: str) -> None:
        """Note that a variable is the argument for this parameter."""
        if parameter.type in _MEASURES:
            self.known[name] = parameter.type
        elif parameter.type != "any" and not parameter.given:
            self.known.setdefault(name, "text")
        if parameter.choices:
            self._choices[name] = (fact, parameter.choices)

    def check_later(self, comparison: Comparison, constant: str | None, place: Place) -> None:
        self._pending.append(_Pending(comparison, constant, place))

    def check(self) -> None:
        for _ in range(2):  # a name may get its type from a later line
            for pending in self._pending:
                try:
                    self._check_comparison(pending.comparison, pending.constant)
                except ConditionError as error:
                    self.fields.refuse(pending.place, error.message, error.help)

    def _type_of(self, expression: Expression) -> str:
        """Captured text, cells and data have the type `any`: what they are shows only when they are read."""
        if isinstance(expression, Variable):
            return self.known.get(expression.name, "any")
        if isinstance(expression, Constant):
            return expression.type
        if isinstance(expression, Count):
            return "number"
        operator = expression.operator
        left = _assuming("number", self._type_of(expression.left))
        right = _assuming("number", self._type_of(expression.right))
        if (left, operator, right) not in _RESULTS:
            raise ConditionError(f"`{operator}` cannot be used between a {left} and a {right}", _HINT)
        return _RESULTS[left, operator, right]

    def _check_comparison(self, node: Comparison, constant: str | None) -> None:
        if node.operator in _EQUALITIES:
            self._equate(node.left, node.right)
            self._equate(node.right, node.left)
        left = self._type_of(node.left)
        right = self._type_of(node.right)
        if left != right and {left, right} not in _COMPARABLE:
            written = f"`{node.operator}`"
            if constant is not None:
                written += f" `{constant}`"
            message = f"{written} compares a {_assuming('text', left)} with a {_assuming('text', right)}"
            raise ConditionError(message, _HINT)
        if "text" in (left, right) and node.operator not in _EQUALITIES:
            raise ConditionError(f"`{node.operator}` cannot compare text", _HINT)

    def _equate(self, side: Expression, other: Expression) -> None:
        """Check a variable against the constant that it is compared with, or let it take the type of anything else."""
        if not isinstance(side, Variable):
            return
        if isinstance(other, Constant):
            self._check_choice(side, str(other.value))
        elif self._type_of(side) == "any" and self._type_of(other) in _MEASURES:
            self.known[side.name] = self._type_of(other)

    def _check_choice(self, variable: Variable, word: str) -> None:
        if variable.name not in self._choices:
            return
        fact, choices = self._choices[variable.name]
        if word not in choices:
            raise ConditionError(f"`{fact}` never gives `{word}`", suggest(word, choices))


def _assuming(assumed: str, type_name: str) -> str:
    """The type, with `any` taken for `assumed`."""
    if type_name == "any":
        return assumed
    return type_name
