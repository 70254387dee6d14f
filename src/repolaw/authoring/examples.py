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

_CHANGES = ("commit", "merge", "push", "finish")


class Result(NamedTuple):
    rule: str
    example: Example
    fault: str  # empty if it passed


def run(repository: Repository, only: str | None = None, packs: bool = False) -> list[Result]:
    """A pack's examples are about the pack, so they are judged without the team's rules."""
    rules = repository.whole().policy.rules
    if only and only not in (ids := [rule.id for rule in rules]):
        raise RepolawError(f"there is no rule `{only}`", suggest(only, ids))
    chosen = [rule for rule in rules if (rule.id == only if only else packs or not rule.pack)]
    judges: dict[str, Repository] = {repr(sorted(repository.policy_files.items())): repository}
    results = []
    for rule in chosen:
        for example in rule.examples if rule.status != "deprecated" or rule.pack else ():
            files = {PROJECT: f"use: [{rule.pack}]".encode()} if rule.pack else dict(repository.policy_files)
            files |= {p: text.encode() for p, text in example.files.items() if p.startswith(FOLDER) and p != BASELINE}
            try:
                if (key := repr(sorted(files.items()))) not in judges:
                    judges[key] = repository.under(files)
                fault = "; ".join(_faults(rule, example, _judged(judges[key], example)))
            except RepolawError as error:
                fault = str(error)
            except questions.UnknownError as error:
                fault = f"the question is unknown: {error.help}"
            results.append(Result(rule.id, example, fault))
    return results


def _judged(repository: Repository, example: Example) -> Report:
    with tempfile.TemporaryDirectory() as folder:
        for path, text in example.files.items():
            os.makedirs(os.path.dirname(full := os.path.join(folder, path)), exist_ok=True)
            with open(full, "wb") as file:
                file.write(text.encode())
        kind, _, target = example.action.partition(" ")
        stage = "merge" if kind == "merge" else "why"
        scene = repository.scene(
            stage, WorkTree(os.path.realpath(folder), None), example.given.get("actor"), example.facts
        )
        scene = scene._replace(closed=True, journal=())
        if kind == "consult":
            return _consulted(repository, scene, example, target)
        action = _action(scene, example, kind, target.strip())
        given = (
            [Instruction("instruction", example.given["instructed"], action.kind, action.target, example.flags, 0)]
            if "instructed" in example.given
            else []
        )
        return judge(
            Case(repository.program, [action], scene, given, baseline=False, families=("warn", "lower"))
        ).report(True)


def _consulted(repository: Repository, scene: Scene, example: Example, text: str) -> Report:
    given = example.given
    lookup = library.Lookup(
        text, domain=given.get("domain"), audience=given.get("audience"), yes=given.get("yes", "").splitlines()
    )
    found = library.consult(repository.program, scene, lookup)
    verdict = {0: "permitted", 1: "forbidden", 3: "undetermined"}[found.exit_code()]
    return Report(verdict, {}, (Ruling(Action("consult", text), verdict, verdict, circle=found.circle),), Coverage())


def _action(scene: Scene, example: Example, kind: str, target: str) -> Action:
    if kind not in _CHANGES:
        file, _, target = target.rpartition(" ") if kind == "import" else ("", "", target)
        content = example.given["content"].encode() if "content" in example.given else None
        return questions.action_of(scene, questions.Question(kind, target, file, content, example.flags))
    questions.check_flags(kind, example.flags)
    before = example.before or {}
    edits = {
        p: before[p].encode() if p in before else None
        for p in {*before, *example.files}
        if before.get(p) != example.files.get(p)
    }
    change = Change.of(Edited(scene.snapshot, dict(edits)), scene.snapshot, edits)
    commit = Commit(
        target if kind == "commit" and target else "staged",
        (),
        "Author",
        "author@example.com",
        example.given.get("message"),
    )
    if kind == "commit":
        return history.commit_of(scene, commit, change, example.flags)
    commit = commit._replace(hash="0" * 40)
    commits = [history.commit_of(scene, commit, change, parts=False)] * (commit.message is not None)
    scene = scene.after(change)._replace(commits=(commit,) * len(commits))
    if kind == "push":
        return Action(kind, target, example.flags, parts=tuple(commits), scene=scene)
    action = history.whole_change(kind, target or ".", scene, example.flags)
    return action._replace(parts=(*action.parts, *commits))


def _faults(rule: Rule, example: Example, report: Report) -> Iterator[str]:
    expect, [ruling] = example.expect, report.rulings
    id = expect.get("rule", rule.id)
    became = {bearing.outcome for _, bearing in report.bearings() if bearing.rule == id}
    became |= {"shown" for each in (*ruling.consequences, *ruling.flagged) if each.rule == id}
    became |= {"applied"} if ruling.judgement and id in ruling.judgement.lowered_by else set()
    unsure = [note.reason for note in (*report.coverage.undecided, *report.coverage.deferred) if note.rule == id]
    told = f"{id} was {' and '.join(sorted(became)) or 'silent'}" + "".join(f" ({reason})" for reason in unsure[:1])
    if expect.get("verdict", ruling.verdict) != ruling.verdict:
        deciding = sorted({bearing.rule for _, bearing in report.bearings() if bearing.objects})
        by = f" by {', '.join(deciding)}" * bool(deciding)
        yield f"the verdict is {ruling.verdict}{by}, not {expect['verdict']}; {told}"
    elif "outcome" in expect:
        if expect["outcome"] not in became if expect["outcome"] != "silent" else became or unsure:
            yield f"{told}, not {expect['outcome']}"
    elif "verdict" in expect and ("rule" in expect or (rule.verb == "permit") == (ruling.verdict == "permitted")):
        yield from [f"{told}, so it did not decide"] * (not became & {"applied", "blocked", "undecided"})
    if "mode" in expect and (mode := ruling.judgement.mode if ruling.judgement else "none") != expect["mode"]:
        yield f"the mode is {mode}, not {expect['mode']}"
