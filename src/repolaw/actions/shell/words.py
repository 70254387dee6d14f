"""The half of the parser that reads words: quotes, escapes, expansions and here-documents."""

import re
from abc import ABC, abstractmethod
from typing import Literal, Self

from repolaw.actions.shell.syntax import Piece, PieceKind, Script, Word, unescaped
from repolaw.model import limits
from repolaw.model.errors import RepolawError

_Within = Literal["word", "double quotes", "braces", "document"]

_BLANK = re.compile(r"(?:[ \t\r]|\\\n)*(?:#[^\n]*)?")
_PLAIN_TEXT: dict[_Within, re.Pattern[str]] = {
    "word": re.compile(r"[^\s;&|()<>'\"\\$`]+"),
    "double quotes": re.compile(r'[^"\\$`]+'),
    "braces": re.compile(r"[^}'\"\\$`]+"),
    "document": re.compile(r"[^\\$`]+"),
}
_NOTHING = "(?!)"
_STARTS_ARRAY_OR_EXTENDED_GLOB = r"^\w+\+?=$|[?*+@!]$"
_VARIABLE = r"\$(?:([A-Za-z_]\w*|[0-9@*#?$!-])|\{(\w+)\})"
_OPENING_BRACE = r"\$\{(?:(\w+):?[-?])?"  # takes the name only in `${name:-default}` and `${name:?message}`
# Each has two groups: what is quoted, and the closing quote if there is one.
_SINGLE_QUOTES = r"'([^']*)('?)"
_DOLLAR_QUOTES = r"(?s)\$'((?:[^'\\]|\\.)*+)('?)"
_BACKQUOTES = r"(?s)`((?:[^`\\]|\\.)*+)(`?)"


class WordParser(ABC):
    def __init__(self, text: str, depth: int = 0) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.faulty = False
        # The here-documents whose body starts on the next line: the operator, the delimiter and the body to fill.
        self.waiting: list[tuple[str, Word, Word]] = []

    @abstractmethod
    def script(self) -> Script:
        """The commands up to whatever closes them."""

    @abstractmethod
    def whole(self) -> Script:
        """The commands up to the end of the text."""

    def nested(self, text: str) -> Self:
        return type(self)(text, self.depth + 1)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise RepolawError(f"the command is nested over {limits.NESTING} deep", "split it into simpler commands")

    def ascend(self) -> None:
        self.depth -= 1

    def at_end(self) -> bool:
        return self.at >= len(self.text)

    def sees(self, *choices: str) -> bool:
        return self.text.startswith(choices, self.at)

    def match(self, regex: re.Pattern[str] | str) -> re.Match[str] | None:
        if found := re.compile(regex).match(self.text, self.at):
            self.at = found.end()
        return found

    def take(self, *choices: str) -> str:
        for choice in choices:
            if self.text.startswith(choice, self.at):
                self.at += len(choice)
                return choice
        return ""

    def require(self, found: str) -> None:
        if not found:
            self.faulty = True

    def expect(self, closer: str) -> None:
        self.skip_blank_lines()
        self.require(self.take(closer))

    def skip_blanks(self) -> None:
        self.match(_BLANK)

    def skip_blank_lines(self) -> None:
        self.skip_blanks()
        while self.take("\n"):
            self.fill_documents()
            self.skip_blanks()

    def fill_documents(self) -> None:
        waiting, self.waiting = self.waiting, []
        for operator, delimiter, body in waiting:
            text = self.document(delimiter, strips_tabs=operator == "<<-")
            if delimiter.has_quotes:
                body.pieces.append(Piece("text", text, quoted=True))
            else:
                body.pieces.extend(self.nested(text).pieces("document"))

    def document(self, delimiter: Word, *, strips_tabs: bool) -> str:
        name = re.escape("".join(piece.text for piece in delimiter.pieces))
        if strips_tabs:
            name = "\t*" + name
        last_line = re.compile(rf"^{name}(?:\r?\n|\Z|(?=\)))", re.MULTILINE)
        if end := last_line.search(self.text, self.at):
            text = self.text[self.at : end.start()]
            self.at = end.end()
        else:
            text = self.text[self.at :]
            self.at = len(self.text)
        if strips_tabs:
            return re.sub(r"(?m)^\t+", "", text)
        return text

    def words_until(self, end: str, skipped: str = _NOTHING) -> tuple[Word, ...]:
        words = []
        self.skip_blanks()
        while not self.match(end):
            word = self.word()
            if word.pieces:
                words.append(word)
            elif not self.match(skipped):
                self.faulty = True
                break
            self.skip_blanks()
        return tuple(words)

    def word(self) -> Word:
        pieces = self.pieces("word")
        while pieces and self.sees("(") and re.search(_STARTS_ARRAY_OR_EXTENDED_GLOB, pieces[-1].text):
            self.take("(")
            self.descend()
            members = self.words_until(r"\)", skipped=r"[|\n]")
            pieces.append(Piece("computed", inner=members))
            pieces += self.pieces("word")
            self.ascend()
        return Word(pieces)

    def pieces(self, within: _Within) -> list[Piece]:
        self.descend()
        found: list[Piece] = []
        quoted = within != "word"
        while not self.at_end():
            if plain := self.match(_PLAIN_TEXT[within]):
                found.append(Piece("text", plain[0], quoted))
            elif escape := self.match(r"(?s)\\(.?)"):
                found += _escaped(escape[1], within)
            elif within in ("word", "braces") and self.sees("'", '"', "$'", '$"'):
                found += self.quotation()
            elif within == "word" and self.take("<(", ">("):
                found.append(self.substitution("pipe", quoted=quoted))
            elif self.sees("$", "`"):
                found.append(self.expansion(quoted=quoted))
            else:
                break
        self.ascend()
        return found

    def quotation(self) -> list[Piece]:
        if found := self.match(_SINGLE_QUOTES):
            text, closer = found.groups()
            self.require(closer)
            return [Piece("text", text, quoted=True)]
        if found := self.match(_DOLLAR_QUOTES):
            text, closer = found.groups()
            self.require(closer)
            return [Piece("text", unescaped(text), quoted=True)]
        self.take('"', '$"')
        inside = self.pieces("double quotes")
        self.require(self.take('"'))
        return inside or [Piece("text", "", quoted=True)]

    def substitution(self, kind: PieceKind, *, quoted: bool) -> Piece:
        outer, self.waiting = self.waiting, []
        body = self.script()
        self.expect(")")
        self.waiting = outer + self.waiting
        return Piece(kind, quoted=quoted, inner=(body,))

    def arithmetic(self, opener: str) -> Piece | None:
        """`((` may also open two subshells. It is arithmetic only if its two brackets close together."""
        if not self.sees(opener):
            return None
        start = self.at + len(opener)
        end = _closing_bracket(self.text, start)
        if end is None or not self.text.startswith("))", end):
            return None
        self.at = end + len("))")
        pieces = self.nested(self.text[start:end]).pieces("document")
        return Piece("computed", inner=(Word(pieces),))

    def expansion(self, *, quoted: bool) -> Piece:
        if piece := self.arithmetic("$(("):
            return piece
        if self.take("$("):
            return self.substitution("output", quoted=quoted)
        if found := self.match(_BACKQUOTES):
            text, closer = found.groups()
            self.require(closer)
            return Piece("output", quoted=quoted, inner=(self.backquoted(text),))
        if found := self.match(_VARIABLE):
            name, name_in_braces = found.groups()
            return Piece("variable", name or name_in_braces, quoted)
        if found := self.match(_OPENING_BRACE):
            rest = Word(self.pieces("braces"))
            self.require(self.take("}"))
            if name := found[1]:
                return Piece("variable", name, quoted, inner=(rest,))
            return Piece("computed", quoted=quoted, inner=(rest,))
        return Piece("text", self.take("$"), quoted=True)

    def backquoted(self, text: str) -> Script:
        parser = self.nested(re.sub(r"\\([$`\\])", r"\1", text))
        script = parser.whole()
        if parser.faulty:
            self.faulty = True
        return script


def _escaped(character: str, within: _Within) -> list[Piece]:
    """What a backslash and the character after it stand for."""
    if character == "\n":
        return []
    if within == "double quotes" and character not in '$`\\"':
        return [Piece("text", "\\" + character, quoted=True)]
    if within == "document" and character not in "$`\\":
        return [Piece("text", "\\" + character, quoted=True)]
    return [Piece("text", character, quoted=True)]


def _closing_bracket(text: str, start: int) -> int | None:
    """The place of the `)` that closes a bracket opened before `start`."""
    level = 1
    for bracket in re.compile(r"[()]").finditer(text, start):
        if bracket[0] == "(":
            level += 1
        else:
            level -= 1
        if level == 0:
            return bracket.start()
    return None
