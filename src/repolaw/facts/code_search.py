"""Runs a rule's code pattern over one file, and says where a match could be hiding."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from repolaw.facts.rows import Hit, Unread
from repolaw.facts.searching import too_many_matches
from repolaw.languages import code_patterns, trees
from repolaw.languages.language import Grammar
from repolaw.languages.registry import language_of
from repolaw.model import limits
from repolaw.model.errors import GapError, UndecidedError
from repolaw.model.values import Value, as_value

_METAVARIABLE = r"(\$+)([A-Z][A-Z0-9_]*)"


def search_code(pattern: str, text: str, path: str) -> Iterator[Hit | Unread | UndecidedError]:
    if not code_patterns.could_match(pattern, text):
        return
    if trees.too_large(text):
        raise UndecidedError("it is too large to parse, or minified", unread=path)
    grammar, root = _parse(pattern, text, path)
    nodes = root.find_all(trees.matcher(code_patterns.reading(pattern, grammar)))
    for node in nodes[: limits.MATCHES_PER_FILE]:
        yield Hit((), path, _line(node), node.text(), _captured(node, pattern))
    if len(nodes) > limits.MATCHES_PER_FILE:
        yield too_many_matches()
    if line := code_patterns.hiding_line(root, pattern, grammar):
        place = f"the {grammar.unparsed_name} on line {line}"
        yield Unread(path, f"the inside of {place} is not parsed", is_minor=True)
        yield UndecidedError(f"{place} is not parsed, and could hold a match")
    if language_of(path).sort == "code":
        yield from _syntax_errors(root, pattern, path)


def _parse(pattern: str, text: str, path: str) -> tuple[Grammar, SgNode]:
    language = language_of(path)
    grammar = language.grammar_for(path)
    if grammar is None:  # the reader is passed by when the fact is supplied for another file
        raise GapError(f"there is no grammar for {path}", unread=path)
    root = trees.parse(text, grammar.name)
    second = language.second_grammar_for(path)
    if second and root.find(kind="ERROR") and code_patterns.reading(pattern, second):
        return second, trees.parse(text, second.name)
    return grammar, root


def _syntax_errors(root: SgNode, pattern: str, path: str) -> Iterator[Unread | UndecidedError]:
    for error in root.find_all(kind="ERROR"):
        yield Unread(path, f"line {_line(error)} cannot be parsed", is_minor=True)
        if not code_patterns.has_words(pattern):
            yield GapError("a syntax error could hide a match")
        elif code_patterns.could_match(pattern, error.text()):
            yield UndecidedError("a syntax error could hide a match")


def _line(node: SgNode) -> int:
    return node.range().start.line + 1


def _captured(node: SgNode, pattern: str) -> dict[str, Value]:
    captured = {}
    for dollars, name in set(re.findall(_METAVARIABLE, pattern)):
        parts = []
        if dollars == "$$$":
            parts = node.get_multiple_matches(name)
        elif part := node.get_match(name):
            parts = [part]
        text = " ".join(part.text() for part in parts)
        captured[name] = as_value(text.replace(" ,", ","))
    return captured
