"""Looks a situation up in the decision library."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from repolaw.actions.tree import ActionTree
from repolaw.evaluate.evaluation import Evaluation, solve_once
from repolaw.evaluate.request import Request
from repolaw.facts.context import FactContext
from repolaw.model.actions import Action
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import LIBRARY_AGENTS, LIBRARY_TYPES, Rule
from repolaw.model.rulings import Bearing, Consultation, LibraryEntry
from repolaw.solve.answer_set import as_word
from repolaw.solve.program import Program
from repolaw.solve.terms import fact, symbol

_CHOICES = {"type": LIBRARY_TYPES, "agent": LIBRARY_AGENTS}


class Situation(NamedTuple):
    text: str
    type: str | None = None
    domain: str | None = None
    agent: str | None = None
    audience: str | None = None
    yes: Iterable[str] = ()
    no: Iterable[str] = ()

    @property
    def asked(self) -> dict[str, str | None]:
        return {"type": self.type, "domain": self.domain, "agent": self.agent, "audience": self.audience}


def find(program: Program, context: FactContext, situation: Situation) -> list[LibraryEntry]:
    """The entries that match, the strongest first."""
    more = []
    if situation.domain is None:
        more.append(fact("any_domain"))
    evaluation = _evaluate(program, context, situation, more)
    standing = dict(sorted(evaluation.answer_set.rows("standing")))
    return [_entry(evaluation.rules[id]) for id in sorted(standing, key=standing.__getitem__, reverse=True)]


def consult(program: Program, context: FactContext, situation: Situation) -> Consultation:
    if not situation.text.strip():
        raise RepolawError("there is no text to look up", "describe the situation in a few words")
    evaluation = _evaluate(program, context, situation)

    def rows(predicate: str) -> list[Any]:
        return sorted(evaluation.answer_set.rows(predicate), key=str)

    circle = []
    for id, fate in rows("fate"):
        by = tuple(winner for winner, loser in rows("outranks") if loser == id)
        circle.append(Bearing(id, "answer", "defeasible", as_word(fate), by, source=evaluation.rules[id].source))
    cause = next((cause for [cause] in rows("no_answer")), None)
    questions = [prose for [prose] in rows("open_question")]
    if cause == "question" and rows("needs_audience"):
        questions.append("Which audience is this for?")

    consultation = Consultation(
        applied=None,
        action=None,
        cause=cause,
        questions=tuple(questions),
        circle=tuple(circle),
        entry=None,
    )
    for [id] in rows("answer"):
        entry = _entry(evaluation.rules[id])
        return consultation._replace(applied=id, action=entry.action, entry=entry)
    return consultation


def _evaluate(program: Program, context: FactContext, situation: Situation, more: Iterable[str] = ()) -> Evaluation:
    entries = [rule for rule in program.policy.rules if rule.verb == "answer"]
    request = Request(program, [ActionTree(Action("consult", situation.text))], context)
    return solve_once(request, entries, ["library.lp"], [*_facts(entries, situation), *more])


def _entry(rule: Rule) -> LibraryEntry:
    fields: dict[str, Any] = {key: rule.details.get(key) for key in LibraryEntry._fields}
    return LibraryEntry(**fields)._replace(rule_id=rule.id, status=rule.status)


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _facts(entries: list[Rule], situation: Situation) -> Iterator[str]:
    for key, value in situation.asked.items():
        if value is None:
            continue
        if key in _CHOICES and value not in _CHOICES[key]:
            raise RepolawError(f"`{value}` is not a known {key}", suggest(value, _CHOICES[key]))
        yield fact("asked", symbol(key), value.casefold())
    text = _plain(situation.text)
    for rule in entries:
        for trigger in map(_plain, rule.details["triggers"]):
            if trigger in text or text in trigger:
                yield fact("triggered", rule.id, trigger)
    for prose, word in _answers(entries, situation).items():
        yield fact("answered", prose, symbol(word))


def _answers(entries: list[Rule], situation: Situation) -> dict[str, str]:
    """Each condition that is answered, with `yes` or `no`."""
    conditions = {prose for rule in entries for prose in rule.details["conditions"]}
    answers: dict[str, str] = {}
    for word, texts in (("yes", situation.yes), ("no", situation.no)):
        if isinstance(texts, str):
            texts = [texts]
        for text in texts:
            for prose in _conditions_meant(text, conditions):
                if answers.setdefault(prose, word) != word:
                    raise RepolawError(f"`{text}` is answered both yes and no", "keep one answer")
    return answers


def _conditions_meant(text: str, conditions: set[str]) -> list[str]:
    """An answer names a condition whole, or by a part that only it has. Entries may spell one condition differently."""
    meant = [prose for prose in conditions if _plain(prose) == _plain(text)]
    meant = meant or [prose for prose in conditions if _plain(text) in _plain(prose)]
    if len(set(map(_plain, meant))) != 1:
        raise RepolawError(f"`{text}` does not name one condition", suggest(text, meant or conditions))
    return meant
