"""Fields of a JSON record that someone else wrote."""

import json
from collections.abc import Container, Mapping
from types import UnionType
from typing import Any

ABSENT = object()  # a key that is not there, as opposed to one that is null

Layout = Mapping[str, tuple[type | UnionType, list[str]]]  # for each value: its type, and the places where it may be


class FieldError(ValueError):
    """A field is missing or has the wrong type."""


def pick(record: Any, layout: Layout, empty_if_null: Container[str]) -> dict[str, Any]:
    """The values that the record holds. Outside `empty_if_null`, a null means that one is not known."""
    values = {}
    for key, (expected, places) in layout.items():
        value = find(record, expected, *places)
        if value is not ABSENT and (value is not None or key in empty_if_null):
            values[key] = value
    return values


def text(record: Any, *places: str) -> str:
    """The first text at these places that is not empty."""
    for place in places:
        found = find(record, str, place)
        if isinstance(found, str) and found:
            return found
    return ""


def required_text(record: Any, *places: str) -> str:
    if found := text(record, *places):
        return found
    raise FieldError(f"`{_excerpt(record)}` has no `{places[0]}`")


def listed(record: Any, place: str) -> list[Any] | None:
    found = find(record, list, place)
    if isinstance(found, list):
        return found
    return None


def find(record: Any, expected: type | UnionType, *places: str) -> Any:
    """The value at the first of these places that the record has, else `ABSENT`."""
    for place in places:
        value = _value_at(record, place)
        if value is ABSENT:
            continue
        if value is not None and not isinstance(value, expected):
            raise FieldError(f"`{place}` is `{_excerpt(value)}`")
        return value
    return ABSENT


def _value_at(record: Any, place: str) -> Any:
    """Follows a path such as `author.login`. A null on the way gives None."""
    value = record
    for key in place.split("."):
        if value is None:
            return None
        if not isinstance(value, dict):
            raise FieldError(f"`{_excerpt(value)}` is found where an object with `{key}` is expected")
        if key not in value:
            return ABSENT
        value = value[key]
    return value


def _excerpt(value: object) -> str:
    return json.dumps(value)[:40]
