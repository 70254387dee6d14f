"""`rules test`: each example is judged in a temporary folder of its own."""

import os
import tempfile
from collections.abc import Iterator
from typing import NamedTuple

from repolaw.actions import history
from repolaw.api.repository import Repository
from repolaw.evaluate.judging import Case, judge
from repolaw.facts.scene import Scene
from repolaw.model.actions import Action
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import BASELINE, FOLDER, PROJECT, Example, Instruction, Rule
from repolaw.model.rulings import Coverage, Report, Ruling
from repolaw.queries import library, questions
from repolaw.repo.changes import Change
from repolaw.repo.git import Commit
from repolaw.repo.snapshots import Edited, WorkTree

_CHANGE_KINDS = ("commit", "merge", "push", "finish")
_VERDICT_BY_EXIT_CODE = {0: "permitted", 1: "forbidden", 3: "undetermined"}
_DECIDING_OUTCOMES = {"applied", "blocked", "undecided"}


class Result(NamedTuple):
    rule: str
    example: Example
    fault: str  # empty if it passed


def run(repository: Repository, only: str | None = None, packs: bool = False) -> list[Result]:
    rules = _chosen_rules(repository, only, packs=packs)
    policies = _Policies(repository)
    results = []
    for rule in rules:
        if rule.status == "deprecated" and not rule.pack:
            continue
        for example in rule.examples:
            results.append(Result(rule.id, example, _test(policies, rule, example)))
    return results


def _chosen_rules(repository: Repository, only: str | None, *, packs: bool) -> list[Rule]:
    rules = repository.whole().policy.rules
    if not only:
        return [rule for rule in rules if packs or not rule.pack]
    chosen = [rule for rule in rules if rule.id == only]
    if not chosen:
        ids = [rule.id for rule in rules]
        raise RepolawError(f"there is no rule `{only}`", suggest(only, ids))
    return chosen


class _Policies:
    """The repository under each policy that an example needs, loaded once."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.loaded = {frozenset(repository.policy_files.items()): repository}

    def for_example(self, rule: Rule, example: Example) -> Repository:
        files = self._base_files(rule)
        for path, text in example.files.items():
            if path.startswith(FOLDER) and path != BASELINE:
                files[path] = text.encode()
        key = frozenset(files.items())
        if key not in self.loaded:
            self.loaded[key] = self.repository.under(files)
        return self.loaded[key]

    def _base_files(self, rule: Rule) -> dict[str, bytes]:
        """A pack's examples are about the pack, so they are judged without the team's rules."""
        if rule.pack:
            return {PROJECT: f"use: [{rule.pack}]".encode()}
        return dict(self.repository.policy_files)


def _test(policies: _Policies, rule: Rule, example: Example) -> str:
    """What is wrong with the example, or nothing if it passes."""
    try:
        report = _judge_example(policies.for_example(rule, example), example)
    except RepolawError as error:
        return str(error)
    except questions.UnknownError as error:
        return f"the question is unknown: {error.help}"
    return "; ".join(_unmet_expectations(rule, example.expect, report))


def _judge_example(repository: Repository, example: Example) -> Report:
    kind, _, target = example.action.partition(" ")
    with tempfile.TemporaryDirectory() as folder:
        _write_files(folder, example.files)
        scene = _scene(repository, example, kind, folder)
        if kind == "consult":
            return _consult(repository, scene, example, target)
        action = _action(scene, example, kind, target.strip())
        instructions = _instructions(example, action)
        case = Case(repository.program, [action], scene, instructions, baseline=False, families=("warn", "lower"))
        return judge(case).report(everything=True)


def _write_files(folder: str, files: dict[str, str]) -> None:
    for path, text in files.items():
        full_path = os.path.join(folder, path)
        os.makedirs(os.path.dirname(full_path), exist_ok=True)
        with open(full_path, "wb") as file:
            file.write(text.encode())


def _scene(repository: Repository, example: Example, kind: str, folder: str) -> Scene:
    stage = "why"
    if kind == "merge":
        stage = "merge"
    snapshot = WorkTree(os.path.realpath(folder), None)
    scene = repository.scene(stage, snapshot, example.given.get("actor"), example.facts)
    return scene._replace(closed=True, journal=())


def _instructions(example: Example, action: Action) -> list[Instruction]:
    if "instructed" not in example.given:
        return []
    verb = example.given["instructed"]
    return [Instruction("instruction", verb, action.kind, action.target, example.flags, expires=0)]


def _consult(repository: Repository, scene: Scene, example: Example, text: str) -> Report:
    lookup = library.Lookup(
        text,
        domain=example.given.get("domain"),
        audience=example.given.get("audience"),
        yes=example.given.get("yes", "").splitlines(),
    )
    consultation = library.consult(repository.program, scene, lookup)
    verdict = _VERDICT_BY_EXIT_CODE[consultation.exit_code()]
    ruling = Ruling(Action("consult", text), verdict, verdict, circle=consultation.circle)
    return Report(verdict, {}, (ruling,), Coverage())


def _action(scene: Scene, example: Example, kind: str, target: str) -> Action:
    if kind in _CHANGE_KINDS:
        return _change_action(scene, example, kind, target)
    file = ""
    if kind == "import":
        file, _, target = target.rpartition(" ")
    content = None
    if "content" in example.given:
        content = example.given["content"].encode()
    question = questions.Question(kind, target, file, content, example.flags)
    return questions.action_of(scene, question)


def _change_action(scene: Scene, example: Example, kind: str, target: str) -> Action:
    questions.check_flags(kind, example.flags)
    change = _change(scene, example)
    message = example.given.get("message")
    if kind == "commit":
        commit = _commit(target or "staged", message)
        return history.commit_of(scene, commit, change, example.flags)

    commits: tuple[Commit, ...] = ()
    commit_actions: tuple[Action, ...] = ()
    if message is not None:
        commit = _commit("0" * 40, message)
        commits = (commit,)
        commit_actions = (history.commit_of(scene, commit, change, parts=False),)
    scene = scene.after(change)._replace(commits=commits)
    if kind == "push":
        return Action(kind, target, example.flags, parts=commit_actions, scene=scene)
    action = history.whole_change(kind, target or ".", scene, example.flags)
    return action._replace(parts=(*action.parts, *commit_actions))


def _change(scene: Scene, example: Example) -> Change:
    """The change from the example's `before` to its `files`, which the scene holds."""
    before = example.before or {}
    old_contents: dict[str, bytes | None] = {}
    for path in {*before, *example.files}:
        if path not in before:
            old_contents[path] = None
        elif before[path] != example.files.get(path):
            old_contents[path] = before[path].encode()
    old_snapshot = Edited(scene.snapshot, dict(old_contents))
    return Change.of(old_snapshot, scene.snapshot, old_contents)


def _commit(hash: str, message: str | None) -> Commit:
    return Commit(hash, (), "Author", "author@example.com", message)


class _Observed(NamedTuple):
    """What became of the rule that an example is about."""

    rule: str
    outcomes: set[str]
    doubts: list[str]  # why it was undecided or deferred

    def __str__(self) -> str:
        outcomes = " and ".join(sorted(self.outcomes)) or "silent"
        if self.doubts:
            return f"{self.rule} was {outcomes} ({self.doubts[0]})"
        return f"{self.rule} was {outcomes}"

    def has_outcome(self, outcome: str) -> bool:
        if outcome == "silent":
            return not self.outcomes and not self.doubts
        return outcome in self.outcomes


def _observe(report: Report, id: str) -> _Observed:
    [ruling] = report.rulings
    outcomes = {bearing.outcome for _, bearing in report.bearings() if bearing.rule == id}
    if any(consequence.rule == id for consequence in ruling.consequences + ruling.flagged):
        outcomes.add("shown")
    if ruling.judgement and id in ruling.judgement.lowered_by:
        outcomes.add("applied")
    notes = report.coverage.undecided + report.coverage.deferred
    doubts = [note.reason for note in notes if note.rule == id]
    return _Observed(id, outcomes, doubts)


def _unmet_expectations(rule: Rule, expect: dict[str, str], report: Report) -> Iterator[str]:
    [ruling] = report.rulings
    observed = _observe(report, expect.get("rule", rule.id))
    if "verdict" in expect and expect["verdict"] != ruling.verdict:
        yield f"the verdict is {_verdict_with_objectors(report)}, not {expect['verdict']}; {observed}"
    elif "outcome" in expect:
        if not observed.has_outcome(expect["outcome"]):
            yield f"{observed}, not {expect['outcome']}"
    elif _must_decide(rule, expect) and not observed.outcomes & _DECIDING_OUTCOMES:
        yield f"{observed}, so it did not decide"

    mode = "none"
    if ruling.judgement:
        mode = ruling.judgement.mode
    if "mode" in expect and expect["mode"] != mode:
        yield f"the mode is {mode}, not {expect['mode']}"


def _must_decide(rule: Rule, expect: dict[str, str]) -> bool:
    """An example that names a rule, or expects the verdict that its own rule asks for, must owe it to that rule."""
    if "verdict" not in expect:
        return False
    if "rule" in expect:
        return True
    if rule.verb == "permit":
        return expect["verdict"] == "permitted"
    return expect["verdict"] != "permitted"


def _verdict_with_objectors(report: Report) -> str:
    [ruling] = report.rulings
    objectors = {bearing.rule for _, bearing in report.bearings() if bearing.objects}
    if not objectors:
        return ruling.verdict
    return f"{ruling.verdict} by {', '.join(sorted(objectors))}"
