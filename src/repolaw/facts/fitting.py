"""A condition's arguments on the way to a collector, and which of its rows fit them."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import combinations
from typing import Any, NamedTuple

from repolaw.facts.context import FactContext
from repolaw.facts.rows import Hit, Rows
from repolaw.facts.view import View
from repolaw.model import patterns
from repolaw.model.conditions import Constant, Lookup, Template, Variable, as_patterns, fill
from repolaw.model.facts import Fact, Parameter
from repolaw.model.targets import Target
from repolaw.model.values import Value, as_value

Bindings = dict[str, Value]


class Argument(NamedTuple):
    parameter: Parameter
    term: Variable | Constant


def arguments_of(fact: Fact, lookup: Lookup, known: Bindings) -> list[Argument]:
    arguments = []
    for parameter, term in zip(fact.parameters, lookup.arguments, strict=True):
        if isinstance(term, Template):
            term = _filled(term, parameter, known)
        arguments.append(Argument(parameter, term))
    return arguments


def _filled(template: Template, parameter: Parameter, known: Bindings) -> Constant:
    values = [str(known[name]) for name in template.names]
    if parameter.type == "regex":
        values = list(map(re.escape, values))
    elif parameter.type in ("path", "pattern"):
        values = list(map(patterns.escape, values))
    return Constant(as_value(fill(template, values)))


def values_for(argument: Argument, fact: Fact, known: Bindings, context: FactContext) -> Iterable[Any]:
    """The values to run a collector with. A constant path is a pattern, and a free one is every file."""
    parameter, term = argument
    value: object
    if isinstance(term, Constant):
        value = term.value
    elif term.name in known:
        value = known[term.name]
    else:
        return _files_in_reach(fact, context)
    if parameter.type in ("pattern", "glob", "words"):
        return [as_patterns(value)]
    if parameter.type in ("any", "number", "duration", "date"):
        return [value]
    if parameter.type == "path" and isinstance(term, Constant):
        return _paths_for(str(value), fact, context)
    return [str(value)]


def _files_in_reach(fact: Fact, context: FactContext) -> Iterable[str]:
    if context.change and fact.reads == "change":
        return context.change.paths
    return context.snapshot.files


def _paths_for(pattern: str, fact: Fact, context: FactContext) -> list[str]:
    if Target.parse(pattern).is_package:
        return [pattern]
    path = pattern.removeprefix("./").strip("/")
    if fact.takes_folders and patterns.is_literal(pattern.rstrip("/")):
        return [path]
    if patterns.is_literal(pattern) and not context.snapshot.is_folder(path):
        return [path]

    def matching() -> list[str]:
        home = context.view.home
        return [each for each in _files_in_reach(fact, context) if patterns.winner([pattern], [each], home)]

    if context.change and fact.reads == "change":
        return matching()
    return context.view.once(("files", pattern), matching)


def fitting(rows: Rows, sought: list[Argument], known: Bindings, view: View) -> list[Hit]:
    """The rows that agree with the constants, and the bound variables, in the places that the fact finds."""
    exact: dict[int, object] = {}
    loose: dict[int, tuple[str, ...]] = {}
    for column, (parameter, term) in enumerate(sought):
        if isinstance(term, Variable):
            if term.name in known:
                exact[column] = _comparable(parameter, known[term.name])
        elif parameter.type in ("path", "glob"):
            loose[column] = as_patterns(term.value)
        else:
            exact[column] = _comparable(parameter, term.value)

    hits = rows.hits
    if exact and hits:
        hits = _index(rows, sought, tuple(exact)).get(tuple(exact.values()), [])
    for column, wanted in loose.items():
        if sought[column].parameter.type == "path":
            hits = [hit for hit in hits if view.matches(str(hit.values[column]), wanted, hit.full_names)]
        else:
            hits = [hit for hit in hits if patterns.matches_name(wanted, str(hit.values[column]))]
    for first, second in combinations(range(len(sought)), 2):
        if sought[first].term == sought[second].term and second not in exact:
            hits = [hit for hit in hits if hit.values[first] == hit.values[second]]
    return hits


def _index(rows: Rows, sought: list[Argument], columns: tuple[int, ...]) -> dict[tuple[object, ...], list[Hit]]:
    if columns not in rows.indexes:
        index = rows.indexes[columns] = {}
        for hit in rows.hits:
            key = tuple(_comparable(sought[column].parameter, hit.values[column]) for column in columns)
            index.setdefault(key, []).append(hit)
    return rows.indexes[columns]


def _comparable(parameter: Parameter, value: object) -> object:
    """Logins have no letter case, and neither have the names of packages in their registries."""
    if parameter.type in ("person", "caseless"):
        return unicodedata.normalize("NFC", str(value)).strip().removeprefix("@").casefold()
    if parameter.type == "any" and isinstance(value, str) and Target.parse(value).is_package:
        return re.sub(r"[-_.]+", "-", value.casefold())
    return value


def bindings_for(
    hit: Hit, lookup: Lookup, sought: list[Argument], known: Bindings, chosen: Bindings
) -> Bindings | None:
    """The variables that a row binds. None if a capture disagrees with what its variable already holds."""
    bindings = {}
    for argument, value in zip(sought, hit.values, strict=True):
        if isinstance(argument.term, Variable) and argument.term.name not in known:
            bindings[argument.term.name] = value
    bindings |= chosen
    for group, variable in lookup.captures:
        value = (hit.captured or {}).get(group, "")
        bindings.setdefault(variable, value)
        if known.get(variable, bindings[variable]) != value:
            return None
    return bindings
