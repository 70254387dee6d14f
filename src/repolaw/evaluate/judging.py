"""A request to a report: one pass, and two more if a change meets findings that it may have inherited."""

from collections import Counter
from collections.abc import Iterable

from repolaw.actions import files
from repolaw.evaluate.coverage import coverage
from repolaw.evaluate.evaluation import Evaluation, solve_once
from repolaw.evaluate.excuses import Earlier, EarlierFindings
from repolaw.evaluate.findings import baseline_in, renamed
from repolaw.evaluate.request import Request
from repolaw.facts.context import FactContext
from repolaw.facts.view import View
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
    verbs = (*VERBS, *request.families)
    rules = [rule for rule in request.program.policy.rules_in_force() if rule.verb in verbs]
    rules = [rule for rule in rules if rule.id not in request.unaffected_rules]
    engine_files: list[str] = []
    facts: list[str] = []
    if _is_weighed(request):
        from repolaw.evaluate import weighing

        engine_files, facts = weighing.inputs(request, rules)
    evaluation = solve_once(request, rules, engine_files, facts)
    if earlier := _earlier_findings(evaluation):
        return solve_once(request, rules, engine_files, facts, earlier)
    return evaluation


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
    return Report(
        verdict=evaluation.answer_set.verdict,
        counts=evaluation.answer_set.counts(),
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
    atoms = solver.solve(solver.program_text(["circle.lp"], [*lines, terms.show("overall", 1)]))
    verdict: Verdict = atoms["overall"][0][0]
    return verdict


def verdict_rules(program: Program) -> list[Rule]:
    return [rule for rule in program.policy.rules if rule.verb in VERBS]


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
    earlier: dict[Change | None, EarlierFindings] = {}
    for change, context in contexts.items():
        if found := _judge_before(evaluation.request, context, change, actions[change]):
            earlier[change] = found
    return earlier


def _judge_before(
    request: Request, context: FactContext, change: Change, actions: list[Action]
) -> EarlierFindings | None:
    """The findings come under the names that their files have now."""
    from repolaw.repo import renames

    program = request.program
    view = context.before
    if request.earlier_program:
        program = request.earlier_program
        view = View(change.before, program.policy, view.scans, view.environment)
    before = context._replace(view=view, change=None, owners_view=context.approvers_view)

    paths = sorted({change.old_name(action.path) for action in actions if action.kind != "repo"})
    trees = files.keeps(view, filter(change.before.is_file, paths))
    if any(action.kind == "repo" for action in actions):
        trees.append(files.REPO)
    if not trees:
        return None
    evaluation = solve_once(Request(program, trees, before, uses_baseline=False), verdict_rules(program))
    found = Counter(finding for _, finding in evaluation.findings())
    if not found:
        return None

    names = renames.made_by(change)
    earlier = EarlierFindings(renamed(found, names), Counter())
    if request.uses_baseline:
        return earlier._replace(baselined=renamed(baseline_in(program, before).entries, names))
    return earlier
