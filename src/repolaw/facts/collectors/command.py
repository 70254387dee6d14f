"""The simple command that an action is, or is an effect of."""

import re
from collections.abc import Iterator

from repolaw.facts.collectors.values import search
from repolaw.facts.scene import Hit, Scene
from repolaw.model import patterns
from repolaw.model.errors import UndecidedError

_UNKNOWN_WORD = "the command has a word that cannot be known"


def command_is(scene: Scene, words: tuple[str, ...]) -> bool:
    """A program that cannot be known is `opaque`, which by itself stops nothing."""
    known = scene.words or ()
    if None not in known:
        return patterns.matches_command(words, [str(word) for word in known])
    known = known[: known.index(None)]
    if patterns.matches_command(words, [str(word) for word in known]):
        return True
    if known and patterns.matches_command(
        [" ".join(each.split()[: len(known)]) for each in words], list(map(str, known))
    ):
        raise UndecidedError(_UNKNOWN_WORD)
    return False


def command_has(scene: Scene) -> Iterator[str | UndecidedError]:
    for word in (scene.words or ())[1:]:
        if word is None:
            yield UndecidedError(_UNKNOWN_WORD)
            continue
        yield word
        if re.fullmatch(r"-[A-Za-z]{2,}", word):
            yield from (f"-{letter}" for letter in word[1:])
        elif word.startswith("-") and "=" in word:
            yield word.partition("=")[0]


def command_matches(scene: Scene, pattern: str) -> Iterator[Hit | UndecidedError]:
    text = scene.line if scene.words is None else " ".join("?" if word is None else word for word in scene.words)
    if text is not None:
        yield from search(scene, pattern, text)


def command_fits(scene: Scene, command: str, words: tuple[str, ...]) -> bool:
    return patterns.matches_command(words, command.split())
