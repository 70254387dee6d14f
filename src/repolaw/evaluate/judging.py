"""A request to a report: one pass, and two more if a change meets findings that it may have inherited."""

from collections import Counter
from collections.abc import Iterable

from repolaw.actions import files
from repolaw.actions.tree import ActionTree
from repolaw.evaluate.coverage import coverage
from repolaw.evaluate.evaluation import Evaluation, solve_once
from repolaw.evaluate.excuses import Earlier, EarlierFindings
from repolaw.evaluate.findings import baseline_in, renamed
from repolaw.evaluate.request import Request
from repolaw.facts.answers import Answers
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
    verbs = (*VERBS, *request.families)
    rules = [rule for rule in request.program.policy.rules_in_force() if rule.verb in verbs]
    rules = [rule for rule in rules if rule.id not in request.passed_over]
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
    earlier: dict[Change | None, EarlierFindings] = {}
    for change, context in contexts.items():
        if found := _inheritance(evaluation.request, context, change, actions[change]):
            earlier[change] = found
    return earlier


def _inheritance(
    request: Request, context: FactContext, change: Change, actions: list[Action]
) -> EarlierFindings | None:
    """A merge commit inherits the findings of each side, and none that only the two together bring about."""
    from repolaw.repo.merge_commits import MergeChange

    if not isinstance(change, MergeChange):
        return _judge_before(request, context, change, actions)

    def before(side: Change) -> EarlierFindings:
        found = _judge_before(request, context._replace(change=side), side, actions)
        return found or EarlierFindings(Counter(), Counter())

    at_fork = before(change.since_fork).found
    found, baselined = before(change.sides[0])
    for side in map(before, change.sides[1:]):
        found = (found + (side.found - at_fork)) | side.found
        baselined |= side.baselined
    return EarlierFindings(found, baselined)


def _with_only(keeps: list[ActionTree], imports: set[tuple[str, str]]) -> list[ActionTree]:
    """An import inherits only from one with the same file and target, so a new one needs no look back."""
    found = []
    for keep in keeps:
        if parts := tuple(part for part in keep.parts if (part.action.file, part.action.target) in imports):
            found.append(keep._replace(parts=parts))
    return found


def _judge_before(
    request: Request, context: FactContext, change: Change, actions: list[Action]
) -> EarlierFindings | None:
    """The findings come under the names that their files have now."""
    from repolaw.repo import renames

    program = request.program
    view = context.before
    if request.earlier_program:
        program = request.earlier_program
        view = View(change.before, program.policy, view.memory, view.environment)
    before = context._replace(view=view, change=None, owners_view=context.approvers_view)

    paths = sorted({change.old_name(action.path) for action in actions if action.kind != "repo"})
    trees = files.keeps(view, filter(change.before.is_file, paths))
    if not change.renamed and not any(action.kind == "keep" for action in actions):
        trees = _with_only(trees, {(action.file, action.target) for action in actions})
    if any(action.kind == "repo" for action in actions):
        trees.append(files.REPO)
    if not trees:
        return None
    evaluation = _pass(Request(program, trees, before, uses_baseline=False, passed_over=request.passed_over))
    found = Counter(finding for _, finding in evaluation.findings())
    if not found:
        return None

    names = renames.made_by(change)
    earlier = EarlierFindings(renamed(found, names), Counter())
    if request.uses_baseline:
        return earlier._replace(baselined=renamed(baseline_in(program, before).entries, names))
    return earlier
