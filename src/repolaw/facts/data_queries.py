"""The values that a query such as `jobs.*.runs-on` selects in a file's data."""

import json
import re
from collections.abc import Iterator
from typing import Any

from repolaw.facts.rows import Hit
from repolaw.facts.view import View
from repolaw.formats.xml import Element

_QUERY_STEP = r"(?:[^.\\]|\\.)+"


def values(view: View, path: str, query: str) -> Iterator[Hit]:
    for value in _select(view, path, query):
        if isinstance(value, list) and value:
            yield from (_hit(path, item) for item in value)
        else:
            yield _hit(path, value)


def keys(view: View, path: str, query: str) -> Iterator[Hit]:
    for value in _select(view, path, query):
        if isinstance(value, dict):
            yield from (_hit(path, key) for key in value)
        elif isinstance(value, Element):
            yield from (Hit((tag,), path, child.line, tag) for tag, child in value.children)


def _select(view: View, path: str, query: str) -> list[Any]:
    """A key may hold dots, as `java.version` does, so each run of steps is tried as one key too."""
    steps = re.findall(_QUERY_STEP, query)
    reached: list[list[Any]] = [list(view.documents(path)), *([] for _ in steps)]  # after each number of steps
    for start, step in enumerate(steps):
        found = reached[start]
        if step == "**":
            reached[start + 1] += _with_descendants(found)
        elif step == "*":
            reached[start + 1] += [child for value in found for _, child in _children(value)]
        else:
            for end in range(start + 1, len(steps) + 1):
                key = ".".join(steps[start:end]).replace("\\", "")
                reached[end] += [child for value in found for child in _named(value, key)]
    return reached[-1]


def _named(value: Any, key: str) -> list[Any]:
    if isinstance(value, Element):
        return value.named(key)
    if isinstance(value, dict):
        return [value[key]] if key in value else []
    return [child for index, child in _children(value) if index == key]


def _children(value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, list):
        return [(str(index), item) for index, item in enumerate(value)]
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, Element):
        return value.children
    return []


def _with_descendants(values: list[Any]) -> list[Any]:
    found = list(values)
    for value in found:  # the list is its own queue
        found += [child for _, child in _children(value)]
    return found


def _hit(path: str, value: Any) -> Hit:
    if isinstance(value, Element):
        return Hit((value.text,), path, value.line, value.text)
    if isinstance(value, dict | list):
        return Hit(("",), path)
    text = str(value)
    if value is None or isinstance(value, bool):
        text = json.dumps(value)
    line = 0
    if hasattr(value, "place"):  # of the others, only YAML's values know their line
        line = value.place.line
    return Hit((text,), path, line, text)
