"""A compiled policy, and the plain JSON that it is cached as."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from repolaw.model import conditions, errors, facts, rules
from repolaw.model.conditions import Lookup


class Query(NamedTuple):
    """A fact that is asked for while clingo grounds, with the variables that go in and come out."""

    lookup: Lookup
    keys: tuple[str, ...]
    outputs: tuple[str, ...]


class Compiled(NamedTuple):
    text: str
    queries: tuple[Query, ...]
    bulk: tuple[tuple[str, Lookup], ...]  # groups and patterns that are loaded for every path beforehand, by predicate
    passed: tuple[str, ...]  # for each step, the atom that holds once it is passed


class Program(NamedTuple):
    policy: rules.Policy
    compiled: dict[str, Compiled]


def behind_gap(predicate: str) -> str:
    """For a bulk predicate: the one for what an unseen import may lead into."""
    return f"{predicate}_may"


def by_unread_package(predicate: str) -> str:
    """For a bulk predicate: the one for the files that may be in it by a package that is not read."""
    return f"{predicate}_unread"


def slim(program: Program) -> Program:
    """Without what only the tools for a policy's authors need."""
    kept = tuple(rule._replace(steps=(), examples=()) for rule in program.policy.rules)
    compiled = {id: each._replace(passed=()) for id, each in program.compiled.items()}
    return Program(program.policy._replace(rules=kept), compiled)


# The named tuples that a program is made of.
_TYPES: dict[str, Any] = {
    name: kind
    for module in (vars(conditions), vars(errors), vars(facts), vars(rules), globals())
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
    """Each tuple and dictionary becomes an object with one key, which names its type."""
    if isinstance(value, tuple):
        return {f"#{type(value).__name__}": list(map(to_json, value))}
    if isinstance(value, list):
        return list(map(to_json, value))
    if not isinstance(value, dict):
        return value
    if value and all(isinstance(item, Compiled | facts.Fact) for item in value.values()):
        return {"#lazy": [[key, json.dumps(to_json(item))] for key, item in value.items()]}
    return {"#dict": [[key, to_json(item)] for key, item in value.items()]}


def from_json(tagged: dict[str, Any]) -> object:
    """For json's `object_hook`. Only tuples and dictionaries are ever made."""
    [(tag, items)] = tagged.items()
    if tag == "#lazy":
        return _Lazy(items)
    if tag == "#dict":
        return dict(items)
    return tuple.__new__(_TYPES.get(tag.removeprefix("#"), tuple), items)
