"""A command's arguments, as options and operands."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Options(NamedTuple):
    given: list[tuple[str, str]]
    operands: list[str]
    after_dashes: list[str] | None  # the operands that follow `--`

    def values(self, names: str) -> list[str]:
        return [value for name, value in self.given if name in names.split()]

    def last(self, names: str) -> str:
        """The last value given to any of these options, or an empty string."""
        if values := self.values(names):
            return values[-1]
        return ""

    def has(self, names: str) -> bool:
        return bool(self.values(names))

    def abbreviates(self, name: str, shortest: int) -> bool:
        """git takes any unambiguous start of a long option."""
        return any(len(given) >= shortest and name.startswith(given) for given, _ in self.given)


def parse_options(words: Iterable[str], valued: str = "", attached: str = "", *, leading: bool = False) -> Options:
    """`valued` options take a value, and `attached` ones only if it is joined on. `leading` stops at an operand."""
    valued_names = valued.split()
    given: list[tuple[str, str]] = []
    operands: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            after_dashes = list(rest)
            return Options(given, operands + after_dashes, after_dashes)
        if word in valued_names:
            given.append((word, next(rest, "")))
        elif word.startswith("--"):
            name, _, value = word.partition("=")
            given.append((name, value))
        elif word.startswith("-") and word != "-":
            given += _short_options(word, rest, valued_names, attached.split())
        else:
            operands.append(word)
            if leading:
                operands.extend(rest)
    return Options(given, operands, None)


def _short_options(word: str, rest: Iterator[str], valued: list[str], attached: list[str]) -> list[tuple[str, str]]:
    """The options in a word such as `-xvf`. The first that takes a value takes the remaining letters."""
    given: list[tuple[str, str]] = []
    letters = word.removeprefix("-")
    for end, letter in enumerate(letters, start=1):
        name = f"-{letter}"
        if name in valued:
            value = letters[end:] or next(rest, "")
            return [*given, (name, value)]
        if name in attached:
            return [*given, (name, letters[end:])]
        given.append((name, ""))
    return given
