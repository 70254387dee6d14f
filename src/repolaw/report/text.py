"""`check`, for a terminal or a pipe."""

from collections import Counter
from collections.abc import Iterator

from repolaw.model.rulings import Report
from repolaw.report import items, lifts
from repolaw.report.coverage import gist
from repolaw.report.items import Item
from repolaw.report.terminal import BOLD, FAINT, Terminal

_MOST_IN_FULL = 5
_MOST_GAPS = 5
_MOST_CYCLE_LINKS = 12
_OTHERS_NAMED = 2


def render(report: Report, *, colour: bool = False, everything: bool = False) -> str:
    terminal = Terminal(colour=colour)
    found = items.items(report)
    if everything:
        paragraphs = _all_findings(terminal, found)
        paragraphs.append(_permitted_actions(terminal, report))
        gaps = items.gaps(report, found, None)
    else:
        paragraphs = _main_findings(terminal, report, found)
        gaps = items.gaps(report, found, _MOST_GAPS)
    paragraphs.append([terminal.paint(gap, FAINT) for gap in gaps])
    paragraphs.append([terminal.paint(items.summary(report, found), BOLD)])
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _all_findings(terminal: Terminal, found: list[Item]) -> list[list[str]]:
    return [_finding(terminal, item, brief=is_repeat) for item, is_repeat in _mark_repeats(found)]


def _main_findings(terminal: Terminal, report: Report, found: list[Item]) -> list[list[str]]:
    """Like gaps are joined, and repeated advice and the lesser links of cycles are only counted."""
    hidden = _lesser_cycle_links(found)
    shown = [item for item in _join_like_gaps(report, found) if (item.rule, item.place) not in hidden]
    paragraphs = []
    for item, is_repeat in _mark_repeats(shown):
        if item.fails or not is_repeat:
            paragraphs.append(_finding(terminal, item, brief=is_repeat))

    totals = Counter(item.rule for item in shown)
    advising_rules = dict.fromkeys(item.rule for item in found if not item.fails)
    for rule in advising_rules:
        more = totals[rule] - _MOST_IN_FULL
        if more > 0:
            paragraphs.append([terminal.paint(f"{rule}: {more} more; --all lists them", FAINT)])
    if hidden:
        paragraphs.append([terminal.paint(f"{len(hidden)} more imports lie on cycles; --all lists them", FAINT)])
    return paragraphs


def _mark_repeats(found: list[Item]) -> Iterator[tuple[Item, bool]]:
    """Each item, and whether it comes after the first few of its rule."""
    seen: Counter[str] = Counter()
    for item in found:
        seen[item.rule] += 1
        yield item, seen[item.rule] > _MOST_IN_FULL


def _finding(terminal: Terminal, item: Item, *, brief: bool) -> list[str]:
    """A brief one leaves out the rule's quotation and remedy."""
    place = terminal.paint(item.place, BOLD)
    heading = f"{place}  {terminal.verdict(item.level)}  {terminal.paint(item.rule)}"
    lines = [heading.rstrip(), terminal.detail(item.message)]
    if item.chain:
        lines.append(terminal.detail("via " + items.route(item.chain)))
    if item.source and not brief:
        lines.append(terminal.source(item.source))
    if item.remedy and not brief:
        lines.append(terminal.detail(f"fix: {item.remedy}"))
    if item.lift:
        lines.append(terminal.detail(f"lift: {item.lift}", FAINT))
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
    places = ", ".join(other.place for other in others[:_OTHERS_NAMED])
    if len(others) > _OTHERS_NAMED:
        places += f" and {len(others) - _OTHERS_NAMED} more"
    lift = ""
    if first.lift:
        bearing = next(bearing for bearing in first.circle if bearing.rule == first.rule)
        paths = sorted({item.path for item in group})
        lift = lifts.gap_acceptance(report, bearing, paths)
    return first._replace(message=f"{first.message}. Likewise at {places}", lift=lift)


def _lesser_cycle_links(found: list[Item]) -> set[tuple[str, str]]:
    """The rule and place of each import to hide.

    One import can put hundreds on a cycle. Those that the most cycles pass through are the ones to show.
    """
    rules = {item.rule for item in found if item.chain and _may_lie_on_a_cycle(item)}
    links = [item for item in found if item.rule in rules and _may_lie_on_a_cycle(item)]  # not all have their chain
    cycles_through: Counter[str] = Counter()
    for item in links:
        cycles_through.update(item.chain)
    links.sort(key=lambda item: (not item.chain, -cycles_through[item.place]))
    return {(item.rule, item.place) for item in links[_MOST_CYCLE_LINKS:]}


def _may_lie_on_a_cycle(item: Item) -> bool:
    return item.fails and not item.reason and item.finding is not None and not item.finding.text
