"""What a word stands for, once its variables, substitutions and globs are filled in."""

import re
from collections.abc import Callable

from repolaw.actions.shell import expansion
from repolaw.actions.shell.calls import Disk
from repolaw.actions.shell.syntax import Piece, Script, Word
from repolaw.actions.shell.variables import Variables
from repolaw.model import limits
from repolaw.model.commands import HOLE

_SPLIT = "\1"  # where an unquoted value falls into separate words


class WordValues:
    """`output_of` follows the commands of a substitution, and returns what they print."""

    def __init__(self, variables: Variables, disk: Disk, output_of: Callable[[Script], str]) -> None:
        self._variables = variables
        self._disk = disk
        self._output_of = output_of

    def joined(self, word: Word) -> str:
        """The word's value where the shell neither splits nor globs."""
        text = ""
        for piece in word.pieces:
            if piece.is_unquoted_text:
                text += piece.text
            else:
                text += expansion.protected(self._value(piece))
        text = expansion.bare(expansion.expand_tilde(text, self._disk))
        if len(text) > limits.COMMAND_CHARACTERS:
            return HOLE
        return text

    def fields(self, word: Word) -> list[str]:
        """The word's values after splitting and globbing."""
        text = ""
        for piece in word.pieces:
            value = self._value(piece)
            if piece.quoted:
                text += expansion.protected(value)
            elif piece.kind == "text":
                text += value
            else:
                text += re.sub(r"\s+", _SPLIT, expansion.protected_except_globs(value))
        parts = [part for part in text.split(_SPLIT) if part]
        if not parts and word.has_quotes:
            parts = [""]
        fields = []
        for part in parts:
            fields += expansion.expand(part, self._variables.folder, self._disk)
        return fields

    def _value(self, piece: Piece) -> str:
        if piece.kind == "text":
            return piece.text
        output = None
        for inner in piece.inner:
            output = self._substituted(inner)
        if piece.kind == "variable":
            return self._variables.get(piece.text) or output or ""
        if piece.kind == "pipe":
            return "/dev/fd/63"
        if piece.kind == "output" and output is not None:
            return output.rstrip("\n")
        return HOLE

    def _substituted(self, inner: Script | Word) -> str:
        if isinstance(inner, Script):
            return self._output_of(inner)
        return self.joined(inner)
