"""Expected failures. Each names the place, the offending word and the way out."""

from collections.abc import Iterable
from typing import NamedTuple

from repolaw.model.doubts import Doubt, Weight
from repolaw.model.public_errors import PolicyError as PolicyError
from repolaw.model.public_errors import RepolawError as RepolawError

_CHOICES_SHOWN = 30


class Place(NamedTuple):
    file: str
    line: int = 0

    def __str__(self) -> str:
        if self.line:
            return f"{self.file}:{self.line}"
        return self.file


class Problem(NamedTuple):
    place: Place
    message: str
    help: str = ""
    excerpt: str = ""

    def __str__(self) -> str:
        lines = [f"{self.place}: {self.message}"]
        if self.excerpt:
            lines.append(f"  {self.place.line} | {self.excerpt}")
        if self.help:
            lines.append(f"  help: {self.help}")
        return "\n".join(lines)


class NoPolicyError(RepolawError):
    """No folder at or above the starting point holds `.repolaw/`."""


class UndecidedError(Exception):
    """A fact cannot be told, for the reason given."""

    weight = Weight.FIRM

    def __init__(self, reason: str, help: str = "", *, unread: str = "") -> None:
        super().__init__(reason)
        self.help = help
        self.unread = unread  # the file to list as not read, if that is the cause

    def in_reading(self, path: str) -> "UndecidedError":
        return type(self)(str(self), self.help, unread=path)

    def doubt(self, path: str = "") -> Doubt:
        return Doubt(str(self), self.weight, path, self.help)


class GapError(UndecidedError):
    """A file lies outside what a fact can read."""

    weight = Weight.GAP


class AlteredError(UndecidedError):
    """A mark that was true before the change and is false after it, or the other way round."""

    weight = Weight.ALTERED


class DeferredError(UndecidedError):
    """A fact that this stage can never know and a later one can."""

    weight = Weight.LATER


def suggest(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """Point to the nearest choice, or failing that say what the choices are."""
    import difflib

    known = sorted(set(choices))
    if close := difflib.get_close_matches(word, known, n=1):
        return f"did you mean `{close[0]}`?"
    if otherwise or not known:
        return otherwise
    if len(known) > _CHOICES_SHOWN:
        known = [*known[:_CHOICES_SHOWN], "…"]
    return "choose from " + ", ".join(known)
