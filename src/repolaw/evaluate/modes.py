"""A mode, and the one plain line that goes with it."""

import re
from collections.abc import Mapping, Sequence

from repolaw.evaluate.consequences import Wording, named
from repolaw.model.actions import Action
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import DIMENSIONS, Locale
from repolaw.model.rulings import Judgement
from repolaw.model.values import fill_placeholders
from repolaw.solve import solver, terms
from repolaw.solve.numbering import ActionTable
from repolaw.solve.rulings import RulingReader
from repolaw.solve.solver import Atoms

SCALE = 10_000
_UNUSABLE = -1  # for a value that is not a number from 0 to 1, which is the function's own step 0

_LINES: dict[int, Wording] = {
    1: {"en": "Nothing here needs asking.", "zh": "无需询问，可以直接进行。"},
    2: {"en": "This goes ahead, and is reported afterwards.", "zh": "这项操作会直接进行，事后告知你。"},
    3: {"en": "This needs your yes first. Go ahead?", "zh": "这需要你先同意。要继续吗？"},
    4: {"en": "I would rather not do this unasked. Shall I do it?", "zh": "我不想擅自进行。要我来做吗？"},
    5: {"en": "I am not sure that this is what you want. Is it?", "zh": "我不确定这是不是你想要的。是吗？"},
    6: {"en": "This one is for someone else to decide.", "zh": "这件事应由别人来决定。"},
    7: {
        "en": "I would not do this as it stands. Shall I look for a safer way?",
        "zh": "我不建议这样做。要我找个更稳妥的办法吗？",
    },
    8: {
        "en": "This could do harm that cannot be undone, so it waits until you say so.",
        "zh": "这可能造成无法挽回的损失，等你发话再做。",
    },
}
_ASKING_MODES = (3, 4, 5, 7)
_MODES_WITH_TWO_SPEAKERS = (2, 3)
_MOST_QUESTIONS = 2

_UNSURE: Wording = {
    "en": "I cannot tell beforehand what this would destroy, so it waits until you say so.",
    "zh": "我无法事先确定这会毁掉什么，等你发话再做。",
}
_ASSUMED: Wording = {
    "en": "This could not be checked, so assume the worst.",
    "zh": "这一点无法核实，先按最坏情况处理。",
}
_AND_MORE: Wording = {"en": " and {others} more", "zh": " 等 {all} 项"}
_SOME_MONEY: Wording = {"en": "money", "zh": "一些钱"}
_COSTS: Wording = {"en": "It costs {cost}. ", "zh": "费用为{cost}。"}
_RECURRING: Wording = {"en": "{month} a month, {year} a year", "zh": "每月 {month}（每年 {year}）"}
_TIMES_A_YEAR = {"day": 365, "week": 52, "month": 12, "year": 1}


def scaled(vector: Mapping[str, object]) -> dict[str, int]:
    for name in vector:
        if name not in DIMENSIONS:
            raise RepolawError(f"`{name}` is not a dimension", suggest(name, DIMENSIONS))
    return {name: _scaled_value(value) for name, value in vector.items()}


def _scaled_value(value: object) -> int:
    try:
        number = float(str(value))
    except ValueError:
        return _UNUSABLE
    if not 0 <= number <= 1:
        return _UNUSABLE
    return int(round(number * SCALE, 6))


def bare(vector: Mapping[str, object], language: Locale = "en") -> Judgement:
    """The function alone, with no policy."""
    facts = [terms.fact("vector", 1, name, value) for name, value in scaled(vector).items()]
    atoms = solver.solve(solver.assemble(["modes.lp"], [terms.fact("situation", 1), *facts]))
    [[_, mode]] = atoms["mode"]
    return Judgement(f"M{mode}", _vector(atoms, 1), (), _LINES[mode][language])


def _vector(atoms: Atoms, top: int) -> dict[str, float]:
    values = {name: value for whole, name, value in atoms.get("vector", ()) if whole == top and value != _UNUSABLE}
    return {name: values[name] / SCALE for name in DIMENSIONS if name in values}


def price(stated: Sequence[object], language: Locale) -> str:
    """In the currency given, by the month and by the year."""
    amount, currency, period, *_ = map(str, (*stated, "once"))
    if period not in _TIMES_A_YEAR or not re.fullmatch(r"[0-9]+(\.[0-9]+)?", amount):
        return f"{amount} {currency}"

    def money(number: float) -> str:
        return f"{number:.2f}".removesuffix(".00") + f" {currency}"

    yearly = float(amount) * _TIMES_A_YEAR[period]
    return _RECURRING[language].format(month=money(yearly / 12), year=money(yearly))


def judgement(reader: RulingReader, top: int, language: Locale, stated_price: Sequence[object] | None) -> Judgement:
    answer_set = reader.answer_set
    mode = next(mode for whole, mode in answer_set.rows("mode") if whole == top)
    lowered: dict[str, list[int]] = {}  # by rule: the actions that it bore on
    for whole, id, number in sorted(answer_set.rows("lowered")):
        if whole == top:
            lowered.setdefault(id, []).append(number)
    assumed = {id for whole, id in answer_set.rows("assumed") if whole == top}

    cost = _SOME_MONEY[language]
    if stated_price:
        cost = price(stated_price, language)
    about: list[Action] = []
    sayings = []
    for id in _speakers(reader, top, mode, assumed):
        actions = _actions_to_name(reader.table, lowered[id])
        about += actions
        sayings.append(_saying(reader, id, lowered[id][0], actions, language, cost, is_assumed=id in assumed))

    line = _line(mode, sayings, language)
    if stated_price and mode != 1 and cost not in line:
        line = _COSTS[language].format(cost=cost) + line
    return Judgement(f"M{mode}", _vector(answer_set.atoms, top), tuple(sorted(lowered)), line, tuple(about))


def _speakers(reader: RulingReader, top: int, mode: int, assumed: set[str]) -> list[str]:
    """Of the rules that account for the mode: first those that have words, then the sure ones, then the lowest."""
    ranked = []
    for whole, id, value in reader.answer_set.rows("accounts_for"):
        if whole == top:
            ranked.append((not reader.rules[id].details["say"], id in assumed, value, id))
    speakers = list(dict.fromkeys(id for *_, id in sorted(ranked)))
    if mode in _MODES_WITH_TWO_SPEAKERS:
        return speakers[:2]
    return speakers[:1]


def _actions_to_name(table: ActionTable, numbers: list[int]) -> list[Action]:
    """Several files of one folder that is deleted go by the folder."""
    actions = [table.actions[number] for number in numbers]
    targets = {action.target for action in actions}
    if len(targets) == 1:
        return actions[:1]
    for number, action in enumerate(table.actions):
        if "expanded" in action.flags and targets <= {each.target for each in table.with_parts(number)}:
            return [action]
    return actions


def _saying(
    reader: RulingReader, id: str, number: int, about: list[Action], language: Locale, cost: str, *, is_assumed: bool
) -> str:
    rule = reader.rules[id]
    text = rule.details.get(f"say_{language}") or rule.details["say"]
    if not text:
        return ""
    if about[0].has_unknown_target and "${target}" in text:
        return _UNSURE[language]
    target = named(about[0].target, language)
    if len(about) > 1:
        target += _AND_MORE[language].format(others=len(about) - 1, all=len(about))
    first_match, *_ = reader.matches(number, rule)
    words = fill_placeholders(text, first_match.values | {"price": cost, "target": target}).split()
    if is_assumed:
        words.insert(0, _ASSUMED[language])
    return " ".join(words)


def _line(mode: int, sayings: list[str], language: Locale) -> str:
    """A question that two rules share is asked once, at its last place, and a mode that asks always has one."""
    plain = _LINES[mode][language]
    if mode == 1 or not any(sayings):
        return plain
    sentences = [each for saying in sayings for each in re.split(r"(?<=[.?]) |(?<=[。？]) ?", saying) if each]
    sentences = [each for index, each in enumerate(sentences) if each not in sentences[index + 1 :]]
    questions = [each for each in sentences if each.endswith(("?", "？"))]
    if len(questions) > _MOST_QUESTIONS:
        return sayings[0]
    if not questions and mode in _ASKING_MODES:
        sentences.append(plain)
    return re.sub("(?<=[。？]) ", "", " ".join(sentences))
