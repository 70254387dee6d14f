"""GitLab's code quality report."""

import json
from typing import Any

from repolaw.model.rulings import Report
from repolaw.report import items
from repolaw.report.items import Item, Level, safe

_SEVERITIES: dict[Level, str] = {
    "forbidden": "critical",
    "suspended": "blocker",
    "undetermined": "major",
    "unknown": "major",
}


def _entry(item: Item, fingerprint: str, prefix: str) -> dict[str, Any]:
    path, line = item.anchor(prefix)
    return {
        "description": safe(item.sentence),
        "check_name": item.label,
        "fingerprint": fingerprint,
        "severity": _SEVERITIES.get(item.level, "info"),
        "location": {"path": safe(path), "lines": {"begin": line}},
    }


def render(report: Report, prefix: str) -> str:
    found = items.items(report)
    entries = [_entry(item, fingerprint, prefix) for item, fingerprint in items.fingerprinted(found)]
    return json.dumps(entries) + "\n"
