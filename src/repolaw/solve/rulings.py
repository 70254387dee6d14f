"""An answer set as rulings, with each rule's message, place and reason filled in."""

from collections.abc import Iterable, Iterator
from typing import Any

from repolaw.facts.rows import Chain, Hit
from repolaw.model.actions import Action
from repolaw.model.doubts import Doubt
from repolaw.model.rules import Rule
from repolaw.model.rulings import Bearing, Match, Outcome, Ruling
from repolaw.model.values import fill_placeholders, shown
from repolaw.repo.changes import Change
from repolaw.solve.answer_set import AnswerSet
from repolaw.solve.evidence import Evidence, RawMatch
from repolaw.solve.numbering import TOP

_CHAINS_SHOWN = 2000
_LINKS_SHOWN = 30_000  # in all chains together: each file of a long cycle has the whole cycle for its chain
_REASONS_SHOWN = 3


def joined_reasons(doubts: Iterable[Doubt]) -> str:
    reasons = list(dict.fromkeys(doubt.reason for doubt in doubts))
    return "; ".join(reasons[:_REASONS_SHOWN])


class RulingReader:
    def __init__(self, evidence: Evidence, answer_set: AnswerSet, rules: dict[str, Rule]) -> None:
        self.evidence = evidence
        self.table = evidence.table
        self.answer_set = answer_set
        self.rules = rules
        self._chains_shown = 0
        self._links_shown = 0

    def rulings(self, *, everything: bool) -> list[tuple[int, Ruling]]:
        """Those at the top, with their numbers. Unless `everything`, what is plainly permitted is left out."""
        numbers = self.table.numbers if everything else sorted(self.answer_set.judged_singly())
        parts: dict[int, list[int]] = {}
        for number in numbers:
            parts.setdefault(self.table.wholes[number], []).append(number)
        return list(self._below(TOP, parts, everything=everything))

    def _below(self, whole: int, parts: dict[int, list[int]], *, everything: bool) -> Iterator[tuple[int, Ruling]]:
        for number in parts.get(whole, ()):
            judged = self.answer_set.judged(number)
            circle = []
            for id, outcome in sorted(judged.outcomes.items()):
                circle.append(self._bearing(number, self.rules[id], outcome, judged.by.get(id, [])))
            below = tuple(ruling for _, ruling in self._below(number, parts, everything=everything))
            is_plain = judged.verdict == "permitted" and all(bearing.verb == "permit" for bearing in circle)
            if everything or below or not is_plain:
                action = self.table.actions[number]
                yield number, Ruling(action, judged.verdict, judged.own, judged.cause, tuple(circle), below)

    def _bearing(self, number: int, rule: Rule, outcome: Outcome, causes: list[Any]) -> Bearing:
        by = set()
        reasons = set()
        raw_matches = self.answer_set.shown(number, rule.id)
        if doubts := [doubt for match in raw_matches for doubt in self.evidence.doubts_of(match)]:
            reasons.add(joined_reasons(doubts))
        for cause in causes:
            if isinstance(cause, list):
                cause, index = cause
                reasons.add(self._reason_for(cause, index))
            by.add(cause)

        matches: tuple[Match, ...] = ()
        if rule.verb != "permit" or rule.message:
            matches = self.matches(number, rule)
        remedy = rule.remedy
        if matches:
            remedy = fill_placeholders(remedy, matches[0].values)
        reason = "; ".join(sorted(reasons)) or rule.details.get("reason", "")
        whose = "" if rule.strength == "instruction" else rule.whose
        return Bearing(
            rule=rule.id,
            verb=rule.verb,
            strength=rule.strength,
            outcome=outcome,
            by=tuple(sorted(by)),
            matches=matches,
            remedy=remedy,
            source=rule.source,
            reason=reason,
            whose=whose,
        )

    def _reason_for(self, excuse: str, number: int) -> str:
        if excuse == "waiver":
            waiver = self.evidence.waivers[number]
            return f"{waiver.reason} ({waiver.path}:{waiver.line})"
        exception = self.evidence.program.policy.exceptions[number]
        return f"{exception.reason} ({exception.place})"

    def matches(self, number: int, rule: Rule) -> tuple[Match, ...]:
        found = [self._match(rule, match) for match in self.answer_set.shown(number, rule.id)]
        return tuple(sorted(found, key=lambda match: (match.path, match.line, match.message, repr(match.values))))

    def _match(self, rule: Rule, match: RawMatch) -> Match:
        action = self.table.actions[match.action]
        finding = self.evidence.finding(match)
        doubts = tuple(self.evidence.doubts_of(match))
        values = _values(rule, action, match, finding.text)

        path = action.path or (finding.path if doubts else "")
        hit = self.evidence.hit(match) or Hit()
        change = self.table.context(match.action).change
        chain = self._chain(hit, is_wanted=bool(change and change.touches(path)))
        path, line = self.evidence.place(match, chain)

        return Match(
            message=fill_placeholders(rule.message, values) or _plain_message(action, finding.text),
            path=path,
            line=line,
            finding=finding,
            chain=tuple(map(_link, chain)),
            values=values,
            doubts=doubts,
            changed_at=_first_changed(change, [(path, line), *chain[:-1]]),
            excerpt=hit.excerpt,
        )

    def _chain(self, hit: Hit, *, is_wanted: bool) -> Chain:
        """Some room is kept for those that start in a file which a change touches."""
        room = 2 if is_wanted else 1
        if hit.chain is None or self._chains_shown >= room * _CHAINS_SHOWN or self._links_shown >= room * _LINKS_SHOWN:
            return []
        chain = hit.chain()
        self._chains_shown += 1
        self._links_shown += len(chain)
        return chain


def _values(rule: Rule, action: Action, match: RawMatch, text: str) -> dict[str, Any]:
    """What a message's placeholders stand for."""
    values: dict[str, Any] = {"target": action.target, "file": action.path, "kind": action.kind, "match": text}
    for (name, type), value in zip(rule.shown, match.values, strict=True):
        values[name] = "?" if value is None else shown(value, type)
    return values


def _first_changed(change: Change | None, places: Chain) -> str:
    for path, line in places:
        if change and change.touches(path) and (not line or change.wrote(path, line)):
            return _link((path, line))
    return ""


def _link(place: tuple[str, int]) -> str:
    path, line = place
    if line:
        return f"{path}:{line}"
    return path


def _plain_message(action: Action, text: str) -> str:
    if action.kind == "import":
        return f"{action.file} imports {action.imported}"
    subject = str(action)
    if action.kind == "keep":
        subject = action.target
    elif action.kind == "repo":
        subject = "the repository"
    if text:
        return f"{subject}: {text}"
    return subject
