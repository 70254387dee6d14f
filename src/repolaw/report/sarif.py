"""SARIF 2.1.0, as GitHub code scanning takes it."""

import json
import re
from typing import Any
from urllib.parse import quote

from repolaw import __version__
from repolaw.model.rulings import Report
from repolaw.report import items
from repolaw.report.items import Item, safe

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def _text(text: str) -> dict[str, str]:
    """In a SARIF message, brackets make a link."""
    return {"text": re.sub(r"([\[\]]|\\(?=\\*[\[\]]))", r"\\\1", safe(text))}


def _rule(item: Item) -> dict[str, Any]:
    said = (safe(items.prose(item.source.quote)) if item.source else "") or item.rule or item.level
    return {
        "id": item.rule or item.level,
        "shortDescription": _text(said[:500]),
        "fullDescription": _text(said[:500]),
        "help": _text(item.remedy or said),
    }


def _result(item: Item, fingerprint: str, prefix: str) -> dict[str, Any]:
    path, line = item.anchor(prefix)
    location = {
        "artifactLocation": {"uri": quote(path, errors="surrogateescape")},
        "region": {"startLine": line, "endLine": line},
    }
    return {
        "ruleId": item.rule or item.level,
        "level": "note" if item.level not in items.FAILING else "warning" if item.level == "undetermined" else "error",
        "message": _text(item.sentence),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"repolawFinding/v1": fingerprint},
    }


def render(report: Report, prefix: str) -> str:
    found = items.items(report)
    notices = [
        {"level": "note", "message": _text(line)}
        for line in (items.summary(report, found), *items.gaps(report, found, 50))
    ]
    run = {
        "tool": {
            "driver": {
                "name": "repolaw",
                "version": __version__,
                "rules": list({i.rule or i.level: _rule(i) for i in found}.values()),
            }
        },
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": [_result(item, fingerprint, prefix) for item, fingerprint in items.fingerprinted(found)],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"
