"""What no rule answered, by how often it recurs, with a rule drafted for each."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

from repolaw.model.actions import KINDS, OWN_KIND, Action
from repolaw.model.errors import RepolawError
from repolaw.model.patterns import escape
from repolaw.model.rulings import Report
from repolaw.model.values import now, show_date
from repolaw.policy.baseline import scalar
from repolaw.store import log
from repolaw.store.folders import digest

_LONGEST_TARGET = 300
_LONGEST_ID = 40
_GLOB_SYNTAX = r"[][{}]|^!"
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
    """Log a question that no rule answered. If the log cannot be written, only the record is lost."""
    gaps = []
    for part in report.rulings[0].walk():
        if part.own == "undetermined" and not part.circle:
            gaps.append([part.action.kind, _logged_target(part.action)])
    if not gaps:
        return
    kind, target = gaps[0]
    with suppress(RepolawError, OSError):
        log.add(root, kind=kind, target=target, verdict=report.verdict, cause="gap", rules={}, gaps=gaps)


def _logged_target(action: Action) -> str:
    """Of a command, only the program is logged."""
    target = action.target
    if action.kind in ("shell", "run"):
        target, _, _ = target.partition(" ")
    return target[:_LONGEST_TARGET]


def grouped(entries: list[dict[str, Any]]) -> list[Gap]:
    counts: Counter[tuple[str, str]] = Counter()
    latest = {}
    for entry in entries:
        for kind, target in entry.get("gaps", ()):
            if kind == "consult":
                target = " ".join(target.casefold().split())
            counts[kind, target] += 1
            latest[kind, target] = entry

    gaps = []
    for (kind, target), times in counts.most_common():
        draft = _draft(kind, target, latest[kind, target])
        gaps.append(Gap(kind, target, times, draft))
    return gaps


def _draft(kind: str, target: str, entry: dict[str, Any]) -> str:
    if kind != "consult":
        return _RULE.format(kind=kind, target=scalar(_pattern_for(kind, target)))
    return _ENTRY.format(
        id=_entry_id(target),
        target=scalar(target),
        type=scalar(entry.get("type") or "interpretation"),
        domain=scalar(entry.get("domain") or "all"),
        agent=scalar(entry.get("agent") or "output_ingestion"),
        today=show_date(now()),
    )


def _pattern_for(kind: str, target: str) -> str:
    if KINDS.get(kind, OWN_KIND).target == "path":
        return escape(target)
    return re.sub(_GLOB_SYNTAX, "?", target)  # globs for names have no escapes


def _entry_id(text: str) -> str:
    id = re.sub(r"[^a-z0-9]+", "_", text)
    id = id[:_LONGEST_ID].strip("_")
    if not id:
        id = digest(ascii(text).encode())[:8]
    if not id[:1].isalpha():
        id = f"entry_{id}"
    return id
