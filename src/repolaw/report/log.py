"""The log, as text."""

from typing import Any

from repolaw.authoring.gaps import Gap
from repolaw.report import table


def entries(found: list[dict[str, Any]]) -> str:
    if not found:
        return "The log is empty.\n"
    header = ["time", "who", "verdict", "decision", "action", "rules"]
    return table.render([header, *map(_row, found)])


def _row(entry: dict[str, Any]) -> list[str]:
    cells = [entry.get(key) or "" for key in ("time", "host", "verdict", "decision")]
    action = f"{entry['kind']} {entry['target']}"
    rules = ", ".join(f"{rule} {outcome}" for rule, outcome in entry["rules"].items())
    return [*cells, action, rules]


def gaps(found: list[Gap]) -> str:
    if not found:
        return "The log holds no gaps.\n"
    header = ("times", "kind", "what no rule covered")
    rows = [(gap.times, gap.kind, gap.target) for gap in found]
    listing = table.render([header, *rows])
    return f"{listing}\nA draft for the first, to put below .repolaw/rules/:\n\n{found[0].draft}"
