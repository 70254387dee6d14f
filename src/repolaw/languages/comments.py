"""Whether a place in a file lies in a comment, by the file's grammar or by its comment marks."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from repolaw.languages.registry import language_of
from repolaw.model.errors import UndecidedError

if TYPE_CHECKING:
    from ast_grep_py import SgNode

# A file whose syntax is not known may use any of these.
MARKS = ("#", "//", "/*", "--", ";", "%", "..", "<!--", "{/*", "(*", "{#")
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
        return has_grammar and self.is_in_a_comment((line - 1, len(before + mark)))

    def _is_in_quotes(self, before: str) -> bool:
        """In prose, an apostrophe opens nothing."""
        unclosed = re.sub(_QUOTED, "", before)
        return '"' in unclosed or ("'" in unclosed and self.language.sort != "prose")

    @cached_property
    def _root(self) -> SgNode | None:
        from repolaw.languages.parsing import parse_file

        try:
            return parse_file(self.path, self.text, lambda _: False).roots[0]
        except UndecidedError:  # what cannot be seen to be a comment is none
            return None

    def is_in_a_comment(self, place: tuple[int, int]) -> bool:
        """By the grammar alone. The line and the column count from 0."""
        node = self._root
        while node is not None and "comment" not in node.kind():
            node = next((child for child in node.children() if _holds(child, place)), None)
        return node is not None


def _holds(node: SgNode, place: tuple[int, int]) -> bool:
    span = node.range()
    return (span.start.line, span.start.column) <= place < (span.end.line, span.end.column)
