"""Workflow commands that GitHub Actions shows as annotations."""

from repolaw.model.rulings import Report
from repolaw.report import items
from repolaw.report.items import safe


def _data(text: str) -> str:
    return safe(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")).replace("##[", "## [")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def render(report: Report, prefix: str) -> str:
    found, lines = items.items(report), []
    for item in found:
        level = "notice" if item.level not in items.FAILING else "warning" if item.level == "undetermined" else "error"
        path, line = item.anchor(prefix)
        title = _property(f"{item.level}: {item.rule}")
        lines.append(f"::{level} file={_property(path)},line={line},title={title}::{_data(item.sentence)}")
    return "\n".join([*lines, *map(_data, items.gaps(report, found, 20)), items.summary(report, found), ""])
