"""`rules replay`, as text and as JSON."""

from collections import Counter
from typing import Any

from repolaw.authoring.replay import Replayed
from repolaw.model.values import counted
from repolaw.report import items, table
from repolaw.report.causes import at_their_causes
from repolaw.report.items import Item, safe_lines

_MOST_OF_ONE_RULE = 5  # in one commit
_LONGEST_SUBJECT = 70


def fields(total: int, found: list[Replayed]) -> dict[str, Any]:
    """`commits` were stopped or differ. Those that were only advised of something stand apart."""
    return {
        "judged": total,
        "commits": [_commit_fields(replayed) for replayed in found if _stopped_or_differs(replayed)],
        "advised": [_commit_fields(replayed) for replayed in found if not _stopped_or_differs(replayed)],
    }


def _stopped_or_differs(replayed: Replayed) -> bool:
    return replayed.verdict != "permitted" or replayed.was is not None


def _commit_fields(replayed: Replayed) -> dict[str, Any]:
    findings = [
        {"rule": item.rule, "level": item.level, "path": item.path, "line": item.line, "message": item.message}
        for item in items.items(replayed.report)
    ]
    return {key: value for key, value in replayed._asdict().items() if key != "report"} | {"findings": findings}


def render(total: int, found: list[Replayed], against: str | None, *, unfolded: bool) -> str:
    sections = []
    commits_by_rule: Counter[str] = Counter()
    for replayed in found:
        findings = items.items(replayed.report)
        commits_by_rule.update({item.label for item in findings})
        lines = [_heading(replayed), *_finding_lines(findings, unfolded=unfolded)]
        lines += [f"  {rule}: its sentence was written after this commit" for rule in replayed.later_rules]
        sections.append(safe_lines(lines))
    tally = sorted(commits_by_rule.items(), key=lambda pair: (-pair[1], pair[0]))
    sections.append(table.render([(rule, counted(number, "commit")) for rule, number in tally]))

    ending = "would have been stopped"
    if against:
        ending = f"differ from {against}'s policy"
    elif early := [each for each in found if each.rules and set(each.rules) <= set(each.later_rules)]:
        ending += f", {len(early)} of them only by rules whose sentences were written later"
    sections.append(f"{sum(map(_stopped_or_differs, found))} of {counted(total, 'commit')} {ending}.\n")
    return "\n".join(filter(None, sections))


def _heading(replayed: Replayed) -> str:
    verdict = replayed.verdict
    if replayed.was:
        verdict = f"{replayed.was} → {verdict}"
    cells = (replayed.commit[:10], verdict, ", ".join(replayed.rules), replayed.subject[:_LONGEST_SUBJECT])
    return "  ".join(filter(None, cells))


def _finding_lines(findings: list[Item], *, unfolded: bool) -> list[str]:
    if unfolded:
        return list(map(_finding_line, findings))
    lines = []
    seen: Counter[str] = Counter()
    for item in at_their_causes(findings):
        seen[item.label] += 1
        if seen[item.label] <= _MOST_OF_ONE_RULE:
            lines.append(_finding_line(item))
    for rule, number in seen.items():
        if number > _MOST_OF_ONE_RULE:
            lines.append(f"  {rule}: {number - _MOST_OF_ONE_RULE} more, which --all lists")
    return lines


def _finding_line(item: Item) -> str:
    return f"  {item.place}  {item.level}  {item.label}  {item.message}"
