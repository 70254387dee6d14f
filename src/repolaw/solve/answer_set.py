"""The atoms of `engine/output.lp`, by the action that they are about."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from repolaw.model.rulings import VERDICTS, Cause, Outcome, Verdict
from repolaw.solve.evidence import RawMatch
from repolaw.solve.numbering import TOP, ActionTable
from repolaw.solve.solver import Atoms

# The doubts that fail nothing: gaps that are counted or accepted, and rules for a later stage.
Unseen = Literal["left_out", "accepted", "left_for_later"]

_LAST_MODE_ALONE = 2  # in any higher mode an agent may not act without asking


class Judged(NamedTuple):
    """What the engine said of one action."""

    verdict: Verdict
    own: Verdict
    cause: Cause | None
    outcomes: dict[str, Outcome]  # by rule
    by: dict[str, list[Any]]  # by rule: the rules that overruled it, or what excused it


class AnswerSet:
    def __init__(self, table: ActionTable, atoms: Atoms, judged: dict[int | str, Judged]) -> None:
        self.table = table
        self.atoms = atoms
        self._judged = judged  # by number, and the plain action of each kind by that kind
        self._shown: dict[tuple[int, str], list[RawMatch]] = {}
        for match in self._matches("shown"):
            self._shown.setdefault((match.action, match.rule), []).append(match)

    @property
    def verdict(self) -> Verdict:
        verdict: Verdict = self.atoms["overall"][0][0]
        return verdict

    @property
    def asks(self) -> bool:
        """As `Report.asks`."""
        return self.verdict != "permitted" or any(mode > _LAST_MODE_ALONE for _, mode in self.rows("mode"))

    def rows(self, predicate: str) -> list[Any]:
        return self.atoms.get(predicate, [])

    def judged_singly(self) -> dict[int, Judged]:
        return {key: judged for key, judged in self._judged.items() if isinstance(key, int)}

    def judged(self, number: int) -> Judged:
        """An action that was not judged by itself has the ruling of the plain action of its kind."""
        return self._judged.get(number) or self._judged[self.table.actions[number].kind]

    def counts(self) -> dict[Verdict, int]:
        tops = [number for number in self.table.numbers if self.table.wholes[number] == TOP]
        found = Counter(self.judged(number).verdict for number in tops)
        return {verdict: found[verdict] for verdict in VERDICTS}

    def shown(self, number: int, rule: str) -> list[RawMatch]:
        """The matches that made a rule bear, were excused, or leave it undecided."""
        return self._shown.get((number, rule), [])

    def unsure(self) -> list[RawMatch]:
        """The open matches that only may hold, whether or not the rule bears by another."""
        return list(self._matches("unsure"))

    def findings(self) -> Iterator[RawMatch]:
        for number, rule in self.rows("finding"):
            yield from self.shown(number, rule)

    def open_gaps(self) -> list[RawMatch]:
        places = {(number, rule) for number, rule in self.rows("open_gap")}
        return [match for match in self.unsure() if (match.action, match.rule) in places]

    def unseen(self, predicate: Unseen) -> list[tuple[int, str, int]]:
        """Each an action, a rule and a doubt."""
        return self.rows(predicate)

    def used_exceptions(self) -> set[int]:
        """By their places in the policy."""
        return {number for [number] in self.rows("used_exception")}

    def _matches(self, predicate: str) -> Iterator[RawMatch]:
        for number, rule, term in self.rows(predicate):
            yield RawMatch.read(rule, number, term)


def read_answer_set(table: ActionTable, atoms: Atoms) -> AnswerSet:
    causes = {_key(action): as_word(cause) for action, cause in atoms.get("cause", ())}
    judged = {}
    for action, verdict, own in atoms.get("ruling", ()):
        judged[_key(action)] = Judged(verdict, own, causes.get(_key(action)), {}, {})
    for action, rule, outcome in atoms.get("outcome", ()):
        judged[_key(action)].outcomes.setdefault(rule, as_word(outcome))
    for action, rule, other in atoms.get("by", ()):
        judged[_key(action)].by.setdefault(rule, []).append(other)
    return AnswerSet(table, atoms, judged)


def as_word(constant: str) -> Any:
    """The engine's `on_trial` is `on-trial` everywhere else."""
    return constant.replace("_", "-")


def _key(action: int | list[str]) -> int | str:
    if isinstance(action, int):
        return action
    _plain, kind = action
    return kind
