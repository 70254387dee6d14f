"""Finds where a rule compares a path with text, or searches it for a regular expression, that no path can fit."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from repolaw.model.actions import FINDING_KINDS, target_shape
from repolaw.model.conditions import Comparison, Constant, Node, Variable, lookups
from repolaw.model.errors import Place
from repolaw.model.rules import Fault, Rule

# An import's target is a file or a package, and a Go package has a closing slash.
_PathSort = Literal["folder", "name", "file", "import target"]


class _Slip(NamedTuple):
    regex: str  # finds the slip in what the rule's author wrote
    why: str


_GLOB = _Slip(r"\*", "`==` takes no pattern; use `path.matches`")
_NOT_FROM_THE_ROOT = _Slip(
    r"^\./(?!pkg:|\?$)|//|\\|/\.\.?(/|$)",
    "a path is written from the root, with single `/` and no `./`",
)
_BARE_PACKAGE = _Slip(r"^[\w@-]+$", "a package is written with `pkg:` before it")
_OUTSIDE = _Slip(r"^/", "a path is written from the root, with no slash before it")
_SLIPS: dict[_PathSort, tuple[_Slip, ...]] = {
    "folder": (
        _Slip(r"./$", "a folder has no closing slash here"),
        _Slip(r"^$", "the root is `.`"),
        _GLOB,
        _NOT_FROM_THE_ROOT,
    ),
    "name": (
        _Slip(r"/", "a name is the last segment, and has no slash"),
        _GLOB,
    ),
    "file": (
        _Slip(r"./$", "a file's path has no closing slash; use `path.matches` for a folder"),
        _GLOB,
        _NOT_FROM_THE_ROOT,
    ),
    "import target": (_GLOB, _NOT_FROM_THE_ROOT),
}

# The same slips, as a regular expression would spell them.
_REGEX_NOT_FROM_THE_ROOT = _Slip(r"^\^\\\.\\?/(?![?*{])", "a path is written from the root, with no `./`")
_REGEX_OUTSIDE = _Slip(r"^\^\\?/(?![?*{])", _OUTSIDE.why)
_REGEX_CLOSING_SLASH = _Slip(r"/\$$", "it has no closing slash here")

# The facts whose last argument is a path.
_GIVES: dict[str, _PathSort] = {
    "path.folder": "folder",
    "path.name": "name",
    "changed": "file",
    "change.adds": "file",
    "change.deletes": "file",
}


def impossible_paths(rule: Rule) -> Iterator[Fault]:
    sorts = _path_variables(rule)
    for step in rule.steps:
        place = Place(rule.place.file, step.line)
        for sort, text in _compared(step.node, sorts):
            if why := _why_never_equal(rule, sort, text):
                yield Fault(place, "impossible-path", rule.id, f'no path can be equal to "{text}": {why}')
        for sort, regex in _searched(step.node, sorts):
            if why := _why_no_match(rule, sort, regex):
                yield Fault(place, "impossible-path", rule.id, f"no path can match '{regex}': {why}")


def _path_variables(rule: Rule) -> dict[str, _PathSort]:
    nodes = tuple(step.node for step in rule.steps)
    sorts: dict[str, _PathSort] = {"file": "file"}
    if all(target_shape(kind) == "path" for kind in rule.kinds):
        if "import" in rule.kinds:
            sorts["target"] = "import target"
        else:
            sorts["target"] = "file"
    for lookup in lookups(nodes):
        if lookup.fact not in _GIVES:
            continue
        path = lookup.arguments[-1]
        if isinstance(path, Variable):
            sorts[path.name] = _GIVES[lookup.fact]
    for left, right in _equal_variables(nodes):
        if sort := sorts.get(left) or sorts.get(right):
            sorts.setdefault(left, sort)
            sorts.setdefault(right, sort)
    return sorts


def _equal_variables(nodes: tuple[Node, ...]) -> Iterator[tuple[str, str]]:
    for operator, left, right in _equalities(nodes):
        if operator == "==" and isinstance(left, Variable) and isinstance(right, Variable):
            yield left.name, right.name


def _equalities(item: object) -> Iterator[Comparison]:
    """Every `==` and `!=` in a node or a tuple of them, however deep."""
    if isinstance(item, Comparison) and item.operator in ("==", "!="):
        yield item
    if isinstance(item, tuple):
        for part in item:
            yield from _equalities(part)


def _compared(node: Node, sorts: dict[str, _PathSort]) -> Iterator[tuple[_PathSort, str]]:
    """Each constant that a path is compared with."""
    for _, left, right in _equalities(node):
        for side, other in ((left, right), (right, left)):
            if isinstance(side, Variable) and side.name in sorts and isinstance(other, Constant):
                yield sorts[side.name], str(other.value)
    for lookup in lookups(node):
        if lookup.fact not in ("path.folder", "path.name"):
            continue
        value = lookup.arguments[-1]
        if isinstance(value, Constant):
            yield _GIVES[lookup.fact], str(value.value)


def _searched(node: Node, sorts: dict[str, _PathSort]) -> Iterator[tuple[_PathSort, str]]:
    """Each regular expression that `=~` looks for in a path."""
    for lookup in lookups(node):
        if lookup.fact != "matches":
            continue
        subject, regex = lookup.arguments
        if isinstance(subject, Variable) and subject.name in sorts and isinstance(regex, Constant):
            yield sorts[subject.name], str(regex.value)


def _why_never_equal(rule: Rule, sort: _PathSort, text: str) -> str:
    slips = list(_SLIPS[sort])
    if _stays_inside(rule):
        slips.append(_OUTSIDE)
    if sort == "import target" and rule.kinds == ("import",):
        slips.append(_BARE_PACKAGE)
    return _first_slip(slips, text)


def _why_no_match(rule: Rule, sort: _PathSort, regex: str) -> str:
    if "|" in regex:  # another alternative may match
        return ""
    slips = [_REGEX_NOT_FROM_THE_ROOT]
    if _stays_inside(rule):
        slips.append(_REGEX_OUTSIDE)
    if sort != "import target":
        slips.append(_REGEX_CLOSING_SLASH)
    return _first_slip(slips, regex)


def _first_slip(slips: list[_Slip], text: str) -> str:
    for slip in slips:
        if re.search(slip.regex, text):
            return slip.why
    return ""


def _stays_inside(rule: Rule) -> bool:
    """Whether the rule meets only paths of the repository. An agent can write outside the root."""
    return set(rule.kinds) <= set(FINDING_KINDS)
