"""A report as a flat list of things to tell someone, which every format but JSON starts from."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, cast

from repolaw.model.actions import Action
from repolaw.model.lifting import instruction_for
from repolaw.model.rules import PROJECT, Finding, Source
from repolaw.model.rulings import Bearing, Consequence, Excerpt, Match, Report, Ruling
from repolaw.model.targets import Target
from repolaw.model.values import counted, digest
from repolaw.report import comparison, coverage, lifts
from repolaw.report.lifts import Trail

Level = Literal["forbidden", "undetermined", "unknown", "suspended", "advice", "on-trial"]

_LEVELS: tuple[Level, ...] = ("suspended", "unknown", "forbidden", "undetermined", "advice", "on-trial")
_FAILING: tuple[Level, ...] = ("forbidden", "undetermined", "unknown", "suspended")
_CONTROL_CHARACTER = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
_SUSPENSION_REMEDY = "Restore the sentence, or change the rule to say what the document now says."
_MOST_DOUBTS = 3
_LINKS_AT_EACH_END = 10


class Item(NamedTuple):
    level: Level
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
    changed_at: str = ""  # the place that a change wrote: its own, or else a link of its chain
    excerpt: Excerpt | None = None
    action: Action | None = None

    @property
    def is_changed(self) -> bool:
        return self.changed_at == self.place

    @property
    def fails(self) -> bool:
        return self.level in _FAILING

    @property
    def label(self) -> str:
        """The rule, or the level where no rule is involved."""
        return self.rule or self.level

    @property
    def identity(self) -> tuple[str, str, tuple[str, ...] | None]:
        """What stays the same when a finding moves to another line. Stored keys and fingerprints are made from it."""
        if self.finding is None:
            return self.rule, self.path, None
        return self.rule, self.path, tuple(self.finding)

    @property
    def place(self) -> str:
        if self.line:
            return f"{self.path}:{self.line}"
        return self.path or self.subject

    @property
    def sentence(self) -> str:
        """All that there is to say, for a format that has one field for it."""
        message = self.message
        if not self.path and self.subject not in message:
            message = f"{self.subject}: {message}"
        parts = [message]
        if self.chain:
            parts.append(f"via {route(self.chain)}")
        if self.source and self.source.quote:
            document = self.source.file or self.source.url
            parts.append(f'"{prose(self.source.quote)}" ({document})')
        parts += self.ways_out
        return " ".join(_with_full_stop(part) for part in parts if part)

    @property
    def ways_out(self) -> list[str]:
        ways = []
        if self.remedy:
            ways.append(self.remedy)
        if self.lift:
            ways.append(lifts.labelled(self.lift, "To allow it"))
        return ways

    def anchor(self, prefix: str) -> tuple[str, int]:
        """A path from git's top level, and a line. CI hides a finding that has no place, so the policy stands in."""
        if self.path:
            return prefix + self.path, self.line or 1
        return prefix + PROJECT, 1


def safe(text: str) -> str:
    """Text from a repository as one inert line: no escape codes, no line breaks and no bytes that are not UTF-8."""
    if text.isprintable():
        return text
    return re.sub(_CONTROL_CHARACTER, _escaped, text)


def safe_lines(lines: Iterable[str]) -> str:
    return "".join(f"{safe(line)}\n" for line in lines)


def inert(text: str) -> str:
    """As `safe`, for text of several lines, such as an error."""
    lines = []
    for line in text.split("\n"):
        line = safe(line.replace("\t", " "))
        if line.lstrip().startswith("::"):  # GitHub would run it as a workflow command
            line = line.replace("::", ": :", 1)
        lines.append(line.replace("##[", "## [") + "\n")
    return "".join(lines)


def _escaped(character: re.Match[str]) -> str:
    return character[0].encode("unicode_escape").decode()


def route(chain: tuple[str, ...]) -> str:
    """A very long one is told by its two ends."""
    if len(chain) > 2 * _LINKS_AT_EACH_END + 1:
        between = len(chain) - 2 * _LINKS_AT_EACH_END
        chain = (*chain[:_LINKS_AT_EACH_END], f"({between} more)", *chain[-_LINKS_AT_EACH_END:])
    return " → ".join(chain)


def prose(text: str) -> str:
    """The text with each run of white space as one space."""
    return " ".join(text.split())


def _with_full_stop(text: str) -> str:
    if text.endswith("."):
        return text
    return text + "."


def source_place(source: Source) -> str:
    if source.line:
        return f"{source.file}:{source.line}"
    return source.file or source.url


def outcome(bearing: Bearing) -> str:
    if bearing.by:
        return f"{bearing.outcome} by {', '.join(bearing.by)}"
    return bearing.outcome


def cost(consequence: Consequence) -> str:
    parts = [prose(consequence.life)]
    if consequence.caveat:
        parts.append(f"({consequence.caveat})")
    return " ".join(filter(None, parts))


def every_item(report: Report) -> Iterator[Item]:
    """Also those that would read alike, as two matches on one line do."""
    for note in report.suspended:
        yield Item("suspended", note.rule, note.reason, note.path, note.line, remedy=_SUSPENSION_REMEDY)
    for top in report.rulings:
        for ruling, trail in top.trails():
            yield from _ruling_items(report, ruling, trail)


def items(report: Report) -> list[Item]:
    unique = {}
    for item in every_item(report):
        unique[item.level, item.rule, item.message, item.path, item.line, item.subject] = item
    return sorted(unique.values(), key=_gravest_first)


def _gravest_first(item: Item) -> tuple[object, ...]:
    """Among findings of one level, those on lines that were just written come first."""
    return _LEVELS.index(item.level), not item.is_changed, not item.changed_at, item.path, item.line


def _ruling_items(report: Report, ruling: Ruling, trail: Trail) -> Iterator[Item]:
    action = ruling.action
    if ruling.own == "unknown":
        yield Item("unknown", "", ruling.help, subject=_subject(action))
    elif ruling.own == "undetermined" and not _has_objection(ruling):
        lift = f"a person can run `{instruction_for(action)}`"
        yield Item("undetermined", "", f"no rule covers {action}", subject=_subject(action), lift=lift)

    for bearing in ruling.circle:
        level = _level(ruling, bearing)
        if not level:
            continue
        for match in _matches(action, bearing):
            item = _match_item(level, ruling, bearing, match)
            if item.fails and bearing.verb != "permit":
                item = item._replace(lift=lifts.for_objection(report, trail, bearing, item.path))
            if bearing.outcome == "undecided":
                item = _as_undecided(item, report, trail, bearing, match)
            yield item


def _subject(action: Action) -> str:
    if action.kind == "commit":
        return f"commit {action.target[:12]}"
    return str(action)


def _has_objection(ruling: Ruling) -> bool:
    return any(_level(ruling, bearing) in _FAILING or bearing.outcome == "blocked" for bearing in ruling.circle)


def _level(ruling: Ruling, bearing: Bearing) -> Level | None:
    """None for a rule that there is nothing to tell of."""
    if bearing.verb != "permit":
        if bearing.outcome == "advised":
            return "advice"
        if bearing.outcome == "on-trial":
            return "on-trial"
    if bearing.objects and ruling.own != "permitted":
        return "undetermined" if bearing.verb == "ask" else cast(Level, ruling.own)
    if bearing.outcome == "undecided" and ruling.own == "undetermined" and bearing.verb != "advise":
        return "undetermined"
    return None


def _matches(action: Action, bearing: Bearing) -> tuple[Match, ...]:
    """A rule that has no match of its own is told at the action's place."""
    if bearing.matches:
        return bearing.matches
    return (Match(bearing.reason, action.path, action.line, Finding("", "", "", "")),)


def _match_item(level: Level, ruling: Ruling, bearing: Bearing, match: Match) -> Item:
    path = match.path
    if not Target.parse(path).is_path:
        path = ""
    return Item(
        level=level,
        rule=bearing.rule,
        message=_message(ruling, bearing, match),
        path=path,
        line=match.line,
        subject=_subject(ruling.action),
        remedy=prose(bearing.remedy),
        source=bearing.source,
        chain=match.chain,
        finding=match.finding,
        circle=ruling.circle,
        changed_at=match.changed_at,
        excerpt=match.excerpt,
        action=ruling.action,
    )


def _message(ruling: Ruling, bearing: Bearing, match: Match) -> str:
    message = prose(match.message)
    if match.doubts:
        return f"{message} ({match.doubts[0].reason})"
    if bearing.verb == "forbid" and bearing.outcome == "blocked":
        rivals = [other.rule for other in ruling.circle if other.verb == "permit" and other.outcome == "blocked"]
        if rivals:
            return f"{message} (but {', '.join(rivals)} permits it, and neither overrides the other)"
    return message


def _as_undecided(item: Item, report: Report, trail: Trail, bearing: Bearing, match: Match) -> Item:
    """A gap is told with the file that was not read, how to close it and how to accept it."""
    reason = _doubt_reasons(match, item.path) or bearing.reason
    remedy = next((doubt.help for doubt in match.doubts if doubt.help), "")
    item = item._replace(reason=reason, remedy=remedy)
    unread = sorted({doubt.path for doubt in match.doubts if doubt.path})
    if not unread:
        return item._replace(message=f"cannot tell whether this rule matches {trail[-1]}: {reason}")
    item = item._replace(message=f"this rule could not be checked: {reason}", unread=tuple(unread))
    if bearing.verb == "permit":
        return item
    return item._replace(lift=lifts.for_unread_file(report, trail, bearing, item.path or unread[0]))


def _doubt_reasons(match: Match, own_path: str) -> str:
    reasons = []
    for doubt in match.doubts:
        if doubt.path in ("", own_path):
            reasons.append(doubt.reason)
        else:
            reasons.append(f"{doubt.path}: {doubt.reason}")
    distinct = list(dict.fromkeys(reasons))
    return "; ".join(distinct[:_MOST_DOUBTS])


def fingerprinted(found: list[Item]) -> Iterator[tuple[Item, str]]:
    """Each item, with a name that survives a move to another line."""
    seen: Counter[object] = Counter()
    for item in found:
        identity = item.identity
        seen[identity] += 1
        numbered = ascii((identity, seen[identity]))
        yield item, digest(numbered.encode())


def summary(report: Report, found: list[Item]) -> str:
    results = []
    if report.suspended:
        results.append("the policy is suspended")
    if report.rules and not any(item.fails for item in found):
        results.append("all permitted")
    for name, number in _tally(report, found).items():
        if number:
            results.append(f"{number} {name}")
    if report.rules:
        ending = coverage.sentence(report.coverage)
    else:
        ending = "The policy has no rule for this kind of check, so nothing was checked."
    files = counted(report.coverage.files, "file")
    rules = counted(report.rules, "rule")
    if not results:
        return f"{files}, {rules}. {ending}"
    return f"{files}, {rules}: {', '.join(results)}. {ending}"


def _tally(report: Report, found: list[Item]) -> dict[str, int]:
    levels = Counter(item.level for item in found)
    outcomes: Counter[str] = Counter()
    for _, bearing in report.bearings():
        if bearing.verb != "permit":
            outcomes[bearing.outcome] += len(bearing.matches) or 1
    return {
        "forbidden": levels["forbidden"],
        "undetermined": levels["undetermined"],
        "unknown": levels["unknown"],
        "advised": levels["advice"],
        "on-trial": levels["on-trial"],
        "excused": outcomes["excused"],
        "overruled": outcomes["overruled"],
    }


def gaps(report: Report, found: list[Item], most: int | None) -> Iterator[str]:
    """What a change does to the policy, and a line for each thing that was not seen and that no finding mentions."""
    told = set()
    for item in found:
        if item.reason:
            told.add((item.rule, item.path))
            if item.subject.startswith("repo "):
                told.add((item.rule, ""))
    if report.policy_change:
        yield from comparison.lines(report.policy_change, "policy: ")
    yield from coverage.lines(report.coverage, most, told)
