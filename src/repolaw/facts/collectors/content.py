"""What is inside a file."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from repolaw.facts.context import FactContext
from repolaw.facts.rows import Hit, Unread
from repolaw.facts.searching import Matches, search
from repolaw.model.errors import UndecidedError
from repolaw.model.targets import Target, is_within
from repolaw.policy import quotes

_ENFORCERS = r"^\.(pre-commit-config|gitlab-ci)\.ya?ml$|^\.github/workflows/|(^|/)(pre-commit|commit-msg|pre-push)$"
_QUERY_STEP = r"(?:[^.\\]|\\.)+"


def text_matches(context: FactContext, path: str, regex: str) -> Matches:
    text = context.view.text(path)
    if text is not None:
        yield from search(context.view, regex, text, path)


def code_matches(context: FactContext, path: str, pattern: str) -> Iterator[Hit | Unread | UndecidedError]:
    from repolaw.facts.code_search import search_code

    text = context.view.text(path)
    if text is not None:
        yield from search_code(pattern, text, path)


def _children(value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, list):
        return [(str(index), item) for index, item in enumerate(value)]
    if isinstance(value, dict):
        return list(value.items())
    return []


def _with_descendants(values: list[Any]) -> list[Any]:
    found = list(values)
    for value in found:  # the list is its own queue
        found += [child for _, child in _children(value)]
    return found


def _select(context: FactContext, path: str, query: str) -> list[Any]:
    values = context.view.documents(path)
    for step in re.findall(_QUERY_STEP, query):
        if step == "**":
            values = _with_descendants(values)
        else:
            key = step.replace("\\", "")
            values = [child for value in values for name, child in _children(value) if step == "*" or name == key]
    return values


def _hit(path: str, value: Any) -> Hit:
    if isinstance(value, dict | list):
        return Hit(("",), path)
    text = str(value)
    if value is None or isinstance(value, bool):
        text = json.dumps(value)
    line = 0
    if hasattr(value, "place"):  # only YAML's values know their line
        line = value.place.line
    return Hit((text,), path, line, text)


def data_value(context: FactContext, path: str, query: str) -> Iterator[Hit]:
    for value in _select(context, path, query):
        if isinstance(value, list) and value:
            yield from (_hit(path, item) for item in value)
        else:
            yield _hit(path, value)


def data_key(context: FactContext, path: str, query: str) -> Iterator[Hit]:
    for value in _select(context, path, query):
        if isinstance(value, dict):
            yield from (_hit(path, key) for key in value)


def policy_breaks_quote(context: FactContext, path: str) -> bool:
    change = context.change
    if not change:
        return False
    for rule in context.policy.rules_in_force():
        source = rule.source
        if rule.status != "active" or not source or not source.quote or source.file != path:
            continue
        if quotes.line_of(change.before, source) and not quotes.line_of(change.after, source):
            return True
    return False


def policy_is_enforced_by(context: FactContext, path: str) -> bool:
    if Target.parse(path).is_outside:
        return "/.git/hooks/" in path + "/"
    return bool(re.search(_ENFORCERS, path)) and "repolaw" in (context.before.text(path) or "")


def policy_is_state(context: FactContext, path: str) -> bool:
    full = os.path.realpath(os.path.join(context.snapshot.root, path))
    homes = (context.environment.state_home, context.environment.cache_home)
    return any(is_within(full, os.path.realpath(home)) for home in homes)
