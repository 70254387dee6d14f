"""What is inside a file."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from repolaw.extract import data
from repolaw.extract.facts.values import search
from repolaw.extract.scene import Hit, Scene
from repolaw.model import limits
from repolaw.model.errors import UndecidedError
from repolaw.model.languages import LANGUAGES, grammar_of, language_of
from repolaw.model.values import as_value
from repolaw.policy import quotes
from repolaw.store import folders

_ENFORCERS = r"^\.(pre-commit-config|gitlab-ci)\.ya?ml$|^\.github/workflows/|(^|/)(pre-commit|commit-msg|pre-push)$"
Rows = Iterator[Hit | UndecidedError]


def text_matches(scene: Scene, path: str, regex: str) -> Rows:
    if (text := scene.view.text(path)) is not None:
        yield from search(scene, regex, text, path)


def code_matches(scene: Scene, path: str, pattern: str) -> Rows:
    from repolaw.extract import trees

    language, grammar, rule = language_of(path), grammar_of(path), json.loads(pattern)
    if language and not grammar and LANGUAGES[language].is_code:
        raise UndecidedError(f"there is no grammar for {language}")
    if not grammar or (text := scene.view.text(path)) is None:
        return
    written = rule.get("pattern") if isinstance(rule.get("pattern"), str) else ""
    words = re.findall(r"(?<![$\w])[A-Za-z_]\w*", written)
    if not all(word in text for word in words):
        return
    if trees.too_large(text):
        scene.view.unread[path] = "it is too large to parse, or minified"
        raise UndecidedError(scene.view.unread[path])
    root = trees.parse(text, grammar)
    try:
        found = root.find_all(trees.matcher(trees.for_go(rule) if grammar == "go" else rule))
    except Exception:  # the pattern is not code in this language
        return
    names = set(re.findall(r"(\$+)([A-Z][A-Z0-9_]*)", pattern))
    for node in found[: limits.MATCHES_PER_FILE]:
        captured = {}
        for dollars, name in names:
            parts = node.get_multiple_matches(name) if len(dollars) == 3 else filter(None, [node.get_match(name)])
            captured[name] = as_value(" ".join(part.text() for part in parts).replace(" ,", ","))
        yield Hit((), path, node.range().start.line + 1, node.text(), captured)
    if len(found) > limits.MATCHES_PER_FILE:
        yield UndecidedError(f"there are more than {limits.MATCHES_PER_FILE} matches")
    for error in root.find_all(kind="ERROR") if language and LANGUAGES[language].is_code else ():
        scene.view.unread.setdefault(path, f"line {error.range().start.line + 1} cannot be parsed")
        if words and all(word in error.text() for word in words):
            yield UndecidedError("a syntax error could hide a match")


def _children(value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, list):
        return [(str(index), item) for index, item in enumerate(value)]
    return list(value.items()) if isinstance(value, dict) else []


def _select(scene: Scene, path: str, query: str) -> list[Any]:
    def parse() -> list[Any]:
        content = scene.view.content(path)
        try:
            return data.documents(path, content) if content else []
        except UndecidedError as error:
            scene.view.unread[path] = str(error)
            raise

    values = scene.view.keep(("data", path), parse)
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
