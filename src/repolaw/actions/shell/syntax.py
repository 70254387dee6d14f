"""The tree that a command line is parsed into, and the shell's backslash escapes."""

import re
from typing import Literal, NamedTuple

PieceKind = Literal[
    "text",
    "variable",
    "output",  # of commands
    "pipe",  # a process substitution
    "computed",
]
CompoundKind = Literal[
    "block",
    "subshell",
    "maybe",  # its bodies may not run
    "for",
    "function",
]


class Piece(NamedTuple):
    kind: PieceKind
    text: str = ""
    quoted: bool = False
    inner: tuple["Script | Word", ...] = ()

    @property
    def is_unquoted_text(self) -> bool:
        return self.kind == "text" and not self.quoted


class Word(NamedTuple):
    pieces: list[Piece]

    @property
    def has_quotes(self) -> bool:
        return any(piece.quoted for piece in self.pieces)


class Redirect(NamedTuple):
    stream: str
    operator: str
    word: Word  # for a here-document, its body


class Command(NamedTuple):
    words: list[Word]
    redirects: list[Redirect]


class Compound(NamedTuple):
    kind: CompoundKind
    bodies: list["Script"]
    redirects: list[Redirect]
    name: str = ""
    words: tuple[Word, ...] | None = None


class Pipeline(NamedTuple):
    commands: list[Command | Compound]
    negated: bool
    operator: str  # what follows it: `&&`, `||`, `;` or `&`


class Script(NamedTuple):
    pipelines: list[Pipeline]


_ESCAPE = r"(?s)\\(?:(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{4})|(0?[0-7]{1,3})|(.))"
_ESCAPED_CHARACTERS = {"n": "\n", "t": "\t", "r": "\r", "e": "\x1b", "\\": "\\", "'": "'", '"': '"'}


def unescaped(text: str) -> str:
    """Backslash escapes as `$'…'`, `printf` and `echo -e` read them."""
    return re.sub(_ESCAPE, _character, text)


def _character(escape: re.Match[str]) -> str:
    hexadecimal, octal, letter = escape.groups()
    if hexadecimal:
        return chr(int(hexadecimal.lstrip("xu"), 16))
    if octal:
        return chr(int(octal, 8))
    return _ESCAPED_CHARACTERS.get(letter, escape[0])
