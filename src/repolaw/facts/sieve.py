"""Whether one of a rule's facts has no row at all for an import, no doubt, and nothing to report.

Asking from Python costs much less than to hand the import to clingo and be asked.
"""

from repolaw.facts.answers import Answers
from repolaw.facts.context import FactContext
from repolaw.model.conditions import Lookup, variables
from repolaw.model.rules import Rule
from repolaw.model.values import as_value


class Sieve:
    def __init__(self, lookup: Lookup, rule: Rule, context: FactContext) -> None:
        self.lookup = lookup
        self.rule = rule
        self.context = context
        names = variables(lookup)
        self.takes_file = "file" in names
        self.takes_target = "target" in names
        self._answers = Answers(context.policy)
        self._known: dict[str, bool] = {}

    def is_false(self, file: str, target: str) -> bool:
        if self.takes_file and self.takes_target:  # no other import will ask the same
            return self._is_false(file, target)
        key = file if self.takes_file else target
        if key not in self._known:
            self._known[key] = self._is_false(file, target)
        return self._known[key]

    def _is_false(self, file: str, target: str) -> bool:
        known = {"file": as_value(file), "target": as_value(target)}
        matches, doubts = self._answers.answer(self.lookup, known, self.context, self.rule)
        return not self._answers.forget() and not matches and not doubts
