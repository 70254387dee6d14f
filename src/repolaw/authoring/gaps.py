"""What no rule answered, by how often it recurs, with a rule drafted for each."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

from repolaw.model.actions import KINDS, OWN_KIND
from repolaw.model.errors import RepolawError
from repolaw.model.patterns import escape
from repolaw.model.rulings import Report
from repolaw.model.values import now, show_date
from repolaw.policy.baseline import scalar
from repolaw.store import log
from repolaw.store.folders import digest

_RULE = """\
- id: {kind}-needs-a-person
  ask: {kind}  # or permit, or forbid
  target: [{target}]
  status: under_review
"""
_ENTRY = """\
rule_id: {id}
name: {target}
type: {type}
domain: {domain}
applies_to:
  agent: {agent}
  triggers: [{target}]
conditions: []
action: {{channel: audit-log}}  # what an expert would do
confidence_framework: ""
rationale: ""
declared_by: ""
declared_date: {today}
last_reviewed: {today}
status: under_review
"""


class Gap(NamedTuple):
    kind: str
    target: str
    times: int
    draft: str


def record(root: str, report: Report) -> None:
    """Log a question that no rule answered. A command goes by its program, and a full disk costs only the record."""
    actions = [part.action for part in report.rulings[0].walk() if part.own == "undetermined" and not part.circle]
    found = [
        [each.kind, (each.target.partition(" ")[0] if each.kind in ("shell", "run") else each.target)[:300]]
        for each in actions
    ]
    if found:
        with suppress(RepolawError, OSError):
            log.add(
                root, kind=found[0][0], target=found[0][1], verdict=report.verdict, cause="gap", rules={}, gaps=found
            )


def grouped(entries: list[dict[str, Any]]) -> list[Gap]:
    seen: Counter[tuple[str, str]] = Counter()
    latest = {}
    for entry in entries:
        for kind, target in entry.get("gaps", ()):
            seen[key := (kind, " ".join(target.casefold().split()) if kind == "consult" else target)] += 1
            latest[key] = entry
    return [
        Gap(kind, target, times, _draft(kind, target, latest[kind, target]))
        for (kind, target), times in seen.most_common()
    ]


def _draft(kind: str, target: str, entry: dict[str, Any]) -> str:
    if kind != "consult":
        pattern = escape(target) if KINDS.get(kind, OWN_KIND).target == "path" else re.sub(r"[][{}]|^!", "?", target)
        return _RULE.format(kind=kind, target=scalar(pattern))
    id = re.sub(r"[^a-z0-9]+", "_", target)[:40].strip("_") or digest(ascii(target).encode())[:8]
    defaults = {"type": "interpretation", "domain": "all", "agent": "output_ingestion"}
    asked = {key: scalar(entry.get(key) or default) for key, default in defaults.items()}
    return _ENTRY.format(
        id=id if id[:1].isalpha() else f"entry_{id}", target=scalar(target), today=show_date(now()), **asked
    )
