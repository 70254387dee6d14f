"""Actions to a report: one pass, and two more if a change meets findings that it may have inherited."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from repolaw.actions import files
from repolaw.evaluate import consequences, coverage, findings, modes, records
from repolaw.facts.answers import Answers
from repolaw.facts.scene import Scene, View
from repolaw.model.actions import FINDING_KINDS, Action
from repolaw.model.rules import VERBS, Finding, Instruction, Rule
from repolaw.model.rulings import Note, Report, Ruling
from repolaw.repo import renames
from repolaw.repo.changes import Change
from repolaw.solve import families, grounding
from repolaw.solve.program import Program
from repolaw.solve.reading import Reading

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
    earlier: Program | None = None  # the policy before the change, if that is another
    left_out: tuple[Note, ...] = ()  # what the question itself could not take in
    exhaustive: bool = False  # no action stands in for another


class Solved:
    def __init__(
        self,
        case: Case,
        inherited: records.Inherited,
        rules: Iterable[Rule],
        engine: Sequence[str] = ("output.lp",),
        facts: Iterable[str] = (),
    ) -> None:
        scene = case.scene
        self.case = case
        self.answers = Answers(scene)
        self.run = grounding.Pass(case.program, rules, case.actions, scene, self.answers)
        approvals = scene.stage == "merge" and scene.pull_request is not None
        self.run.records = self.records = records.Records(self.run, case.baseline, inherited, approvals)
        more = [*facts, *self.records.facts(), *records.instruction_facts(self.run, scene, case.instructions)]
        states = {"suspended": bool(case.broken), "agent": scene.is_at_hook, "exhaustive": case.exhaustive}
        more += [f"{state}." for state, holds in states.items() if holds]
        if case.traced:
            from repolaw.solve.proof import tracing

            more += tracing(self.run)
        self.text = self.run.text(engine, more)
        answer = grounding.run(self.text, self.run)
        scene.view.scans.save()
        self.rules = {rule.id: _cited(rule, case.quoted) for rule in self.run.rules.values()}
        self.rules |= {instruction.id: records.as_rule(instruction) for instruction in case.instructions}
        self.reading = Reading(self.run, grounding.by_predicate(answer), self.rules)

    def findings(self) -> list[tuple[int, Finding]]:
        """Each forbid, ask or advise on `repo`, `keep` or `import` that is not overruled or excused, and each gap."""
        identities, found = self.records.identities, []
        for number, outcomes in self.reading.outcomes.items():
            for id, [outcome] in outcomes.items():
                if isinstance(number, int) and outcome in _FOUND and self._can_find(id, number):
                    matches = self.reading.shown.get(number, {}).get(id, ())
                    found += [(number, identities.of_sure(id, number, match)) for match in matches]
        gaps: dict[Finding, int] = {}
        for number, id, match in self.reading.atoms.get("unsure", ()):
            if self._can_find(id, number):
                gaps.setdefault(identities.of_gap(id, number, match), number)
        return found + [(number, gap) for gap, number in gaps.items()]

    def _can_find(self, rule: str, number: int) -> bool:
        return self.run.actions[number].kind in FINDING_KINDS and self.rules[rule].verb != "permit"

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
        rulings = tuple(self._weighed(*pair) for pair in self.reading.rulings(everything))
        speaking = sum(rule.strength != "default" and rule.verb in VERBS for rule in self.run.rules.values())
        gate = self.case.scene.stage == "merge"
        return Report(
            self.reading.verdict,
            self.reading.counts(),
            rulings,
            coverage.of(self.reading, self.answers.consulted, self.case.scene, self.case.left_out),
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
        for number, finding in solved.findings():
            scene = solved.run.scene(number)
            if isinstance(scene, Scene) and scene.change and scene.change.before is not scene.change.after:
                by_change.setdefault(scene.change, (scene, []))[1].append((solved.run.actions[number], finding))
    inherited: records.Inherited = {change: _before(case, change, *pair) for change, pair in by_change.items()}
    return Solved(case, inherited, rules, engine, facts) if any(inherited.values()) else solved


def _before(case: Case, change: Change, scene: Scene, found: list[tuple[Action, Finding]]) -> Counter[Finding]:
    """The findings that the same files had before the change, under the names that they have now."""
    program = case.earlier or case.program
    view = View(change.before, program.policy, scene.view.scans) if case.earlier else scene.before
    earlier = scene._replace(view=view, change=None, owned=scene.owned or scene.before)
    paths = sorted({change.old_name(action.path) for action, _ in found if action.kind != "repo"})
    actions = files.keeps(view, filter(change.before.is_file, paths))
    if any(action.kind == "repo" for action, _ in found):
        actions.append(files.REPO)
    if not actions:
        return Counter()
    rules = [rule for rule in program.policy.rules if rule.verb in VERBS]
    solved = Solved(Case(program, actions, earlier, baseline=False), {}, rules)
    # A doubt that no file accounts for could hide anything, whatever the change touches.
    had = Counter(finding for _, finding in solved.findings() if finding != finding.as_gap(""))
    names = renames.of_change(change)
    had = findings.renamed(had, names)
    if case.baseline and program.policy.baseline:
        # What only the baseline excused before is inherited only as far as the baseline still excuses it.
        was_excused = findings.renamed(findings.Baseline(program, earlier).entries, names)
        had -= was_excused - findings.Baseline(case.program, scene).entries
    return had


def _cited(rule: Rule, lines: dict[str, int]) -> Rule:
    return rule._replace(source=rule.source._replace(line=lines[rule.id])) if rule.source and rule.id in lines else rule
