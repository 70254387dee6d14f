"""The texts that a pattern matches: whether one pattern lies within another, and a text that fits several."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatchcase, translate
from functools import cache
from itertools import islice
from typing import Literal, NamedTuple

from repolaw.analysis.automata import Automaton, TooHardError, automaton, texts
from repolaw.model import patterns
from repolaw.model.targets import PACKAGE_PREFIX

_LEADING_FLAGS = r"(?:\(\?[a-zA-Z]+\))*"
_TRIES = 20  # texts to try, where an automaton is not exact
_SAMPLES = 20


class Shape(NamedTuple):
    """A set of texts. A path pattern or a glob has no `!` and no choice in braces."""

    sort: Literal["path", "glob", "search", "whole"]  # the last two are regular expressions
    text: str
    home: str = "/"  # what `~/` means

    def fits(self, text: str) -> bool:
        if self.sort == "path":
            return patterns.winner([self.text], [text], self.home) is not None
        if self.sort == "glob":
            return fnmatchcase(text, self.text)
        if self.sort == "search":
            return re.search(self.text, text, re.MULTILINE) is not None
        return re.fullmatch(self.text, text, re.DOTALL) is not None


@cache
def _automaton(shape: Shape) -> Automaton:
    if shape.sort == "path":
        return automaton(patterns.plain_regex(unicodedata.normalize("NFC", shape.text), shape.home))
    if shape.sort == "glob":
        pieces = [translate(piece).removesuffix(r"\Z").removesuffix(r"\z") for piece in re.split(r"\*+", shape.text)]
        if re.search(r"\[[^\]]*\*", shape.text):  # that star is a member of a class
            raise TooHardError
        return automaton(".*".join(pieces))
    if shape.sort == "search":
        flags = re.match(_LEADING_FLAGS, shape.text)
        assert flags is not None
        return automaton(f"{flags[0]}(?s:.*)(?:{shape.text[flags.end() :]})(?s:.*)", re.MULTILINE)
    return automaton(shape.text)


def text_that_fits(wanted: Sequence[Shape], unwanted: Sequence[Shape] = ()) -> str | None:
    """The shortest, or None if there is proved to be none. Raises TooHardError if neither can be told."""
    text, _ = text_or_obstacles(wanted, unwanted)
    return text


def text_or_obstacles(wanted: Sequence[Shape], unwanted: Sequence[Shape]) -> tuple[str | None, list[Shape]]:
    """With the unwanted shapes that had to be reckoned with. Most never get in the way, and cost nothing."""
    automata = list(map(_automaton, wanted))
    obstacles: list[Shape] = []
    while True:
        exact = [each for each in map(_automaton, obstacles) if each.is_exact]
        found = None
        for found in islice(texts(automata, exact), _TRIES):
            if all(shape.fits(found) for shape in wanted) and not any(shape.fits(found) for shape in obstacles):
                break
        else:
            if found is None and all(each.is_exact for each in automata):
                return None, obstacles
            raise TooHardError
        obstacle = next((shape for shape in unwanted if shape.fits(found)), None)
        if obstacle is None:
            return found, obstacles
        obstacles.append(obstacle)


@cache
def lies_within(narrow: Shape, wide: Shape) -> bool:
    """False also where that cannot be told."""
    if narrow == wide:
        return True
    if narrow.sort == "path" and place_of(narrow.text) != place_of(wide.text):
        return False
    with suppress(TooHardError, re.error):
        if all(map(wide.fits, _samples(narrow))):
            return text_that_fits([narrow, *names_at(narrow)], [wide]) is None
    return False


@cache
def _samples(shape: Shape) -> list[str]:
    """Some texts that fit. They tell most pairs of shapes apart, and spare a search for each pair."""
    shapes = [shape, *names_at(shape)]
    with suppress(TooHardError):
        found = islice(texts(list(map(_automaton, shapes))), _SAMPLES)
        return [text for text in found if all(each.fits(text) for each in shapes)]
    return []


def place_of(pattern: str) -> Literal["package", "outside", "inside"]:
    """No name matches patterns of two places."""
    if pattern.startswith(PACKAGE_PREFIX):
        return "package"
    if pattern.startswith(("~/", "//")):
        return "outside"
    return "inside"


def names_at(shape: Shape, *, files_only: bool = False) -> list[Shape]:
    """What a name must be like for a path pattern to be tried on it at all."""
    if shape.sort != "path" or place_of(shape.text) == "package":
        return []
    if place_of(shape.text) == "outside":
        return [Shape("whole", "(/[^/]+)+/?|/")]
    return [Shape("whole", "[^/]+(/[^/]+)*" + ("" if files_only else "/?"))]


def keeps_to_one_line(regex: str) -> bool:
    """Whether a line has a match or none, whatever stands around it."""
    with suppress(TooHardError):
        plain = automaton(regex, re.MULTILINE)
        anchors = {anchor for skips in plain.skips for anchor, _ in skips}
        breaks_lines = any(character.match("\n") for character in plain.characters)
        return plain.is_exact and not breaks_lines and anchors.isdisjoint(("BEGINNING_STRING", "END_STRING"))
    return False


def choices_of(listed: Sequence[str]) -> list[tuple[bool, str]]:
    """Each alternative of a list of patterns, after whether it takes a match back."""
    return [
        (pattern.startswith("!"), choice)
        for pattern in listed
        for choice in patterns.alternatives(pattern.removeprefix("!"))
    ]


def list_lies_within(sort: Literal["path", "glob"], narrow: Sequence[str], wide: Sequence[str], home: str) -> bool:
    """Each pattern that lets something in lies within one of the wide list, which takes back no more afterwards."""

    def within(one: str, other: str) -> bool:
        return lies_within(Shape(sort, one, home), Shape(sort, other, home))

    def within_one_of(one: str, others: list[str]) -> bool:
        return any(within(one, other) for other in others)

    def is_covered(pattern: str, taken_back: list[str]) -> bool:
        for other, other_taken_back in with_what_takes_them_back(wide):
            if within(pattern, other) and all(within_one_of(each, taken_back) for each in other_taken_back):
                return True
        return False

    return all(is_covered(pattern, taken_back) for pattern, taken_back in with_what_takes_them_back(narrow))


def with_what_takes_them_back(listed: Sequence[str]) -> list[tuple[str, list[str]]]:
    """A list matches if one of these patterns does, and none of those beside it."""
    choices = choices_of(listed)
    ways = []
    for index, (is_negative, choice) in enumerate(choices):
        if not is_negative:
            ways.append((choice, [later for takes_back, later in choices[index:] if takes_back]))
    return ways
