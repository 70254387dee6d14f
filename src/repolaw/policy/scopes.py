"""What a rule's conditions say of the names of its files and commands, to tell people what it is about."""

from collections.abc import Sequence

from repolaw.model.conditions import AnyOf, Constant, Lookup, Node, Not, Step, Variable, as_patterns, lookups
from repolaw.model.facts import Fact
from repolaw.model.rules import Group

MARKS = {"file.generated": "generated", "file.vendored": "vendored"}  # each with the group that adds to it
TARGET_MATCHERS = {"path": "path.matches", "command": "command.fits", "ref": "ref.matches", "name": "name.matches"}
_SUBJECTS = (Variable("target"), Variable("file"))


def of_paths(steps: Sequence[Step], groups: dict[str, Group]) -> tuple[Node, ...]:
    """The conditions that go by a name, a mark or a kind alone. Whatever meets the rule meets these."""
    return _kept([step.node for step in steps], groups)


def _kept(nodes: Sequence[Node], groups: dict[str, Group]) -> tuple[Node, ...]:
    kept: list[Node] = []
    for node in nodes:
        if isinstance(node, AnyOf):
            branches = tuple(_kept(branch, groups) for branch in node.branches)
            if any(branches):
                kept.append(AnyOf(branches))
        elif _is_kept(node, groups):
            kept.append(node)
    return tuple(kept)


def _is_kept(node: Node, groups: dict[str, Group]) -> bool:
    if isinstance(node, Not):
        return _is_exact(node.body, groups)
    return isinstance(node, Lookup) and _goes_by_name(node, groups)


def _goes_by_name(lookup: Lookup, groups: dict[str, Group]) -> bool:
    if lookup.fact == "kind":
        return isinstance(lookup.arguments[-1], Constant)
    if lookup.fact == "path.matches":
        return lookup.arguments[0] in _SUBJECTS and isinstance(lookup.arguments[1], Constant)
    return (lookup.fact in groups or lookup.fact in MARKS) and lookup.arguments[0] in _SUBJECTS


def _is_exact(nodes: tuple[Node, ...], groups: dict[str, Group]) -> bool:
    """Under `not`, leaving a condition out, or a member open, would take too much out."""
    members = [member for lookup in lookups(nodes) if lookup.fact in groups for member in lookup.arguments[1:]]
    is_closed = all(isinstance(member, Constant) or member == Variable("_") for member in members)
    return is_closed and _kept(nodes, groups) == nodes


def commands(steps: Sequence[Step]) -> tuple[str, ...]:
    """The leading words that it picks commands by."""
    found: list[str] = []
    for lookup in lookups(tuple(step.node for step in steps if not isinstance(step.node, Not))):
        if lookup.fact in ("command.fits", "command.is") and isinstance(words := lookup.arguments[-1], Constant):
            found += as_patterns(words.value)
    return tuple(dict.fromkeys(found))


def ways_out(steps: Sequence[Step], facts: dict[str, Fact]) -> tuple[str, ...]:
    """In words, each plain condition on the command or the journal under which it does not hold."""
    found = []
    for step in steps:
        match step.node:
            case Not(body=(Lookup() as lookup,)) if facts[lookup.fact].reads in ("command", "journal"):
                said = _said(facts[lookup.fact], lookup)
                if "${" not in said:
                    found.append(said)
    return tuple(found)


def _said(fact: Fact, lookup: Lookup) -> str:
    """The fact's sentence with the constants filled in. A variable's placeholder stays."""
    said = fact.says
    for parameter, argument in zip(fact.parameters, lookup.arguments, strict=False):
        if isinstance(argument, Constant):
            values = " or ".join(f"`{each}`" for each in as_patterns(argument.value))
            said = said.replace("${" + parameter.name + "}", values)
    return said
