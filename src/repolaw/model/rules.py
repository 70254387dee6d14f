"""A checked policy: the vocabulary, the team's decisions and the rules."""

import re
from collections import Counter
from typing import Any, NamedTuple

from repolaw.model.conditions import Step
from repolaw.model.errors import Place
from repolaw.model.values import Value

FOLDER = ".repolaw"
PROJECT = f"{FOLDER}/project.yaml"
BASELINE = f"{FOLDER}/baseline.yaml"
VERBS = ("permit", "forbid", "ask", "advise")
DIMENSIONS = ("int", "cap", "csq", "rel", "cer", "aut", "rev", "evd", "sov", "ine", "ext")
LIBRARY_TYPES = ("interpretation", "visualization", "delivery")
LIBRARY_AGENTS = ("output_ingestion", "visualization", "delivery")
STATUSES = ("active", "under_review", "deprecated")

# What a fact reads, and how costly that is. Any other scope is live state, which is asked about last.
SCOPES = {
    "the action": 0,
    "the name": 1,
    "the decisions": 2,
    "its arguments": 2,
    "the command": 2,
    "the commit": 2,
    "the pull request": 2,
    "the change": 3,
    "people": 3,
    "the journal": 4,
    "the list of files": 4,
    "the content": 5,
    "the imports": 5,
    "the tests": 5,
    "the syntax tree": 6,
    "git": 7,
    "import cycles": 8,
    "import chains": 8,
}
LIVE = 9


class Parameter(NamedTuple):
    name: str
    type: str
    given: bool  # the rule must supply it; otherwise the fact finds it
    default: str | None = None
    choices: tuple[str, ...] = ()


class Fact(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    says: str
    scope: str
    valued: bool = False  # the last parameter is its value, and is not written as an argument
    located: bool = False
    undecided: str = ""
    note: str = ""
    module: str = ""  # the file of `facts/` that declares it, and the module that collects it
    can_read: str = ""  # for a fact about what is in a file: the name of its reader in `extract/readers.py`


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
        return self.until is not None and now >= self.until + 24 * 60


class Source(NamedTuple):
    file: str = ""
    quote: str = ""
    url: str = ""
    line: int = 0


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


class Rule(NamedTuple):
    id: str
    verb: str  # one of VERBS, or `warn` (a consequence), `lower` (a perception) or `answer` (a library entry)
    kinds: tuple[str, ...]
    place: Place
    steps: tuple[Step, ...] = ()
    shown: tuple[tuple[str, str], ...] = ()  # the variables of a match, with their types
    reads: tuple[tuple[str, str], ...] = ()  # each fact that it names, and the variable that is its first argument
    strength: str = "defeasible"
    status: str = "active"
    overrides: tuple[str, ...] = ()
    message: str = ""
    remedy: str = ""
    source: Source | None = None
    pack: str = ""
    needs: tuple[str, ...] = ()  # the groups and tables that a pack's rule is waiting for
    examples: tuple[Example, ...] = ()
    picks: bool = True  # it picks its files out, by a group, a pattern or a name
    patterns: tuple[str, ...] = ()  # the path patterns that it does so by
    details: dict[str, Any] = {}  # noqa: RUF012  # rationale and dates, and the keys of the other families

    @property
    def in_force(self) -> bool:
        return self.status != "deprecated" and not self.needs

    def may_overrule(self, other: "Rule") -> bool:
        """By their verbs alone, as `may_overrule` in engine/verdicts.lp has it."""
        return (self.verb, other.verb) in (("permit", "forbid"), ("permit", "ask"), ("forbid", "permit"))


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
    id: str
    verb: str  # allow or never
    kind: str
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


class Policy(NamedTuple):
    rules: tuple[Rule, ...]
    facts: dict[str, Fact]
    groups: dict[str, Group]
    tables: dict[str, Table]
    exceptions: tuple[Exemption, ...]
    kinds: tuple[str, ...]  # the team's own
    ignore: tuple[str, ...]
    settings: dict[str, Any]
    baseline: tuple[tuple[str, str, str, str, int], ...]  # a finding and how often it is there
    patterns: tuple[tuple[str, Place], ...]  # every path pattern that the team wrote
    faults: tuple[Fault, ...] = ()

    def speaks_of(self, kind: str) -> bool:
        """Whether a rule other than an unconditional default is about this kind of action."""
        rules = (rule for rule in self.rules if rule.in_force and kind in rule.kinds)
        return any(rule.strength != "default" or rule.reads for rule in rules)

    def baselined(self) -> Counter[Finding]:
        found: Counter[Finding] = Counter()
        for rule, path, target, text, count in self.baseline:
            found[Finding(rule, path, target, text)] += count
        return found

    def named_patterns(self) -> list[str]:
        """The team's path patterns, without those that take something out."""
        return [text for text, _ in self.patterns if not text.startswith("!")]
