"""How to lift a rule: the exact instruction or exception, in words.

A `trail` is the actions from the top of a ruling down to the one that the rule is about.
"""

from repolaw.model.actions import FINDING_KINDS, Action
from repolaw.model.lifting import (
    adding_exception,
    exception_keys,
    gap_exception_for,
    gap_patterns,
    instruction_for,
    nearest_nameable,
)
from repolaw.model.rules import PROJECT
from repolaw.model.rulings import Bearing, Report
from repolaw.model.targets import UNKNOWN

Trail = tuple[Action, ...]

STRICT = "This rule is strict and has no exceptions."


def labelled(lift: str, label: str) -> str:
    if lift == STRICT:
        return lift
    return f"{label}: {lift}"


def for_objection(report: Report, trail: Trail, bearing: Bearing, path: str) -> str:
    action = trail[-1]
    if bearing.strength == "strict":
        return STRICT
    if bearing.strength == "instruction":
        return f"a person can run `repolaw instruct revoke {bearing.rule}`"
    if action.target == UNKNOWN and not exception_keys(action, path):
        return "write the target out, so that it can be judged"
    if report.gate and bearing.outcome == "undecided":
        return ""  # the way out is to supply the missing fact

    exception = adding_exception(bearing.rule, action, path, bearing.team)
    if report.gate and trail[0].kind == "merge":
        exception += ", on the base branch"
        if bearing.verb == "ask" and path:
            return f"an owner of {path} can approve, or {exception}"
        return exception
    instruction = _instruction(trail)
    if not instruction:
        return exception
    if action.kind in FINDING_KINDS:
        return f"{instruction}, or {exception}"
    return instruction


def for_unread_file(report: Report, trail: Trail, bearing: Bearing, path: str) -> str:
    acceptance = gap_acceptance(report, bearing, [path])
    if report.gate or bearing.strength == "strict":
        return acceptance
    if instruction := _instruction(trail):
        return f"{instruction}, or {acceptance}"
    return acceptance


def gap_acceptance(report: Report, bearing: Bearing, paths: list[str]) -> str:
    """How a team accepts that a rule cannot see into these files."""
    where = f"in {PROJECT}"
    if report.gate:
        where += ", on the base branch"
    if bearing.strength == "strict":
        return f"a strict rule has no exceptions; list {gap_patterns(paths)} under `ignore` {where}"
    return f"add {gap_exception_for(bearing.rule, paths)} to `exceptions` {where}"


def _instruction(trail: Trail) -> str:
    """An instruction for the innermost action that one can name, if there is any."""
    if action := nearest_nameable(trail):
        return f"a person can run `{instruction_for(trail[-1], action)}`"
    return ""
