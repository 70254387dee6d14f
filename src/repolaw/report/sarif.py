"""SARIF 2.1.0, as GitHub code scanning takes it."""

import json
import re
import zlib
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from repolaw import __version__
from repolaw.model.errors import UndecidedError
from repolaw.model.rulings import Report
from repolaw.repo.snapshots import Snapshot
from repolaw.report import items
from repolaw.report.items import Item, prose, safe
from repolaw.report.line_hashes import LineHashes

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_BRACKET_OR_BACKSLASH_BEFORE_ONE = r"([\[\]]|\\(?=\\*[\[\]]))"
_DESCRIPTION_CHARACTERS = 500
_MOST_GAPS = 50
_LEVELS = ("error", "warning", "note")
# GitHub refuses a file that is past either of these.
_MOST_RESULTS = 25_000
_MOST_COMPRESSED_BYTES = 10_000_000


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


class _Fingerprints:
    """GitHub reads only `primaryLocationLineHash`, and shows two results of a rule as one if that is the same."""

    def __init__(self, files: Snapshot) -> None:
        self._files = files
        self._hashes: dict[str, LineHashes | None] = {}
        self._used: set[tuple[str, str, str]] = set()

    def of_item(self, item: Item, own: str) -> dict[str, str]:
        line_hash = self._line_hash(item)
        if not line_hash or (item.label, item.path, line_hash) in self._used:
            line_hash = own
        self._used.add((item.label, item.path, line_hash))
        return {"primaryLocationLineHash": line_hash, "repolawFinding/v1": own}

    def _line_hash(self, item: Item) -> str | None:
        path, line = item.anchor("")
        if path not in self._hashes:
            self._hashes[path] = None
            with suppress(UndecidedError):
                if (text := self._files.text(path)) is not None:
                    self._hashes[path] = LineHashes(text)
        if hashes := self._hashes[path]:
            return hashes.of_line(line)
        return None


def _result(item: Item, fingerprints: dict[str, str], prefix: str) -> dict[str, Any]:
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
        "partialFingerprints": fingerprints,
    }


def _driver(found: list[Item]) -> dict[str, Any]:
    one_for_each_rule = {item.label: item for item in found}
    return {
        "name": "repolaw",
        "version": __version__,
        "rules": [_rule(item) for item in one_for_each_rule.values()],
    }


def _invocation(report: Report, found: list[Item], shown: int) -> dict[str, Any]:
    lines = [items.summary(report, found), *items.gaps(report, found, _MOST_GAPS)]
    notifications = [{"level": "note", "message": _message(line)} for line in lines]
    if shown < len(found):
        line = f"{len(found) - shown} more of the {len(found)} results are left out, to keep within GitHub's limits"
        notifications.append({"level": "warning", "message": _message(line)})
    return {"executionSuccessful": True, "toolExecutionNotifications": notifications}


def render(report: Report, prefix: str, files: Snapshot) -> str:
    found = items.items(report)
    fingerprints = _Fingerprints(files)
    results = [_result(item, fingerprints.of_item(item, own), prefix) for item, own in items.fingerprinted(found)]
    kept = results
    most = _MOST_RESULTS
    while True:
        if len(results) > most:
            kept = sorted(results, key=lambda result: _LEVELS.index(result["level"]))[:most]
        run = {
            "tool": {"driver": _driver(found)},
            "invocations": [_invocation(report, found, len(kept))],
            "results": kept,
        }
        text = json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"
        if not kept or len(zlib.compress(text.encode(), level=1)) < _MOST_COMPRESSED_BYTES:
            return text
        most = len(kept) // 2
