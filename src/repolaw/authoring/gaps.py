"""What no rule answered, by how often it recurs, with a rule drafted for each."""

import re
from collections import Counter
from typing import Any, NamedTuple

from repolaw.model.actions import target_shape
from repolaw.model.patterns import escape
from repolaw.model.values import digest, now, show_date
from repolaw.policy.baseline import scalar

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
    if target_shape(kind) == "path":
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
