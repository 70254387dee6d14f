"""Actions to a report: one pass, and two more if a change meets findings that it may have inherited."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from repolaw.actions import files
from repolaw.api import records
from repolaw.extract.answers import Answers
from repolaw.extract.scene import Scene
from repolaw.judge import consequences, modes
from repolaw.model.actions import FINDING_KINDS, UNKNOWN, Action
from repolaw.model.rules import VERBS, Finding, Instruction, Rule
from repolaw.model.rulings import Coverage, Note, Report, Ruling
from repolaw.repo.changes import Change
from repolaw.solve import families, grounding
from repolaw.solve.program import Program
from repolaw.solve.reading import Reading, finding_of

_FOUND = ("applied", "blocked", "advised", "on_trial")


class Case(NamedTuple):
    """Everything that one judgement rests on."""

    program: Program
    actions: Sequence[Action]
    scene: Scene
    instructions: Sequence[Instruction] = ()
    broken: tuple[Note, ...] = ()  # the quotations that no longer stand
    quoted: dict[str, int] = {}  # noqa: RUF012  # the line of each that does
    baseline: bool = True
    unmoved: frozenset[str] = frozenset()  # rules that can find nothing new
    traced: bool = False
    families: tuple[str, ...] = ()  # `warn` for consequences, and `lower` for a mode
    vector: dict[str, object] = {}  # noqa: RUF012
    language: str | None = None


class Solved:
    def __init__(
        self,
        case: Case,
        inherited: records.Inherited,
        rules: Iterable[Rule],
        engine: Sequence[str] = ("output.lp",),
        facts: Iterable[str] = (),
    ) -> None:
        policy, scene = case.program.policy, case.scene
        self.case = case
        self.answers = Answers(scene)
        self.run = grounding.Pass(case.program, rules, case.actions, scene, self.answers)
        baseline = policy.baselined() if case.baseline else Counter()
        if scene.change and scene.change.renamed:
            baseline |= _renamed(baseline, scene.change)
        approvals = scene.stage == "merge" and scene.pull_request is not None
        self.run.records = self.records = records.Records(self.run, baseline, inherited, approvals)
        more = [*facts, *self.records.facts(), *records.instruction_facts(self.run, scene, case.instructions)]
        more += ["suspended."] * bool(case.broken) + ["agent."] * (scene.stage == "agent")
        if case.traced:
            from repolaw.solve.proof import tracing

            more += tracing(self.run)
        self.text = self.run.text(engine, more)
        answer = grounding.run(self.text, self.run)
        scene.view.scans.save()
        self.rules = {rule.id: _cited(rule, case.quoted) for rule in self.run.rules.values()}
        self.rules |= {instruction.id: records.as_rule(instruction) for instruction in case.instructions}
        self.reading = Reading(self.run, grounding.by_predicate(answer), self.rules)

    def findings(self, *, undecided: bool = False) -> list[tuple[int, Finding]]:
        """Each forbid, ask or advise on `repo`, `keep` or `import` that is neither overruled nor excused."""
        found = []
        for number, outcomes in self.reading.outcomes.items():
            if isinstance(number, int) and self.run.actions[number].kind in FINDING_KINDS:
                for id, [outcome] in outcomes.items():
                    if self.rules[id].verb != "permit" and (
                        outcome in _FOUND or (undecided and outcome == "undecided")
                    ):
                        for match in self.reading.shown.get(number, {}).get(id, ()):
                            finding = finding_of(self.run, self.rules[id], number, match)
                            found.append((number, finding if outcome in _FOUND else finding._replace(text=UNKNOWN)))
        return found

    def _weighed(self, number: int, ruling: Ruling) -> Ruling:
        atoms, language = self.reading.atoms, self.case.language or self.case.program.policy.settings["language"]
        if "warning" in atoms:
            found = list(consequences.of(self.reading, number, language))
            ranked = tuple(each for each in found if each.relevance is not None)
            ruling = ruling._replace(
                consequences=ranked, flagged=tuple(each for each in found if each.relevance is None)
            )
        if "mode" in atoms:
            price = next(
                (each.values for each in self.case.scene.supposed if each.fact == "price" and each.holds), None
            )
            ruling = ruling._replace(judgement=modes.of(self.reading, number, language, price))
        return ruling

    def report(self, everything: bool = False) -> Report:
        views = {scene.view for scene in self.run.scenes if isinstance(scene, Scene)}
        kept = {action.target for action in self.run.actions if action.kind == "keep"}
        coverage = Coverage(
            len(kept),
            tuple(sorted(self.answers.consulted)),
            self.reading.undecided(),
            (
                *self.reading.deferred(),
                *sorted({Note(why, path) for view in views for path, why in view.later.items()}),
            ),
            tuple(sorted({Note(reason, path) for view in views for path, reason in view.unread.items()})),
            tuple(sorted({note for view in views for note in view.graph.unresolved if note.path in kept})),
        )
        rulings = tuple(self._weighed(*pair) for pair in self.reading.rulings(everything))
        speaking = sum(rule.strength != "default" and rule.verb in VERBS for rule in self.run.rules.values())
        gate = self.case.scene.stage == "merge"
        return Report(
            self.reading.verdict,
            self.reading.counts(),
            rulings,
            coverage,
            speaking,
            self.case.broken,
            gate,
            bool(self.case.families),
        )


def judge(case: Case) -> Solved:
    policy = case.program.policy
    rules = [rule for rule in policy.rules if rule.in_force and rule.verb in (*VERBS, *case.families)]
    rules = [rule for rule in rules if rule.id not in case.unmoved]
    verbs, engine, facts = {rule.verb for rule in rules}, ["output.lp"], list[str]()
    if "warn" in verbs:
        engine, facts = [*engine, "parts.lp", "consequences.lp"], families.interests(policy)
    if "lower" in verbs or case.vector:
        engine = list(dict.fromkeys([*engine, "parts.lp", "perception.lp", "modes.lp"]))
        facts += modes.facts("caller(", case.vector)
    solved = Solved(case, {}, rules, engine, facts)
    by_change: dict[Change, tuple[Scene, list[tuple[Action, Finding]]]] = {}
    if any(isinstance(scene, Scene) and scene.change for scene in solved.run.scenes):
        for number, finding in solved.findings(undecided=True):
            scene = solved.run.scenes[solved.run.scene_of[number]]
            if isinstance(scene, Scene) and scene.change and scene.change.before is not scene.change.after:
                by_change.setdefault(scene.change, (scene, []))[1].append((solved.run.actions[number], finding))
    inherited: records.Inherited = {change: _before(case, change, *pair) for change, pair in by_change.items()}
    return Solved(case, inherited, rules, engine, facts) if any(inherited.values()) else solved


def _before(case: Case, change: Change, scene: Scene, found: list[tuple[Action, Finding]]) -> Counter[Finding]:
    """The findings that the same files had before the change, under the names that they have now."""
    earlier = scene._replace(view=scene.before, change=None, owned=scene.owned or scene.before)
    paths = sorted({change.old_name(action.path) for action, _ in found if action.kind != "repo"})
    actions = files.keeps(earlier.view, filter(change.before.is_file, paths))
    actions += [files.REPO] * any(action.kind == "repo" for action, _ in found)
    if not actions:
        return Counter()
    solved = Solved(
        Case(case.program, actions, earlier, baseline=False),
        {},
        [r for r in case.program.policy.rules if r.verb in VERBS],
    )
    # Doubt about a file is inherited only while nobody touches it: the edit might hide behind the same doubt.
    findings = Counter(
        finding
        for number, finding in solved.findings(undecided=True)
        if finding.text != UNKNOWN or (solved.run.actions[number].kind != "repo" and finding.path not in change.written)
    )
    return _renamed(findings, change)


def _renamed(findings: Counter[Finding], change: Change) -> Counter[Finding]:
    names = {old: new for new, old in change.renamed.items()}
    for old, new in list(names.items()):
        if old.endswith(".go") and not change.after.children(posixpath.dirname(old), folders=False):
            names[posixpath.dirname(old) + "/"] = posixpath.dirname(new) + "/"
    moved: Counter[Finding] = Counter()
    for (rule, *rest), count in findings.items():
        moved[Finding(rule, *(names.get(each, each) for each in rest))] += count
    return moved


def _cited(rule: Rule, lines: dict[str, int]) -> Rule:
    return rule._replace(source=rule.source._replace(line=lines[rule.id])) if rule.source and rule.id in lines else rule
