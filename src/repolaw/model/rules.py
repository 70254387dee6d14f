"""A checked policy: the team's decisions and the rules."""

import re
from collections import Counter
from typing import Any, Literal, NamedTuple, TypedDict

from repolaw.model.actions import FINDING_KINDS, Kind
from repolaw.model.conditions import Node, Step
from repolaw.model.errors import Place
from repolaw.model.facts import Fact
from repolaw.model.programs import Row
from repolaw.model.values import MINUTES, Value

FOLDER = ".repolaw"
PROJECT = f"{FOLDER}/project.yaml"
BASELINE = f"{FOLDER}/baseline.yaml"
RULES = f"{FOLDER}/rules/"
PROGRAMS = f"{FOLDER}/programs/"
PACKS = f"{FOLDER}/packs/"

# After the four verbs of a verdict come those of a consequence, a perception rule and a library entry.
Verb = Literal["permit", "forbid", "ask", "advise", "warn", "lower", "answer"]
Strength = Literal["strict", "defeasible", "default", "instruction"]
Status = Literal["active", "under_review", "deprecated"]
InstructionVerb = Literal["allow", "never"]
Locale = Literal["en", "zh"]

VERBS: tuple[Verb, ...] = ("permit", "forbid", "ask", "advise")
STATUSES: tuple[Status, ...] = ("active", "under_review", "deprecated")
LOCALES: tuple[Locale, ...] = ("en", "zh")
DIMENSIONS = ("int", "cap", "csq", "rel", "cer", "aut", "rev", "evd", "sov", "ine", "ext")
LIBRARY_TYPES = ("interpretation", "visualization", "delivery")
LIBRARY_AGENTS = ("output_ingestion", "visualization", "delivery")


class Member(NamedTuple):
    name: str  # empty in a list, where the patterns capture it or there is none
    patterns: tuple[str, ...]
    place: Place


def as_group(patterns: tuple[str, ...]) -> tuple[Member, ...]:
    """A list of patterns, as the members of a group."""
    return (Member("", patterns, Place("")),)


class Group(NamedTuple):
    members: tuple[Member, ...]
    named: bool  # `layer(X, Name)` and not `secret(X)`

    @property
    def patterns(self) -> list[str]:
        return [pattern for member in self.members for pattern in member.patterns]


class Table(NamedTuple):
    rows: tuple[tuple[Value, ...], ...]
    place: Place


class Exemption(NamedTuple):
    """An entry under `exceptions`."""

    rule: str
    file: tuple[str, ...]
    target: tuple[str, ...]
    reason: str
    until: int | None
    place: Place
    only_gaps: bool = False  # it covers what could not be told, and nothing that was seen

    def expired(self, now: int) -> bool:
        """It holds through the whole of its last day."""
        return self.until is not None and now >= self.until + MINUTES["d"]


class Waivable(NamedTuple):
    """An entry under `waivable`."""

    rule: str
    folder: str  # of the team that lists it


class Source(NamedTuple):
    file: str = ""
    quote: str = ""
    url: str = ""
    line: int = 0


class Manual(NamedTuple):
    """Directives that the team leaves to people."""

    source: Source
    section: str  # the heading of a whole section, in place of a quote
    reason: str
    place: Place


class Example(NamedTuple):
    name: str
    action: str
    flags: tuple[str, ...]
    files: dict[str, str]
    before: dict[str, str] | None
    facts: tuple[str, ...]
    expect: dict[str, str]
    given: dict[str, str]
    place: Place
    journal: tuple[tuple[str, str], ...] = ()  # what an agent did before, such as `ran` and a command


def bare_example(action: str) -> Example:
    return Example(action, action, flags=(), files={}, before=None, facts=(), expect={}, given={}, place=Place(""))


class ChainLimits(NamedTuple):
    """Which imports carry a rule's chains and cycles."""

    without: tuple[str, ...] | None = None  # flags. Left out, a chain takes any import, and a cycle only plain ones
    within: tuple[str, ...] = ()  # the patterns of the files whose imports are followed, if not all


class Rule(NamedTuple):
    id: str
    verb: Verb
    kinds: tuple[Kind, ...]
    place: Place
    steps: tuple[Step, ...] = ()
    shown: tuple[tuple[str, str], ...] = ()  # the variables of a match, with their types
    reads: tuple[tuple[str, str], ...] = ()  # each fact that it names, and the variable that is its first argument
    strength: Strength = "defeasible"
    status: Status = "active"
    overrides: tuple[str, ...] = ()
    message: str = ""
    remedy: str = ""
    source: Source | None = None
    more_sources: tuple[Source, ...] = ()  # the other places that say the same. Reports show only the first
    pack: str = ""
    needs: tuple[str, ...] = ()  # the groups and tables that a pack's rule is waiting for
    examples: tuple[Example, ...] = ()
    picks: bool = True  # it picks its files out, by a group, a pattern or a name
    patterns: tuple[str, ...] = ()  # the path patterns that it does so by
    scope: tuple[Node, ...] = ()  # its conditions on the names of its files
    commands: tuple[str, ...] = ()  # the leading words of those that it is about
    ways_out: tuple[str, ...] = ()  # in words, what an agent can do so that it does not hold
    chains: ChainLimits = ChainLimits()
    details: dict[str, Any] = {}  # noqa: RUF012  # rationale and dates, and the keys of the other families
    team: str = ""  # the folder of the team whose rule it is
    paths_from: str = ""  # the folder that its variables' paths start at
    overridable: bool = False  # a team may override it, adjust it and make exceptions to it
    is_shipped: bool = False  # its pack comes with repolaw
    copy_of: str = ""  # the outer rule that a team has adjusted into this one

    @property
    def decides(self) -> bool:
        """Whether it can have a part in a verdict, which advice and a rule on trial cannot."""
        return self.status == "active" and self.verb in ("permit", "forbid", "ask")

    @property
    def depth(self) -> int:
        """How many folders below the root its team is."""
        return self.team.count("/") + 1 if self.team else 0

    @property
    def whose(self) -> str:
        if self.team:
            return f"team {self.team}"
        if self.pack:
            return f"pack {self.pack}"
        return "root"

    @property
    def in_force(self) -> bool:
        return self.status != "deprecated" and not self.needs

    @property
    def quotations(self) -> list[Source]:
        """The sources that quote a file of the repository."""
        return [source for source in (self.source, *self.more_sources) if source and source.file and source.quote]

    @property
    def is_unconditional_default(self) -> bool:
        return self.strength == "default" and not self.reads

    @property
    def fact_names(self) -> list[str]:
        return [name for name, _ in self.reads]


class Finding(NamedTuple):
    """What findings are counted by: never a line, and never the wording."""

    rule: str
    path: str
    target: str
    text: str

    def as_gap(self, mark: str) -> "Finding":
        """`mark` stands for the content that could not be read."""
        return self._replace(text=f"?{mark}")

    @property
    def is_gap(self) -> bool:
        return re.fullmatch(r"\?([0-9a-f]{24})?", self.text) is not None


class Instruction(NamedTuple):
    """A temporary override that a person gives from their own terminal."""

    id: str
    verb: InstructionVerb
    kind: Kind
    target: str
    flags: tuple[str, ...]
    expires: int
    reason: str = ""


class Fault(NamedTuple):
    """Something in a policy that loads, and cannot do what it seems to."""

    place: Place
    kind: str
    rule: str
    message: str
    witness: str = ""


class Settings(TypedDict):
    """What project.yaml says of consequences and modes."""

    k: int
    min_relevance: int
    weights: dict[str, int]
    tiers: dict[str, str]
    roots: list[str]
    language: Locale
    stakes: str


class Policy(NamedTuple):
    rules: tuple[Rule, ...]
    facts: dict[str, Fact]
    groups: dict[str, Group]
    tables: dict[str, Table]
    exceptions: tuple[Exemption, ...]
    kinds: tuple[str, ...]  # the team's own
    ignore: tuple[str, ...]
    settings: Settings
    baseline: tuple[tuple[str, str, str, str, int], ...]  # a finding and how often it is there
    patterns: tuple[tuple[str, Place], ...]  # every path pattern that the team wrote
    faults: tuple[Fault, ...] = ()
    programs: tuple[Row, ...] = ()  # the team's own
    aliases: dict[str, tuple[str, ...]] = {}  # noqa: RUF012  # for the imports of TypeScript and JavaScript
    guides: tuple[str, ...] = ()
    manual: tuple[Manual, ...] = ()
    include: tuple[str, ...] = ()  # the patterns of the teams' folders
    waivable: tuple[Waivable, ...] = ()

    def rules_in_force(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.in_force]

    def facts_read_by(self, rule: Rule) -> list[Fact]:
        return [self.facts[name] for name in rule.fact_names]

    def reads_owners_as_they_stand(self, rule: Rule) -> bool:
        """A rule about a change, or about who may approve, reads them as they were before the change."""
        is_about_approval = any(fact.reads in ("pull-request", "actor") for fact in self.facts_read_by(rule))
        return set(rule.kinds) <= set(FINDING_KINDS) and not is_about_approval

    def speaks_of(self, kind: Kind) -> bool:
        """Whether a rule other than an unconditional default is about this kind of action."""
        return any(kind in rule.kinds and not rule.is_unconditional_default for rule in self.rules_in_force())

    def baselined(self) -> Counter[Finding]:
        found: Counter[Finding] = Counter()
        for rule, path, target, text, count in self.baseline:
            found[Finding(rule, path, target, text)] += count
        return found

    def named_patterns(self) -> list[str]:
        """The team's path patterns, without those that take something out."""
        return [text for text, _ in self.patterns if not text.startswith("!")]
