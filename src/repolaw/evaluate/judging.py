"""A request to a report: one pass, and two more if a change meets findings that it may have inherited."""

from collections.abc import Iterable

from repolaw.actions.tree import ActionTree
from repolaw.evaluate.coverage import coverage
from repolaw.evaluate.evaluation import Evaluation, solve_once
from repolaw.evaluate.excuses import Earlier, EarlierFindings
from repolaw.evaluate.request import Request, rules_with
from repolaw.facts.answers import Answers
from repolaw.facts.context import FactContext
from repolaw.model.actions import Action
from repolaw.model.rules import VERBS, Rule
from repolaw.model.rulings import Report, Verdict
from repolaw.repo.changes import Change
from repolaw.solve import solver, terms
from repolaw.solve.program import Program
from repolaw.solve.rulings import RulingReader


def judge(request: Request, *, everything: bool = False) -> Report:
    """With `everything`, the report also has the actions that are plainly permitted."""
    return report_on(evaluate(request), everything=everything)


def evaluate(request: Request) -> Evaluation:
    if any(map(_holds_a_whole_change, request.actions)):
        from repolaw.evaluate.affected import with_affected_files

        request = request._replace(actions=[with_affected_files(request, tree) for tree in request.actions])
    evaluation = _pass(request)
    earlier = _earlier_findings(evaluation)
    if request.if_it_asks and evaluation.answer_set.asks:
        request = request._replace(families=(*request.families, *request.if_it_asks))
    elif not earlier:
        return evaluation
    return _pass(request, earlier, evaluation.evidence.answers)


def _pass(request: Request, earlier: Earlier | None = None, answers: Answers | None = None) -> Evaluation:
    rules = rules_with((*VERBS, *request.families), request)
    engine_files: list[str] = []
    facts: list[str] = []
    if _is_weighed(request):
        from repolaw.evaluate import weighing

        engine_files, facts = weighing.inputs(request, rules)
    return solve_once(request, rules, engine_files, facts, earlier, answers)


def report_on(evaluation: Evaluation, *, everything: bool = False) -> Report:
    request = evaluation.request
    reader = RulingReader(evaluation.evidence, evaluation.answer_set, evaluation.rules)
    numbered = reader.rulings(everything=everything)
    if _is_weighed(request):
        from repolaw.evaluate import weighing

        rulings = [weighing.weighed(request, reader, number, ruling) for number, ruling in numbered]
    else:
        rulings = [ruling for _, ruling in numbered]
    in_force = evaluation.evidence.rules.values()
    speaking = [rule for rule in in_force if rule.strength != "default" and rule.verb in VERBS]
    counts = evaluation.answer_set.counts()
    counts["permitted"] += len(request.plain_files)
    return Report(
        verdict=evaluation.answer_set.verdict,
        counts=counts,
        rulings=tuple(rulings),
        coverage=coverage(evaluation),
        rules=len(speaking),
        suspended=request.broken_quotes,
        gate=request.context.stage == "merge",
        weighed=bool(request.families),
    )


def overall(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict on several questions together."""
    lines = [terms.fact("top", terms.symbol(verdict)) for verdict in verdicts]
    atoms = solver.solve(solver.assemble(["circle.lp"], [*lines, terms.show("overall", 1)]))
    verdict: Verdict = atoms["overall"][0][0]
    return verdict


def verdict_rules(program: Program) -> list[Rule]:
    return [rule for rule in program.policy.rules if rule.verb in VERBS]


def _holds_a_whole_change(tree: ActionTree) -> bool:
    if tree.action.kind == "keep":
        return False
    return tree.is_whole_change or any(map(_holds_a_whole_change, tree.parts))


def _is_weighed(request: Request) -> bool:
    """Whether it asks for consequences or a mode, and there is anything to work them out from."""
    return bool(request.vector) or any(rule.verb in request.families for rule in request.program.policy.rules)


def _earlier_findings(evaluation: Evaluation) -> Earlier:
    """For each change that has findings, those that the same files had before it."""
    table = evaluation.table
    if not any(context.change for context in table.contexts):
        return {}
    contexts: dict[Change, FactContext] = {}
    actions: dict[Change, list[Action]] = {}
    for number, _ in evaluation.findings():
        context = table.context(number)
        if context.change and context.change.before is not context.change.after:
            contexts.setdefault(context.change, context)
            actions.setdefault(context.change, []).append(table.actions[number])
    if not contexts:
        return {}
    from repolaw.evaluate.inheritance import inherited

    earlier: dict[Change | None, EarlierFindings] = {}
    for change, context in contexts.items():
        if found := inherited(evaluation.request, context, change, actions[change]):
            earlier[change] = found
    return earlier
