"""A report as a flat list of things to tell someone, which every format but JSON starts from."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from repolaw.model.actions import FINDING_KINDS, UNKNOWN, Action
from repolaw.model.lifting import exception_for, exception_keys, gap_exception_for, gap_patterns
from repolaw.model.lifting import instruction_for as instruction_for
from repolaw.model.rules import PROJECT, Finding, Source
from repolaw.model.rulings import Bearing, Consequence, Match, Report, Ruling
from repolaw.model.values import counted
from repolaw.report import coverage as coverage_report
from repolaw.store.folders import digest

FAILING = ("forbidden", "undetermined", "unknown", "suspended")
_CONTROL = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


class Item(NamedTuple):
    level: str  # one of FAILING, or advice or on-trial
    rule: str
    message: str
    path: str = ""
    line: int = 0
    subject: str = ""  # the action, for where there is no file to point at
    remedy: str = ""
    source: Source | None = None
    lift: str = ""
    chain: tuple[str, ...] = ()
    finding: Finding | None = None
    circle: tuple[Bearing, ...] = ()
    reason: str = ""  # why the rule is undecided, if it is
    unread: tuple[str, ...] = ()  # the files that it could not read

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path or self.subject

    @property
    def sentence(self) -> str:
        """All that there is to say, for a format that has one field for it."""
        quote = (
            f'"{prose(self.source.quote)}" ({self.source.file or self.source.url})'
            if self.source and self.source.quote
            else ""
        )
        said = [
            f"{self.subject}: {self.message}" if not self.path and self.subject not in self.message else self.message
        ]
        said += [f"via {' → '.join(self.chain)}"] * bool(self.chain) + [
            quote,
            self.remedy,
            self.lift and f"To lift it: {self.lift}",
        ]
        return " ".join(each if each.endswith(".") else each + "." for each in said if each)

    def anchor(self, prefix: str) -> tuple[str, int]:
        """A file from git's top level, and a line. CI hides what has no place, so that points at the policy."""
        return (prefix + self.path, self.line or 1) if self.path else (prefix + PROJECT, 1)


def safe(text: str) -> str:
    """Text from a repository as one inert line: no escape codes, no line breaks and no bytes that are not UTF-8."""
    if text.isprintable():
        return text
    return re.sub(_CONTROL, lambda found: found[0].encode("unicode_escape").decode(), text)


def prose(text: str) -> str:
    return " ".join(text.split())


def lift(report: Report, above: tuple[Action, ...], bearing: Bearing, path: str) -> str:
    """The exact instruction or exception that would take a rule out of the way. `above` ends with its action."""
    action = above[-1]
    if bearing.strength == "strict":
        return "nothing lifts a strict rule"
    if bearing.strength == "instruction":
        return f"a person can run `repolaw instruct revoke {bearing.rule}`"
    exception = f"add {exception_for(bearing.rule, action, path)} to `exceptions` in {PROJECT}"
    if not exception_keys(action, path) and action.target == UNKNOWN:
        return "write the target out, so that it can be judged"
    if report.gate and bearing.outcome == "undecided":
        return ""  # what is wanted is the missing fact
    if report.gate and above[0].kind == "merge":
        exception += ", on the base branch"
        return f"an owner of {path} can approve, or {exception}" if bearing.verb == "ask" and path else exception
    if not (instruction := _instruction(above)):
        return exception
    return f"{instruction}, or {exception}" if action.kind in FINDING_KINDS else instruction


def level(ruling: Ruling, bearing: Bearing) -> str | None:
    if bearing.outcome in ("advised", "on-trial") and bearing.verb != "permit":
        return "advice" if bearing.outcome == "advised" else "on-trial"
    missing = bearing.outcome == "undecided" and ruling.own == "undetermined" and bearing.verb != "advise"
    return ruling.own if (bearing.objects and ruling.own != "permitted") or missing else None


def items(report: Report) -> list[Item]:
    mend = "Restore the sentence, or change the rule to say what the document now says."
    found = [Item("suspended", note.rule, note.reason, note.path, note.line, remedy=mend) for note in report.suspended]
    for ruling, above in (pair for top in report.rulings for pair in top.trails()):
        action = ruling.action
        subject = str(action) if action.kind != "commit" else f"commit {action.target[:12]}"
        if ruling.own == "unknown":
            found.append(Item("unknown", "", ruling.help, subject=subject))
        elif ruling.own == "undetermined" and not any(
            level(ruling, each) in FAILING or each.outcome == "blocked" for each in ruling.circle
        ):
            lifted = f"a person can run `{instruction_for(action)}`"
            found.append(Item("undetermined", "", f"no rule speaks of {action}", subject=subject, lift=lifted))
        for bearing in ruling.circle:
            if not (kind := level(ruling, bearing)):
                continue
            for match in bearing.matches or [Match(bearing.reason, action.path, action.line, Finding("", "", "", ""))]:
                path = "" if match.path.startswith("pkg:") or match.path == UNKNOWN else match.path
                way_out = lift(report, above, bearing, path) if kind in FAILING and bearing.verb != "permit" else ""
                details = (subject, prose(bearing.remedy), bearing.source, way_out, match.chain, match.finding)
                item = Item(kind, bearing.rule, _message(ruling, bearing, match), path, match.line, *details)
                if bearing.outcome == "undecided":
                    item = _undecided(item, report, above, bearing, match)
                found.append(item._replace(circle=ruling.circle))
    unique = {item[:6]: item for item in found}
    return sorted(unique.values(), key=lambda item: (item.level != "suspended", item.path, item.line))


def _undecided(item: Item, report: Report, above: tuple[Action, ...], bearing: Bearing, match: Match) -> Item:
    """A gap is told with the file that was not read, how to close it and how to accept it."""
    reasons = [
        doubt.reason if doubt.path in ("", item.path) else f"{doubt.path}: {doubt.reason}" for doubt in match.doubts
    ]
    reason = "; ".join(list(dict.fromkeys(reasons))[:3]) or bearing.reason
    unread = tuple(sorted({doubt.path for doubt in match.doubts if doubt.path}))
    remedy = next((doubt.help for doubt in match.doubts if doubt.help), "")
    if not unread:
        return item._replace(
            message=f"cannot tell whether this rule bears on {above[-1]}: {reason}", remedy=remedy, reason=reason
        )
    item = item._replace(message=f"this rule cannot tell: {reason}", remedy=remedy, reason=reason, unread=unread)
    if bearing.verb == "permit":
        return item
    way_out = acceptance(report, bearing, [item.path or unread[0]])
    if not report.gate and bearing.strength != "strict":
        way_out = ", or ".join(filter(None, [_instruction(above), way_out]))
    return item._replace(lift=way_out)


def acceptance(report: Report, bearing: Bearing, paths: list[str]) -> str:
    """How a team accepts that a rule cannot see into these files."""
    where = f"in {PROJECT}, on the base branch" if report.gate else f"in {PROJECT}"
    if bearing.strength == "strict":
        return f"a strict rule has no exceptions; list {gap_patterns(paths)} under `ignore` {where}"
    return f"add {gap_exception_for(bearing.rule, paths)} to `exceptions` {where}"


def _instruction(above: tuple[Action, ...]) -> str:
    nameable = [each for each in above if each.kind not in FINDING_KINDS and each.target != UNKNOWN]
    return f"a person can run `{instruction_for(above[-1], nameable[-1])}`" if nameable else ""


def _message(ruling: Ruling, bearing: Bearing, match: Match) -> str:
    if match.doubts:
        return f"{prose(match.message)} ({match.doubts[0].reason})"
    rivals = [other.rule for other in ruling.circle if other.verb == "permit" and other.outcome == "blocked"]
    rivalry = f" (but {', '.join(rivals)} permits it, and neither overrides the other)"
    return prose(match.message) + rivalry * (bearing.verb == "forbid" and bearing.outcome == "blocked" and bool(rivals))


def summary(report: Report, found: list[Item]) -> str:
    levels = [item.level for item in found]
    outcomes = [bearing.outcome for _, bearing in report.bearings() if bearing.verb != "permit"]
    tally = {name: levels.count(name) for name in (*FAILING[:3], "advice", "on-trial")}
    tally |= {name: outcomes.count(name) for name in ("excused", "overruled")}
    said = ", ".join(f"{number} {name.replace('advice', 'advised')}" for name, number in tally.items() if number)
    if not set(levels) & set(FAILING):
        said = "all permitted" + f", {said}" * bool(said)
    coverage = report.coverage
    seen = coverage_report.sentence(coverage)
    if not report.rules:
        seen = "No rule speaks of these actions, so nothing was checked."
    said = "the policy is suspended" + f", {said}" * bool(said) if report.suspended else said
    return f"{counted(coverage.files, 'file')}, {counted(report.rules, 'rule')}: {said}. {seen}"


def fingerprinted(found: list[Item]) -> Iterator[tuple[Item, str]]:
    """A name for each item that survives a move to another line."""
    seen: Counter[object] = Counter()
    for item in found:
        seen[key := (item.rule, item.path, item.finding and tuple(item.finding))] += 1
        yield item, digest(ascii((key, seen[key])).encode())


def gaps(report: Report, found: list[Item], most: int | None) -> Iterator[str]:
    """What was not seen, a line each, but for what the findings already say."""
    told = {(item.rule, item.path) for item in found if item.reason}
    told |= {(item.rule, "") for item in found if item.reason and item.subject.startswith("repo ")}
    return coverage_report.lines(report.coverage, most, told)


def cost(consequence: Consequence) -> str:
    return " ".join(filter(None, [prose(consequence.life), consequence.caveat and f"({consequence.caveat})"]))
