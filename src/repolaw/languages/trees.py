"""Syntax trees, through ast-grep."""

from typing import cast

from ast_grep_py import Config, SgNode, SgRoot

from repolaw.model import limits

_LONG_LINE = 100_000


def matcher(rule: object) -> Config:
    return cast(Config, {"rule": rule})


def too_large(text: str) -> bool:
    """Finding a node's place in a minified line takes time in proportion to the line."""
    return len(text) > limits.SYNTAX_TREE_BYTES or (
        len(text) > _LONG_LINE and max(map(len, text.split("\n"))) > _LONG_LINE
    )


def parse(text: str, grammar: str) -> SgNode:
    return SgRoot(text.encode(errors="replace").decode(), grammar).root()


def errors(root: SgNode) -> list[SgNode]:
    """A syntax error shows as an ERROR node, or only as an empty leaf where something is missing."""
    suspects = root.find_all(kind="ERROR")
    return suspects or [node for node in _empty(root) if node.kind() not in ("heredoc_content", "heredoc_body")]


def _empty(root: SgNode) -> list[SgNode]:
    found, todo = [], root.children()
    while todo:
        node = todo.pop()
        if children := node.children():
            todo += children
        elif not node.text():
            found.append(node)
    return found
