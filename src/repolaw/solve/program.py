"""A compiled policy, and the plain JSON that it is cached as."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from repolaw.model import conditions, errors, facts, programs, rules
from repolaw.model.conditions import Lookup
from repolaw.store import tuples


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
    guard: str = ""  # what `engine/screen.lp` is given in place of the text, if a condition goes by more than a class
    classifying: tuple[tuple[str, str], ...] = ()  # each bulk predicate of the guard, after `target` or `file`
    sieve: Query | None = None  # the first fact past the guard, if the action's names are all that it is given


class Program(NamedTuple):
    policy: rules.Policy
    compiled: Mapping[str, Compiled]
    key: str  # a digest of the policy's files


def behind_gap(predicate: str) -> str:
    """For a bulk predicate: the one for what an unseen import may lead into."""
    return f"{predicate}_may"


def by_names(predicate: str) -> str:
    """For a bulk predicate: the one for the imports that are in it by the names that they take."""
    return f"{predicate}_named"


def by_unread_package(predicate: str) -> str:
    """For a bulk predicate: the one for the files that may be in it by a package that is not read."""
    return f"{predicate}_unread"


_from_json = tuples.reader(
    tuples.types_in(vars(conditions), vars(errors), vars(facts), vars(programs), vars(rules), globals())
)


class _Lazy(Mapping[str, Any]):
    """A large dictionary whose values are read when they are wanted: one question needs few rules and few facts."""

    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts
        self._value = cache(lambda key: _loads(self._texts[key]))

    def __getitem__(self, key: str) -> Any:
        return self._value(key)

    def __contains__(self, key: object) -> bool:
        return key in self._texts

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)


def _dumps(value: object) -> str:
    return json.dumps(tuples.to_json(value))


def _loads(text: str) -> Any:
    return json.loads(text, object_hook=_from_json)


def to_json(program: Program) -> dict[str, Any]:
    """Without what only the tools for a policy's authors need: each rule's conditions and examples."""
    policy = program.policy
    slim_rules = tuple(rule._replace(steps=(), examples=()) for rule in policy.rules)
    return {
        "policy": _dumps(policy._replace(rules=slim_rules, facts={})),
        "facts": {name: _dumps(fact) for name, fact in policy.facts.items()},
        "compiled": {id: _dumps(each._replace(passed=())) for id, each in program.compiled.items()},
    }


def from_json(fields: dict[str, Any], key: str) -> Program:
    policy = _loads(fields["policy"])._replace(facts=_Lazy(fields["facts"]))
    return Program(policy, _Lazy(fields["compiled"]), key)
