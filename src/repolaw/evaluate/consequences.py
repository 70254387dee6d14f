"""The consequences that the engine selected, in the person's language."""

from collections.abc import Mapping
from typing import Any

from repolaw.model.rules import Locale, Rule
from repolaw.model.rulings import Consequence
from repolaw.model.values import fill_placeholders
from repolaw.solve.rulings import RulingReader

Wording = dict[Locale, str]

_CAVEATS: dict[str, Wording] = {
    "1-2": {"en": "depends on context", "zh": "需结合情境"},
    "2": {"en": "inference (unverified)", "zh": "推断（未经核实）"},
    "2-3": {"en": "a value judgment, not ranked", "zh": "价值判断，不参与排序"},
    "3": {"en": "a value judgment, for you alone to weigh", "zh": "价值判断，由你自己权衡"},
}
_GUESS: Wording = {"en": "a guess from the name", "zh": "仅凭名称推测"}
_THIS_PROJECT: Wording = {"en": "this project", "zh": "本项目"}


def named(target: str, language: Locale) -> str:
    """A lone dot is lost in a sentence."""
    if target == ".":
        return _THIS_PROJECT[language]
    return target


def selected(reader: RulingReader, top: int, language: Locale) -> list[Consequence]:
    """In order of relevance, with the flagged ones last."""
    found = []
    for whole, number, id, tier, confidence, relevance in reader.answer_set.rows("warning"):
        if whole == top:
            consequence = _worded(reader, reader.rules[id], number, tier, language)
            consequence = consequence._replace(confidence=confidence / 1000, relevance=_in_hundredths(relevance))
            found.append((-(relevance or 0), id, consequence))
    return [consequence for _, _, consequence in sorted(found)]


def _in_hundredths(relevance: int | None) -> float | None:
    """From ten-thousandths, rounded half up."""
    if relevance is None:
        return None
    return (relevance + 50) // 100 / 100


def _worded(reader: RulingReader, rule: Rule, number: int, tier: str, language: Locale) -> Consequence:
    first_match, *_ = reader.matches(number, rule)
    target = first_match.values["target"]
    values = first_match.values | {"target": named(target, language)}

    def say(texts: Mapping[str, Any], key: str) -> str:
        text = texts.get(f"{key}_{language}") or texts.get(key, "")
        return fill_placeholders(" ".join(text.split()), values)

    caveats = []
    if tier in _CAVEATS:
        caveats.append(_CAVEATS[tier][language])
    if any(fact.is_guess for fact in reader.evidence.program.policy.facts_read_by(rule)):
        caveats.append(_GUESS[language])
    return Consequence(
        rule=rule.id,
        target=target,
        dimension=rule.details["dimension"],
        tier=tier,
        confidence=0,
        relevance=None,
        life=say(rule.details, "life"),
        technical=say(rule.details, "technical"),
        options=tuple({"id": option["id"], "loss": say(option, "loss")} for option in rule.details["options"]),
        caveat="; ".join(caveats),
    )
