"""The text of one condition to a tree. Names are not looked up here."""

import re
from typing import NamedTuple

from repolaw.model import limits

COMPARISONS = ("==", "!=", "<=", ">=", "<", ">", "=~")
_TOKEN = re.compile(
    r"""\s*(?:
    (?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
  | (?P<date>[0-9]{4}-[0-9]{1,2}-[0-9]{1,2})(?![\w.])
  | (?P<duration>[0-9]+[mhdw])(?![\w.])
  | (?P<number>[0-9]+)(?![\w.])
  | (?P<variable>[A-Z][A-Za-z0-9_]*|_)(?![\w./])
  | (?P<word>pkg:[\w@][\w./@-]*|(?![A-Z])[\w.@/](?:[\w./@]|-(?=\w))*)
  | (?P<sign>==|!=|<=|>=|=~|[<>+*(),=:-])
  | (?P<other>\S[^\s,()]*))""",
    re.VERBOSE | re.DOTALL,
)
_BINDING = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6}
_KEYWORDS = ("and", "or", "not", "where")
_SLIPS = {
    "=": "write `==` to compare",
    "!": "write `not` to negate",
    "&": "write `and`",
    "|": "write `or`",
    "“": "use straight quotes",
    "‘": "use straight quotes",
    **dict.fromkeys(
        "\"'", "close the quote. YAML cuts text at ` #`, and at a comma between `[ ]`: put the condition under `>-`"
    ),
}


class ConditionError(Exception):
    def __init__(self, message: str, help: str = "") -> None:
        self.message = message
        self.help = help


class Tree(NamedTuple):
    """`kind` is a token's, or one of call, named, count, not, and the binary operators."""

    kind: str
    text: str = ""
    children: tuple["Tree", ...] = ()


def parse(text: str) -> Tree:
    parser = _Parser(text)
    tree = parser.expression(0, 0)
    parser.expect("")
    return tree


class _Parser:
    def __init__(self, text: str) -> None:
        tokens = [Tree(str(found.lastgroup), found[0].strip()) for found in _TOKEN.finditer(text)]
        self.tokens = [Tree("end"), Tree("end"), *reversed(tokens)]

    def take(self, text: str) -> bool:
        if found := self.tokens[-1].text == text:
            self.tokens.pop()
        return found

    def expect(self, text: str) -> None:
        if not self.take(text):
            raise self.unexpected(f"`{text}`" if text else "the end of the condition")

    def unexpected(self, wanted: str) -> ConditionError:
        token = self.tokens[-1]
        if token.kind == "end":
            return ConditionError(f"the condition ends where {wanted} should come", "complete it on the same line")
        usual = "put this in quotes" if token.kind == "other" or token.text == "*" else "write one condition a line"
        return ConditionError(f"`{token.text}` stands where {wanted} should come", _SLIPS.get(token.text[0], usual))

    def expression(self, tightness: int, depth: int) -> Tree:
        left = self.operand(depth + 1)
        while _BINDING.get(operator := self.tokens[-1].text, 0) > tightness:
            self.tokens.pop()
            depth += 1
            left = Tree(operator, operator, (left, self.expression(_BINDING[operator], depth)))
        return left

    def operand(self, depth: int) -> Tree:
        if depth > limits.NESTING:
            raise ConditionError(f"the condition is nested over {limits.NESTING} deep", "split it into several")
        if self.take("not"):
            return Tree("not", "not", (self.expression(3, depth),))
        if self.take("-"):
            return Tree("-", "-", (Tree("number", "0"), self.operand(depth + 1)))
        if self.take("("):
            inside = self.expression(0, depth)
            self.expect(")")
            return inside
        token = self.tokens[-1]
        if token.kind in ("sign", "other", "end") or token.text in _KEYWORDS:
            raise self.unexpected("a fact or a value")
        self.tokens.pop()
        if token.kind == "string":
            quote = token.text[0]
            return Tree("string", re.sub(r"\\.", lambda m: quote if m[0][1] == quote else m[0], token.text[1:-1]))
        if token.kind == "word" and self.take("("):
            return self.count(depth) if token.text == "count" else Tree("call", token.text, self.arguments(depth))
        return token

    def count(self, depth: int) -> Tree:
        counted: list[Tree] = []
        while not counted or self.take(","):
            if self.tokens[-1].kind != "variable":
                raise ConditionError("`count` starts with what it counts", "write `count(X where …)`")
            counted.append(self.tokens.pop())
        self.expect("where")
        body = self.expression(0, depth)
        self.expect(")")
        return Tree("count", "count", (body, *counted))

    def arguments(self, depth: int) -> tuple[Tree, ...]:
        found: list[Tree] = []
        while not self.take(")"):
            if found and not self.take(","):
                raise self.unexpected("`,` or `)`")
            if self.tokens[-1].kind == "word" and self.tokens[-2].text in ("=", ":"):
                name = self.tokens.pop().text
                self.tokens.pop()
                found.append(Tree("named", name, (self.expression(4, depth),)))
            else:
                found.append(self.expression(4, depth))
        return tuple(found)
