"""`rules test`, as text and as JSON."""

from collections.abc import Sequence
from typing import Any

from repolaw.authoring.examples import Result
from repolaw.model.values import counted
from repolaw.report.items import safe


def fields(found: Sequence[Result]) -> dict[str, Any]:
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


def render(found: Sequence[Result]) -> str:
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
