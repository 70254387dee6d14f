"""The answer set to rulings."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from repolaw.model.actions import Action
from repolaw.model.rules import Finding, Rule
from repolaw.model.rulings import VERDICTS, Bearing, Match, Note, Ruling
from repolaw.model.values import PLACEHOLDER, shown
from repolaw.solve.grounding import Pass

_CHAINS_SHOWN = 2000


def finding_of(solved: Pass, rule: Rule, number: int, match: list[Any]) -> Finding:
    action, (where, values) = solved.actions[number], match
    hit = solved.hits[where[2]] if where else None
    path = (hit.path if hit else "") or action.path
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
        self.outcomes, self.by, self.shown, self.doubts = map(self._by_action, ("outcome", "by", "shown", "doubt"))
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
        by, reasons = [], [self.solved.reason(doubt, number) for doubt in self.doubts.get(number, {}).get(rule.id, ())]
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
        action, (where, bound) = self.solved.actions[number], match
        finding = finding_of(self.solved, rule, number, match)
        values: dict[str, Any] = {
            "target": action.target,
            "file": action.path,
            "kind": action.kind,
            "match": finding.text,
        }
        for (name, kind), value in zip(rule.shown, bound, strict=True):
            values[name] = "?" if value is None else shown(value, kind)
        path, line = action.path, action.line
        chain: list[tuple[str, int]] = []
        if where:
            hit = self.solved.hits[where[2]]
            self._chains += bool(hit.chain)
            chain = hit.chain() if hit.chain and self._chains <= _CHAINS_SHOWN else []
            if hit.path and (hit.line or action.kind != "import"):
                path, line = chain[0] if chain else (hit.path, hit.line)
        message = wording(rule.message, values) or _plain_message(action, finding.text)
        return Match(message, path, line, finding, tuple(f"{at}:{row}" if row else at for at, row in chain), values)

    def undecided(self) -> tuple[Note, ...]:
        notes = set()
        for number, rules in self.doubts.items():
            assert isinstance(number, int)
            action = self.solved.actions[number]
            for rule, doubts in rules.items():
                notes |= {
                    Note(self.solved.reason(doubt, number), action.path, action.line, rule, action.target)
                    for doubt in doubts
                }
        return tuple(sorted(notes))

    def deferred(self) -> tuple[Note, ...]:
        return tuple(
            sorted({Note(self.solved.reason(doubt), rule=rule) for rule, doubt in self.atoms.get("left_for_later", ())})
        )


def _key(action: Any) -> object:
    return action[1] if isinstance(action, list) else action


def _plain_message(action: Action, text: str) -> str:
    if action.kind == "import":
        return f"{action.file} imports {action.target}"
    subject = action.target if action.kind == "keep" else "the repository" if action.kind == "repo" else str(action)
    return f"{subject}: {text}" if text else subject
