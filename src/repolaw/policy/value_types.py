"""The types of a rule's variables. clingo would compare text with a number and say nothing."""

from repolaw.model.conditions import Comparison, Constant, Count, Expression, Variable
from repolaw.model.errors import Place, suggest
from repolaw.model.rules import Parameter
from repolaw.policy.fields import Fields
from repolaw.policy.syntax import ConditionError

_MEASURES = ("number", "duration", "date")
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
_HINT = "a number is written `3`, a duration `3d` and a date `2027-06-30`; `date(X)` and `duration(X)` read text"


class Types:
    def __init__(self, fields: Fields) -> None:
        self.fields = fields
        self.known = {"target": "text", "file": "text"}
        self.choices: dict[str, tuple[str, tuple[str, ...]]] = {}
        self.comparisons: list[tuple[Comparison, str, Place]] = []  # each with its constant as it was written

    def learn(self, name: str, parameter: Parameter, fact: str) -> None:
        if parameter.type in _MEASURES:
            self.known[name] = parameter.type
        elif parameter.type != "any" and not parameter.given:
            self.known.setdefault(name, "text")
        if parameter.choices:
            self.choices[name] = (fact, parameter.choices)

    def of(self, expression: Expression) -> str:
        """Captured text, cells and data have the type `any`: what they are shows only when they are read."""
        if isinstance(expression, Variable):
            return self.known.get(expression.name, "any")
        if isinstance(expression, Constant):
            return expression.type
        if isinstance(expression, Count):
            return "number"
        left, right = (self.of(side).replace("any", "number") for side in (expression.left, expression.right))
        if (left, expression.operator, right) not in _RESULTS:
            raise ConditionError(f"`{expression.operator}` cannot join a {left} and a {right}", _HINT)
        return _RESULTS[left, expression.operator, right]

    def check(self) -> None:
        for _ in range(2):  # a name may get its type from a later line
            for node, word, place in self.comparisons:
                try:
                    self.compare(node, word)
                except ConditionError as error:
                    self.fields.refuse(place, error.message, error.help)

    def compare(self, node: Comparison, word: str) -> None:
        for one, other in ((node.left, node.right), (node.right, node.left)):
            if isinstance(one, Variable) and node.operator in ("==", "!="):
                if self.of(one) == "any" and self.of(other) in _MEASURES and not isinstance(other, Constant):
                    self.known[one.name] = self.of(other)
                fact, choices = self.choices.get(one.name, ("", ()))
                if choices and isinstance(other, Constant) and str(other.value) not in choices:
                    hint = suggest(str(other.value), choices)
                    raise ConditionError(f"`{fact}` never gives `{other.value}`", hint)
        sides = {self.of(node.left), self.of(node.right)}
        if len(sides) == 2 and sides not in ({"any", "number"}, {"any", "text"}):
            left, right = (self.of(side).replace("any", "text") for side in (node.left, node.right))
            raise ConditionError(f"`{node.operator}`{word} compares a {left} with a {right}", _HINT)
        if "text" in sides and node.operator not in ("==", "!="):
            raise ConditionError(f"`{node.operator}` cannot put text in order", _HINT)
