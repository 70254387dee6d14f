"""Markdown for a job summary."""

import re

from repolaw.model.rulings import Report
from repolaw.report import items
from repolaw.report.items import safe

_MOST = 500  # a job summary may hold one megabyte


def _literal(text: str) -> str:
    """Entities leave nothing for Markdown or HTML to read, and a word joiner breaks up mentions and bare links."""
    text = re.sub(r"[\\`*_\[\]<>&|~!#$]", lambda found: f"&#{ord(found[0])};", safe(text))
    return re.sub(r"(@|:(?=//)|\bwww(?=\.))", r"\1&#8288;", text)


def render(report: Report, prefix: str) -> str:
    found = items.items(report)
    lines = [f"## repolaw: {report.verdict}", "", _literal(items.summary(report, found)), ""]
    if found:
        lines += ["| Where | Verdict | Rule | What | Way out |", "|---|---|---|---|---|"]
    for item in sorted(found, key=lambda item: item.level not in items.FAILING)[:_MOST]:
        quote = f' "{items.prose(item.source.quote)}"' if item.source and item.source.quote else ""
        way_out = " ".join(filter(None, [item.remedy, item.lift and f"To lift it: {item.lift}"]))
        cells = (prefix * bool(item.path) + item.place, item.level, item.rule, item.message + quote, way_out)
        lines.append(f"| {' | '.join(map(_literal, cells))} |")
    lines += [f"\nAnd {len(found) - _MOST} more."] * (len(found) > _MOST)
    return "\n".join([*lines, "", *(f"- {_literal(gap)}" for gap in items.gaps(report, found, 20)), ""])
