"""One simple command of a line, as facts see it."""

from typing import Literal, NamedTuple

from repolaw.model.targets import UNKNOWN

HOLE = "\0"  # stands in a word for what cannot be known

Stream = Literal["stdin", "stdout", "stderr"]


class Saved(NamedTuple):
    """Work that an earlier command in the line has put somewhere safe."""

    what: Literal["staged", "tracked", "untracked", "ignored", "everything", "commit"]
    name: str  # the absolute path at or below which it is, or the commit
    copy: str = ""  # where it now is, if a later command could delete that


class SimpleCommand(NamedTuple):
    words: tuple[str, ...]
    via: tuple[tuple[str, ...], ...] = ()  # the commands that it is run through, the outermost first
    folder: str | None = None
    redirections: tuple[tuple[Stream, str | None], ...] = ()  # each with its absolute path
    pipes_into: tuple[tuple[str, ...], ...] = ()
    saved: tuple[Saved, ...] = ()


def spelt(word: str) -> str:
    return word.replace(HOLE, UNKNOWN)
