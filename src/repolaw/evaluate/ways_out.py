"""The smallest changes that would make an action permitted. Each is checked by judging again."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from repolaw.evaluate.judging import Case, judge
from repolaw.facts.collectors import people
from repolaw.facts.scene import Scene
from repolaw.model import lifting, patterns, shipped
from repolaw.model.actions import FINDING_KINDS, UNKNOWN, Action
from repolaw.model.errors import Place
from repolaw.model.rules import PROJECT, Exemption, Instruction
from repolaw.model.rulings import Bearing, Report
from repolaw.policy.supposed import Supposition
from repolaw.solve import grounding

_MOST_TRIALS = 12
_MOST_OBJECTIONS = 40
_MOST_STEPS = 8  # a longer list helps nobody
_MOST_PEOPLE = 20
_REMOVABLE = {
    "import": "drop the import of {0.target} at {0.file}:{0.line}",
    "add-dependency": "do without {0.target}",
    "run": "leave out `{0.target}`",
    "write": "leave {0.target} as it was",
    "delete": "keep {0.target}",
}


class Step(NamedTuple):
    said: str
    effort: int  # 0 changes the work, 1 asks people, 2 sets a rule aside for now, and 3 for good
    apply: Callable[[Case], Case]


def _without(gone: Action, case: Case) -> Case:
    def pruned(action: Action) -> Action:
        return action._replace(parts=tuple(pruned(part) for part in action.parts if part[:5] != gone[:5]))

    return case._replace(actions=list(map(pruned, case.actions)))


def _supposing(fact: str, values: Sequence[str], case: Case) -> Case:
    more = tuple(Supposition(fact, (value,), True) for value in values)

    def told(action: Action) -> Action:
        scene = (
            action.scene._replace(supposed=action.scene.supposed + more) if isinstance(action.scene, Scene) else None
        )
        return action._replace(parts=tuple(map(told, action.parts)), scene=scene)

    return case._replace(
        actions=list(map(told, case.actions)), scene=case.scene._replace(supposed=case.scene.supposed + more)
    )


def _instructed(named: Action, flags: tuple[str, ...], case: Case) -> Case:
    given = Instruction(f"allow-{len(case.instructions)}", "allow", named.kind, named.target, flags, 0)
    return case._replace(instructions=[*case.instructions, given])


def _revoked(id: str, case: Case) -> Case:
    return case._replace(instructions=[each for each in case.instructions if each.id != id])


def _excepted(rule: str, keys: dict[str, str], case: Case) -> Case:
    file, target = ((keys[key],) if key in keys else () for key in ("file", "target"))
    policy = case.program.policy
    exceptions = (*policy.exceptions, Exemption(rule, file, target, "", None, Place(PROJECT), "only" in keys))
    return case._replace(program=case.program._replace(policy=policy._replace(exceptions=exceptions)))


def _objections(report: Report) -> list[tuple[tuple[Action, ...], Bearing | None]]:
    """Each action that is not permitted by itself, with the path to it and a rule in its way. None for a gap."""
    found: list[tuple[tuple[Action, ...], Bearing | None]] = []
    for ruling, above in report.rulings[0].trails():
        if ruling.own != "permitted":
            against = [
                b for b in ruling.circle if b.objects or (b.outcome == "undecided" and b.verb in ("forbid", "ask"))
            ]
            found += [(above, bearing) for bearing in against] or [(above, None)]
    return found


def _reviewers(scene: Scene, report: Report) -> list[str]:
    """The owners of the paths in question, and the people in the tables that rules about pull requests read."""
    paths = [above[-1].path for above, _ in _objections(report) if above[-1].path]
    known = [who for path in paths for who in people.approvers(scene, path)]
    for rule in scene.policy.rules:
        if any(fact.startswith("pr.") for fact, _ in rule.reads):
            tables = [scene.policy.tables[fact] for fact, _ in rule.reads if fact in scene.policy.tables]
            known += [row[-1] for table in tables for row in table.rows if isinstance(row[-1], str)]
    author = scene.pull_request.values.get("author") if scene.pull_request else None
    return [who for who in dict.fromkeys(known) if who != author and re.fullmatch(r"[^\d/][^/]*", who)][:_MOST_PEOPLE]


def _approvals(case: Case, report: Report) -> Step | None:
    """Suppose that everyone approves, then let each go who is not needed."""

    def left(approving: list[str]) -> int:
        return len(_objections(judge(_supposing("pr.approved_by", approving, case)).report(everything=True)))

    named, anyone = _reviewers(case.scene, report), [f"anyone {number}" for number in range(5)]
    if (fewest := left(needed := named + anyone)) >= len(_objections(report)):
        return None
    for who in named[::-1] + anyone:
        if left(rest := [other for other in needed if other != who]) <= fewest:
            needed = rest
    whom = [who for who in needed if who in named]
    if whom:
        rest = [who for who in needed if who != whom[-1]]
        whom[-1] = " or ".join(who for who in named if who not in rest and left([*rest, who]) <= fewest)
    if more := len(needed) - len(whom):
        whom.append(f"{more} more {'person' if more == 1 else 'people'}")
    return Step(f"get an approval from {', and '.join(whom)}", 1, partial(_supposing, "pr.approved_by", needed))


def _steps(report: Report, above: tuple[Action, ...], bearing: Bearing | None) -> Iterator[Step]:
    action = above[-1]
    if action.kind in _REMOVABLE and len(above) > 1 and action.target != UNKNOWN and above[-2].kind != "run":
        yield Step(_REMOVABLE[action.kind].format(action), 0, partial(_without, action))
    if bearing and bearing.strength == "instruction":
        yield Step(f"have a person run `repolaw instruct revoke {bearing.rule}`", 2, partial(_revoked, bearing.rule))
    elif not bearing or bearing.strength != "strict":
        nameable = [each for each in above if each.kind not in FINDING_KINDS and each.target != UNKNOWN]
        if nameable and not report.gate:
            said = f"have a person run `{lifting.instruction_for(action, nameable[-1])}`"
            yield Step(said, 2, partial(_instructed, nameable[-1], action.flags))
        if bearing and len(paths := {match.path for match in bearing.matches}) == 1:
            keys = lifting.exception_keys(action, path := min(paths))
            exception = lifting.exception_for(bearing.rule, action, path)
            if bearing.outcome == "undecided" and any(doubt.path for doubt in bearing.matches[0].doubts):
                keys = {"file": patterns.exactly(path), "only": "gaps"}
                exception = lifting.gap_exception_for(bearing.rule, [path])
            said = f"add {exception} to `exceptions` in {PROJECT}"
            yield Step(said + " on the base branch" * report.gate, 3, partial(_excepted, bearing.rule, keys))


def of(case: Case, report: Report) -> tuple[tuple[str, ...], ...]:
    objections = _objections(report)
    if report.suspended or len(objections) > _MOST_OBJECTIONS:
        return ()
    case = case._replace(families=(), vector={}, traced=False)
    offers = [list(_steps(report, *objection)) for objection in objections]
    if report.gate and (approval := _approvals(case, report)):
        remaining = {(above, b and b.rule) for above, b in _objections(judge(approval.apply(case)).report(True))}
        for offer, (above, bearing) in zip(offers, objections, strict=True):
            offer += [approval] * ((above, bearing and bearing.rule) not in remaining)
    steps = list({step.said: step for offer in offers for step in offer}.values())
    numbers = {step.said: number for number, step in enumerate(steps)}
    facts = [
        shipped.read("engine/ways_out.lp"),
        *(f"effort({number}, {step.effort})." for number, step in enumerate(steps)),
    ]
    for index, offer in enumerate(offers):
        facts += [f"objection({index}).", *(f"may_answer({numbers[step.said]}, {index})." for step in offer)]
    ways: list[list[Step]] = []
    for trial in range(_MOST_TRIALS):
        if len(ways) == 3 or not (answer := grounding.search("\n".join(facts))):
            break
        chosen, changed = sorted(number for [number] in answer["chosen"]), case
        if len(chosen) > _MOST_STEPS:
            break
        for number in chosen:
            changed = steps[number].apply(changed)
        facts += [f"tried({trial}, {number})." for number in chosen]
        if judge(changed).reading.verdict == "permitted":
            facts.append(f"worked({trial}).")
            ways.append([steps[number] for number in chosen])
    return tuple(
        tuple(step.said for step in way)
        for way in sorted(ways, key=lambda way: (max(step.effort for step in way), len(way)))
    )
