"""A rule's conditions as a formula about one action, in which the same thing is spelt the same in any policy."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, TypeVar

from repolaw.model.values import Value

_Item = TypeVar("_Item")


@dataclass(frozen=True, eq=False)
class Piece:
    """A term or a formula. Large ones are compared often, so each keeps its hash."""

    @cached_property
    def contents(self) -> tuple[Any, ...]:
        return tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def _hash(self) -> int:
        return hash((type(self).__name__, self.contents))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        return isinstance(other, type(self)) and self._hash == other._hash and self.contents == other.contents

    @cached_property
    def free(self) -> frozenset["Var"]:
        """The variables that nothing inside it binds. The action's own names do not count."""
        if isinstance(self, Var):
            return frozenset([self]) - {TARGET, FILE}
        inside = frozenset[Var]().union(*(piece.free for piece in _pieces_in(self.contents)))
        return inside.difference(getattr(self, "bound", ()))

    def walk(self) -> Iterator["Piece"]:
        yield self
        for piece in _pieces_in(self.contents):
            yield from piece.walk()


def _pieces_in(items: tuple[Any, ...]) -> Iterator[Piece]:
    for item in items:
        if isinstance(item, Piece):
            yield item
        elif isinstance(item, tuple):
            yield from _pieces_in(item)


def renamed(item: _Item, names: Mapping["Var", "Var"]) -> _Item:
    found: Any = item
    if isinstance(item, Var):
        found = names.get(item, item)
    elif isinstance(item, Piece):
        found = type(item)(*renamed(item.contents, names))
    elif isinstance(item, tuple) and any(_pieces_in(item)):
        found = tuple(renamed(each, names) for each in item)
    result: _Item = found
    return result


# Terms


@dataclass(frozen=True, eq=False)
class Var(Piece):
    name: str
    number: int = 0


@dataclass(frozen=True, eq=False)
class Const(Piece):
    value: Value


@dataclass(frozen=True, eq=False)
class Patterns(Piece):
    """An argument that stands for all that it matches."""

    listed: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Apply(Piece):
    """The value of a fact, of a sum or of a text with variables in it."""

    function: str
    arguments: tuple["Term", ...] = ()
    setting: Hashable = None  # what else in the policy it goes by


@dataclass(frozen=True, eq=False)
class Size(Piece):
    """How many values of the bound variables make the body true."""

    bound: tuple[Var, ...]
    body: "Formula"


Term = Var | Const | Patterns | Apply | Size

TARGET = Var("target")
FILE = Var("file")
TODAY = Apply("today")  # what ends an exception

# Formulas


@dataclass(frozen=True, eq=False)
class And(Piece):
    parts: tuple["Formula", ...]


@dataclass(frozen=True, eq=False)
class Or(Piece):
    parts: tuple["Formula", ...]


@dataclass(frozen=True, eq=False)
class Neg(Piece):
    part: "Formula"


@dataclass(frozen=True, eq=False)
class Exists(Piece):
    bound: tuple[Var, ...]
    body: "Formula"


@dataclass(frozen=True, eq=False)
class AtLeast(Piece):
    number: int
    size: Size


@dataclass(frozen=True, eq=False)
class Holds(Piece):
    fact: str
    arguments: tuple[Term, ...] = ()
    captures: tuple[tuple[str, Term], ...] = ()
    setting: Hashable = None
    cuts: frozenset[Hashable] = frozenset()  # the exceptions that cut its chains of imports


@dataclass(frozen=True, eq=False)
class Within(Piece):
    """A path matches a list of patterns, and none of the earlier lists."""

    path: Term
    listed: tuple[str, ...]
    earlier: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True, eq=False)
class Compare(Piece):
    """A constant stands on the right."""

    sign: str
    left: Term
    right: Term


@dataclass(frozen=True, eq=False)
class HasValue(Piece):
    term: Term


@dataclass(frozen=True, eq=False)
class Excused(Piece):
    """Some entries, such as those of the baseline, cover every match of a rule."""

    by: str
    rule: str
    matches: Hashable
    entries: frozenset[Hashable]


Formula = And | Or | Neg | Exists | AtLeast | Holds | Within | Compare | HasValue | Excused

TRUE = And(())
FALSE = Or(())
SEVERAL_FILES = Holds("the import is of a folder whose files match different patterns")
UNKNOWN_TARGET = Holds("the target cannot be known")
NO_GAP = Holds("all of the file is read")  # it is true or undecided
CAPTURED_MEMBER = "the group that captures"  # a fact about a path, patterns with `{name}`, and that name


def all_of(parts: Iterable[Formula]) -> Formula:
    flat = dict.fromkeys(each for part in parts for each in (part.parts if isinstance(part, And) else [part]))
    if FALSE in flat:
        return FALSE
    if len(flat) == 1:
        return next(iter(flat))
    return And(tuple(flat))


def any_of(parts: Iterable[Formula]) -> Formula:
    flat = dict.fromkeys(each for part in parts for each in (part.parts if isinstance(part, Or) else [part]))
    if TRUE in flat:
        return TRUE
    if len(flat) == 1:
        return next(iter(flat))
    return Or(tuple(flat))


def negated(part: Formula) -> Formula:
    if part in (TRUE, FALSE):
        return truth(part == FALSE)
    return Neg(part)


def truth(value: bool) -> Formula:
    return TRUE if value else FALSE


def exists(variables: frozenset[Var], body: Formula) -> Formula:
    """Each variable is bound as far in as it can be, which leaves the most for clingo to reason about."""
    variables &= body.free
    if not variables:
        return body
    if isinstance(body, Or):
        return any_of(exists(variables, part) for part in body.parts)
    if isinstance(body, And) and len(groups := _connected(variables, body.parts)) > 1:
        return all_of(exists(variables, all_of(group)) for group in groups)
    in_order = dict.fromkeys(piece for piece in body.walk() if isinstance(piece, Var) and piece in variables)
    return in_standard_names(Exists(tuple(in_order), body))


def _connected(variables: frozenset[Var], parts: tuple[Formula, ...]) -> list[list[Formula]]:
    """The parts, in sets that share none of these variables."""
    groups: list[list[Formula]] = []
    for part in parts:
        linked = [group for group in groups if any(each.free & part.free & variables for each in group)]
        members = {part, *(each for group in linked for each in group)}
        groups = [group for group in groups if group not in linked]
        groups.append([each for each in parts if each in members])
    return groups


def in_standard_names(piece: _Item) -> _Item:
    """A variable is named for the fact that binds it, and numbered here once nothing outside can meet it."""
    assert isinstance(piece, Piece)
    if piece.free:
        return piece
    names: dict[Var, Var] = {}
    for each in piece.walk():
        if isinstance(each, Var) and each.free and each not in names:
            names[each] = Var(each.name, -1 - sum(other.name == each.name for other in names))
    return renamed(piece, names)


def atoms_of(formula: Formula) -> Iterator[Formula]:
    """The parts that clingo sees only as true or not."""
    if isinstance(formula, And | Or):
        for part in formula.parts:
            yield from atoms_of(part)
    elif isinstance(formula, Neg):
        yield from atoms_of(formula.part)
    else:
        yield formula


def calls_in(piece: Piece) -> Iterator[tuple[str, tuple[Term, ...]]]:
    """The name and the arguments of each fact and each function, however deep."""
    for each in piece.walk():
        if isinstance(each, Holds):
            yield each.fact, each.arguments
        elif isinstance(each, Apply):
            yield each.function, each.arguments


def is_a_test(atom: Formula) -> bool:
    """Whether it only asks for the value of one quantity."""
    return isinstance(atom, HasValue) or (isinstance(atom, Compare) and isinstance(atom.right, Const))


def quantity_of(test: Formula) -> Term:
    assert isinstance(test, HasValue | Compare)
    return test.term if isinstance(test, HasValue) else test.left
