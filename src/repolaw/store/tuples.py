"""Named tuples as plain JSON, and back. Each tuple and dictionary becomes an object with one key, which is its type."""

from collections.abc import Callable, Mapping
from typing import Any

Types = dict[str, Any]


def types_in(*modules: Mapping[str, object]) -> Types:
    """The named tuples among the variables of some modules, by their tags."""
    found = {}
    for variables in modules:
        for name, kind in variables.items():
            if isinstance(kind, type) and hasattr(kind, "_fields"):
                found[f"#{name}"] = kind
    return found


def to_json(value: object) -> object:
    if isinstance(value, tuple):
        return {f"#{type(value).__name__}": list(map(to_json, value))}
    if isinstance(value, list):
        return list(map(to_json, value))
    if isinstance(value, dict):
        return {"#dict": [[key, to_json(item)] for key, item in value.items()]}
    return value


def reader(types: Types) -> Callable[[dict[str, Any]], object]:
    """For json's `object_hook`. Only tuples and dictionaries are ever made."""

    def from_json(tagged: dict[str, Any]) -> object:
        [(tag, items)] = tagged.items()
        if tag == "#dict":
            return dict(items)
        return tuple.__new__(types.get(tag, tuple), items)

    return from_json
