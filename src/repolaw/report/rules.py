"""The rules themselves, for `rules list`, and the results of their examples."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from repolaw.model.rules import VERBS, Rule
from repolaw.model.values import counted
from repolaw.report import table
from repolaw.report.items import safe

if TYPE_CHECKING:
    from repolaw.authoring.examples import Result

_FAMILIES = {
    **dict.fromkeys(VERBS, "verdict"),
    "warn": "consequence",
    "lower": "perception",
    "answer": "library",
}
_MOST_KINDS_NAMED = 4


def fields(rule: Rule) -> dict[str, Any]:
    source = None
    if rule.source:
        source = {key: value for key, value in rule.source._asdict().items() if value}
    return {
        "id": rule.id,
        "family": _FAMILIES[rule.verb],
        "verb": rule.verb,
        "kinds": rule.kinds,
        "strength": rule.strength,
        "status": rule.status,
        "overrides": rule.overrides,
        "needs": rule.needs,
        "inert": bool(rule.needs),
        "pack": rule.pack or None,
        "team": rule.team or None,
        "overridable": rule.overridable,
        "file": rule.place.file,
        "line": rule.place.line,
        "source": source,
    }


def kinds(rule: Rule) -> str:
    if len(rule.kinds) > _MOST_KINDS_NAMED:
        return f"{len(rule.kinds)} kinds"
    return ", ".join(rule.kinds)


def listing(rules: Sequence[Rule]) -> str:
    rows = [("rule", "says", "from", "state")]
    for rule in rules:
        rows.append((rule.id, _says(rule), _origin(rule), _state(rule)))
    return table.render(rows)


def _says(rule: Rule) -> str:
    says = f"{rule.verb} {kinds(rule)}"
    if rule.strength != "defeasible":
        says += f" ({rule.strength})"
    return says


def _origin(rule: Rule) -> str:
    if rule.pack or rule.copy_of:
        return rule.whose
    return str(rule.place)


def _state(rule: Rule) -> str:
    if rule.needs:
        return f"inactive until project.yaml declares {' and '.join(rule.needs)}"
    if rule.overridable:
        return f"{rule.status}, overridable"
    return rule.status


def result_fields(found: Sequence[Result]) -> dict[str, Any]:
    failed = [result for result in found if result.fault]
    return {
        "passed": len(found) - len(failed),
        "failed": len(failed),
        "examples": [_example_fields(result) for result in found],
    }


def _example_fields(result: Result) -> dict[str, Any]:
    return {
        "rule": result.rule,
        "name": result.example.name,
        **result.example.place._asdict(),
        "passed": not result.fault,
        "fault": result.fault or None,
    }


def results(found: Sequence[Result]) -> str:
    if not found:
        return "No rule has an example, so nothing was tested.\n  help: add `examples` to a rule\n"
    failed = [result for result in found if result.fault]
    lines = []
    for result in failed:
        lines.append(f"{result.example.place}  failed  {result.rule}")
        lines.append(f"  {safe(result.example.name)}")
        lines.append(f"  {safe(result.fault)}")
        lines.append("")
    examples = counted(len(found), "example")
    rules = counted(len({result.rule for result in found}), "rule")
    passed = len(found) - len(failed)
    lines.append(f"{examples} of {rules}: {passed} passed, {len(failed)} failed.")
    return "\n".join(lines) + "\n"
