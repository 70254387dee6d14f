"""Syntax trees, through ast-grep."""

from typing import NamedTuple, cast

from ast_grep_py import Config, SgNode, SgRoot

from repolaw.languages.language import Grammar
from repolaw.model import limits

_LONG_LINE = 100_000
_MAY_BE_EMPTY = ("heredoc_content", "heredoc_body")


Span = tuple[int, int]


class Opened(NamedTuple):
    """Code in which some parts that the grammar leaves unparsed are rewritten, so that it parses them."""

    code: str  # of the same length
    spans: list[Span]  # of what was put in their place
    unparsed: list[tuple[int, str]]  # the line and the text of each piece that had to be left out


class Parsed(NamedTuple):
    code: str
    grammar: Grammar
    roots: list[SgNode]  # the tree of the code, and then one for each depth to which it was opened
    stand_ins: set[Span]
    unparsed: list[tuple[int, str]]

    def text_of(self, node: SgNode) -> str:
        """As it is written, whichever tree the node is of."""
        if len(self.roots) == 1:
            return node.text()
        start, end = span_of(node)
        return self.code[start:end]


def span_of(node: SgNode) -> Span:
    place = node.range()
    return place.start.index, place.end.index


def line_of(node: SgNode) -> int:
    return node.range().start.line + 1


def column_of(node: SgNode) -> int:
    return node.range().start.column


def matcher(rule: object) -> Config:
    return cast(Config, {"rule": rule})


def too_large(text: str) -> bool:
    """A minified line is too large as well: finding a node's place takes time in proportion to its line."""
    if len(text) > limits.SYNTAX_TREE_BYTES:
        return True
    if len(text) <= _LONG_LINE:
        return False
    longest_line = max(map(len, text.split("\n")))
    return longest_line > _LONG_LINE


def parse(text: str, grammar: str) -> SgNode:
    without_surrogates = text.encode(errors="replace").decode()
    return SgRoot(without_surrogates, grammar).root()


def errors(root: SgNode) -> list[SgNode]:
    """A syntax error shows as an ERROR node, or only as an empty leaf where something is missing."""
    if error_nodes := root.find_all(kind="ERROR"):
        return error_nodes
    return [leaf for leaf in _empty_leaves(root) if leaf.kind() not in _MAY_BE_EMPTY]


def _empty_leaves(root: SgNode) -> list[SgNode]:
    leaves = []
    todo = root.children()
    while todo:
        node = todo.pop()
        if children := node.children():
            todo += children
        elif not node.text():
            leaves.append(node)
    return leaves
