"""The text of one condition to a tree. Names are not looked up here."""

import re
from typing import Literal, NamedTuple, cast

from repolaw.model import limits

TokenKind = Literal["string", "date", "duration", "number", "variable", "word", "parameter", "sign", "other", "end"]
Operator = Literal["or", "and", "==", "!=", "<=", ">=", "<", ">", "=~", "+", "-", "*"]
TreeKind = Literal[TokenKind, Operator, "call", "named", "count", "not", "list"]

COMPARISONS: tuple[Operator, ...] = ("==", "!=", "<=", ">=", "<", ">", "=~")
QUOTED = r'"(?:[^"\\]|\\.)*"|\'(?:[^\'\\]|\\.)*\''
_TOKEN = re.compile(
    r"""\s*(?:
    (?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
  | (?P<date>[0-9]{4}-[0-9]{1,2}-[0-9]{1,2})(?![\w.])
  | (?P<duration>[0-9]+[mhdw])(?![\w.])
  | (?P<number>[0-9]+)(?![\w.])
  | (?P<variable>[A-Z][A-Za-z0-9_]*|_)(?![\w./])
  | (?P<word>pkg:[\w@][\w./@-]*|(?![A-Z])[\w.@/](?:[\w./@]|-(?=\w))*)
  | (?P<parameter>\$\{[a-z]\w*\})(?![\w./])
  | (?P<sign>==|!=|<=|>=|=~|[<>+*(),=:\[\]-])
  | (?P<other>\S[^\s,()\]]*))""",
    re.VERBOSE | re.DOTALL,
)
# How tightly each operator binds.
_BINDING_OF_NOT = 3
_BINDING_OF_COMPARISONS = 4
_BINDING: dict[str, int] = {
    "or": 1,
    "and": 2,
    **dict.fromkeys(COMPARISONS, _BINDING_OF_COMPARISONS),
    "+": 5,
    "-": 5,
    "*": 6,
}
_CONSTANTS = ("string", "word", "number", "duration", "date")
_KEYWORDS = ("and", "or", "not", "where")
_OPEN_QUOTE = "close the quote. YAML cuts text at ` #`, and at a comma between `[ ]`: put the condition under `>-`"
# The hint for an unexpected token, by its first character.
_SLIPS = {
    "=": "write `==` to compare",
    "!": "write `not` to negate",
    "&": "write `and`",
    "|": "write `or`",
    "“": "use straight quotes",
    "‘": "use straight quotes",
    '"': _OPEN_QUOTE,
    "'": _OPEN_QUOTE,
}


class ConditionError(Exception):
    def __init__(self, message: str, help: str = "") -> None:
        self.message = message
        self.help = help


class Tree(NamedTuple):
    """A token is a tree with no children. A `count` has its body first, and then the variables that it counts."""

    kind: TreeKind
    text: str = ""
    children: tuple["Tree", ...] = ()

    @property
    def is_name(self) -> bool:
        """Whether this could be a fact or a macro: a word, with or without arguments."""
        return self.kind in ("call", "word")


def parse(text: str) -> Tree:
    parser = _Parser(_tokens(text))
    tree = parser.expression(tightness=0, depth=0)
    if parser.peek().kind != "end":
        raise parser.unexpected("the end of the condition")
    return tree


def list_of(items: list[Tree]) -> Tree:
    return Tree("list", f"[{', '.join(map(spelt, items))}]", tuple(items))


def spelt(value: Tree) -> str:
    """A constant or a list, for people to read."""
    if value.kind == "string":
        return f'"{value.text}"'
    return value.text


def _tokens(text: str) -> list[Tree]:
    tokens = []
    for match in _TOKEN.finditer(text):
        kind = cast(TokenKind, match.lastgroup)
        tokens.append(Tree(kind, match[0].strip()))
    return tokens


def _unquoted(token: str) -> str:
    """A backslash escapes only the string's own quote. Before anything else it stays, for regular expressions."""
    quote = token[0]

    def unescape(escape: re.Match[str]) -> str:
        if escape[1] == quote:
            return quote
        return escape[0]

    return re.sub(r"\\(.)", unescape, token[1:-1])


class _Parser:
    def __init__(self, tokens: list[Tree]) -> None:
        self.tokens = [*tokens, Tree("end")]
        self.position = 0

    def peek(self, ahead: int = 0) -> Tree:
        return self.tokens[self.position + ahead]

    def advance(self) -> Tree:
        token = self.peek()
        self.position += 1
        return token

    def take(self, text: str) -> bool:
        """Pass over the next token, if it is this one."""
        if self.peek().text != text:
            return False
        self.advance()
        return True

    def expect(self, text: str) -> None:
        if not self.take(text):
            raise self.unexpected(f"`{text}`")

    def unexpected(self, wanted: str) -> ConditionError:
        token = self.peek()
        if token.kind == "end":
            return ConditionError(f"the condition ends where {wanted} should follow", "complete it on the same line")
        if token.text[0] in _SLIPS:
            hint = _SLIPS[token.text[0]]
        elif token.kind == "other" or token.text == "*":
            hint = "put this in quotes"
        else:
            hint = "write one condition a line"
        return ConditionError(f"`{token.text}` is here, where {wanted} should be", hint)

    def expression(self, tightness: int, depth: int) -> Tree:
        """Read on for as long as the operators bind more tightly than `tightness`."""
        left = self.operand(depth + 1)
        while _BINDING.get(self.peek().text, 0) > tightness:
            operator = cast(Operator, self.advance().text)
            depth += 1
            right = self.expression(_BINDING[operator], depth)
            left = Tree(operator, operator, (left, right))
        return left

    def operand(self, depth: int) -> Tree:
        if depth > limits.NESTING:
            raise ConditionError(f"the condition is nested over {limits.NESTING} deep", "split it into several")
        if self.take("not"):
            negated = self.expression(_BINDING_OF_NOT, depth)
            return Tree("not", "not", (negated,))
        if self.take("-"):
            subtracted = self.operand(depth + 1)
            return Tree("-", "-", (Tree("number", "0"), subtracted))
        if self.take("("):
            inside = self.expression(0, depth)
            self.expect(")")
            return inside
        if self.take("["):
            return self.constants()
        return self.value_or_call(depth)

    def constants(self) -> Tree:
        found: list[Tree] = []
        while not found or not self.take("]"):
            if found and not self.take(","):
                raise self.unexpected("`,` or `]`")
            if self.peek().kind not in _CONSTANTS:
                raise self.unexpected("a constant")
            found.append(self.value())
        return list_of(found)

    def value(self) -> Tree:
        token = self.advance()
        if token.kind == "string":
            return Tree("string", _unquoted(token.text))
        return token

    def value_or_call(self, depth: int) -> Tree:
        token = self.peek()
        if token.kind in ("sign", "other", "end") or token.text in _KEYWORDS:
            raise self.unexpected("a fact or a value")
        token = self.value()
        if token.kind != "word" or not self.take("("):
            return token
        if token.text == "count":
            return self.count(depth)
        return Tree("call", token.text, self.arguments(depth))

    def count(self, depth: int) -> Tree:
        counted = [self.counted_variable()]
        while self.take(","):
            counted.append(self.counted_variable())
        self.expect("where")
        body = self.expression(0, depth)
        self.expect(")")
        return Tree("count", "count", (body, *counted))

    def counted_variable(self) -> Tree:
        if self.peek().kind != "variable":
            raise ConditionError("`count` starts with what it counts", "write `count(X where …)`")
        return self.advance()

    def arguments(self, depth: int) -> tuple[Tree, ...]:
        found: list[Tree] = []
        while not self.take(")"):
            if found and not self.take(","):
                raise self.unexpected("`,` or `)`")
            found.append(self.argument(depth))
        return tuple(found)

    def argument(self, depth: int) -> Tree:
        is_named = self.peek().kind == "word" and self.peek(ahead=1).text in ("=", ":")
        if not is_named:
            return self.expression(_BINDING_OF_COMPARISONS, depth)
        name = self.advance().text
        self.advance()
        value = self.expression(_BINDING_OF_COMPARISONS, depth)
        return Tree("named", name, (value,))
