"""`baseline.yaml`: the findings that were there when the policy arrived."""

import json
import re
from collections import Counter

from repolaw.formats import nodes
from repolaw.model import limits
from repolaw.model.errors import PolicyError, RepolawError
from repolaw.model.rules import BASELINE, Finding
from repolaw.policy.fields import Fields

KEYS = ("path", "target", "text", "gap", "count")
_HEADER = "# Findings that are excused for now. `repolaw baseline` shrinks this file as they are mended."


def read(fields: Fields, documents: list[nodes.Node]) -> tuple[tuple[str, str, str, str, int], ...]:
    found = []
    for document in documents:
        top = fields.mapping(document, "the baseline", ("version", "findings"), ["version"])
        fields.version(top.get("version"), newest=2)
        for rule, entries in fields.mapping(top.get("findings"), "`findings`").items():
            for node in fields.items(entries):
                entry = fields.mapping(node, "a finding", KEYS)
                path, target, text, gap = (fields.text(entry.get(key), f"`{key}`") for key in KEYS[:4])
                finding = Finding(str(rule), path, target or path, text)
                count = fields.number(entry.get("count"), "`count`", 1, limits.NUMBER, 1)
                found.append((*(finding.as_gap(gap) if gap else finding), count))
    return tuple(found)


def scalar(text: str) -> str:
    """Text as YAML that reads back the same."""
    if re.fullmatch(r"\w(?:[\w./@-]|:(?=\w))*", text):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub("[\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", quoted)


def _mark(finding: Finding) -> str:
    return finding.text.removeprefix("?") if finding.is_gap else ""


def _entry(finding: Finding, count: int) -> str:
    values = {"path": finding.path}
    if finding.target != finding.path:
        values["target"] = finding.target
    if _mark(finding):
        values["gap"] = _mark(finding)
    else:
        values["text"] = finding.text
    if count > 1:
        values["count"] = str(count)
    return "{" + ", ".join(f"{key}: {scalar(value)}" for key, value in values.items() if value) + "}"


def render(findings: Counter[Finding]) -> str:
    """Version 2 adds the key `gap`. A file that needs none stays readable by every release."""
    version = 2 if any(map(_mark, findings)) else 1
    lines, rule = [_HEADER, f"version: {version}", "findings:" if findings else "findings: {}"], None
    for finding, count in sorted(findings.items()):
        if finding.rule != rule:
            lines.append(f"  {scalar(rule := finding.rule)}:")
        lines.append(f"    - {_entry(finding, count)}")
    return "\n".join(lines) + "\n"


def rendered_to_load(findings: Counter[Finding]) -> bytes:
    """The file's content, once it is known to load. A baseline that does not would stop every command."""
    content = render(findings).encode()
    reason = ""
    if len(content) > limits.FILE_BYTES:
        reason = f"it would be larger than {limits.FILE_BYTES // 1_000_000} MB"
    else:
        try:
            nodes.documents(BASELINE, content)
        except PolicyError as error:
            reason = error.problems[0].message
    if not reason:
        return content
    [(rule, count)] = Counter(finding.rule for finding in findings).most_common(1)
    hint = f"`{rule}` has {count} entries: narrow it, or list those files under `ignore`. Nothing was written"
    raise RepolawError(f"{BASELINE} would not load again: {reason}", hint)
