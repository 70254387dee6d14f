"""`judge` and `consult`, as text."""

import json

from repolaw.model.rulings import Consequence, Consultation, Judgement, Report
from repolaw.report import items
from repolaw.report.items import safe

_CAUSES = {
    "rule-gap": "No entry matches, so escalate this to a person (rule-gap). Is --domain given?",
    "conflict": "Two entries tie, so a person decides (conflict).",
    "question": "That depends. Answer with --yes, --no or --audience:",
    "missing-fact": "A fact that an entry needs cannot be told (missing-fact).",
    "refused": "The entry that matches is not cleared for this audience (refused).",
}


def costs(consequences: tuple[Consequence, ...], detailed: bool) -> list[str]:
    lines = []
    for each in consequences:
        lines.append(f"  {items.cost(each)}")
        score = "flagged" if each.relevance is None else f"relevance {each.relevance:.2f}"
        lines += [f"    {each.rule}, {each.dimension}, {score}: {each.technical}"] * detailed
        lines += [f"    {option['id']} loses: {option['loss']}" for option in each.options if detailed]
    return list(map(safe, lines))


def explained(judgement: Judgement) -> list[str]:
    vector = " ".join(f"{name}={value:g}" for name, value in judgement.vector.items())
    return [
        f"mode: {judgement.mode}",
        f"vector: {vector}",
        f"lowered by: {', '.join(judgement.lowered_by) or 'nothing'}",
    ]


def line(report: Report, explain: bool) -> str:
    [ruling] = report.rulings
    if not ruling.judgement:
        return safe(f"unknown: {ruling.help}") + "\n"
    stopping = sorted({item.rule or item.level for item in items.items(report) if item.level in items.FAILING})
    said = [ruling.judgement.line] * (not stopping or ruling.judgement.mode not in ("M1", "M2"))
    lines = [safe(" ".join([*[f"The policy says {ruling.verdict} ({', '.join(stopping)})."] * bool(stopping), *said]))]
    lines += costs((*ruling.consequences, *ruling.flagged), explain)
    gaps = [safe(gap) for gap in items.gaps(report, [], 5) if explain or gap.startswith("undecided")]
    return "\n".join([*lines, *explained(ruling.judgement) * explain, *gaps, ""])


def consultation(found: Consultation) -> str:
    lines = [_CAUSES[found.cause]] if found.cause else []
    if entry := found.entry:
        lines += [f"{entry.rule_id}: {entry.name}", f"  action: {json.dumps(entry.action, ensure_ascii=False)}"]
        notes = {"why": entry.rationale, "confidence": entry.confidence_framework, "delivered to": found.delivered}
        lines += [f"  {label}: {items.prose(str(text))}" for label, text in notes.items() if text]
    lines += [f"  {question}" for question in found.questions] + [""] * bool(found.circle)
    lines += [f"{each.rule}  {each.outcome}{' by ' * bool(each.by)}{', '.join(each.by)}" for each in found.circle]
    return "\n".join(map(safe, lines)) + "\n"
