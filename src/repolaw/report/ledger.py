"""`repolaw guide`, as text and as JSON."""

from itertools import groupby
from typing import Any

from repolaw.authoring.ledger import Entry, Ledger
from repolaw.model.values import counted
from repolaw.report import json
from repolaw.report.terminal import BOLD, FAINT, Terminal

_STYLES = {"enforced": "32", "advised": "36", "open": "1;33", "description": FAINT}
_HOW_TO_CLOSE = (
    "To close an open one, quote it in a rule's `source`, or record it under `manual` in .repolaw/project.yaml.\n"
    "`repolaw install skill` teaches a coding agent to draft the rules."
)


def fields(ledger: Ledger, entries: list[Entry]) -> dict[str, Any]:
    return {
        "statements": [entry._asdict() for entry in entries],
        "files": ledger.files,
        "counts": {state: ledger.counts[state] for state in ("enforced", "advised", "manual", "open")},
        "stale": list(map(json.note, ledger.stale)),
    }


def render(ledger: Ledger, entries: list[Entry], *, colour: bool) -> str:
    terminal = Terminal(colour=colour)
    paragraphs = [_guide(terminal, list(group)) for _, group in groupby(entries, key=lambda entry: entry.file)]
    for note in ledger.stale:
        heading = f"{note.path}:{note.line}  stale  {note.rule or 'manual'}"
        paragraphs.append([terminal.paint(heading, BOLD), terminal.detail(note.reason)])
    last = [terminal.paint(summary(ledger), BOLD)]
    if ledger.counts["open"]:
        last += [terminal.paint(line, FAINT) for line in _HOW_TO_CLOSE.split("\n")]
    return "\n\n".join("\n".join(lines) for lines in [*paragraphs, last]) + "\n"


def summary(ledger: Ledger) -> str:
    counts = ledger.counts
    if not counts:
        return f"No directive was found in {counted(len(ledger.files), 'guide')}; --all lists every statement."
    verb = "is" if counts.total() == 1 else "are"
    text = f"{counts['enforced']} of {counted(counts.total(), 'directive')} {verb} enforced"
    others = [f"{counts[state]} {state}" for state in ("advised", "manual", "open") if counts[state]]
    if others:
        text += f"; {', '.join(others)}"
    if any(note.rule for note in ledger.stale):
        text += ". The policy is suspended until its quotations are fixed"
    return text + "."


def detail(entry: Entry) -> str:
    """What stands behind its state."""
    if entry.state == "enforced":
        return f"by {', '.join(entry.rules)}, at {', '.join(entry.stages)}"
    if entry.state == "advised":
        return f"by {', '.join(entry.rules)}"
    return entry.reason


def wording(entry: Entry) -> str:
    if entry.lead_in and entry.state != "description":
        return f"({entry.lead_in}) {entry.text}"
    return entry.text


def _guide(terminal: Terminal, entries: list[Entry]) -> list[str]:
    place_width = len(f"{entries[-1].file}:{entries[-1].line}")
    state_width = max(len(entry.state) for entry in entries)
    lines = []
    for entry in entries:
        place = terminal.paint(f"{entry.file}:{entry.line}".ljust(place_width), FAINT)
        state = terminal.paint(entry.state.ljust(state_width), _STYLES.get(entry.state, ""))
        lines.append(f"{place}  {state}  {terminal.paint(wording(entry))}")
        if text := detail(entry):
            lines.append(" " * (place_width + state_width + 4) + terminal.paint(text, FAINT))
    return lines
