"""The consequences that the engine selected, in the person's language."""

from collections.abc import Iterator

from repolaw.model.rulings import Consequence
from repolaw.solve.reading import Reading, wording

_CAVEATS = {
    "1-2": ("depends on context", "需结合情境"),
    "2": ("inference (unverified)", "推断（未经核实）"),
    "2-3": ("a value judgment, not ranked", "价值判断，不参与排序"),
    "3": ("a value judgment, for you alone to weigh", "价值判断，由你自己权衡"),
}
_GUESS = ("a guess from the name", "仅凭名称推测")


def _in(language: str, texts: dict[str, str], key: str) -> str:
    return " ".join((texts.get(f"{key}_{language}") or texts.get(key, "")).split())


def named(target: str, language: str) -> str:
    """A lone dot is lost in a sentence."""
    return ("this project", "本项目")[language == "zh"] if target == "." else target


def of(reading: Reading, top: int, language: str) -> Iterator[Consequence]:
    """In order of relevance, with the flagged ones last."""
    found = [row[1:] for row in reading.atoms.get("warning", ()) if row[0] == top]
    for number, id, tier, confidence, relevance in sorted(found, key=lambda row: (-(row[4] or 0), row[1])):
        rule = reading.rules[id]
        values = reading.matches(number, rule)[0].values
        target, values = values["target"], values | {"target": named(values["target"], language)}
        life, technical = (wording(_in(language, rule.details, key), values) for key in ("life", "technical"))
        options = tuple(
            {"id": each["id"], "loss": wording(_in(language, each, "loss"), values)} for each in rule.details["options"]
        )
        caveats = [_CAVEATS.get(tier), _GUESS if any(fact == "data.regulated" for fact, _ in rule.reads) else None]
        caveat = "; ".join(pair[language == "zh"] for pair in caveats if pair)
        score = None if relevance is None else (relevance + 50) // 100 / 100
        dimension = rule.details["dimension"]
        yield Consequence(id, target, dimension, tier, confidence / 1000, score, life, technical, options, caveat)
