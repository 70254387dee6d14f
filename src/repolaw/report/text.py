"""For a terminal or a pipe."""

from collections import Counter
from collections.abc import Iterator, Sequence

from repolaw.model.rules import Source
from repolaw.model.rulings import Bearing, Proof, Report, Ruling
from repolaw.report import items, judgement
from repolaw.report.coverage import gist
from repolaw.report.items import Item, prose, safe

_COLOURS = {"forbidden": "1;31", "suspended": "1;31", "undetermined": "1;33", "unknown": "1;35", "permitted": "1;32"}
_CAUSES = {
    "suspended": "the policy is suspended",
    "missing-fact": "a fact is missing that could settle it",
    "conflict": "a permit and a forbid both stand",
    "question": "a rule says to ask a person",
    "gap": "no rule speaks of it",
}
_MOST = 5
_MOST_LINKS = 12
_OTHERS_NAMED = 2


class Text:
    def __init__(self, colour: bool = False, everything: bool = False) -> None:
        self.colour = colour
        self.everything = everything

    def paint(self, text: str, code: str) -> str:
        """Every piece of text from outside passes here. A line that starts with `::` is a command to a CI runner."""
        text = safe(text).replace("##[", "## [")
        text = "./" + text if text.lstrip().startswith("::") else text
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour and code else text

    def verdict(self, word: str) -> str:
        return self.paint(word, _COLOURS.get(word, "36"))

    def detail(self, text: str, code: str = "", depth: int = 1) -> str:
        return "  " * depth + self.paint(text, code)

    def source(self, source: Source | None, depth: int = 1) -> Iterator[str]:
        if source:
            place = f"{source.file}:{source.line}" if source.line else source.file or source.url
            yield self.detail(f'"{prose(source.quote)}"  {place}' if source.quote else f"see {place}", "2", depth)

    def item(self, item: Item, brief: bool = False) -> Iterator[str]:
        yield f"{self.paint(item.place, '1')}  {self.verdict(item.level)}  {self.paint(item.rule, '')}".rstrip()
        yield self.detail(item.message)
        if item.chain:
            yield self.detail("via " + " → ".join(item.chain))
        if not brief:
            yield from self.source(item.source)
            yield from [self.detail(f"fix: {item.remedy}")] * bool(item.remedy)
        yield from [self.detail(f"lift: {item.lift}", "2")] * bool(item.lift)

    def check(self, report: Report) -> str:
        """A rule's quotation and remedy are given in full for its first few findings, and advice is kept short."""
        found, lines = items.items(report), []
        seen: dict[str, int] = {}
        hidden = set() if self.everything else _lesser_links(found)
        shown = found if self.everything else _gaps_joined(report, found)
        for item in (item for item in shown if (item.rule, item.place) not in hidden):
            seen[item.rule] = times = seen.get(item.rule, 0) + 1
            if item.level in items.FAILING or times <= _MOST or self.everything:
                lines += [*self.item(item, brief=times > _MOST), ""]
        for rule in {item.rule: None for item in found if item.level not in items.FAILING}:
            if seen[rule] > _MOST and not self.everything:
                lines += [self.paint(f"{rule}: {seen[rule] - _MOST} more; --all lists them", "2"), ""]
        if hidden:
            lines += [self.paint(f"{len(hidden)} more imports lie on cycles; --all lists them", "2"), ""]
        if self.everything:
            permitted = [ruling.action for ruling in report.rulings if ruling.verdict == "permitted"]
            lines += [
                f"{self.paint(action.path or str(action), '')}  {self.verdict('permitted')}" for action in permitted
            ]
            lines += [""] * bool(permitted)
        notes = list(self.coverage(report, found))
        return "\n".join([*lines, *notes, *[""] * bool(notes), self.paint(items.summary(report, found), "1"), ""])

    def coverage(self, report: Report, found: list[Item]) -> Iterator[str]:
        return (self.paint(gap, "2") for gap in items.gaps(report, found, None if self.everything else _MOST))

    def why(self, report: Report) -> str:
        [ruling] = report.rulings
        lines = [self.paint(str(ruling.action), "1"), ""]
        if ruling.verdict == "unknown":
            return "\n".join([*lines, f"{self.verdict('unknown')}: {self.paint(ruling.help, '')}", ""])
        if ruling.action.kind == "shell":
            lines += ["runs", *self.runs(ruling), ""]
        circle = [(part, above, bearing) for part, above in ruling.trails() for bearing in part.circle]
        for heading, verbs in (("for", ("permit",)), ("against", ("forbid", "ask")), ("advice", ("advise",))):
            side = [(part, bearing) for part, _, bearing in circle if bearing.verb in verbs]
            lines += [heading, *self.side(side), ""] if side else []
        cause = f": {_CAUSES[ruling.cause]} ({ruling.cause})" if ruling.cause else ""
        lines += [f"verdict: {self.verdict(ruling.verdict)}{cause}", *self.outcomes(circle)]
        told = [item for item in items.items(report) if item.level in items.FAILING]
        lines += [self.detail(f"{item.rule}: {item.message}") for item in told if item.level == "suspended"]
        if costs := judgement.costs((*ruling.consequences, *ruling.flagged), detailed=True):
            lines += ["", "consequences", *costs]
        if ruling.judgement and ruling.judgement.mode != "M1":
            lines += ["", self.paint(ruling.judgement.line, "1")]
        tips = [f"fix: {item.remedy}" for item in told if item.remedy] + [
            f"lift: {item.lift}" for item in told if item.lift and not report.ways_out
        ]
        lines += [""] * bool(tips) + [self.paint(tip, "") for tip in dict.fromkeys(tips)]
        for proof in report.proof:
            lines += ["", *self.tree(proof)]
        notes = list(self.coverage(report, []))
        ways = [
            self.detail(f"{'or ' * bool(number)}{', and '.join(way)}") for number, way in enumerate(report.ways_out)
        ]
        return "\n".join(
            [*lines, *[""] * bool(notes), *notes, *["", "it would be permitted if you:"] * bool(ways), *ways, ""]
        )

    def runs(self, shell: Ruling) -> Iterator[str]:
        """What the line was understood to do."""
        for run in shell.parts:
            yield self.detail(run.action.target + "  (opaque: it may do more)" * ("opaque" in run.action.flags))
            yield from (self.detail(str(effect.action), "2", 2) for effect in run.parts)

    def side(self, side: Sequence[tuple[Ruling, Bearing]]) -> Iterator[str]:
        for rule, first in {bearing.rule: bearing for _, bearing in side}.items():
            strength = "" if first.strength == "defeasible" else f", {first.strength}"
            yield f"  {self.paint(rule, '1')} ({first.verb}{strength})"
            own = [bearing for _, bearing in side if bearing.rule == rule]
            said = [
                f"{match.path}:{match.line}  {prose(match.message)}" if match.line else prose(match.message)
                for bearing in own
                if bearing.outcome != "undecided"
                for match in bearing.matches
            ]
            said += [bearing.reason for bearing in own if bearing.strength == "instruction"]
            yield from (self.detail(line, "", 2) for line in dict.fromkeys(said))
            yield from self.source(first.source, 2)

    def outcomes(self, circle: Sequence[tuple[Ruling, object, Bearing]]) -> Iterator[str]:
        """One line for each thing that became of a rule. That a default also applied elsewhere goes without saying."""
        overruled = {bearing.rule for _, _, bearing in circle if bearing.outcome == "overruled"}
        fates: dict[tuple[str, str, str], list[str]] = {}
        for _, _, bearing in circle:
            if not (bearing.strength == "default" and bearing.outcome == "applied" and bearing.rule in overruled):
                reason = bearing.reason * (bearing.strength != "instruction")
                fates.setdefault((bearing.rule, bearing.outcome, reason), []).extend(bearing.by)
        width = max((len(rule) for rule, _, _ in fates), default=0)
        for (rule, outcome, reason), by in sorted(fates.items(), key=lambda fate: (fate[0][1], fate[0][0])):
            cause = f" by {', '.join(sorted(set(by)))}" * bool(by) + f": {reason}" * bool(reason)
            yield self.detail(f"{rule:{width}}  {outcome}{cause}")

    def tree(self, proof: Proof, first: str = "", rest: str = "") -> Iterator[str]:
        yield first + self.paint(proof.text, "")
        for index, below in enumerate(proof.because, 1):
            last = index == len(proof.because)
            yield from self.tree(below, rest + ("└─ " if last else "├─ "), rest + ("   " if last else "│  "))


def _gaps_joined(report: Report, found: list[Item]) -> list[Item]:
    """A gap that many files have for one reason is told once, where the first of them is."""
    alike: dict[tuple[str, str], list[Item]] = {}
    for item in found:
        if item.unread:
            alike.setdefault((item.rule, gist(item.reason)), []).append(item)
    joined = []
    for item in found:
        first, *others = alike[item.rule, gist(item.reason)] if item.unread else [item]
        if item is not first:
            continue
        if others:
            places = ", ".join(other.place for other in others[:_OTHERS_NAMED])
            more = f" and {len(others) - _OTHERS_NAMED} more" if len(others) > _OTHERS_NAMED else ""
            bearing = next(bearing for bearing in item.circle if bearing.rule == item.rule)
            lift = items.acceptance(report, bearing, sorted({each.path for each in (first, *others)}))
            item = item._replace(message=f"{item.message}. Likewise at {places}{more}", lift=lift if item.lift else "")
        joined.append(item)
    return joined


def _lesser_links(found: list[Item]) -> set[tuple[str, str]]:
    """One import can put hundreds on a cycle. Those that the most cycles pass through are the ones to show."""
    links = [
        item for item in found if item.chain and item.level in items.FAILING and item.finding and not item.finding.text
    ]
    passes = Counter(place for item in links for place in item.chain)
    return {(item.rule, item.place) for item in sorted(links, key=lambda item: -passes[item.place])[_MOST_LINKS:]}
