"""Groups and path patterns, which are worked out for all of an evaluation's paths before clingo starts."""

from collections.abc import Iterator
from typing import Literal

from repolaw.facts.view import View
from repolaw.languages.registry import scanner_of
from repolaw.model import patterns
from repolaw.model.actions import Action
from repolaw.model.conditions import Lookup, as_patterns
from repolaw.model.doubts import Weight
from repolaw.model.rules import Member, as_group
from repolaw.model.targets import PACKAGE_PREFIX, Target

Side = Literal["file", "target"]


def members_of(lookup: Lookup, view: View) -> tuple[Member, ...]:
    """A list of patterns is a group with one member, which has no name."""
    if lookup.fact in view.policy.groups:
        return view.policy.groups[lookup.fact].members
    return as_group(as_patterns(lookup.constant(1)))


def memberships(lookup: Lookup, paths: list[str], view: View) -> Iterator[tuple[str, str]]:
    """Each path that is in the group, with its member."""
    if lookup.fact in view.policy.groups:
        return _in_group(lookup.fact, paths, view)
    return _matching(as_patterns(lookup.constant(1)), paths, view)


def _in_group(group: str, paths: list[str], view: View) -> Iterator[tuple[str, str]]:
    if all(Target.parse(pattern).is_package for pattern in view.policy.groups[group].patterns):
        paths = list(filter(_has_an_import_name, paths))
    membership = view.group(group)
    for path in paths:
        for member in membership(path):
            yield path, member


def _has_an_import_name(path: str) -> bool:
    return path.startswith(PACKAGE_PREFIX) or path.endswith("/") or scanner_of(path) is not None


def _matching(wanted: tuple[str, ...], paths: list[str], view: View) -> Iterator[tuple[str, str]]:
    starts = patterns.possible_starts(wanted)
    for path in paths:
        if path.startswith(starts) and view.matches(path, wanted):
            yield path, ""


def memberships_by_name(lookup: Lookup, action: Action, view: View) -> tuple[str, ...]:
    if lookup.fact in view.policy.groups:
        return view.members(lookup.fact, action.target, action.full_names)
    if view.matches(action.target, as_patterns(lookup.constant(1)), action.full_names):
        return ("",)
    return ()


def behind_gaps(lookup: Lookup, action: Action, view: View) -> Iterator[tuple[Side, str, Weight]]:
    """For an action that stands for gaps: the members that its `file` or its `target` may be in."""
    members = members_of(lookup, view)
    for gap in view.gaps_behind(action):
        homes = targets = view.gap_reach.homes(members, action.file, gap)
        if action.kind == "import":
            targets = view.gap_reach.targets(members, action.file, gap)
        for member, weight in homes.items():
            yield "file", member, weight
        for member, weight in targets.items():
            yield "target", member, weight
