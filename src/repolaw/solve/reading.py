"""The answer set to rulings."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from repolaw.model.actions import Action
from repolaw.model.doubts import Doubt, Weight
from repolaw.model.rules import Finding, Rule
from repolaw.model.rulings import VERDICTS, Bearing, Match, Note, Ruling
from repolaw.model.values import PLACEHOLDER, shown
from repolaw.solve.grounding import Pass

_CHAINS_SHOWN = 2000
_REASONS_SHOWN = 3


def doubts_of(solved: Pass, rule: str, number: int, match: list[Any]) -> list[Doubt]:
    _, bits = match
    return solved.doubts_behind(rule, number, bits) if bits else []


def finding_of(solved: Pass, rule: Rule, number: int, match: list[Any]) -> Finding:
    """A rule about the whole repository that cannot read a file points at that file."""
    action, ((where, values), _) = solved.actions[number], match
    hit = solved.hits[where[2]] if where else None
    path = (hit.path if hit else "") or action.path
    if not path and action.kind == "repo":
        unread = [doubt.path for doubt in doubts_of(solved, rule.id, number, match) if doubt.weight != Weight.ALTERED]
        path = min(filter(None, unread), default="")
    words = [value for value in values if isinstance(value, str)] if action.kind == "repo" else []
    text = " ".join((hit.text if hit else " ".join(words)).split())[:200]
    return Finding(
        rule.id, *(_storable(each) for each in (path, path if action.kind == "repo" else action.target, text))
    )


def _storable(text: str) -> str:
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def wording(text: str, values: dict[str, Any]) -> str:
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], "?")), text)


class Reading:
    def __init__(self, solved: Pass, atoms: dict[str, list[Any]], rules: dict[str, Rule]) -> None:
        self.solved = solved
        self.atoms = atoms
        self.rules = rules
        self.verdict: str = atoms["overall"][0][0]
        self.verdicts = {_key(action): (verdict, own) for action, verdict, own in atoms.get("ruling", ())}
        self.causes = {_key(action): cause.replace("_", "-") for action, cause in atoms.get("cause", ())}
        self.outcomes, self.by, self.shown = map(self._by_action, ("outcome", "by", "shown"))
        self.children: dict[int, list[int]] = defaultdict(list)
        self._chains = 0

    def _by_action(self, predicate: str) -> dict[object, dict[str, list[Any]]]:
        found: dict[object, dict[str, list[Any]]] = {}
        for action, rule, value in self.atoms.get(predicate, ()):
            found.setdefault(_key(action), {}).setdefault(rule, []).append(value)
        return found

    def _stand_in(self, number: int) -> object:
        """An action that was not judged by itself has the ruling of the plain action of its kind."""
        return number if number in self.verdicts else self.solved.actions[number].kind

    def counts(self) -> dict[str, int]:
        tops = (number for number, whole in enumerate(self.solved.wholes) if number and not whole)
        found = Counter(self.verdicts[self._stand_in(number)][0] for number in tops)
        return {verdict: found[verdict] for verdict in VERDICTS}

    def rulings(self, everything: bool) -> list[tuple[int, Ruling]]:
        self.children.clear()
        judged = sorted(key for key in self.verdicts if isinstance(key, int))
        for number in range(1, len(self.solved.actions)) if everything else judged:
            self.children[self.solved.wholes[number]].append(number)
        return list(self._below(0, everything))

    def _below(self, whole: int, everything: bool) -> Iterator[tuple[int, Ruling]]:
        for number in self.children.get(whole, ()):
            key, action = self._stand_in(number), self.solved.actions[number]
            outcomes = self.outcomes.get(key, {})
            circle = tuple(self._bearing(number, self.rules[id], outcomes[id][0]) for id in sorted(outcomes))
            parts = tuple(ruling for _, ruling in self._below(number, everything))
            verdict, own = self.verdicts[key]
            if everything or parts or verdict != "permitted" or any(bearing.verb != "permit" for bearing in circle):
                bare = action._replace(parts=(), scene=None)
                yield number, Ruling(bare, verdict, own, self.causes.get(key), circle, parts)

    def _bearing(self, number: int, rule: Rule, outcome: str) -> Bearing:
        shown = self.shown.get(number, {}).get(rule.id, ())
        doubts = [doubt for match in shown for doubt in doubts_of(self.solved, rule.id, number, match)]
        by, reasons = [], [_reason(doubts)] if doubts else []
        for other in self.by.get(self._stand_in(number), {}).get(rule.id, ()):
            by.append(other[0] if isinstance(other, list) else other)
            if isinstance(other, list):
                exception = self.solved.program.policy.exceptions[other[1]]
                reasons.append(f"{exception.reason} ({exception.place})")
        matches = self.matches(number, rule) if rule.verb != "permit" or rule.message else ()
        remedy = wording(rule.remedy, matches[0].values) if matches else rule.remedy
        reason = "; ".join(sorted(set(reasons))) or rule.details.get("reason", "")
        outcome = outcome.replace("_", "-")
        return Bearing(
            rule.id, rule.verb, rule.strength, outcome, tuple(sorted(set(by))), matches, remedy, rule.source, reason
        )

    def matches(self, number: int, rule: Rule) -> tuple[Match, ...]:
        found = [self._match(number, rule, match) for match in self.shown.get(number, {}).get(rule.id, ())]
        return tuple(sorted(found, key=lambda match: (match.path, match.line, match.message, repr(match.values))))

    def _match(self, number: int, rule: Rule, match: list[Any]) -> Match:
        action, ((where, bound), _) = self.solved.actions[number], match
        finding = finding_of(self.solved, rule, number, match)
        values: dict[str, Any] = {
            "target": action.target,
            "file": action.path,
            "kind": action.kind,
            "match": finding.text,
        }
        for (name, kind), value in zip(rule.shown, bound, strict=True):
            values[name] = "?" if value is None else shown(value, kind)
        doubts = tuple(doubts_of(self.solved, rule.id, number, match))
        path, line = action.path or (finding.path if doubts else ""), action.line
        chain: list[tuple[str, int]] = []
        if where:
            hit = self.solved.hits[where[2]]
            self._chains += bool(hit.chain)
            chain = hit.chain() if hit.chain and self._chains <= _CHAINS_SHOWN else []
            if hit.path and (hit.line or action.kind != "import"):
                path, line = chain[0] if chain else (hit.path, hit.line)
        message = wording(rule.message, values) or _plain_message(action, finding.text)
        links = tuple(f"{at}:{row}" if row else at for at, row in chain)
        return Match(message, path, line, finding, links, values, doubts)

    def undecided(self) -> tuple[Note, ...]:
        notes = set()
        for number, rule, match in self.atoms.get("unsure", ()):
            if match in self.shown.get(number, {}).get(rule, ()):
                action = self.solved.actions[number]
                reason = _reason(doubts_of(self.solved, rule, number, match))
                notes.add(Note(reason, action.path, action.line, rule, action.target))
        return tuple(sorted(notes))

    def gaps(self, predicate: str) -> Iterator[tuple[int, Note]]:
        """The gaps that are `left_out` or `accepted`: the action that met each, and a note of the unread file."""
        for number, rule, bits in self.atoms.get(predicate, ()):
            for doubt in self.solved.doubts_behind(rule, number, bits):
                yield number, Note(doubt.reason, doubt.path or self.solved.actions[number].path, rule=rule)

    def deferred(self) -> tuple[Note, ...]:
        notes = set()
        for number, rule, bits in self.atoms.get("left_for_later", ()):
            doubts = self.solved.doubts_behind(rule, number, bits)
            notes.add(Note(_reason([each for each in doubts if each.weight == Weight.LATER] or doubts), rule=rule))
        return tuple(sorted(notes))


def _reason(doubts: Sequence[Doubt]) -> str:
    return "; ".join(list(dict.fromkeys(doubt.reason for doubt in doubts))[:_REASONS_SHOWN])


def _key(action: Any) -> object:
    return action[1] if isinstance(action, list) else action


def _plain_message(action: Action, text: str) -> str:
    if action.kind == "import":
        return f"{action.file} imports {action.target}"
    subject = action.target if action.kind == "keep" else "the repository" if action.kind == "repo" else str(action)
    return f"{subject}: {text}" if text else subject
