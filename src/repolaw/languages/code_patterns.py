"""A code pattern, as its writer meant it in each language.

ast-grep parses a pattern as if it were a whole file. There, `std::exit($A)` is a declaration in C++, `fmt.Println($A)`
is a conversion in Go, and `shell=True` is an assignment in Python. None of them would match the code that they spell.
"""

import json
import re
from contextlib import suppress
from functools import cache
from typing import Any

from ast_grep_py import SgNode

from repolaw.languages import trees
from repolaw.languages.language import Grammar
from repolaw.model import limits

RuleObject = dict[str, Any]

_STRING = r'(?s)"(?:[^"\\]|\\.)*"'
_WORD = r"(?<![$\w])[A-Za-z_]\w*"


@cache
def _word_sets(pattern: str) -> list[set[str]]:
    """Any match holds all the words of one of these sets."""
    return _words(json.loads(pattern))


def _words(rule: RuleObject) -> list[set[str]]:
    found: list[set[str]] = [set()]
    if isinstance(written := rule.get("pattern"), str):
        found = [set(re.findall(_WORD, written))]
    needed = [_words(part) for part in rule.get("all", ())]
    if rule.get("any"):
        alternatives = []
        for part in rule["any"]:
            alternatives += _words(part)
        needed.append(alternatives)
    if "has" in rule:
        needed.append(_words(rule["has"]))
    for choices in needed:
        if len(found) * len(choices) <= limits.ALTERNATIVES:
            found = [one | other for one in found for other in choices]
    return found


def has_words(pattern: str) -> bool:
    return all(_word_sets(pattern))


def could_match(pattern: str, text: str) -> bool:
    return any(all(_holds(text, word) for word in words) for words in _word_sets(pattern))


def _holds(text: str, word: str) -> bool:
    return word in text and re.search(rf"{word}(?<![A-Za-z_]{word})(?![A-Za-z_])", text) is not None


@cache
def reading(pattern: str, grammar: Grammar) -> RuleObject | None:
    """The rule object for this grammar, or None if it means nothing there."""
    rule: RuleObject = _with_other_readings(json.loads(pattern), grammar)
    if _is_valid(rule, grammar):
        return rule
    return None


def _is_valid(rule: RuleObject, grammar: Grammar) -> bool:
    with suppress(Exception):  # ast-grep raises several types, the plain Exception among them
        trees.parse("", grammar.name).find(trees.matcher(rule))
        return True
    return False


def _with_other_readings(rule: Any, grammar: Grammar) -> Any:
    if isinstance(rule, list):
        return [_with_other_readings(item, grammar) for item in rule]
    if not isinstance(rule, dict):
        return rule
    read = dict(rule)
    for key in rule.keys() - {"pattern"}:
        read[key] = _with_other_readings(rule[key], grammar)
    pattern = rule.get("pattern")
    if isinstance(pattern, str) and (readings := _other_readings(pattern, grammar)):
        plain = {"pattern": read.pop("pattern")}
        if _is_valid(plain, grammar):
            readings.insert(0, plain)
        read["all"] = [{"any": readings}, *read.get("all", ())]
    return read


def _other_readings(pattern: str, grammar: Grammar) -> list[RuleObject]:
    """Put code of the pattern's shape in its usual surroundings. If the pattern misses it, read it as it is there."""
    found = []
    for shape, surroundings in grammar.surroundings:
        if not re.search(shape, pattern, re.DOTALL):
            continue
        node = _instance(pattern, surroundings, grammar)
        if node is None:
            continue
        is_missed = not _is_valid({"pattern": pattern}, grammar) or not node.matches(pattern=pattern)
        in_context = {"pattern": {"context": surroundings % pattern, "selector": node.kind()}}
        if is_missed and _is_valid(in_context, grammar) and node.find(trees.matcher(in_context)):
            found.append(in_context)
    return found


def _instance(pattern: str, surroundings: str, grammar: Grammar) -> SgNode | None:
    """The node that is the whole pattern, with a name in the place of each metavariable."""
    for filler in ("", "x"):  # `$$$` stands for nothing where that parses, and else for one name
        code = re.sub(r"\$\$\$\w*", filler, pattern)
        code = re.sub(r"\$+\w*", "X", code).strip()
        root = trees.parse(surroundings % code, grammar.name)
        if not root.find(kind="ERROR") and (node := _innermost(root, code)):
            return node
    return None


def _innermost(root: SgNode, code: str) -> SgNode | None:
    found = None
    todo = root.children()
    while todo:
        node = todo.pop()
        if node.is_named() and node.text() == code:
            found = node
        todo += node.children()
    return found


def without_strings(code: str) -> str:
    return re.sub(_STRING, " ", code)


def may_hide(pattern: str, code: str) -> bool:
    """Whether a piece of code that is not parsed could hold a match."""
    if not _has_text(pattern):
        code = without_strings(code)
    return re.search(r"\w", code) is not None and could_match(pattern, code)


def may_take_part(pattern: str, code: str) -> bool:
    """Whether it could hold a match, or the part of one that a rule object looks for with `has`."""
    if '"has"' not in pattern:
        return may_hide(pattern, code)
    return any(not words or any(word in code for word in words) for words in _word_sets(pattern))


def _has_text(pattern: str) -> bool:
    """Whether the pattern spells out a string, whose words are then looked for inside strings too."""
    return '\\"' in pattern
