"""The conditions that keep a rule to a team's folder, or out of it."""

from collections.abc import Iterator, Sequence

from repolaw.model import patterns, team_paths
from repolaw.model.actions import CHANGE_KINDS, KINDS_WITH_A_FILE, Kind
from repolaw.model.conditions import AnyOf, Constant, Lookup, Node, Not, Variable, as_patterns
from repolaw.model.facts import Fact

_BY_TARGET = ("keep", "write", "delete", "read", "discard")
_BY_COMMAND = ("run", "install", "kill", "service", "send", "publish", "deploy")
IN_A_FOLDER = (*_BY_TARGET, *KINDS_WITH_A_FILE, *CHANGE_KINDS, *_BY_COMMAND)
_UNDER_IGNORE = ("keep", *KINDS_WITH_A_FILE)


def inside(folder: str, kinds: Sequence[Kind], *, wholly: bool) -> Node:
    """A change is in each folder that it touches, and `wholly` in one only if it touches nothing else.

    The repository as a whole is in every folder, and wholly in none.
    """
    branches = {kind: tuple(_conditions(folder, kind, wholly=wholly)) for kind in kinds}
    return by_kind(branches)


def _conditions(folder: str, kind: Kind, *, wholly: bool) -> Iterator[Node]:
    below = team_paths.everything_in(folder)
    if kind in (*_BY_TARGET, *KINDS_WITH_A_FILE):
        yield _matches(kind, (below,))
    elif kind in _BY_COMMAND:
        yield Lookup("command.runs_in", (Constant(below),))
    elif kind in CHANGE_KINDS:
        if kind == "push":  # deleting a ref changes no file
            yield Not((Lookup("is", (Constant("deletes"),)),))
        yield Lookup("changed", (Constant(below),))
        if wholly:
            yield Not((Lookup("changed", (Constant(("*", f"!{below}")),)),))
    elif kind == "repo" and not wholly:
        yield Lookup("always", ())
    else:
        yield Not((Lookup("always", ()),))


def not_ignored(ignore: tuple[str, ...], kinds: Sequence[Kind]) -> Node | None:
    """For the `ignore` of a team or a pack, which keeps only its own rules away from those files."""
    branches: dict[Kind, tuple[Node, ...]] = dict.fromkeys(kinds, ())
    for kind in kinds:
        if kind in _UNDER_IGNORE:
            branches[kind] = (Not((_matches(kind, ignore),)),)
    if not ignore or not any(branches.values()):
        return None
    return by_kind(branches)


def _subject(kind: Kind) -> Variable:
    if kind in KINDS_WITH_A_FILE:
        return Variable("file")
    return Variable("target")


def _matches(kind: Kind, wanted: tuple[str, ...]) -> Lookup:
    return Lookup("path.matches", (_subject(kind), Constant(wanted)))


def by_kind(branches: dict[Kind, tuple[Node, ...]]) -> Node:
    """One condition, which asks of each kind of action what its branch does."""
    first, *others = set(branches.values())
    if not others and len(first) == 1:
        return first[0]
    return AnyOf(tuple((Lookup("kind", (Constant(kind),)), *nodes) for kind, nodes in branches.items()))


def patterns_outside(folder: str, nodes: Sequence[Node], kinds: Sequence[Kind]) -> list[str]:
    """Those that a rule asks the action's own file to match, and that nothing in the folder can."""
    subjects = {_subject(kind) for kind in kinds}
    found = []
    for node in nodes:
        if isinstance(node, Lookup) and _matches_own_file(node, subjects) and isinstance(node.arguments[1], Constant):
            found += patterns.positive_choices(as_patterns(node.constant(1)))
    return [choice for choice in found if team_paths.lies_apart(folder, choice)]


def _matches_own_file(lookup: Lookup, subjects: set[Variable]) -> bool:
    return lookup.fact == "path.matches" and subjects == {lookup.arguments[0]}


def is_tied_to(folder: str, nodes: Sequence[Node], kinds: Sequence[Kind], facts: dict[str, Fact]) -> bool:
    """Whether a rule already asks for a file in the folder: the action's own, or one that has been changed or read."""
    subjects = {_subject(kind) for kind in kinds if kind in (*_BY_TARGET, *KINDS_WITH_A_FILE)}
    for node in nodes:
        if not isinstance(node, Lookup) or not node.arguments or not isinstance(node.arguments[-1], Constant):
            continue
        fact = facts[node.fact]
        is_own_file = _matches_own_file(node, subjects)
        is_edited = not subjects and fact.reads in ("change", "journal") and fact.parameters[-1].type == "path"
        if (is_own_file or is_edited) and team_paths.lies_within(folder, as_patterns(node.constant(-1))):
            return True
    return False
