"""Regular expressions as automata, to find the shortest text that fits some and not others, or that there is none."""

import re
import string
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache
from re import _parser  # type: ignore[attr-defined]  # Python's own reading of an expression has no public name
from typing import Any, Literal

from repolaw.model import limits
from repolaw.model.values import REGEX_ERRORS

# What stands beside a place in a text, which is all that `^`, `$` and `\b` go by.
Beside = Literal["nothing", "line break", "word", "other"]
States = frozenset[int]

# One of each sort of character that an expression can tell apart without naming it. The plainest come first.
_ASCII = string.ascii_lowercase + string.digits + string.ascii_uppercase + " _-./" + "".join(map(chr, range(128)))
_LETTERS = "".join(dict.fromkeys(_ASCII + "\u4e02\u0663\u2003\u20a0\u212a\u017f\u0130\u0131"))
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w", "NOT_DIGIT": r"\D", "NOT_SPACE": r"\S", "NOT_WORD": r"\W"}
_CHARACTER_FLAGS = re.IGNORECASE | re.DOTALL | re.ASCII


class TooHardError(Exception):
    """The question is beyond these automata, so nothing is known."""


class Automaton:
    """It accepts the texts that the expression matches as a whole."""

    def __init__(self, regex: str, flags: int) -> None:
        self.moves: list[list[tuple[re.Pattern[str], int]]] = []  # for each state: a character, and where it leads
        self.skips: list[list[tuple[str, int]]] = []  # the same with no character, under an anchor or none
        self.named = ""  # the characters beyond ASCII that it names
        self.is_exact = True  # or it only comes near the expression, as for a look ahead, and proves nothing
        self._steps: dict[tuple[States, Beside, str], States] = {}
        self._groups: dict[int, Any] = {}
        try:
            parsed = _parser.parse(regex, flags)
        except REGEX_ERRORS as error:
            raise TooHardError from error
        self.end = self._sequence(parsed, self._new_state(), parsed.state.flags)

    def _new_state(self) -> int:
        if len(self.moves) > limits.AUTOMATON_STATES:
            raise TooHardError
        self.moves.append([])
        self.skips.append([])
        return len(self.moves) - 1

    def _skip(self, start: int, anchor: str = "") -> int:
        end = self._new_state()
        self.skips[start].append((anchor, end))
        return end

    def _sequence(self, items: Any, state: int, flags: int) -> int:
        for operator, argument in items:
            state = self._item(str(operator), argument, state, flags)
        return state

    def _item(self, operator: str, argument: Any, start: int, flags: int) -> int:
        if operator in ("LITERAL", "NOT_LITERAL", "ANY", "IN"):
            end = self._new_state()
            self.moves[start].append((re.compile(self._character(operator, argument), flags & _CHARACTER_FLAGS), end))
            return end
        if operator == "SUBPATTERN":
            group, added, removed, items = argument
            self._groups[group] = items
            return self._sequence(items, start, (flags | added) & ~removed)
        if operator == "BRANCH":
            end = self._new_state()
            for items in argument[1]:
                self.skips[self._sequence(items, self._skip(start), flags)].append(("", end))
            return end
        if operator == "AT":
            self.is_exact &= bool(flags & re.MULTILINE) and not flags & re.ASCII and "NON_" not in str(argument)
            return self._skip(start, str(argument).removeprefix("AT_"))
        self.is_exact &= operator in ("MAX_REPEAT", "MIN_REPEAT")
        if operator.endswith("_REPEAT"):
            return self._repeat(argument, start, flags)
        if operator == "ATOMIC_GROUP":
            return self._sequence(argument, start, flags)
        if operator == "GROUPREF":
            return self._sequence(self._groups.get(argument, ()), start, flags)
        return start

    def _repeat(self, argument: Any, state: int, flags: int) -> int:
        least, most, items = argument
        for _ in range(least):
            state = self._sequence(items, self._skip(state), flags)
        if most == _parser.MAXREPEAT:
            loop = self._skip(state)
            self.skips[self._sequence(items, self._skip(loop), flags)].append(("", loop))
            return self._skip(loop)
        end = self._skip(state)
        for _ in range(most - least):
            state = self._sequence(items, self._skip(state), flags)
            self.skips[state].append(("", end))
        return end

    def _character(self, operator: str, argument: Any) -> str:
        """An expression for one character."""
        if operator == "ANY":
            return "."
        if operator == "IN":
            return "[" + "".join(self._member(str(kind), value) for kind, value in argument) + "]"
        if operator == "NOT_LITERAL":
            return f"[^{self._member('LITERAL', argument)}]"
        return self._member("LITERAL", argument)

    def _member(self, kind: str, value: Any) -> str:
        if kind == "NEGATE":
            return "^"
        if kind == "CATEGORY":
            return _CATEGORIES[str(value).removeprefix("CATEGORY_")]
        if kind == "RANGE":
            self.is_exact &= chr(value[1]).isascii()
            return "-".join(self._member("LITERAL", end) for end in value)
        if not chr(value).isascii():
            self.named += chr(value) + chr(value).swapcase()
        return f"\\U{value:08x}"

    def _reached(self, states: States, before: Beside, after: Beside) -> set[int]:
        reached = set(states)
        todo = list(states)
        while todo:
            for anchor, state in self.skips[todo.pop()]:
                if state not in reached and _anchor_holds(anchor, before, after):
                    reached.add(state)
                    todo.append(state)
        return reached

    def step(self, states: States, before: Beside, letter: str) -> States:
        key = (states, before, letter)
        if key not in self._steps:
            moves = (move for state in self._reached(states, before, _sort_of(letter)) for move in self.moves[state])
            self._steps[key] = frozenset(state for character, state in moves if character.match(letter))
        return self._steps[key]

    def accepts(self, states: States, before: Beside) -> bool:
        return self.end in self._reached(states, before, "nothing")

    @property
    def characters(self) -> set[re.Pattern[str]]:
        return {character for moves in self.moves for character, _ in moves}


def _sort_of(letter: str) -> Beside:
    if letter == "\n":
        return "line break"
    if letter.isalnum() or letter == "_":
        return "word"
    return "other"


def _anchor_holds(anchor: str, before: Beside, after: Beside) -> bool:
    match anchor:
        case "BEGINNING":
            return before in ("nothing", "line break")
        case "END":
            return after in ("nothing", "line break")
        case "BEGINNING_STRING":
            return before == "nothing"
        case "END_STRING":
            return after == "nothing"
        case "BOUNDARY":
            return (before == "word") != (after == "word")
        case "NON_BOUNDARY":
            return (before == "word") == (after == "word")
    return True


@cache
def automaton(regex: str, flags: int = re.DOTALL) -> Automaton:
    return Automaton(regex, flags)


def _telling_letters(automata: Sequence[Automaton]) -> list[str]:
    """One for each set of characters that these cannot tell apart."""
    characters = list({character for each in automata for character in each.characters})
    by_signature: dict[object, str] = {}
    for letter in _LETTERS + "".join(each.named for each in automata):
        signature = (_sort_of(letter), *(character.match(letter) is None for character in characters))
        by_signature.setdefault(signature, letter)
    return list(by_signature.values())


def texts(wanted: Sequence[Automaton], unwanted: Sequence[Automaton] = ()) -> Iterator[str]:
    """Some that all the wanted accept and none of the unwanted, the shortest first. If there is one, it is found."""
    automata = [*wanted, *unwanted]
    letters = _telling_letters(automata)
    start: tuple[Beside, tuple[States, ...]] = ("nothing", (frozenset([0]),) * len(automata))
    seen = {start}
    queue = deque([("", start)])
    while queue:
        text, (before, states) = queue.popleft()
        accepting = [each.accepts(own, before) for each, own in zip(automata, states, strict=True)]
        if all(accepting[: len(wanted)]) and not any(accepting[len(wanted) :]):
            yield text
        for letter in letters:
            following = tuple(each.step(own, before, letter) for each, own in zip(automata, states, strict=True))
            position = (_sort_of(letter), following)
            if all(following[: len(wanted)]) and position not in seen:
                seen.add(position)
                queue.append((text + letter, position))
        if len(seen) > limits.AUTOMATON_STATES:
            raise TooHardError
