"""SARIF 2.1.0, as GitHub code scanning takes it."""

import json
import re
from typing import Any
from urllib.parse import quote

from repolaw import __version__
from repolaw.model.rulings import Report
from repolaw.report import items
from repolaw.report.items import Item, prose, safe

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_BRACKET_OR_BACKSLASH_BEFORE_ONE = r"([\[\]]|\\(?=\\*[\[\]]))"
_DESCRIPTION_CHARACTERS = 500
_MOST_GAPS = 50


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, brackets make a link, so they are escaped."""
    return {"text": re.sub(_BRACKET_OR_BACKSLASH_BEFORE_ONE, r"\\\1", safe(text))}


def _rule(item: Item) -> dict[str, Any]:
    quotation = ""
    if item.source:
        quotation = safe(prose(item.source.quote))
    description = quotation or item.label
    shortened = _message(description[:_DESCRIPTION_CHARACTERS])
    return {
        "id": item.label,
        "shortDescription": shortened,
        "fullDescription": shortened,
        "help": _message(item.remedy or description),
    }


def _severity(item: Item) -> str:
    if not item.fails:
        return "note"
    if item.level == "undetermined":
        return "warning"
    return "error"


def _result(item: Item, fingerprint: str, prefix: str) -> dict[str, Any]:
    path, line = item.anchor(prefix)
    location = {
        "artifactLocation": {"uri": quote(path, errors="surrogateescape")},
        "region": {"startLine": line, "endLine": line},
    }
    return {
        "ruleId": item.label,
        "level": _severity(item),
        "message": _message(item.sentence),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"repolawFinding/v1": fingerprint},
    }


def _driver(found: list[Item]) -> dict[str, Any]:
    one_for_each_rule = {item.label: item for item in found}
    return {
        "name": "repolaw",
        "version": __version__,
        "rules": [_rule(item) for item in one_for_each_rule.values()],
    }


def _invocation(report: Report, found: list[Item]) -> dict[str, Any]:
    lines = [items.summary(report, found), *items.gaps(report, found, _MOST_GAPS)]
    return {
        "executionSuccessful": True,
        "toolExecutionNotifications": [{"level": "note", "message": _message(line)} for line in lines],
    }


def render(report: Report, prefix: str) -> str:
    found = items.items(report)
    run = {
        "tool": {"driver": _driver(found)},
        "invocations": [_invocation(report, found)],
        "results": [_result(item, fingerprint, prefix) for item, fingerprint in items.fingerprinted(found)],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"
