"""The log, as text."""

from typing import Any

from repolaw.authoring.gaps import Gap
from repolaw.report import table


def entries(found: list[dict[str, Any]]) -> str:
    rows = [
        (
            *(entry.get(key) or "" for key in ("time", "host", "verdict", "decision")),
            f"{entry['kind']} {entry['target']}",
            ", ".join(f"{rule} {outcome}" for rule, outcome in entry["rules"].items()),
        )
        for entry in found
    ]
    return (
        table.render([("time", "who", "verdict", "decision", "action", "rules"), *rows])
        if rows
        else "The log is empty.\n"
    )


def gaps(found: list[Gap]) -> str:
    if not found:
        return "The log holds no gaps.\n"
    rows = [("times", "kind", "what no rule answered"), *((gap.times, gap.kind, gap.target) for gap in found)]
    return f"{table.render(rows)}\nA draft for the first, to put below .repolaw/rules/:\n\n{found[0].draft}"
