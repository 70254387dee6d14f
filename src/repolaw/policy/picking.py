"""Whether a rule picks its files out, or sweeps over whatever is there. Only the first kind fails for a gap."""

from collections.abc import Iterator, Sequence

from repolaw.model.conditions import (
    AnyOf,
    Comparison,
    Constant,
    Lookup,
    Node,
    Step,
    Template,
    Variable,
    counts,
    lookups,
    variables,
)
from repolaw.model.rules import Fact, Group

_SUBJECTS = {"target", "file"}


def _required(nodes: Sequence[Node]) -> Iterator[Node]:
    """The conditions that let an action in. One under `not` only takes some out."""
    for node in nodes:
        if isinstance(node, AnyOf):
            for branch in node.branches:
                yield from _required(branch)
        elif isinstance(node, Lookup | Comparison):
            yield node
        if isinstance(node, Comparison):
            for count in (*counts(node.left), *counts(node.right)):
                yield from _required(count.body)


def picks(steps: Sequence[Step], kinds: tuple[str, ...], facts: dict[str, Fact]) -> bool:
    nodes = tuple(step.node for step in steps)
    if any(_names_a_file(lookup, facts) for lookup in lookups(nodes)):
        return True
    subjects = _SUBJECTS | {name for lookup in lookups(nodes) for name in _files_read(lookup, facts)}
    return any(_narrows(node, subjects, kinds, facts) for node in _required(nodes))


def _names_a_file(lookup: Lookup, facts: dict[str, Fact]) -> bool:
    return bool(facts[lookup.fact].can_read) and isinstance(lookup.arguments[0], Constant | Template)


def _files_read(lookup: Lookup, facts: dict[str, Fact]) -> set[str]:
    return variables(lookup.arguments[0]) if facts[lookup.fact].can_read else set()


def _narrows(node: Node, subjects: set[str], kinds: tuple[str, ...], facts: dict[str, Fact]) -> bool:
    if isinstance(node, Comparison):
        return node.operator == "==" and bool({node.left, node.right} & set(map(Variable, subjects)))
    assert isinstance(node, Lookup)
    fact = facts[node.fact]
    if kinds == ("import",) and fact.scope == "the name" and node.arguments[0] == Variable("target"):
        # For a gap, how likely it is to lead into the group or pattern is weighed there.
        return node.fact == "path.matches" and not isinstance(node.arguments[1], Constant)
    return fact.scope in ("the name", "its arguments", "the decisions") and bool(variables(node) & subjects)


def patterns(steps: Sequence[Step], groups: dict[str, Group]) -> tuple[str, ...]:
    found: list[str] = []
    for node in _required([step.node for step in steps]):
        if not isinstance(node, Lookup):
            continue
        if node.fact in groups:
            found += [text for member in groups[node.fact].members for text in member.patterns]
        elif node.fact == "path.matches" and isinstance(wanted := node.arguments[1], Constant):
            found += wanted.value if isinstance(wanted.value, tuple) else [str(wanted.value)]
    return tuple(text for text in found if not text.startswith(("!", "pkg:")))
