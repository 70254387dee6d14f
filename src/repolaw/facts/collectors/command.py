"""The simple command that an action is, or is an effect of."""

import re
from collections.abc import Iterator

from repolaw.facts.context import FactContext
from repolaw.facts.searching import Matches, search
from repolaw.model import patterns
from repolaw.model.errors import UndecidedError
from repolaw.model.targets import UNKNOWN

_UNKNOWN_WORD = "the command has a word that cannot be known"


def command_is(context: FactContext, wanted: tuple[str, ...]) -> bool:
    """A program that cannot be known is `opaque`, which by itself stops nothing."""
    words = context.words or ()
    known = []
    for word in words:
        if word is None:
            break
        known.append(word)
    if patterns.matches_command(wanted, known):
        return True
    if known and len(known) < len(words):
        beginnings = [" ".join(each.split()[: len(known)]) for each in wanted]
        if patterns.matches_command(beginnings, known):
            raise UndecidedError(_UNKNOWN_WORD)
    return False


def command_has(context: FactContext) -> Iterator[str | UndecidedError]:
    for word in (context.words or ())[1:]:
        if word is None:
            yield UndecidedError(_UNKNOWN_WORD)
            continue
        yield word
        if re.fullmatch(r"-[A-Za-z]{2,}", word):
            yield from (f"-{letter}" for letter in word.removeprefix("-"))
        elif word.startswith("-") and "=" in word:
            option, _, _ = word.partition("=")
            yield option


def command_matches(context: FactContext, pattern: str) -> Matches:
    text = context.line
    if context.words is not None:
        text = " ".join(UNKNOWN if word is None else word for word in context.words)
    if text is not None:
        yield from search(context.view, pattern, text)


def command_fits(context: FactContext, command: str, words: tuple[str, ...]) -> bool:
    return patterns.matches_command(words, command.split())
