"""Whether a place in a file lies in a comment, by the file's grammar or by its comment marks."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from typing import TYPE_CHECKING

from repolaw.languages.registry import language_of
from repolaw.model.errors import UndecidedError

if TYPE_CHECKING:
    from ast_grep_py import SgNode

# A file whose syntax is not known may use any of these.
MARKS = ("#", "//", "/*", "--", ";", "%", "..", "<!--", "{/*", "(*", "{#")
# These stand in for the grammar in a file that is too large to parse.
_MARKS_OF_C = ("//", "/*")
_USUAL_MARKS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("python", "ruby", "elixir", "bash", "yaml"), ("#",)),
    **dict.fromkeys(("lua", "haskell"), ("--",)),
    "php": ("#", *_MARKS_OF_C),
    "css": ("/*",),
    "html": ("<!--",),
}
_QUOTED = r""""(?:\\.|[^"\\])*"|'[^']*'"""


class Comments:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.language = language_of(path)

    def start_at(self, line: int, before: str, mark: str) -> bool:
        """Whether this mark, after that start of its line, starts a comment or stands in one."""
        has_grammar = self.language.grammar_for(self.path) is not None
        marks = self.language.comment_marks or (() if has_grammar else MARKS)
        if mark.startswith(marks) and not self._is_in_quotes(before):
            return True
        if not has_grammar:
            return False
        if self._root is None:
            usual_marks = _USUAL_MARKS.get(self.language.name, _MARKS_OF_C)
            return mark.startswith(usual_marks) and not self._is_in_quotes(before)
        return self.is_in_a_comment((line - 1, len(before + mark)))

    def _is_in_quotes(self, before: str) -> bool:
        """In prose, an apostrophe opens nothing."""
        unclosed = re.sub(_QUOTED, "", before)
        return '"' in unclosed or ("'" in unclosed and self.language.sort != "prose")

    @cached_property
    def _root(self) -> _Node | None:
        """None if the file is too large to parse."""
        from repolaw.languages.parsing import parse_file

        try:
            return _Node(parse_file(self.path, self.text, lambda _: False).roots[0])
        except UndecidedError:
            return None

    def is_in_a_comment(self, place: tuple[int, int]) -> bool:
        """By the grammar alone. The line and the column count from 0."""
        node = self._root
        while node is not None and not node.is_comment:
            node = node.child_at(place)
        return node is not None


class _Node:
    """Keeps its children, since a file may be asked about thousands of places."""

    def __init__(self, node: SgNode) -> None:
        self._node = node
        self.is_comment = "comment" in node.kind()
        span = node.range()
        self.start = (span.start.line, span.start.column)
        self.end = (span.end.line, span.end.column)

    @cached_property
    def _children(self) -> list[_Node]:
        return list(map(_Node, self._node.children()))

    def child_at(self, place: tuple[int, int]) -> _Node | None:
        index = bisect_right(self._children, place, key=lambda child: child.end)
        if index < len(self._children) and self._children[index].start <= place:
            return self._children[index]
        return None
