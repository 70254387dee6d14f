"""A report as a flat list of things to tell someone, which every format but JSON starts from."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from repolaw.model.actions import FINDING_KINDS, UNKNOWN, Action
from repolaw.model.lifting import exception_for, exception_keys
from repolaw.model.lifting import instruction_for as instruction_for
from repolaw.model.rules import PROJECT, Finding, Source
from repolaw.model.rulings import Bearing, Consequence, Coverage, Match, Report, Ruling
from repolaw.model.values import counted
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
    if report.gate:
        exception += ", on the base branch"
        return f"an owner of {path} can approve, or {exception}" if bearing.verb == "ask" and path else exception
    nameable = [each for each in above if each.kind not in FINDING_KINDS and each.target != UNKNOWN]
    instruction = f"a person can run `{instruction_for(action, nameable[-1])}`" if nameable else ""
    return ", or ".join(filter(None, [instruction, exception * (action.kind in FINDING_KINDS or not nameable)]))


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
                remedy = prose(bearing.remedy) * (bearing.outcome != "undecided")
                details = (subject, remedy, bearing.source, way_out, match.chain, match.finding, ruling.circle)
                found.append(Item(kind, bearing.rule, _message(ruling, bearing, match), path, match.line, *details))
    unique = {item[:6]: item for item in found}
    return sorted(unique.values(), key=lambda item: (item.level != "suspended", item.path, item.line))


def _message(ruling: Ruling, bearing: Bearing, match: Match) -> str:
    if bearing.outcome == "undecided":
        return f"cannot tell whether this rule bears on {ruling.action}: {bearing.reason}"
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
    gaps = [
        f"{counted(len(notes), noun)} {state}"
        for notes, noun, state in (
            (coverage.unread, "file", "not fully read"),
            (coverage.unresolved, "import", "not resolved"),
            ({note.rule for note in coverage.undecided}, "rule", "undecided"),
            ({note.rule for note in coverage.deferred}, "rule", "left to a later stage"),
            (coverage.unused, "policy line", "matched nothing"),
        )
        if notes
    ]
    seen = ", ".join(gaps) + "." if gaps else "Everything was read."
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


def gaps(coverage: Coverage, most: int | None) -> Iterator[str]:
    """What was not seen, a line each."""
    for label, notes in zip(("undecided", "deferred", "not read", "not resolved", "unused"), coverage[2:], strict=True):
        for note in notes[:most]:
            place = f"{note.path}:{note.line}" if note.line else note.path
            target = note.target * (note.target not in (note.path, UNKNOWN) and note.target not in note.reason)
            yield f"{label}: {'  '.join(filter(None, [note.rule, place, target]))}: {note.reason}"
        if most is not None and len(notes) > most:
            yield f"{label}: {len(notes) - most} more; --all or --format json lists them"
    if coverage.consulted:
        yield f"consulted: {'; '.join(coverage.consulted)}"


def cost(consequence: Consequence) -> str:
    return " ".join(filter(None, [prose(consequence.life), consequence.caveat and f"({consequence.caveat})"]))
