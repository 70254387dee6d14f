"""`why`, for a terminal or a pipe."""

from collections.abc import Iterator

from repolaw.model.rulings import Bearing, Proof, Report, Ruling
from repolaw.model.values import either
from repolaw.report import items, judgement, lifts
from repolaw.report.items import Item, prose
from repolaw.report.terminal import BOLD, FAINT, Terminal

_CAUSES = {
    "suspended": "the policy is suspended",
    "missing-fact": "a rule could not be checked, and could change the answer",
    "conflict": "one rule permits it and another forbids it",
    "question": "a rule says to ask a person",
    "gap": "no rule covers it",
}
_VERBS_BY_SIDE = {
    "for": ("permit",),
    "against": ("forbid", "ask"),
    "advice": ("advise",),
}
_MOST_GAPS = 5


def render(report: Report, *, colour: bool = False) -> str:
    paragraphs = _paragraphs(Terminal(colour=colour), report)
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _paragraphs(terminal: Terminal, report: Report) -> Iterator[list[str]]:
    [ruling] = report.rulings
    yield [terminal.paint(str(ruling.action), BOLD)]
    if ruling.verdict == "unknown":
        yield [f"{terminal.verdict('unknown')}: {terminal.paint(ruling.help)}"]
        return
    if ruling.action.kind == "shell":
        yield _runs(terminal, ruling)

    bearings = [bearing for _, bearing in report.bearings()]
    is_shared = any(map(_is_from_elsewhere, bearings))
    for heading, verbs in _VERBS_BY_SIDE.items():
        of_this_side = [bearing for bearing in bearings if bearing.verb in verbs]
        yield _side(terminal, heading, of_this_side, names_whose=is_shared)
    failing = [item for item in items.items(report) if item.fails]
    yield _verdict(terminal, report, bearings, failing)
    if costs := judgement.costs((*ruling.consequences, *ruling.flagged), detailed=True):
        yield ["consequences", *costs]
    if ruling.judgement and ruling.judgement.mode != "M1":
        yield [terminal.paint(ruling.judgement.line, BOLD)]
    yield _tips(terminal, report, failing)
    for proof in report.proof:
        yield _tree(terminal, proof)
    yield [terminal.paint(gap, FAINT) for gap in items.gaps(report, [], _MOST_GAPS)]
    yield _ways_out(terminal, report)


def _is_from_elsewhere(bearing: Bearing) -> bool:
    """A team's rule or a shared pack's, whose id starts with its owner's name."""
    _, _, owner = bearing.whose.partition(" ")
    return bearing.rule.startswith(f"{owner}/")


def _runs(terminal: Terminal, shell: Ruling) -> list[str]:
    """What the command line was understood to do."""
    lines = ["runs"]
    for run in shell.parts:
        command = run.action.target
        if "opaque" in run.action.flags:
            command += "  (opaque: it may do more)"
        lines.append(terminal.detail(command))
        for effect in run.parts:
            lines.append(terminal.detail(str(effect.action), FAINT, depth=2))
    return lines


def _side(terminal: Terminal, heading: str, bearings: list[Bearing], *, names_whose: bool) -> list[str]:
    if not bearings:
        return []
    by_rule: dict[str, list[Bearing]] = {}
    for bearing in bearings:
        by_rule.setdefault(bearing.rule, []).append(bearing)
    lines = [heading]
    for same_rule in by_rule.values():
        lines += _rule(terminal, same_rule, names_whose=names_whose)
    return lines


def _rule(terminal: Terminal, bearings: list[Bearing], *, names_whose: bool) -> list[str]:
    """One rule, with what it says of each part of the action."""
    last = bearings[-1]
    kind: str = last.verb
    if last.strength != "defeasible":
        kind += f", {last.strength}"
    if names_whose and last.whose:
        kind += f"; {last.whose}"
    lines = [f"  {terminal.paint(last.rule, BOLD)} ({kind})"]
    for message in dict.fromkeys(_messages(bearings)):
        lines.append(terminal.detail(message, depth=2))
    if last.source:
        lines.append(terminal.source(last.source, depth=2))
    return lines


def _messages(bearings: list[Bearing]) -> Iterator[str]:
    for bearing in bearings:
        if bearing.outcome == "undecided":
            continue
        for match in bearing.matches:
            if match.line:
                yield f"{match.path}:{match.line}  {prose(match.message)}"
            else:
                yield prose(match.message)
    for bearing in bearings:
        if bearing.strength == "instruction":
            yield bearing.reason


def _verdict(terminal: Terminal, report: Report, bearings: list[Bearing], failing: list[Item]) -> list[str]:
    [ruling] = report.rulings
    heading = f"verdict: {terminal.verdict(ruling.verdict)}"
    if ruling.cause:
        heading += f": {_CAUSES[ruling.cause]} ({ruling.cause})"
    deferred = sorted({note.rule for note in report.coverage.deferred if note.rule})
    if deferred and ruling.verdict == "permitted":
        heading += f", unless {either(deferred)} objects, which cannot be checked here"
    lines = [heading]
    for outcome in _outcomes(bearings):
        lines.append(terminal.detail(outcome))
    for item in failing:
        if item.level == "suspended":
            lines.append(terminal.detail(f"{item.rule}: {item.message}"))
    return lines


def _outcomes(bearings: list[Bearing]) -> Iterator[str]:
    """One line for each thing that became of a rule."""
    opposed = {bearing.rule for bearing in bearings if bearing.outcome != "applied"}
    causes: dict[tuple[str, str, str], set[str]] = {}
    for bearing in bearings:
        if bearing.strength == "default" and bearing.outcome == "applied" and bearing.rule in opposed:
            continue  # it goes without saying that a default applies wherever nothing opposes it
        reason = bearing.reason
        if bearing.strength == "instruction":
            reason = ""  # it is shown with the rule
        causes.setdefault((bearing.outcome, bearing.rule, reason), set()).update(bearing.by)

    width = max((len(rule) for _, rule, _ in causes), default=0)
    for outcome, rule, reason in sorted(causes, key=_outcome_and_rule):
        line = f"{rule:{width}}  {outcome}"
        if rules := causes[outcome, rule, reason]:
            line += f" by {', '.join(sorted(rules))}"
        if reason:
            line += f": {reason}"
        yield line


def _outcome_and_rule(key: tuple[str, str, str]) -> tuple[str, str]:
    outcome, rule, _reason = key
    return outcome, rule


def _tips(terminal: Terminal, report: Report, failing: list[Item]) -> list[str]:
    tips = [f"fix: {item.remedy}" for item in failing if item.remedy]
    if not report.ways_out:
        tips += [lifts.labelled(item.lift, "to allow it") for item in failing if item.lift]
    return [terminal.paint(tip) for tip in dict.fromkeys(tips)]


def _tree(terminal: Terminal, proof: Proof, branch: str = "", indent: str = "") -> list[str]:
    """`branch` goes before the proof's own line, and `indent` before the lines below it."""
    lines = [branch + terminal.paint(proof.text)]
    if proof.because:
        *earlier, last = proof.because
        for premise in earlier:
            lines += _tree(terminal, premise, indent + "├─ ", indent + "│  ")
        lines += _tree(terminal, last, indent + "└─ ", indent + "   ")
    return lines


def _ways_out(terminal: Terminal, report: Report) -> list[str]:
    if not report.ways_out:
        return []
    first, *others = [", and ".join(changes) for changes in report.ways_out]
    lines = ["it would be permitted if you:", terminal.detail(first)]
    for way in others:
        lines.append(terminal.detail(f"or {way}"))
    return lines
