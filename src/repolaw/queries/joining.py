"""Two reports as one."""

from collections import Counter

from repolaw.evaluate.judging import overall
from repolaw.model.rulings import Coverage, Note, Report, Ruling


def joined(report: Report, later: Report) -> Report:
    """One report, with those rulings of the later one that say something new."""
    said = {(ruling.action, bearing.rule, bearing.outcome) for ruling, bearing in report.bearings()}
    new = [ruling for ruling in later.rulings if not _objections(ruling) <= said]
    verdicts = [ruling.verdict for ruling in new]
    counts = Counter(report.counts)
    counts.update(verdicts)
    return report._replace(
        verdict=overall([report.verdict, *verdicts]),
        counts=dict(counts),
        rulings=(*report.rulings, *new),
        coverage=_joined_coverage(report.coverage, later.coverage),
    )


def _objections(top: Ruling) -> set[object]:
    found: set[object] = set()
    for ruling in top.walk():
        if ruling.own != "permitted":
            found.update((ruling.action, each.rule, each.outcome) for each in ruling.circle if each.verb != "permit")
    return found


def _joined_coverage(first: Coverage, later: Coverage) -> Coverage:
    def once(notes: tuple[Note, ...]) -> tuple[Note, ...]:
        return tuple(dict.fromkeys(notes))

    return first._replace(
        undecided=once(first.undecided + later.undecided),
        unread=once(first.unread + later.unread),
        unresolved=once(first.unresolved + later.unresolved),
        left_out=once(first.left_out + later.left_out),
        faults=later.faults,
    )
