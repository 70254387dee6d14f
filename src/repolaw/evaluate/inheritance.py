"""The findings that a change inherits: its files are judged as they were before it."""

from collections import Counter

from repolaw.actions import files
from repolaw.actions.tree import ActionTree
from repolaw.evaluate.evaluation import solve_once
from repolaw.evaluate.excuses import EarlierFindings
from repolaw.evaluate.findings import baseline_in, renamed
from repolaw.evaluate.request import Request, rules_with
from repolaw.facts.context import FactContext
from repolaw.facts.view import View
from repolaw.model.actions import Action
from repolaw.model.rules import VERBS
from repolaw.repo import renames
from repolaw.repo.changes import Change
from repolaw.repo.merge_commits import MergeChange


def inherited(request: Request, context: FactContext, change: Change, actions: list[Action]) -> EarlierFindings | None:
    """A merge commit inherits the findings of each side, and none that only the two together bring about."""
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
    looking_back = Request(program, trees, before, uses_baseline=False, passed_over=request.passed_over)
    evaluation = solve_once(looking_back, rules_with(VERBS, looking_back))
    found = Counter(finding for _, finding in evaluation.findings())
    if not found:
        return None

    names = renames.made_by(change)
    earlier = EarlierFindings(renamed(found, names), Counter())
    if request.uses_baseline:
        return earlier._replace(baselined=renamed(baseline_in(program, before).entries, names))
    return earlier
