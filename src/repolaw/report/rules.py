"""The rules themselves, for `rules list`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from repolaw.model.rules import VERBS, Rule
from repolaw.model.values import counted
from repolaw.report import table
from repolaw.report.items import safe

if TYPE_CHECKING:
    from repolaw.authoring.examples import Result

_FAMILIES = {**dict.fromkeys(VERBS, "verdict"), "warn": "consequence", "lower": "perception", "answer": "library"}


def fields(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "family": _FAMILIES[rule.verb],
        **{key: getattr(rule, key) for key in ("verb", "kinds", "strength", "status", "overrides", "needs")},
        "inert": bool(rule.needs),
        "pack": rule.pack or None,
        "file": rule.place.file,
        "line": rule.place.line,
        "source": rule.source and {key: value for key, value in rule.source._asdict().items() if value},
    }


def kinds(rule: Rule) -> str:
    return ", ".join(rule.kinds) if len(rule.kinds) < 5 else f"{len(rule.kinds)} kinds"


def listing(rules: Sequence[Rule]) -> str:
    rows = [("rule", "says", "from", "state")]
    for rule in rules:
        state = f"inert until project.yaml declares {' and '.join(rule.needs)}" if rule.needs else rule.status
        strength = f" ({rule.strength})" * (rule.strength != "defeasible")
        rows.append(
            (
                rule.id,
                f"{rule.verb} {kinds(rule)}{strength}",
                f"pack {rule.pack}" if rule.pack else str(rule.place),
                state,
            )
        )
    return table.render(rows)


def result_fields(found: Sequence[Result]) -> dict[str, Any]:
    listed = [
        {"rule": id, "name": example.name, **example.place._asdict(), "passed": not fault, "fault": fault or None}
        for id, example, fault in found
    ]
    passed = sum(not result.fault for result in found)
    return {"passed": passed, "failed": len(found) - passed, "examples": listed}


def results(found: Sequence[Result]) -> str:
    if not found:
        return "No rule has an example, so nothing was tested.\n  help: add `examples` to a rule\n"
    failed = [f"{e.place}  failed  {id}\n  {safe(e.name)}\n  {safe(fault)}\n\n" for id, e, fault in found if fault]
    tested = counted(len({result.rule for result in found}), "rule")
    return (
        "".join(failed)
        + f"{counted(len(found), 'example')} of {tested}: {len(found) - len(failed)} passed, {len(failed)} failed.\n"
    )
