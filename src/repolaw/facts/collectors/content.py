"""What is inside a file."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from repolaw.facts.collectors.values import search
from repolaw.facts.scene import Hit, Scene
from repolaw.model import limits
from repolaw.model.errors import GapError, UndecidedError
from repolaw.model.languages import grammar_of, sort_of
from repolaw.model.values import Value, as_value
from repolaw.policy import quotes
from repolaw.store import folders

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_ENFORCERS = r"^\.(pre-commit-config|gitlab-ci)\.ya?ml$|^\.github/workflows/|(^|/)(pre-commit|commit-msg|pre-push)$"
Rows = Iterator[Hit | UndecidedError]


def text_matches(scene: Scene, path: str, regex: str) -> Rows:
    if (text := scene.view.text(path)) is not None:
        yield from search(scene, regex, text, path)


def code_matches(scene: Scene, path: str, pattern: str) -> Rows:
    from repolaw.languages import code_patterns, trees

    text = scene.view.text(path)
    if text is None or not code_patterns.could_match(pattern, text):
        return
    if trees.too_large(text):
        scene.view.unread[path] = "it is too large to parse, or minified"
        raise UndecidedError(scene.view.unread[path])
    grammar = grammar_of(path)
    root = trees.parse(text, grammar)
    if path.endswith(".h") and root.find(kind="ERROR") and code_patterns.reading(pattern, "cpp"):
        grammar, root = "cpp", trees.parse(text, "cpp")  # C++ has the same ending for its headers
    found = root.find_all(trees.matcher(code_patterns.reading(pattern, grammar)))
    for node in found[: limits.MATCHES_PER_FILE]:
        yield Hit((), path, node.range().start.line + 1, node.text(), _captured(node, pattern))
    if len(found) > limits.MATCHES_PER_FILE:
        yield UndecidedError(f"there are more than {limits.MATCHES_PER_FILE} matches")
    if hiding := code_patterns.hiding_place(root, pattern, grammar):
        name, line = hiding
        scene.view.unread.setdefault(path, f"the inside of the {name} on line {line} is not parsed")
        yield UndecidedError(f"the {name} on line {line} is not parsed, and could hold a match")
    for error in root.find_all(kind="ERROR") if sort_of(path) == "code" else ():
        scene.view.unread.setdefault(path, f"line {error.range().start.line + 1} cannot be parsed")
        if not code_patterns.has_words(pattern):
            yield GapError("a syntax error could hide a match")
        elif code_patterns.could_match(pattern, error.text()):
            yield UndecidedError("a syntax error could hide a match")


def _captured(node: SgNode, pattern: str) -> dict[str, Value]:
    captured = {}
    for dollars, name in set(re.findall(r"(\$+)([A-Z][A-Z0-9_]*)", pattern)):
        parts = node.get_multiple_matches(name) if len(dollars) == 3 else filter(None, [node.get_match(name)])
        captured[name] = as_value(" ".join(part.text() for part in parts).replace(" ,", ","))
    return captured


def _children(value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, list):
        return [(str(index), item) for index, item in enumerate(value)]
    return list(value.items()) if isinstance(value, dict) else []


def _select(scene: Scene, path: str, query: str) -> list[Any]:
    values = scene.view.documents(path)
    for step in re.findall(r"(?:[^.\\]|\\.)+", query):
        if step == "**":
            values = list(values)
            for value in values:
                values += [child for _, child in _children(value)]  # the list is its own queue
        else:
            key = step.replace("\\", "")
            values = [child for value in values for name, child in _children(value) if step == "*" or name == key]
    return values


def _hit(path: str, value: Any) -> Hit:
    text = json.dumps(value) if isinstance(value, bool) or value is None else str(value)
    return Hit((text,), path, getattr(value, "place", ("", 0))[1], text)


def data_value(scene: Scene, path: str, query: str) -> Rows:
    for value in _select(scene, path, query):
        for item in value if isinstance(value, list) and value else [value]:
            yield Hit(("",), path) if isinstance(item, dict | list) else _hit(path, item)


def data_key(scene: Scene, path: str, query: str) -> Rows:
    return (_hit(path, key) for value in _select(scene, path, query) if isinstance(value, dict) for key in value)


def policy_breaks_quote(scene: Scene, path: str) -> bool:
    if not scene.change:
        return False
    active = [rule.source for rule in scene.policy.rules if rule.source and rule.in_force and rule.status == "active"]
    return any(
        quotes.line_of(scene.change.before, source) and not quotes.line_of(scene.change.after, source)
        for source in active
        if source.quote and source.file == path
    )


def policy_is_enforced_by(scene: Scene, path: str) -> bool:
    if path.startswith("/"):
        return "/.git/hooks/" in path + "/"
    return bool(re.search(_ENFORCERS, path)) and "repolaw" in (scene.before.text(path) or "")


def policy_is_state(scene: Scene, path: str) -> bool:
    full = os.path.realpath(os.path.join(scene.snapshot.root, path)) + "/"
    return any(full.startswith(os.path.realpath(home) + "/") for home in (folders.state_home(), folders.cache_home()))
