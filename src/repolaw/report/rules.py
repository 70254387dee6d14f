"""`rules list`, as text and as JSON."""

from collections.abc import Sequence
from typing import Any

from repolaw.model.rules import VERBS, Rule
from repolaw.report import table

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


def _kinds(rule: Rule) -> str:
    if len(rule.kinds) > _MOST_KINDS_NAMED:
        return f"{len(rule.kinds)} kinds"
    return ", ".join(rule.kinds)


def listing(rules: Sequence[Rule]) -> str:
    rows = [("rule", "says", "from", "state")]
    for rule in rules:
        rows.append((rule.id, _says(rule), _origin(rule), _state(rule)))
    return table.render(rows)


def _says(rule: Rule) -> str:
    says = f"{rule.verb} {_kinds(rule)}"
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
