"""Bash's grammar, as far as it decides which words are commands.

It is written out because tree-sitter's grammar loses commands without a sign: one on the line after a long
pipeline, one in an indented here-document, and the words after a redirection. This parser never gives up:
what it does not understand it skips and marks, so that the commands around it are still seen.
"""

import re
from typing import NamedTuple, Union

from repolaw.model import limits
from repolaw.model.errors import RepolawError


class Piece(NamedTuple):
    kind: str  # text, variable, output (of commands), pipe (a process substitution) or computed
    text: str = ""
    quoted: bool = False
    inner: tuple["Script | Word", ...] = ()


class Word(NamedTuple):
    pieces: list[Piece]


class Redirect(NamedTuple):
    stream: str
    operator: str
    word: Word  # for a here-document, its body


class Command(NamedTuple):
    words: list[Word]
    redirects: list[Redirect]


class Compound(NamedTuple):
    kind: str  # block, subshell, maybe (its bodies may not run), for or function
    bodies: list["Script"]
    redirects: list[Redirect]
    name: str = ""
    words: tuple[Word, ...] | None = None


class Pipeline(NamedTuple):
    commands: list[Union[Command, Compound]]  # noqa: UP007
    negated: bool
    operator: str  # what follows it: `&&`, `||`, `;` or `&`


class Script(NamedTuple):
    pipelines: list[Pipeline]


_BLANK = re.compile(r"(?:[ \t\r]|\\\n)*(?:#[^\n]*)?")
_RESERVED = re.compile(
    r"(?:if|then|elif|else|fi|while|until|for|select|do|done|case|esac|function|\[\[|[{}!])(?![^\s;&|()<>])"
)
_FUNCTION = re.compile(r"(?:function\s+([^\s(){]+)\s*(?:\(\s*\))?|([\w:.-]+)[ \t]*\([ \t]*\))")
_REDIRECT = re.compile(r"([0-9]*|\{\w+\})(<<<|<<-|<<|&>>|&>|>>|>&|<&|>\||<>|>|<)(?!\()")
_PLAIN = {"": re.compile(r"[^\s;&|()<>'\"\\$`]+"), '"': re.compile(r'[^"\\$`]+'), "}": re.compile(r"[^}'\"\\$`]+")}
_PLAIN |= {"document": re.compile(r"[^\\$`]+")}
_CLOSERS = ("then", "elif", "else", "fi", "do", "done", "esac", "}")


class Parser:
    def __init__(self, text: str, depth: int = 0) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.faulty = False
        self.waiting: list[tuple[str, str, bool, Word]] = []  # here-documents whose body starts on the next line

    def whole(self) -> Script:
        pipelines = self.script().pipelines
        while self.at < len(self.text):
            self.faulty = True
            self.at += len(self.reserved() or "?")
            pipelines += self.script().pipelines
        return Script(pipelines)

    def match(self, regex: re.Pattern[str] | str) -> re.Match[str] | None:
        if found := re.compile(regex).match(self.text, self.at):
            self.at = found.end()
        return found

    def take(self, *choices: str) -> str:
        found = next((choice for choice in choices if self.text.startswith(choice, self.at)), "")
        self.at += len(found)
        return found

    def blank(self, lines: bool = False) -> None:
        while self.match(_BLANK) and lines and self.take("\n"):
            self.documents()

    def reserved(self) -> str:
        return found[0] if (found := _RESERVED.match(self.text, self.at)) else ""

    def expect(self, closer: str) -> None:
        self.blank(lines=True)
        self.faulty |= not self.take(closer)

    def deeper(self, by: int) -> None:
        self.depth += by
        if self.depth > limits.NESTING:
            raise RepolawError(f"the command is nested over {limits.NESTING} deep", "split it into simpler commands")

    def script(self) -> Script:
        self.deeper(1)
        pipelines: list[Pipeline] = []
        while True:
            self.blank(lines=True)
            if (
                self.at >= len(self.text)
                or self.reserved() in _CLOSERS
                or self.text.startswith((")", ";;", ";&"), self.at)
            ):
                self.deeper(-1)
                return Script(pipelines)
            start = self.at
            pipelines.append(self.pipeline())
            if self.at == start:
                self.at, self.faulty = start + 1, True

    def pipeline(self) -> Pipeline:
        negated = bool(self.match(r"(?:time\s+(?=[({]|for\b|while\b))?(!\s+)?").group(1))  # type: ignore[union-attr]
        commands = [self.command()]
        while self.match(r"\|&|\|(?!\|)"):
            self.blank(lines=True)
            commands.append(self.command())
        operator = self.match(r"&&|\|\||&|;(?![;&])")
        return Pipeline(commands, negated, operator[0] if operator else ";")

    def command(self) -> Command | Compound:
        self.blank()
        if not (compound := self.compound()):
            return self.simple()
        rest = self.simple()
        self.faulty |= bool(rest.words)
        return compound._replace(redirects=rest.redirects)

    def compound(self) -> Compound | None:
        word = self.reserved()
        if self.text.startswith("((", self.at) and (piece := self.arithmetic(2)):
            return Compound("block", [], [], words=(Word([piece]),))
        if self.take("(") or (word == "{" and self.take("{")):
            body = self.script()
            self.expect("}" if word else ")")
            return Compound("block" if word else "subshell", [body], [])
        if found := self.match(_FUNCTION):
            self.blank(lines=True)
            self.deeper(1)
            body = Script([Pipeline([self.command()], False, ";")])
            self.deeper(-1)
            return Compound("function", [body], [], found[1] or found[2])
        if word not in ("if", "while", "until", "for", "select", "case", "[["):
            return None
        self.take(word)
        if word in ("for", "select"):
            return self.loop()
        if word == "case":
            return self.case()
        if word == "[[":
            return Compound("block", [], [], words=self.words_until(r"\]\]", r"[&|()<>\n]+"))
        bodies = [self.script()]
        while (next_word := self.reserved()) in ("then", "elif", "else", "do"):
            self.take(next_word)
            bodies.append(self.script())
        self.expect("fi" if word == "if" else "done")
        return Compound("maybe", bodies, [])

    def words_until(self, end: str, skipped: str = "(?!)") -> tuple[Word, ...]:
        words = []
        while self.match(_BLANK) and not self.match(end):
            if (word := self.word()).pieces:
                words.append(word)
            elif not self.match(skipped):
                self.faulty = True
                break
        return tuple(words)

    def loop(self) -> Compound:
        self.blank()
        name = self.match(r"\w+") or self.match(r"\(\(.*?\)\)")
        self.blank()
        words = self.words_until(r"(?=[;\n])") if self.match(r"in\b") else None
        self.take(";")
        self.expect("do")
        body = self.script()
        self.expect("done")
        return Compound("for", [body], [], name[0] if name else "", words)

    def case(self) -> Compound:
        words, bodies = self.words_until(r"in\b", r"\n"), []
        self.blank(lines=True)
        while self.reserved() != "esac" and self.at < len(self.text):
            start = self.at
            words += self.words_until(r"\)", r"[(|]")
            bodies.append(self.script())
            self.take(";;&", ";;", ";&")
            self.blank(lines=True)
            if self.at == start:
                break
        self.expect("esac")
        return Compound("maybe", bodies, [], words=words)

    def simple(self) -> Command:
        command = Command([], [])
        while self.match(_BLANK):
            if found := self.match(_REDIRECT):
                self.blank()
                word = self.word()
                self.faulty |= not word.pieces
                if found[2] in ("<<", "<<-"):
                    delimiter = "".join(piece.text for piece in word.pieces)
                    quoted, word = any(piece.quoted for piece in word.pieces), Word([])
                    self.waiting.append((delimiter, found[2], quoted, word))
                command.redirects.append(Redirect(found[1], found[2], word))
            elif (word := self.word()).pieces:
                command.words.append(word)
            else:
                break
        return command

    def documents(self) -> None:
        waiting, self.waiting = self.waiting, []
        for delimiter, operator, quoted, word in waiting:
            tabs = "\t*" * (operator == "<<-")
            end = re.compile(rf"^{tabs}{re.escape(delimiter)}(?:\r?\n|\Z|(?=\)))", re.MULTILINE).search(
                self.text, self.at
            )
            body, self.at = self.text[self.at : end.start() if end else None], end.end() if end else len(self.text)
            body = re.sub(r"(?m)^\t+", "", body) if tabs else body
            word.pieces.extend(
                [Piece("text", body, True)] if quoted else Parser(body, self.depth + 1).pieces("document")
            )

    def word(self) -> Word:
        pieces = self.pieces("")
        while pieces and self.text.startswith("(", self.at) and re.search(r"^\w+\+?=$|[?*+@!]$", pieces[-1].text):
            self.take("(")  # an array, or an extended glob
            self.deeper(1)
            pieces += [Piece("computed", inner=self.words_until(r"\)", r"[|\n]")), *self.pieces("")]
            self.deeper(-1)
        return Word(pieces)

    def pieces(self, within: str) -> list[Piece]:
        self.deeper(1)
        found: list[Piece] = []
        quoted = within != ""
        while self.at < len(self.text):
            if plain := self.match(_PLAIN[within]):
                found.append(Piece("text", plain[0], quoted))
            elif escape := self.match(r"(?s)\\(.?)"):
                literal = within in ("", "}") or escape[1] in "$`\\\n" + within[:1] * (within == '"')
                found += [Piece("text", escape[1] if literal else escape[0], True)] * (escape[1] != "\n")
            elif within in ("", "}") and (quotation := self.quotation()):
                found += quotation
            elif not within and self.match(r"[<>]\("):
                found.append(self.substitution("pipe", quoted))
            elif self.text[self.at] in "$`":
                found.append(self.expansion(quoted))
            else:
                break
        self.deeper(-1)
        return found

    def quotation(self) -> list[Piece]:
        if found := self.match(r"'([^']*)('?)") or self.match(r"(?s)\$'((?:[^'\\]|\\.)*+)('?)"):
            self.faulty |= not found[2]
            return [Piece("text", unescaped(found[1]) if found[0][0] == "$" else found[1], True)]
        if not self.take('"', '$"'):
            return []
        inside = self.pieces('"')
        self.faulty |= not self.take('"')
        return inside or [Piece("text", "", True)]

    def substitution(self, kind: str, quoted: bool) -> Piece:
        outer, self.waiting = self.waiting, []
        body = self.script()
        self.expect(")")
        self.waiting = outer + self.waiting
        return Piece(kind, "", quoted, (body,))

    def arithmetic(self, opening: int) -> Piece | None:
        """`((` may also open two subshells, which shows in whether its brackets close together."""
        level = 2
        for bracket in re.compile(r"[()]").finditer(self.text, self.at + opening):
            level += 1 if bracket[0] == "(" else -1
            if level == 1:
                if not self.text.startswith("))", bracket.start()):
                    return None
                inside, self.at = self.text[self.at + opening : bracket.start()], bracket.start() + 2
                return Piece("computed", inner=(Word(Parser(inside, self.depth + 1).pieces("document")),))
        return None

    def expansion(self, quoted: bool) -> Piece:
        if self.text.startswith("$((", self.at) and (piece := self.arithmetic(3)):
            return piece
        if self.take("$("):
            return self.substitution("output", quoted)
        if found := self.match(r"(?s)`((?:[^`\\]|\\.)*+)(`?)"):
            inner = Parser(re.sub(r"\\([$`\\])", r"\1", found[1]), self.depth + 1)
            piece = Piece("output", "", quoted, (inner.whole(),))
            self.faulty |= inner.faulty or not found[2]
            return piece
        if found := self.match(r"\$(?:([A-Za-z_]\w*|[0-9@*#?$!-])|\{(\w+)\})"):
            return Piece("variable", found[1] or found[2], quoted)
        if found := self.match(r"\$\{(?:(\w+):?([-?]))?"):
            rest = Word(self.pieces("}"))
            self.faulty |= not self.take("}")
            return Piece("variable" if found[1] else "computed", found[1] or "", quoted, (rest,))
        return Piece("text", self.take("$"), True)


def unescaped(text: str) -> str:
    """Backslash escapes as `$'…'`, `printf` and `echo -e` read them."""

    def character(found: re.Match[str]) -> str:
        if found[1] or found[2]:
            return chr(int(found[1][1:], 16) if found[1] else int(found[2], 8))
        return {"n": "\n", "t": "\t", "r": "\r", "e": "\x1b", "\\": "\\", "'": "'", '"': '"'}.get(found[3], found[0])

    return re.sub(r"(?s)\\(?:(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{4})|(0?[0-7]{1,3})|(.))", character, text)
