"""The answers: a ruling for each action, with its circle, and what was not seen."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from repolaw.model.actions import Action
from repolaw.model.comparisons import Comparison
from repolaw.model.doubts import Doubt
from repolaw.model.rules import Finding, Source, Strength, Verb

Verdict = Literal["permitted", "forbidden", "undetermined", "unknown"]
# What became of a rule that bore on an action, or might have.
Outcome = Literal["applied", "blocked", "overruled", "excused", "undecided", "advised", "on-trial"]
# Why a verdict is undetermined, and why the library has no answer.
Cause = Literal["suspended", "missing-fact", "conflict", "question", "gap"]
NoAnswer = Literal["rule-gap", "conflict", "question", "missing-fact", "refused"]

VERDICTS: tuple[Verdict, ...] = ("permitted", "forbidden", "undetermined", "unknown")
EXIT_CODES: dict[Verdict, int] = {"permitted": 0, "forbidden": 1, "undetermined": 3, "unknown": 4}


class Excerpt(NamedTuple):
    """The text that a match points at, as the file spells it."""

    text: str
    column: int  # where on its line it starts, in characters from 0


class Match(NamedTuple):
    message: str
    path: str
    line: int
    finding: Finding
    chain: tuple[str, ...] = ()  # the imports that lead to what was found
    values: dict[str, Any] = {}  # noqa: RUF012
    doubts: tuple[Doubt, ...] = ()  # why it is undecided, or holds only by the stricter of two readings
    changed_at: str = ""  # the place that a change wrote: the match's own, or else a link of its chain
    excerpt: Excerpt | None = None


class Bearing(NamedTuple):
    """One rule of a circle, and what became of it."""

    rule: str
    verb: Verb
    strength: Strength
    outcome: Outcome
    by: tuple[str, ...] = ()
    matches: tuple[Match, ...] = ()
    remedy: str = ""
    source: Source | None = None
    reason: str = ""  # why it is undecided or excused
    whose: str = ""  # `root`, `pack NAME` or `team FOLDER`. An instruction is nobody's

    @property
    def team(self) -> str:
        """The folder of the team whose rule it is, if any."""
        kind, _, folder = self.whose.partition(" ")
        return folder if kind == "team" else ""

    @property
    def objects(self) -> bool:
        """Whether it is in the action's way."""
        return self.verb in ("forbid", "ask") and self.outcome in ("applied", "blocked")


class Consequence(NamedTuple):
    rule: str
    target: str
    dimension: str
    tier: str
    confidence: float
    relevance: float | None
    life: str
    technical: str
    options: tuple[dict[str, str], ...]
    caveat: str = ""


class Judgement(NamedTuple):
    mode: str
    vector: dict[str, float]
    lowered_by: tuple[str, ...]
    line: str
    about: tuple[Action, ...] = ()  # the actions that a yes would have to name

    @property
    def may_act_alone(self) -> bool:
        return self.mode in ("M1", "M2")


class Ruling(NamedTuple):
    action: Action
    verdict: Verdict
    own: Verdict
    cause: Cause | None = None
    circle: tuple[Bearing, ...] = ()
    parts: tuple["Ruling", ...] = ()
    consequences: tuple[Consequence, ...] = ()
    flagged: tuple[Consequence, ...] = ()
    judgement: Judgement | None = None
    help: str = ""  # for an unknown verdict: what is wrong with the question

    def trails(self, above: tuple[Action, ...] = ()) -> Iterator[tuple["Ruling", tuple[Action, ...]]]:
        """This ruling and those below it, each with the actions from the top down to its own."""
        trail = (*above, self.action)
        yield self, trail
        for part in self.parts:
            yield from part.trails(trail)

    def walk(self) -> Iterator["Ruling"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def is_unanswered(self) -> bool:
        """Whether no rule at all bore on the action."""
        return self.own == "undetermined" and not self.circle


class Note(NamedTuple):
    """One line of coverage. Fields that do not apply are empty."""

    reason: str
    path: str = ""
    line: int = 0
    rule: str = ""
    target: str = ""


class Coverage(NamedTuple):
    files: int = 0
    consulted: tuple[str, ...] = ()
    undecided: tuple[Note, ...] = ()
    deferred: tuple[Note, ...] = ()
    unread: tuple[Note, ...] = ()
    unresolved: tuple[Note, ...] = ()
    unused: tuple[Note, ...] = ()
    left_out: tuple[Note, ...] = ()  # the gaps that a rule only counts, and with no rule what the whole run leaves out
    accepted: tuple[Note, ...] = ()  # the gaps that an exception, the baseline or inheritance covers
    faults: tuple[Note, ...] = ()  # rules that cannot do what they seem to
    is_on_demand: bool = False  # only what a rule needed was read, so `unread` and `unresolved` are left empty


class Proof(NamedTuple):
    """A sentence, and the sentences that it rests on."""

    text: str
    because: tuple["Proof", ...] = ()


class Report(NamedTuple):
    verdict: Verdict
    counts: dict[Verdict, int]
    rulings: tuple[Ruling, ...]
    coverage: Coverage
    rules: int = 0
    suspended: tuple[Note, ...] = ()  # the quotations that no longer stand
    gate: bool = False  # judged by `check --base`, where a missing fact always fails
    weighed: bool = False  # consequences and modes were looked at
    proof: tuple[Proof, ...] = ()
    ways_out: tuple[tuple[str, ...], ...] = ()  # each a smallest set of changes that would permit the action
    policy_change: Comparison | None = None  # under `check --base`, if the change alters the policy

    def walk(self) -> Iterator[Ruling]:
        for ruling in self.rulings:
            yield from ruling.walk()

    def bearings(self) -> Iterator[tuple[Ruling, Bearing]]:
        for ruling in self.walk():
            for bearing in ruling.circle:
                yield ruling, bearing

    def with_unused(self, notes: Iterable[Note]) -> "Report":
        return self._replace(coverage=self.coverage._replace(unused=(*self.coverage.unused, *notes)))

    @property
    def asks(self) -> bool:
        """Whether an agent must stop: a mode can only make the answer stricter than the verdict does."""
        judgements = [ruling.judgement for ruling in self.rulings if ruling.judgement]
        return self.verdict != "permitted" or not all(judgement.may_act_alone for judgement in judgements)

    def exit_code(self, fail_on: str = "undetermined") -> int:
        if self.verdict == "undetermined" and fail_on == "forbidden" and not self.suspended:
            lacks_a_fact = any(ruling.cause == "missing-fact" for ruling in self.walk())
            if not (self.gate and lacks_a_fact):
                return EXIT_CODES["permitted"]
        return EXIT_CODES[self.verdict]


class LibraryEntry(NamedTuple):
    rule_id: str
    name: str
    type: str
    domain: str
    agent: str
    triggers: list[str]
    conditions: list[str]
    action: Any
    confidence_framework: Any
    disclosure_policy: Any
    rationale: str | None
    declared_by: str | None
    status: str


class Consultation(NamedTuple):
    applied: str | None
    action: Any
    cause: NoAnswer | None
    questions: tuple[str, ...]
    circle: tuple[Bearing, ...]
    entry: LibraryEntry | None
    delivered: str | None = None

    @property
    def verdict(self) -> Verdict:
        if self.applied:
            return "permitted"
        if self.cause == "refused":
            return "forbidden"
        return "undetermined"

    def exit_code(self) -> int:
        return EXIT_CODES[self.verdict]
