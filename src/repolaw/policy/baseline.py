"""`baseline.yaml`: the findings that were there when the policy arrived."""

import json
import re
from collections import Counter

from repolaw.model import limits
from repolaw.model.rules import Finding
from repolaw.policy.fields import Fields
from repolaw.policy.nodes import Node

KEYS = ("path", "target", "text", "count")
_HEADER = """\
# Findings that are excused for now. `repolaw baseline` shrinks this file as they are mended.
version: 1
"""


def read(fields: Fields, documents: list[Node]) -> tuple[tuple[str, str, str, str, int], ...]:
    found = []
    for document in documents:
        top = fields.mapping(document, "the baseline", ("version", "findings"), ["version"])
        fields.version(top.get("version"))
        for rule, entries in fields.mapping(top.get("findings"), "`findings`").items():
            for node in fields.items(entries):
                entry = fields.mapping(node, "a finding", KEYS)
                path, target, text = (fields.text(entry.get(key), f"`{key}`") for key in KEYS[:3])
                count = fields.number(entry.get("count"), "`count`", 1, limits.NUMBER, 1)
                found.append((str(rule), path, target or path, text, count))
    return tuple(found)


def scalar(text: str) -> str:
    """Text as YAML that reads back the same."""
    if re.fullmatch(r"\w(?:[\w./@-]|:(?=\w))*", text):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub("[\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", quoted)


def render(findings: Counter[Finding]) -> str:
    lines, rule = ["findings:" if findings else "findings: {}"], None
    for finding, count in sorted(findings.items()):
        if finding.rule != rule:
            lines.append(f"  {scalar(rule := finding.rule)}:")
        values = (
            finding.path,
            finding.target * (finding.target != finding.path),
            finding.text,
            str(count) * (count > 1),
        )
        pairs = [f"{key}: {scalar(value)}" for key, value in zip(KEYS, values, strict=True) if value]
        lines.append(f"    - {{{', '.join(pairs)}}}")
    return _HEADER + "\n".join(lines) + "\n"
