"""Really judges a case under two policies. Only one that fares better under the new policy is a witness."""

from repolaw.actions import files
from repolaw.analysis.candidates import candidates, meeting
from repolaw.analysis.differences import Difference
from repolaw.analysis.formulas import TODAY
from repolaw.analysis.worlds import World
from repolaw.evaluate.judging import judge
from repolaw.evaluate.request import Request
from repolaw.model import shipped
from repolaw.model.actions import FINDING_KINDS
from repolaw.model.comparisons import Judged, Witness
from repolaw.model.errors import Place, RepolawError
from repolaw.model.rules import Example, Rule, bare_example
from repolaw.model.rulings import Report
from repolaw.model.values import now
from repolaw.queries import standing
from repolaw.queries.examples import from_root, judge_example
from repolaw.queries.questions import UnknownError
from repolaw.queries.workspace import Workspace

_MOST_SEEDS = 3
_MOST_RULES_IN_THE_WAY = 6
_MOST_WAYS_TO_KEEP = 6
_MOST_REAL_FILES = 5
_MOST_THINGS_DROPPED = 12
_OTHER_PARTS = ("journal", "content")
_UNSAFE_SEGMENTS = {"", ".", "..", ".git"}


class Trials:
    def __init__(self, old: Workspace, new: Workspace) -> None:
        self.old = _without_advice(old)
        self.new = _without_advice(new)
        self.facts = {**old.policy.facts, **new.policy.facts}
        self._tried: set[str] = set()

    def witness_of(self, world: World, difference: Difference) -> Witness | None:
        day = world.values.get(TODAY)
        if not isinstance(day, int) or day <= now():
            day = None
        for example in candidates(world, self.facts, self.new.environment.home, _seeds(world, difference)):
            if witness := self._past_other_rules(example, day):
                return self._smallest(witness)
        return None

    def _past_other_rules(self, example: Example, day: int | None) -> Witness | None:
        trial = self._trial(example, day)
        for _ in range(_MOST_RULES_IN_THE_WAY):
            if trial is None or _is_lenient(trial) or trial.before == trial.after:
                break
            trial = self._past_one_rule(trial)
        return trial if trial and _is_lenient(trial) else None

    def _past_one_rule(self, trial: Witness) -> Witness | None:
        """A rule that has not changed may object under both policies. Its own examples show how to keep it."""
        in_the_way = [rule for rule in self.new.policy.rules if rule.id in trial.after.rules]
        kept = [example for rule in in_the_way for example in _examples(rule, bearing=False)]
        for example in kept[:_MOST_WAYS_TO_KEEP]:
            other = self._trial(meeting(trial.example, example, self.facts), trial.day)
            if other and other.before != other.after and len(other.after.rules) < len(trial.after.rules):
                return other
        return None

    def _trial(self, example: Example, day: int | None) -> Witness | None:
        """None if it has been tried, or the old policy permits it."""
        key = repr((example._replace(name="", expect={}, place=Place("")), day))
        if key in self._tried:
            return None
        self._tried.add(key)
        before = _verdict(self.old, example, day)
        if before is None or before.verdict == "permitted":
            return None
        after = _verdict(self.new, example, day)
        return Witness(example, before, after, day) if after else None

    def _smallest(self, witness: Witness) -> Witness:
        """Without each file and fact that it can do without."""
        example, day = witness.example, witness.day
        other_files = [path for path in example.files if path not in example.action.split()]
        parts = [*other_files, *example.facts, *_OTHER_PARTS]
        for part in parts[-_MOST_THINGS_DROPPED:]:
            smaller = _without(example, part)
            if smaller == example or _verdict(self.new, smaller, day) != witness.after:
                continue
            if _verdict(self.old, smaller, day) == witness.before:
                example = smaller
        return witness._replace(example=example)

    def witness_in_the_repository(self, difference: Difference) -> Witness | None:
        """Today's files may hold what no draft could make: a finding that is newly in the baseline, or a real chain."""
        if difference.kind not in FINDING_KINDS:
            return None
        old = self.old._replace(only=frozenset(difference.rules))
        report = standing.check_all(old, old.context("check"), on_demand=True, tells_unused=False)
        baselined = {finding.path for finding in self.new.policy.baselined() - self.old.policy.baselined()}
        actions = [ruling.action for ruling in report.rulings if ruling.verdict != "permitted"]
        for action in sorted(actions, key=lambda action: action.path not in baselined)[:_MOST_REAL_FILES]:
            before = _judged(_as_it_stands(self.old, action.path))
            after = _judged(_as_it_stands(self.new, action.path))
            trial = Witness(bare_example(str(action)), before, after, is_in_the_repository=True)
            if _is_lenient(trial):
                return trial
        return None


def _without_advice(workspace: Workspace) -> Workspace:
    """Only the rules that can take part in a verdict."""
    return workspace._replace(only=frozenset(rule.id for rule in workspace.policy.rules if rule.decides))


def _seeds(world: World, difference: Difference) -> list[Example]:
    """The examples in which a rule that takes part bears, those of the rules that differ first."""
    taking_part = {id for ids in world.taking_part.values() for id in ids}
    rules: dict[str, Rule] = {}
    for stance in reversed(difference.stances.values()):
        rules |= {each.rule.id: each.rule for each in stance.effects}
    found = []
    for id in sorted(taking_part, key=lambda id: (id not in difference.rules, id)):
        if not rules[id].is_unconditional_default:
            found += _examples(rules[id], bearing=True)
    return found[:_MOST_SEEDS]


def _examples(rule: Rule, *, bearing: bool) -> list[Example]:
    return [from_root(each, rule.team) for each in rule.examples if _bears_in(each, rule.verb) == bearing]


def _bears_in(example: Example, verb: str) -> bool:
    if "outcome" in example.expect:
        return example.expect["outcome"] != "silent"
    return (example.expect.get("verdict") == "permitted") == (verb == "permit")


def _verdict(workspace: Workspace, example: Example, day: int | None) -> Judged | None:
    """None for a draft that is no question at all."""
    paths = [*example.files, *(example.before or ())]
    if any(not _UNSAFE_SEGMENTS.isdisjoint(path.split("/")) for path in paths):
        return None
    try:
        return _judged(judge_example(_on_the_day(workspace, day), example, uses_baseline=True))
    except (RepolawError, UnknownError, OSError, ValueError):
        return None


def _on_the_day(workspace: Workspace, day: int | None) -> Workspace:
    """Without the exceptions that will have ended by then."""
    if day is None:
        return workspace
    exceptions = tuple(each for each in workspace.policy.exceptions if not each.expired(day))
    policy = workspace.policy._replace(exceptions=exceptions)
    return workspace._replace(program=workspace.program._replace(policy=policy))


def _as_it_stands(workspace: Workspace, path: str) -> Report:
    context = workspace.context("check")
    trees = files.keeps(context.view, [path]) if path else [files.REPO]
    return judge(Request(workspace.program, trees, context, passed_over=workspace.passed_over), everything=True)


def _judged(report: Report) -> Judged:
    rules = {bearing.rule for _, bearing in report.bearings() if bearing.objects}
    if report.verdict == "undetermined":
        rules.update(bearing.rule for _, bearing in report.bearings() if bearing.outcome == "undecided")
    if report.verdict == "permitted":
        rules = {by for _, bearing in report.bearings() if bearing.verb != "permit" for by in bearing.by}
    return Judged(report.verdict, tuple(sorted(rules)))


def _is_lenient(trial: Witness) -> bool:
    severity = {verdict: int(rank) for verdict, rank in shipped.engine_table("leniency.lp", "severity")}
    return severity[trial.after.verdict] < severity[trial.before.verdict]


def _without(example: Example, part: str) -> Example:
    """`part` is one of its files or facts, or one of the other parts."""
    return example._replace(
        files={path: text for path, text in example.files.items() if path != part},
        facts=tuple(fact for fact in example.facts if fact != part),
        journal=() if part == "journal" else example.journal,
        given={key: "" if key == part else value for key, value in example.given.items()},
    )
