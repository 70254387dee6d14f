"""A compiled policy, and the plain JSON that it is cached as."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from repolaw.model import conditions, errors, rules
from repolaw.model.conditions import Lookup


class Query(NamedTuple):
    """A fact that is asked for while clingo grounds, with the variables that go in and come out."""

    lookup: Lookup
    keys: tuple[str, ...]
    outputs: tuple[str, ...]


class Compiled(NamedTuple):
    text: str
    queries: tuple[Query, ...]
    bulk: tuple[tuple[str, Lookup], ...]  # groups and patterns that are loaded for every path beforehand
    stages: tuple[tuple[int, str], ...]  # the literal that holds once each of its steps is passed


class Program(NamedTuple):
    policy: rules.Policy
    compiled: dict[str, Compiled]


_TYPES: dict[str, Any] = {
    name: kind
    for module in (vars(conditions), vars(errors), vars(rules), globals())
    for name, kind in module.items()
    if isinstance(kind, type) and hasattr(kind, "_fields")
}


class _Lazy(Mapping[str, object]):
    """A large dictionary whose values are read when they are wanted: one question needs few rules and few facts."""

    def __init__(self, items: list[tuple[str, str]]) -> None:
        self._texts = dict(items)
        self._value = cache(lambda key: json.loads(self._texts[key], object_hook=from_json))

    def __getitem__(self, key: str) -> object:
        return self._value(key)

    def __contains__(self, key: object) -> bool:
        return key in self._texts

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)


def to_json(value: object) -> object:
    if isinstance(value, dict) and value and all(isinstance(item, Compiled | rules.Fact) for item in value.values()):
        return {"#lazy": [[key, json.dumps(to_json(item))] for key, item in value.items()]}
    if isinstance(value, tuple):
        return {f"#{type(value).__name__}": [to_json(item) for item in value]}
    if isinstance(value, dict):
        return {"#dict": [[key, to_json(item)] for key, item in value.items()]}
    return [to_json(item) for item in value] if isinstance(value, list) else value


def from_json(tagged: dict[str, Any]) -> object:
    """For json's `object_hook`. Only tuples and dictionaries are ever made."""
    [(tag, items)] = tagged.items()
    if tag == "#lazy":
        return _Lazy(items)
    return dict(items) if tag == "#dict" else tuple.__new__(_TYPES.get(tag[1:], tuple), items)


def slim(program: Program) -> Program:
    """Without what only the tools for a policy's authors need."""
    kept = tuple(rule._replace(steps=(), examples=()) for rule in program.policy.rules)
    return Program(
        program.policy._replace(rules=kept), {id: c._replace(stages=()) for id, c in program.compiled.items()}
    )
