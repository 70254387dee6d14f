"""GitLab's code quality report."""

import json

from repolaw.model.rulings import Report
from repolaw.report import items
from repolaw.report.items import safe

_SEVERITIES = {"forbidden": "critical", "suspended": "blocker", "undetermined": "major", "unknown": "major"}


def render(report: Report, prefix: str) -> str:
    entries = [
        {
            "description": safe(item.sentence),
            "check_name": item.rule or item.level,
            "fingerprint": fingerprint,
            "severity": _SEVERITIES.get(item.level, "info"),
            "location": {"path": safe(path), "lines": {"begin": line}},
        }
        for item, fingerprint in items.fingerprinted(items.items(report))
        for path, line in [item.anchor(prefix)]
    ]
    return json.dumps(entries) + "\n"
