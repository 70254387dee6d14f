"""Where two policies differ: the rules on each kind of action, and what to say of those that cannot be compared."""

from collections.abc import Iterator
from typing import NamedTuple

from repolaw.analysis.automata import TooHardError
from repolaw.analysis.blind_spots import BlindSpots
from repolaw.analysis.effects import Effect, Side
from repolaw.analysis.encoding import Age, Stance
from repolaw.facts.context import FactContext
from repolaw.model.actions import KINDS, Kind, NamedKind
from repolaw.model.comparisons import Obstacle
from repolaw.model.errors import Place
from repolaw.model.rules import PROJECT, Rule


class Difference(NamedTuple):
    """On one kind of action."""

    kind: Kind
    stances: dict[Age, Stance]
    rules: list[str]


class Differences:
    def __init__(self, old: FactContext, new: FactContext) -> None:
        self.sides: dict[Age, Side] = {"old": Side(old, new.policy), "new": Side(new, old.policy)}
        self._blind_spots = BlindSpots(self.sides["old"], self.sides["new"])
        self.obstacles = self._blind_spots.obstacles()
        self.by_kind: list[Difference] = []
        for kind in dict.fromkeys((*KINDS, *old.policy.kinds, *new.policy.kinds)):
            if difference := self._on(NamedKind(kind)):
                self.by_kind.append(difference)

    @property
    def rules(self) -> tuple[str, ...]:
        return tuple(sorted({id for difference in self.by_kind for id in difference.rules}))

    def _on(self, kind: Kind) -> Difference | None:
        stances = {}
        for age, side in self.sides.items():
            effects = []
            for rule in side.rules_on(kind):
                try:
                    effects.append(side.effect(rule, kind))
                except TooHardError:
                    self.obstacles.append(
                        Obstacle(rule.id, "it has too many table rows and alternatives to compare", rule.place)
                    )
                    return None
            stances[age] = Stance(effects, side.passed_over(kind))
        old = stances["old"].meanings
        new = stances["new"].meanings
        if old == new and stances["old"].passed_over == stances["new"].passed_over:
            return None
        return Difference(kind, stances, sorted({id for id, _ in old ^ new}))

    def notes(self) -> Iterator[str]:
        return self._blind_spots.notes()

    def obstacles_in(self, difference: Difference, suspects: list[str]) -> Iterator[Obstacle]:
        """For a world that could be neither ruled out nor brought about: what differs in the rules that take part."""
        old = {each.rule.id: each for each in difference.stances["old"].effects}
        new = {each.rule.id: each for each in difference.stances["new"].effects}
        taking_part = [id for id in difference.rules if id in suspects]
        for id in taking_part or difference.rules:
            yield from _what_differs(old.get(id), new.get(id))
        if difference.stances["old"].passed_over != difference.stances["new"].passed_over:
            yield Obstacle("", "`ignore`", Place(PROJECT))


def _what_differs(old: Effect | None, new: Effect | None) -> Iterator[Obstacle]:
    if old is None or new is None:
        [rule] = [effect.rule for effect in (old, new) if effect]
        state = "is new" if new else "no longer decides"
        yield Obstacle(rule.id, f"it {state}, and no case was found that meets {_listed(_texts(rule))}", rule.place)
        return
    rule = new.rule
    gone = [text for text in _texts(old.rule) if text not in _texts(rule)]
    added = [text for text in _texts(rule) if text not in _texts(old.rule)]
    line = next((step.line for step in rule.steps if step.text in added), 0) or rule.place.line
    in_pairs = zip(rule.steps, old.rule.steps, strict=False)
    what = "what excuses it, or the groups and tables that it reads"
    if gone or added:
        what = f"{_listed(gone)} before, and {_listed(added)} now"
    elif changed := [step for step, earlier in in_pairs if repr(step.node) != repr(earlier.node)]:
        what = f"`{changed[0].text}`, whose syntax object or macro has changed"
        line = changed[0].line or line
    elif old.standing != new.standing:
        what = f"its verb, strength or priority, and no case was found that meets {_listed(_texts(rule))}"
    yield Obstacle(rule.id, what, Place(rule.place.file, line))


def _texts(rule: Rule) -> list[str]:
    return list(dict.fromkeys(step.text for step in rule.steps))


def _listed(texts: list[str]) -> str:
    return " and ".join(f"`{text}`" for text in texts) or "no such condition"
