"""A rule's guard: the conditions that go by an action's kind and flags, and by the groups and patterns of its names."""

from collections.abc import Iterator, Mapping, Sequence

from repolaw.model.conditions import OWN, Constant, Lookup, Node, Variable, binds, lookups, variables
from repolaw.model.facts import Fact, Reads

_NAMES = frozenset(("target", "file"))
_STATIC: tuple[Reads, ...] = ("action", "name", "decisions", "arguments")


def guard_of(nodes: Sequence[Node], facts: Mapping[str, Fact]) -> tuple[Node, ...]:
    """They need not come first, so it does not matter in which order a rule's conditions are written."""
    kept = []
    bound = set(OWN)
    out_of_reach: set[str] = set()  # the variables that a condition outside the guard binds
    for node in nodes:
        if _goes_by_class(node, facts) and out_of_reach.isdisjoint(variables(node)):
            kept.append(node)
            bound |= binds(node)
        else:
            out_of_reach |= binds(node) - bound
    return tuple(kept)


def classifies(lookup: Lookup, facts: Mapping[str, Fact]) -> bool:
    """Whether it asks if one of the action's names is in a group, or matches a fixed pattern."""
    if facts[lookup.fact].reads != "name":
        return False
    subject, *rest = lookup.arguments
    if not isinstance(subject, Variable) or subject.name not in _NAMES or not _NAMES.isdisjoint(variables(tuple(rest))):
        return False
    return lookup.fact != "path.matches" or isinstance(rest[0], Constant)


def is_static(node: Node, facts: Mapping[str, Fact]) -> bool:
    """Whether the action's name and the team's decisions settle it."""
    return all(facts[lookup.fact].reads in _STATIC and lookup.fact != "instructed" for lookup in lookups(node))


def _goes_by_class(node: Node, facts: Mapping[str, Fact]) -> bool:
    return is_static(node, facts) and _NAMES.isdisjoint(_other_uses(node, facts))


def _other_uses(item: object, facts: Mapping[str, Fact]) -> Iterator[str]:
    """The variables that stand anywhere but in a lookup that classifies."""
    if isinstance(item, Lookup) and classifies(item, facts):
        return
    if lookups(item) and isinstance(item, tuple) and not isinstance(item, Lookup):
        for part in item:
            yield from _other_uses(part, facts)
    else:
        yield from variables(item)
