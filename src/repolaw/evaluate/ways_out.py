"""The smallest changes that would make an action permitted. Each is checked by judging again."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from repolaw.actions.tree import ActionTree
from repolaw.evaluate.judging import evaluate, judge
from repolaw.evaluate.request import Request
from repolaw.facts.collectors import people
from repolaw.facts.context import FactContext, SuppliedFact
from repolaw.model import lifting, patterns
from repolaw.model.actions import Action, Kind
from repolaw.model.errors import Place
from repolaw.model.rules import PROJECT, Exemption, Instruction
from repolaw.model.rulings import Bearing, Report
from repolaw.solve import solver
from repolaw.solve.terms import fact

_MOST_WAYS = 3
_MOST_TRIALS = 12
_MOST_OBJECTIONS = 40
_MOST_STEPS = 8  # a longer list helps nobody
_MOST_PEOPLE = 20
_MOST_STRANGERS = 5
_LOGIN = r"[^\d/][^/]*"
_REMOVALS: dict[Kind, str] = {
    "import": "drop the import of {0.target} at {0.file}:{0.line}",
    "add-dependency": "do without {0.target}",
    "run": "leave out `{0.target}`",
    "write": "leave {0.target} as it was",
    "delete": "keep {0.target}",
}

# Efforts, from the least.
_CHANGES_THE_WORK = 0
_ASKS_PEOPLE = 1
_SETS_A_RULE_ASIDE_FOR_NOW = 2
_SETS_A_RULE_ASIDE_FOR_GOOD = 3


class Step(NamedTuple):
    text: str
    effort: int
    apply: Callable[[Request], Request]


class Objection(NamedTuple):
    trail: tuple[Action, ...]  # from the top down to the action that is not permitted by itself
    bearing: Bearing | None  # the rule in its way, or None if no rule covers it

    @property
    def action(self) -> Action:
        return self.trail[-1]

    @property
    def identity(self) -> object:
        return self.trail, self.bearing and self.bearing.rule


def ways_out(request: Request, report: Report) -> tuple[tuple[str, ...], ...]:
    objections = _objections(report)
    if report.suspended or len(objections) > _MOST_OBJECTIONS:
        return ()
    request = request._replace(families=(), vector={}, is_traced=False)
    offers = [list(_steps(report, objection)) for objection in objections]
    if report.gate and (approval := _approval(request, objections)):
        remaining = {each.identity for each in _objections(judge(approval.apply(request), everything=True))}
        for offer, objection in zip(offers, objections, strict=True):
            if objection.identity not in remaining:
                offer.append(approval)
    ways = sorted(_search(request, offers), key=lambda way: (max(step.effort for step in way), len(way)))
    return tuple(tuple(step.text for step in way) for way in ways)


def _search(request: Request, offers: list[list[Step]]) -> list[list[Step]]:
    """`engine/ways_out.lp` proposes a set of steps, and is told how each proposal fared."""
    steps = list({step.text: step for offer in offers for step in offer}.values())
    numbers = {step.text: number for number, step in enumerate(steps)}
    facts = [fact("effort", number, step.effort) for number, step in enumerate(steps)]
    for objection, offer in enumerate(offers):
        facts.append(fact("objection", objection))
        facts += [fact("may_answer", numbers[step.text], objection) for step in offer]

    ways: list[list[Step]] = []
    for trial in range(_MOST_TRIALS):
        answer = solver.search(solver.assemble(["ways_out.lp"], facts))
        if not answer or len(answer["chosen"]) > _MOST_STEPS:
            break
        chosen = sorted(number for [number] in answer["chosen"])
        facts += [fact("tried", trial, number) for number in chosen]
        way = [steps[number] for number in chosen]
        if _works(request, way):
            facts.append(fact("worked", trial))
            ways.append(way)
        if len(ways) == _MOST_WAYS:
            break
    return ways


def _works(request: Request, way: list[Step]) -> bool:
    for step in way:
        request = step.apply(request)
    return evaluate(request).answer_set.verdict == "permitted"


def _objections(report: Report) -> list[Objection]:
    found = []
    for ruling, trail in report.rulings[0].trails():
        if ruling.own != "permitted":
            against = [Objection(trail, bearing) for bearing in ruling.circle if _may_object(bearing)]
            found += against or [Objection(trail, None)]
    return found


def _may_object(bearing: Bearing) -> bool:
    return bearing.objects or (bearing.outcome == "undecided" and bearing.verb in ("forbid", "ask"))


def _steps(report: Report, objection: Objection) -> Iterator[Step]:
    trail, bearing = objection
    action = objection.action
    is_a_part = len(trail) > 1 and trail[-2].kind != "run"  # an effect goes only with its command
    if is_a_part and action.kind in _REMOVALS and not action.has_unknown_target:
        yield Step(_REMOVALS[action.kind].format(action), _CHANGES_THE_WORK, partial(_without, action))
    if bearing and bearing.strength == "strict":
        return
    if bearing and bearing.strength == "instruction":
        text = f"have a person run `repolaw instruct revoke {bearing.rule}`"
        yield Step(text, _SETS_A_RULE_ASIDE_FOR_NOW, partial(_revoked, bearing.rule))
        return
    if not report.gate and (named := lifting.nearest_nameable(trail)):
        text = f"have a person run `{lifting.instruction_for(action, named)}`"
        yield Step(text, _SETS_A_RULE_ASIDE_FOR_NOW, partial(_allowed, named, action.flags))
    if bearing and len({match.path for match in bearing.matches}) == 1:
        yield _exception_step(report, action, bearing)


def _exception_step(report: Report, action: Action, bearing: Bearing) -> Step:
    match = bearing.matches[0]
    only_gaps = bearing.outcome == "undecided" and any(doubt.path for doubt in match.doubts)
    if only_gaps:
        keys = {"file": patterns.exactly(match.path)}
        text = f"add {lifting.gap_exception_for(bearing.rule, [match.path])} to `exceptions` in {PROJECT}"
    else:
        keys = lifting.exception_keys(action, match.path)
        text = lifting.adding_exception(bearing.rule, action, match.path, bearing.team)
    exception = Exemption(bearing.rule, (), (), "", None, Place(PROJECT), only_gaps)
    if "file" in keys:
        exception = exception._replace(file=(keys["file"],))
    if "target" in keys:
        exception = exception._replace(target=(keys["target"],))
    if report.gate:
        text += " on the base branch"
    return Step(text, _SETS_A_RULE_ASIDE_FOR_GOOD, partial(_excepted, exception))


def _approval(request: Request, objections: list[Objection]) -> Step | None:
    """Suppose that everyone approves, then let each go who is not needed."""

    def objections_left(approving: list[str]) -> int:
        return len(_objections(judge(_approved(approving, request), everything=True)))

    named = _reviewers(request.context, objections)
    strangers = [f"anyone {number}" for number in range(_MOST_STRANGERS)]
    needed = named + strangers
    fewest = objections_left(needed)
    if fewest >= len(objections):
        return None
    for who in [*reversed(named), *strangers]:
        rest = [other for other in needed if other != who]
        if objections_left(rest) <= fewest:
            needed = rest

    whom = [who for who in needed if who in named]
    more = len(needed) - len(whom)
    if whom:  # the last may have others who would do as well
        rest = [who for who in needed if who != whom[-1]]
        whom[-1] = " or ".join(who for who in named if who not in rest and objections_left([*rest, who]) <= fewest)
    if more == 1:
        whom.append("1 more person")
    elif more:
        whom.append(f"{more} more people")
    return Step(f"get an approval from {', and '.join(whom)}", _ASKS_PEOPLE, partial(_approved, needed))


def _reviewers(context: FactContext, objections: list[Objection]) -> list[str]:
    """The owners of the paths in question, and the people in the tables that rules about pull requests read."""
    policy = context.policy
    known = []
    for objection in objections:
        if objection.action.path:
            known += people.approvers(context, objection.action.path)
    for rule in policy.rules:
        if any(fact.reads == "pull-request" for fact in policy.facts_read_by(rule)):
            rows = [row for name in rule.fact_names if name in policy.tables for row in policy.tables[name].rows]
            known += [last for *_, last in rows if isinstance(last, str)]
    author = context.pull_request and context.pull_request.values.get("author")
    return [who for who in dict.fromkeys(known) if who != author and re.fullmatch(_LOGIN, who)][:_MOST_PEOPLE]


# Each step, as a change to a request.


def _without(gone: Action, request: Request) -> Request:
    def pruned(tree: ActionTree) -> ActionTree:
        return tree._replace(parts=tuple(pruned(part) for part in tree.parts if part.action != gone))

    return request._replace(actions=list(map(pruned, request.actions)))


def _approved(people: Sequence[str], request: Request) -> Request:
    approvals = tuple(SuppliedFact("pr.approved_by", (who,), holds=True) for who in people)

    def with_approvals(context: FactContext) -> FactContext:
        return context._replace(supplied=context.supplied + approvals)

    def throughout(tree: ActionTree) -> ActionTree:
        if tree.context:
            tree = tree.in_context(with_approvals(tree.context))
        return tree._replace(parts=tuple(map(throughout, tree.parts)))

    return request._replace(actions=list(map(throughout, request.actions)), context=with_approvals(request.context))


def _allowed(named: Action, flags: tuple[str, ...], request: Request) -> Request:
    given = Instruction(f"allow-{len(request.instructions)}", "allow", named.kind, named.target, flags, 0)
    return request._replace(instructions=[*request.instructions, given])


def _revoked(id: str, request: Request) -> Request:
    return request._replace(instructions=[each for each in request.instructions if each.id != id])


def _excepted(exception: Exemption, request: Request) -> Request:
    policy = request.program.policy
    policy = policy._replace(exceptions=(*policy.exceptions, exception))
    key = request.program.key + ascii(exception)
    return request._replace(program=request.program._replace(policy=policy, key=key))
