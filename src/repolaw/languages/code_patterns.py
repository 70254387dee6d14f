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
from repolaw.model import limits

_STRING = r'(?s)"(?:[^"\\]|\\.)*"'
_CATCH = r"^catch\b"
_MEMBER = r"^\w+ .*[;}]$"
_SCRIPTS = (
    (r"^[\w'\"$]+:", "({ %s })"),
    (_CATCH, "try {} %s"),
    (r"\)\s*(:.*)?\{", "class _C { %s }"),
    (r"^\w+(<.*>|\[\])?$", "let _x: %s"),
    (r"^[\w$]+\??:", "function _f(%s) {}"),
    (r"^[\w$-]+=[{\"']", "<a %s />"),
)
_GENERIC = r"^[&\w.:$ ]+<.*>$"
_CLASSES = (
    ("", "class _C { void _f() { _x = %s; } }"),
    (_MEMBER, "class _C { %s }"),
    (_GENERIC, "class _C { %s _x; }"),
    (_CATCH, "class _C { void _f() { try {} %s } }"),
)
# For each grammar: what a pattern looks like, and the surroundings in which such code stands.
_SURROUNDINGS = {
    "c": (("", "void _f() { %s; }"),),
    "cpp": (("", "void _f() { %s; }"), (_CATCH, "void _f() { try {} %s }"), (_GENERIC, "%s _x;")),
    "go": (("", "func _f() { %s }"),),
    "rust": ((_GENERIC, "type _T = %s;"), (r"^(&|dyn |impl |\w+(::\w+)*$)", "type _T = %s;")),
    "kotlin": ((_GENERIC, "val _x: %s"), (_CATCH, "val _x = try {} %s")),
    "php": ((_CATCH, "try {} %s"),),
    "ruby": ((r"^(rescue|ensure)\b", "begin\n%s\nend"), (r"^[\w$]+: ", "_f(%s)")),
    "css": ((r"^[\w$-]+ *:", "a { %s }"),),
    "json": ((r'^".*:', "{ %s }"),),
    "java": _CLASSES,
    "csharp": _CLASSES,
    "javascript": _SCRIPTS,
    "typescript": _SCRIPTS,
    "tsx": _SCRIPTS,
    "python": ((r"^[\w$]+=[^\s=]", "_f(%s)"), (r"^except\b", "try: pass\n%s"), (r"^['\"].*:", "{%s}")),
}
_MACROS = {"any": [{"kind": "macro_invocation"}, {"kind": "macro_rule"}]}
# The nodes whose inside a grammar leaves unparsed, and what to call them.
_OPAQUE: dict[str, tuple[dict[str, Any], str]] = {
    "rust": (
        {"kind": "token_tree", "inside": _MACROS},
        "macro",
    ),
    "c": ({"kind": "preproc_arg"}, "macro"),
    "cpp": ({"kind": "preproc_arg"}, "macro"),
    "html": ({"kind": "raw_text", "inside": {"kind": "script_element"}}, "script"),
}


@cache
def _word_sets(pattern: str) -> list[set[str]]:
    """Any match holds all the words of one of these sets."""
    return _words(json.loads(pattern))


def _words(rule: dict[str, Any]) -> list[set[str]]:
    written = rule.get("pattern")
    found = [set(re.findall(r"(?<![$\w])[A-Za-z_]\w*", written)) if isinstance(written, str) else set()]
    needed = [_words(part) for part in rule.get("all", ())]
    if rule.get("any"):
        needed.append([words for part in rule["any"] for words in _words(part)])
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
def reading(pattern: str, grammar: str) -> dict[str, Any] | None:
    """The rule object for this grammar, or None if it means nothing there."""
    rule: dict[str, Any] = _read(json.loads(pattern), grammar)
    return rule if _is_valid(rule, grammar) else None


def _is_valid(rule: dict[str, Any], grammar: str) -> bool:
    with suppress(Exception):  # ast-grep raises several types, the plain Exception among them
        trees.parse("", grammar).find(trees.matcher(rule))
        return True
    return False


def _read(rule: Any, grammar: str) -> Any:
    if isinstance(rule, list):
        return [_read(item, grammar) for item in rule]
    if not isinstance(rule, dict):
        return rule
    pattern = rule.get("pattern")
    read = {key: value if key == "pattern" else _read(value, grammar) for key, value in rule.items()}
    if isinstance(pattern, str) and (others := _other_readings(pattern, grammar)):
        plain = {"pattern": read.pop("pattern")}
        readings = [plain, *others] if _is_valid(plain, grammar) else others
        read["all"] = [{"any": readings}, *read.get("all", ())]
    return read


def _other_readings(pattern: str, grammar: str) -> list[dict[str, Any]]:
    """Put code of the pattern's shape in its usual surroundings. If the pattern misses it, read it as it is there."""
    found = []
    for shape, surroundings in _SURROUNDINGS.get(grammar, ()):
        node = _instance(pattern, surroundings, grammar) if re.search(shape, pattern, re.DOTALL) else None
        if node is None:
            continue
        is_missed = not _is_valid({"pattern": pattern}, grammar) or not node.matches(pattern=pattern)
        in_context = {"pattern": {"context": surroundings % pattern, "selector": node.kind()}}
        if is_missed and _is_valid(in_context, grammar) and node.find(trees.matcher(in_context)):
            found.append(in_context)
    return found


def _instance(pattern: str, surroundings: str, grammar: str) -> SgNode | None:
    """The innermost node that is the whole pattern, with a name in the place of each metavariable."""
    for filler in ("", "x"):
        code = re.sub(r"\$+\w*", "X", re.sub(r"\$\$\$\w*", filler, pattern)).strip()
        root = trees.parse(surroundings % code, grammar)
        if root.find(kind="ERROR"):
            continue
        found, todo = None, root.children()
        while todo:
            node = todo.pop()
            if node.is_named() and node.text() == code:
                found = node
            todo += node.children()
        if found:
            return found
    return None


def hiding_place(root: SgNode, pattern: str, grammar: str) -> tuple[str, int] | None:
    """The first piece of unparsed code that could hold a match: what it is, and its line."""
    if grammar not in _OPAQUE:
        return None
    rule, name = _OPAQUE[grammar]
    for node in root.find_all(trees.matcher(rule)):
        code = node.text() if _has_text(pattern) else re.sub(_STRING, " ", node.text())
        if re.search(r"\w", code) and could_match(pattern, code) and not _lacks_the_kind(node, pattern, grammar):
            return name, node.range().start.line + 1
    return None


def _lacks_the_kind(macro: SgNode, pattern: str, grammar: str) -> bool:
    """Whether a Rust macro's arguments are plain expressions, with no node of the kind that a rule object asks for."""
    kind = json.loads(pattern).get("kind")
    if grammar != "rust" or not kind:
        return False
    root = trees.parse(f"const _: _ = [{macro.text()[1:-1]}];", grammar)
    if root.find(kind="ERROR") or root.find(kind=kind):
        return False
    return hiding_place(root, pattern, grammar) is None


def _has_text(pattern: str) -> bool:
    """Whether the pattern spells out a string, whose words are then looked for inside strings too."""
    return '\\"' in pattern
