"""A mode, and the one plain line that goes with it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from repolaw.evaluate.consequences import named
from repolaw.model import shipped
from repolaw.model.actions import UNKNOWN, Action
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import DIMENSIONS
from repolaw.model.rulings import Judgement
from repolaw.solve import grounding
from repolaw.solve.reading import Reading, wording
from repolaw.solve.terms import quote

SCALE = 10_000
_LINES = {
    1: ("Nothing here needs asking.", "无需询问，可以直接进行。"),
    2: ("This goes ahead, and is reported afterwards.", "这项操作会直接进行，事后告知你。"),
    3: ("This needs your yes first. Go ahead?", "这需要你先同意。要继续吗？"),
    4: ("I would rather not do this unasked. Shall I do it?", "我不想擅自进行。要我来做吗？"),
    5: ("I am not sure that this is what you want. Is it?", "我不确定这是不是你想要的。是吗？"),
    6: ("This one is for someone else to decide.", "这件事应由别人来决定。"),
    7: ("I would not do this as it stands. Shall I look for a safer way?", "我不建议这样做。要我找个更稳妥的办法吗？"),
    8: (
        "This could do harm that cannot be undone, so it waits until you say so.",
        "这可能造成无法挽回的损失，等你发话再做。",
    ),
}
_UNSURE = (
    "I cannot tell beforehand what this would destroy, so it waits until you say so.",
    "我无法事先确定这会毁掉什么，等你发话再做。",
)
_ASSUMED = ("This could not be checked, so assume the worst.", "这一点无法核实，先按最坏情况处理。")
_TIMES_A_YEAR = {"day": 365, "week": 52, "month": 12, "year": 1}


def scaled(vector: Mapping[str, object]) -> dict[str, int | None]:
    """None for a value that is not a number from 0 to 1, which is the function's own step 0."""
    found: dict[str, int | None] = {}
    for name, value in vector.items():
        if name not in DIMENSIONS:
            raise RepolawError(f"`{name}` is not a dimension", suggest(name, DIMENSIONS))
        try:
            number = float(str(value))
            found[name] = int(round(number * SCALE, 6)) if 0 <= number <= 1 else None
        except ValueError:
            found[name] = None
    return found


def facts(predicate: str, vector: Mapping[str, object]) -> list[str]:
    return [f"{predicate}{quote(name)}, {-1 if value is None else value})." for name, value in scaled(vector).items()]


def bare(vector: Mapping[str, object], language: str = "en") -> Judgement:
    """The function alone, with no policy."""
    text = "\n".join([shipped.read("engine/modes.lp"), "situation(1).", *facts("vector(1, ", vector)])
    atoms = grounding.by_predicate(grounding.run(text))
    [[_, mode]] = atoms["mode"]
    return Judgement(f"M{mode}", _vector(atoms, 1), (), _LINES[mode][language == "zh"])


def _vector(atoms: dict[str, list[Any]], case: int) -> dict[str, float]:
    values = {name: value for each, name, value in atoms.get("vector", ()) if each == case and value >= 0}
    return {name: values[name] / SCALE for name in DIMENSIONS if name in values}


def price(stated: Sequence[object], language: str) -> str:
    """In the currency given, by the month and by the year."""
    amount, currency, period = map(str, (*stated, "once")[:3])
    if period not in _TIMES_A_YEAR or not re.fullmatch(r"[0-9]+(\.[0-9]+)?", amount):
        return f"{amount} {currency}"
    yearly = float(amount) * _TIMES_A_YEAR[period]
    month, year = (f"{f'{each:.2f}'.removesuffix('.00')} {currency}" for each in (yearly / 12, yearly))
    return f"每月 {month}（每年 {year}）" if language == "zh" else f"{month} a month, {year} a year"


def of(reading: Reading, top: int, language: str, stated: Sequence[object] | None) -> Judgement:
    mode = next(mode for case, mode in reading.atoms["mode"] if case == top)
    lowered: dict[str, list[int]] = {}
    for _, id, number in sorted(row for row in reading.atoms.get("lowered", ()) if row[0] == top):
        lowered.setdefault(id, []).append(number)
    rows = [row for row in reading.atoms.get("accounts_for", ()) if row[0] == top]
    assumed = {id for case, id in reading.atoms.get("assumed", ()) if case == top}
    ranked = sorted((not reading.rules[id].details["say"], id in assumed, value, id) for _, id, value in rows)
    speakers = list(dict.fromkeys(row[-1] for row in ranked))[: 2 if mode in (2, 3) else 1]
    about = {id: _about(reading, lowered[id]) for id in speakers}
    cost = price(stated, language) if stated else ("money", "一些钱")[language == "zh"]
    said = [_said(reading, id, lowered[id][0], about[id], language, cost, id in assumed) for id in speakers]
    line = _line(mode, said, language)
    if stated and mode != 1 and cost not in line:
        line = (f"It costs {cost}. ", f"费用为{cost}。")[language == "zh"] + line
    actions = tuple(each._replace(parts=(), scene=None) for id in speakers for each in about[id])
    return Judgement(f"M{mode}", _vector(reading.atoms, top), tuple(sorted(lowered)), line, actions)


def _about(reading: Reading, numbers: list[int]) -> list[Action]:
    """The actions to name. Several files of one folder that is deleted go by the folder."""
    found = [reading.solved.actions[number] for number in numbers]
    if len(targets := {each.target for each in found}) == 1:
        return found[:1]
    folders = (each for each in reading.solved.actions if "expanded" in each.flags)
    return next(([each] for each in folders if targets <= {part.target for part in each.walk()}), found)


def _said(
    reading: Reading, id: str, number: int, about: list[Action], language: str, cost: str, is_assumed: bool
) -> str:
    rule, zh = reading.rules[id], language == "zh"
    text = rule.details.get(f"say_{language}") or rule.details["say"]
    if about[0].target == UNKNOWN and "${target}" in text:
        return _UNSURE[zh]
    more = (f" and {len(about) - 1} more", f" 等 {len(about)} 项")[zh] * (len(about) > 1)
    values = reading.matches(number, rule)[0].values | {
        "price": cost,
        "target": named(about[0].target, language) + more,
    }
    return " ".join([*[_ASSUMED[zh]] * is_assumed, *wording(text, values).split()]) if text else ""


def _line(mode: int, said: list[str], language: str) -> str:
    """A question that two rules share is asked once, and a mode that asks always has one."""
    plain = _LINES[mode][language == "zh"]
    if mode == 1 or not any(said):
        return plain
    sentences = [each for text in said for each in re.split(r"(?<=[.?]) |(?<=[。？]) ?", text) if each]
    sentences = list(dict.fromkeys(reversed(sentences)))[::-1]
    questions = sum(each.endswith(("?", "？")) for each in sentences)
    if questions > 2:
        return said[0]
    sentences += [plain] * (not questions and mode in (3, 4, 5, 7))
    return re.sub("(?<=[。？]) ", "", " ".join(sentences))
