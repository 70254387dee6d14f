"""`check`, for a terminal or a pipe."""

from collections.abc import Iterable, Iterator

from repolaw.model.rulings import Report
from repolaw.model.values import first_few
from repolaw.report import causes, items, lifts
from repolaw.report.coverage import gist
from repolaw.report.items import Item
from repolaw.report.terminal import BOLD, FAINT, Terminal

_MOST_OF_ONE_RULE = 5
_MOST_GAPS = 5
_OTHERS_NAMED = 2


def render(report: Report, *, colour: bool = False, everything: bool = False, unfolded: bool = False) -> str:
    """`unfolded` lists every finding. `everything` also lists what is permitted, and every gap."""
    terminal = Terminal(colour=colour)
    found = items.items(report)
    if everything or unfolded:
        paragraphs = list(_findings(terminal, found))
    else:
        found = causes.at_their_causes(found)
        paragraphs = _folded_failures(terminal, report, [item for item in found if item.fails])
        paragraphs.append([_advice(terminal, group) for group in _by_rule(item for item in found if not item.fails)])
    if everything:
        paragraphs.append(_permitted_actions(terminal, report))
    gaps = items.gaps(report, found, None if everything else _MOST_GAPS)
    paragraphs.append([terminal.paint(gap, FAINT) for gap in gaps])
    paragraphs.append([terminal.paint(items.summary(report, found), BOLD)])
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _by_rule(found: Iterable[Item]) -> list[list[Item]]:
    groups: dict[tuple[str, str], list[Item]] = {}
    for item in found:
        groups.setdefault((item.rule, item.level), []).append(item)
    return list(groups.values())


def _folded_failures(terminal: Terminal, report: Report, failing: list[Item]) -> list[list[str]]:
    """A few findings of each rule, and a count of the rest."""
    paragraphs: list[list[str]] = []
    for group in _by_rule(_join_like_gaps(report, failing)):
        shown = causes.one_for_each_cycle(group)
        if group[0].rule:  # without a rule, `--rule` could not list the rest
            shown = shown[:_MOST_OF_ONE_RULE]
        paragraphs += _findings(terminal, shown)
        if more := len(group) - len(shown):
            paragraphs.append([terminal.paint(f"{group[0].rule}: {_others(group[0], more)}", FAINT)])
    return paragraphs


def _others(item: Item, number: int) -> str:
    return f"{number} more, which `--rule {item.rule}` lists"


def _advice(terminal: Terminal, group: list[Item]) -> str:
    first, *others = group
    line = f"{_heading(terminal, first)}  {terminal.paint(first.message)}"
    if others:
        line += terminal.paint(f" (and {_others(first, len(others))})", FAINT)
    return line


def _findings(terminal: Terminal, found: list[Item]) -> Iterator[list[str]]:
    """A rule's quotation and remedy are told with its first finding."""
    told = set()
    for item in found:
        yield _finding(terminal, item, brief=(item.rule, item.remedy) in told)
        told.add((item.rule, item.remedy))


def _heading(terminal: Terminal, item: Item) -> str:
    return f"{terminal.paint(item.place, BOLD)}  {terminal.verdict(item.level)}  {terminal.paint(item.rule)}".rstrip()


def _finding(terminal: Terminal, item: Item, *, brief: bool) -> list[str]:
    lines = [_heading(terminal, item), terminal.detail(item.message)]
    if item.chain:
        lines.append(terminal.detail("via " + items.route(item.chain)))
    if item.source and not brief:
        lines.append(terminal.source(item.source))
    if item.remedy and not brief:
        lines.append(terminal.detail(f"fix: {item.remedy}"))
    if item.lift:
        lines.append(terminal.detail(lifts.labelled(item.lift, "to allow it"), FAINT))
    return lines


def _permitted_actions(terminal: Terminal, report: Report) -> list[str]:
    lines = []
    for ruling in report.rulings:
        if ruling.verdict == "permitted":
            name = ruling.action.path or str(ruling.action)
            lines.append(f"{terminal.paint(name)}  {terminal.verdict('permitted')}")
    return lines


def _join_like_gaps(report: Report, found: list[Item]) -> list[Item]:
    """A gap that many files have for one reason is told once, where the first of them is."""
    alike: dict[tuple[str, str], list[Item]] = {}
    for item in found:
        if item.unread:
            alike.setdefault((item.rule, gist(item.reason)), []).append(item)
    joined = []
    for item in found:
        if not item.unread:
            joined.append(item)
            continue
        group = alike[item.rule, gist(item.reason)]
        if item is group[0]:
            joined.append(_as_one_gap(report, group))
    return joined


def _as_one_gap(report: Report, group: list[Item]) -> Item:
    first, *others = group
    if not others:
        return first
    places = first_few([other.place for other in others], _OTHERS_NAMED)
    lift = ""
    if first.lift:
        bearing = next(bearing for bearing in first.circle if bearing.rule == first.rule)
        paths = sorted({item.path for item in group})
        lift = lifts.gap_acceptance(report, bearing, paths)
    return first._replace(message=f"{first.message}. The same goes for {places}", lift=lift)
