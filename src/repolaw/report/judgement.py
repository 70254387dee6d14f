"""`judge` and `consult`, as text."""

import json

from repolaw.model.rulings import Consequence, Consultation, Judgement, LibraryEntry, Report
from repolaw.report import items
from repolaw.report.items import prose, safe

_CAUSES = {
    "rule-gap": "No entry matches, so escalate this to a person (rule-gap). Is --domain given?",
    "conflict": "Two entries tie, so a person decides (conflict).",
    "question": "That depends. Answer with --yes, --no or --audience:",
    "missing-fact": "A fact that an entry needs is not known (missing-fact).",
    "refused": "The entry that matches is not cleared for this audience (refused).",
}
_MOST_GAPS = 5


def costs(consequences: tuple[Consequence, ...], *, detailed: bool) -> list[str]:
    lines = []
    for consequence in consequences:
        lines.append(f"  {items.cost(consequence)}")
        if detailed:
            lines += _cost_details(consequence)
    return [safe(text) for text in lines]


def _cost_details(consequence: Consequence) -> list[str]:
    score = "flagged"
    if consequence.relevance is not None:
        score = f"relevance {consequence.relevance:.2f}"
    lines = [f"    {consequence.rule}, {consequence.dimension}, {score}: {consequence.technical}"]
    for option in consequence.options:
        lines.append(f"    {option['id']} loses: {option['loss']}")
    return lines


def mode_and_vector(judgement: Judgement) -> list[str]:
    vector = " ".join(f"{name}={value:g}" for name, value in judgement.vector.items())
    return [f"mode: {judgement.mode}", f"vector: {vector}"]


def line(report: Report, explain: bool) -> str:
    [ruling] = report.rulings
    if not ruling.judgement:
        return safe(f"unknown: {ruling.help}") + "\n"
    lines = [safe(_headline(report, ruling.verdict, ruling.judgement))]
    lines += costs((*ruling.consequences, *ruling.flagged), detailed=explain)
    if explain:
        lines += mode_and_vector(ruling.judgement)
        lines.append(f"lowered by: {', '.join(ruling.judgement.lowered_by) or 'nothing'}")
    for gap in items.gaps(report, [], _MOST_GAPS):
        if explain or gap.startswith("undecided"):
            lines.append(safe(gap))
    return "\n".join(lines) + "\n"


def _headline(report: Report, verdict: str, judgement: Judgement) -> str:
    stopping = sorted({item.label for item in items.items(report) if item.fails})
    if not stopping:
        return judgement.line
    objection = f"The policy says {verdict} ({', '.join(stopping)})."
    if judgement.may_act_alone:
        return objection
    return f"{objection} {judgement.line}"


def consultation(found: Consultation) -> str:
    lines = []
    if found.cause:
        lines.append(_CAUSES[found.cause])
    if found.entry:
        lines += _entry_lines(found.entry, found.delivered)
    for question in found.questions:
        lines.append(f"  {question}")
    if found.circle:
        lines.append("")
    for bearing in found.circle:
        lines.append(f"{bearing.rule}  {items.outcome(bearing)}")
    return "\n".join(map(safe, lines)) + "\n"


def _entry_lines(entry: LibraryEntry, delivered: str | None) -> list[str]:
    action = json.dumps(entry.action, ensure_ascii=False)
    lines = [f"{entry.rule_id}: {entry.name}", f"  action: {action}"]
    notes = {
        "why": entry.rationale,
        "confidence": entry.confidence_framework,
        "delivered to": delivered,
    }
    for label, note in notes.items():
        if note:
            lines.append(f"  {label}: {prose(str(note))}")
    return lines
