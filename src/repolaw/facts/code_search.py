"""Runs a rule's code pattern over one file, and says where a match could be hiding."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from ast_grep_py import SgNode

from repolaw.facts.rows import Hit, Unread
from repolaw.facts.searching import too_many_matches
from repolaw.languages import code_patterns, trees
from repolaw.languages.parsing import parse_file
from repolaw.languages.registry import language_of
from repolaw.languages.trees import Parsed, column_of, line_of, span_of
from repolaw.model import limits
from repolaw.model.errors import GapError, UndecidedError
from repolaw.model.rulings import Excerpt
from repolaw.model.values import Value, as_value

_METAVARIABLE = r"(\$+)([A-Z][A-Z0-9_]*)"
_ABOUT_MACROS = r"\w!|macro|token_tree"


def search_code(pattern: str, text: str, path: str) -> Iterator[Hit | Unread | UndecidedError]:
    if not code_patterns.could_match(pattern, text):
        return
    parsed = _parse(pattern, text, path)
    nodes = _matches(pattern, parsed)
    for node in nodes[: limits.MATCHES_PER_FILE]:
        excerpt = Excerpt(parsed.text_of(node), column_of(node))
        yield Hit((), path, line_of(node), excerpt.text, _captured(parsed, node, pattern), excerpt=excerpt)
    if len(nodes) > limits.MATCHES_PER_FILE:
        yield too_many_matches()
    yield from unparsed_places(parsed, path, partial(code_patterns.may_hide, pattern))
    if language_of(path).sort != "code":
        return
    if code_patterns.has_words(pattern):
        yield from syntax_errors(parsed, path, partial(code_patterns.could_match, pattern))
    else:
        yield from syntax_errors(parsed, path, None)


def _parse(pattern: str, text: str, path: str) -> Parsed:
    parsed = parse_file(path, text, partial(code_patterns.may_take_part, pattern))
    second = language_of(path).second_grammar_for(path)
    if second and parsed.roots[0].find(kind="ERROR") and code_patterns.reading(pattern, second):
        return parsed._replace(grammar=second, roots=[trees.parse(text, second.name)])
    return parsed


def _matches(pattern: str, parsed: Parsed) -> list[SgNode]:
    """An opened macro is no macro any more, so a pattern about macros is tried only on what it held."""
    rule = trees.matcher(code_patterns.reading(pattern, parsed.grammar))
    first, *opened = parsed.roots
    nodes = first.find_all(rule)
    if not opened:
        return nodes
    is_about_macros = re.search(_ABOUT_MACROS, pattern) is not None
    seen = {*map(span_of, nodes), *parsed.stand_ins}
    for root in opened:
        for node in root.find_all(rule):
            span = span_of(node)
            if span in seen or (is_about_macros and not _is_inside_a_macro(span, parsed)):
                continue
            seen.add(span)
            nodes.append(node)
    return nodes


def _is_inside_a_macro(span: tuple[int, int], parsed: Parsed) -> bool:
    start, end = span
    return any(macro_start < start and end < macro_end for macro_start, macro_end in parsed.stand_ins)


def unparsed_places(parsed: Parsed, path: str, may_hide: Callable[[str], bool]) -> Iterator[Unread | UndecidedError]:
    """The first macro, or other piece that the grammar leaves as it is, that could hold a match."""
    grammar = parsed.grammar
    if grammar.unparsed is None:
        return
    lines = [line for line, code in parsed.unparsed if may_hide(code)]
    nodes = parsed.roots[-1].find_all(trees.matcher(grammar.unparsed))
    lines += [line_of(node) for node in nodes if may_hide(node.text())]
    if lines:
        place = f"the {grammar.unparsed_name} on line {min(lines)}"
        yield Unread(path, f"the inside of {place} is not parsed", is_minor=True)
        yield UndecidedError(f"{place} is not parsed, and could hold a match")


def syntax_errors(
    parsed: Parsed, path: str, may_hide: Callable[[str], bool] | None
) -> Iterator[Unread | UndecidedError]:
    """With no `may_hide`, nothing speaks for a match or against one."""
    for error in parsed.roots[0].find_all(kind="ERROR"):
        yield Unread(path, f"line {line_of(error)} cannot be parsed", is_minor=True)
        reason = (
            f"a syntax error, or syntax that is too new, could hide a match: line {line_of(error)} cannot be parsed"
        )
        if may_hide is None:
            yield GapError(reason)
        elif may_hide(error.text()):
            yield UndecidedError(reason)


def _captured(parsed: Parsed, node: SgNode, pattern: str) -> dict[str, Value]:
    captured = {}
    for dollars, name in set(re.findall(_METAVARIABLE, pattern)):
        parts = []
        if dollars == "$$$":
            parts = node.get_multiple_matches(name)
        elif part := node.get_match(name):
            parts = [part]
        text = " ".join(map(parsed.text_of, parts))
        captured[name] = as_value(text.replace(" ,", ","))
    return captured
