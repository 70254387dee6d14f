"""Whether a rule picks its files out, or sweeps over whatever is there. Only the first kind fails for a gap."""

from collections.abc import Iterator, Sequence

from repolaw.model.conditions import (
    AnyOf,
    Comparison,
    Constant,
    Lookup,
    Node,
    Step,
    Variable,
    counts,
    lookups,
    variables,
)
from repolaw.model.facts import Fact
from repolaw.model.rules import Group
from repolaw.model.targets import PACKAGE_PREFIX


def picks(steps: Sequence[Step], kinds: tuple[str, ...], facts: dict[str, Fact]) -> bool:
    nodes = tuple(step.node for step in steps)
    subjects = {"target", "file"}  # the variables that stand for the rule's files
    for lookup in lookups(nodes):
        if not facts[lookup.fact].can_read:
            continue
        file = lookup.arguments[0]
        if not isinstance(file, Variable):  # the rule names the file that it reads
            return True
        subjects.add(file.name)
    return any(_narrows(node, subjects, kinds, facts) for node in _required(nodes))


def patterns(steps: Sequence[Step], groups: dict[str, Group]) -> tuple[str, ...]:
    """The path patterns by which a rule picks its files."""
    found = []
    for node in _required([step.node for step in steps]):
        if isinstance(node, Lookup):
            found += _patterns_asked_about(node, groups)
    return tuple(text for text in found if not text.startswith(("!", PACKAGE_PREFIX)))


def _required(nodes: Sequence[Node]) -> Iterator[Lookup | Comparison]:
    """The conditions that let an action in. One under `not` only takes some out."""
    for node in nodes:
        if isinstance(node, AnyOf):
            for branch in node.branches:
                yield from _required(branch)
        elif isinstance(node, Lookup):
            yield node
        elif isinstance(node, Comparison):
            yield node
            for count in counts(node.left) + counts(node.right):
                yield from _required(count.body)


def _narrows(node: Lookup | Comparison, subjects: set[str], kinds: tuple[str, ...], facts: dict[str, Fact]) -> bool:
    if isinstance(node, Comparison):
        compared = {side.name for side in (node.left, node.right) if isinstance(side, Variable)}
        return node.operator == "==" and not compared.isdisjoint(subjects)
    fact = facts[node.fact]
    if kinds == ("import",) and fact.reads == "name" and node.arguments[0] == Variable("target"):
        # A group or a fixed pattern does not count here: each gap is weighed by how likely it is to lead into it.
        return node.fact == "path.matches" and _fixed_patterns(node) is None
    is_about_a_subject = not variables(node).isdisjoint(subjects)
    return fact.reads in ("name", "arguments", "decisions") and is_about_a_subject


def _patterns_asked_about(lookup: Lookup, groups: dict[str, Group]) -> list[str]:
    if lookup.fact in groups:
        return groups[lookup.fact].patterns
    if lookup.fact == "path.matches":
        return _fixed_patterns(lookup) or []
    return []


def _fixed_patterns(path_matches: Lookup) -> list[str] | None:
    """None if the pattern depends on a variable."""
    _, pattern = path_matches.arguments
    if not isinstance(pattern, Constant):
        return None
    if isinstance(pattern.value, tuple):
        return list(pattern.value)
    return [str(pattern.value)]
