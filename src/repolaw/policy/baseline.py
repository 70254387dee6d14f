"""`baseline.yaml`: the findings that were there when the policy arrived."""

import json
import re
from collections import Counter

from repolaw.formats import nodes
from repolaw.model import limits
from repolaw.model.errors import PolicyError, RepolawError
from repolaw.model.rules import BASELINE, Finding
from repolaw.policy import keys
from repolaw.policy.fields import Fields

_HEADER = "# Findings that are excused for now. `repolaw baseline` shrinks this file as they are fixed."
_NEEDS_NO_QUOTES = r"\w(?:[\w./@-]|:(?=\w))*"
_UNSAFE_IN_YAML = "[\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]"  # JSON leaves these as they are

_CountedFinding = tuple[str, str, str, str, int]


def read(fields: Fields, documents: list[nodes.Node]) -> tuple[_CountedFinding, ...]:
    found = []
    for document in documents:
        top = fields.mapping(document, keys.BASELINE)
        fields.version(top.get("version"), newest=2)
        for rule, entries in fields.mapping(top.get("findings"), keys.FINDINGS).items():
            for node in fields.items(entries):
                found.append(_read_finding(fields, str(rule), node))
    return tuple(found)


def _read_finding(fields: Fields, rule: str, node: nodes.Node) -> _CountedFinding:
    entry = fields.mapping(node, keys.FINDING)
    path = fields.text(entry.get("path"), "`path`")
    target = fields.text(entry.get("target"), "`target`")
    text = fields.text(entry.get("text"), "`text`")
    count = fields.number(entry.get("count"), "`count`", default=1, most=limits.NUMBER, scale=1)
    finding = Finding(rule, path, target or path, text)
    if gap := fields.text(entry.get("gap"), "`gap`"):
        finding = finding.as_gap(gap)
    return (*finding, count)


def scalar(text: str) -> str:
    """Text as YAML that reads back the same."""
    if re.fullmatch(_NEEDS_NO_QUOTES, text):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub(_UNSAFE_IN_YAML, _escape, quoted)


def _escape(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


def _gap_mark(finding: Finding) -> str:
    if not finding.is_gap:
        return ""
    return finding.text.removeprefix("?")


def _entry(finding: Finding, count: int) -> str:
    values = {"path": finding.path}
    if finding.target != finding.path:
        values["target"] = finding.target
    if mark := _gap_mark(finding):
        values["gap"] = mark
    else:
        values["text"] = finding.text
    if count > 1:
        values["count"] = str(count)
    pairs = [f"{key}: {scalar(value)}" for key, value in values.items() if value]
    return "{" + ", ".join(pairs) + "}"


def _version_needed(findings: Counter[Finding]) -> int:
    """Version 2 adds the key `gap`. A file that needs none stays readable by every release."""
    if any(map(_gap_mark, findings)):
        return 2
    return 1


def render(findings: Counter[Finding]) -> str:
    lines = [_HEADER, f"version: {_version_needed(findings)}"]
    if findings:
        lines.append("findings:")
    else:
        lines.append("findings: {}")
    current_rule = None
    for finding, count in sorted(findings.items()):
        if finding.rule != current_rule:
            current_rule = finding.rule
            lines.append(f"  {scalar(current_rule)}:")
        lines.append(f"    - {_entry(finding, count)}")
    return "\n".join(lines) + "\n"


def rendered_to_load(findings: Counter[Finding]) -> bytes:
    """The file's content, once it is known to load. A baseline that does not would stop every command."""
    content = render(findings).encode()
    reason = _why_it_would_not_load(content)
    if not reason:
        return content
    entries_by_rule = Counter(finding.rule for finding in findings)
    [(rule, count)] = entries_by_rule.most_common(1)
    hint = f"`{rule}` has {count} entries: narrow it, or list those files under `ignore`. Nothing was written"
    raise RepolawError(f"{BASELINE} would not load again: {reason}", hint)


def _why_it_would_not_load(content: bytes) -> str:
    if len(content) > limits.FILE_BYTES:
        return f"it would be larger than {limits.FILE_BYTES // 1_000_000} MB"
    try:
        nodes.documents(BASELINE, content)
    except PolicyError as error:
        return error.problems[0].message
    return ""
