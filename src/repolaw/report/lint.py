"""`rules lint`, as text and as JSON."""

from typing import Any

from repolaw.model.rules import Fault
from repolaw.model.values import counted
from repolaw.report.items import safe_lines


def fields(faults: list[Fault]) -> dict[str, Any]:
    return {
        "faults": [_fault_fields(fault) for fault in faults if fault.kind != "undecided"],
        "undecided": [_fault_fields(fault) for fault in faults if fault.kind == "undecided"],
    }


def _fault_fields(fault: Fault) -> dict[str, Any]:
    others = fault._asdict()
    del others["place"]
    return fault.place._asdict() | others


def render(faults: list[Fault]) -> str:
    lines = []
    for fault in faults:
        lines.append(f"{fault.place}  {fault.kind}  {fault.rule}".rstrip())
        lines.append(f"  {fault.message}")
        if fault.witness:
            lines.append(f"  for example: {fault.witness}")
        lines.append("")
    lines.append(_summary(faults))
    return safe_lines(lines)


def _summary(faults: list[Fault]) -> str:
    undecided = [fault for fault in faults if fault.kind == "undecided"]
    certain = len(faults) - len(undecided)
    summary = "No faults"
    if certain:
        summary = counted(certain, "fault")
    if undecided:
        summary += f"; {len(undecided)} could not be decided"
    return summary + "."
