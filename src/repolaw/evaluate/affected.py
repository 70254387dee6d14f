"""The untouched files in which a change brings about a finding: a survey after it, less one before it."""

from collections.abc import Sequence

from repolaw.actions import files
from repolaw.actions.tree import ActionTree
from repolaw.evaluate import steady, surveys
from repolaw.evaluate.evaluation import solve_once
from repolaw.evaluate.request import Request, rules_on_files
from repolaw.evaluate.screening import screened
from repolaw.evaluate.surveys import QUIET, Survey, Surveyor
from repolaw.facts import marks
from repolaw.facts.context import FactContext
from repolaw.facts.view import View
from repolaw.model.errors import UndecidedError
from repolaw.model.facts import OF_THE_FILES_ALONE
from repolaw.model.rules import Rule
from repolaw.model.values import digest
from repolaw.repo.changes import Change
from repolaw.repo.merge_commits import MergeChange


def with_affected_files(request: Request, tree: ActionTree) -> ActionTree:
    """The same tree, in which each whole change has those files among its parts."""
    if not tree.is_whole_change:
        return tree._replace(parts=tuple(with_affected_files(request, part) for part in tree.parts))
    context = tree.own_context
    assert context.change is not None
    standing = request._replace(context=context, instructions=(), is_traced=False)
    if isinstance(context.change, MergeChange):
        keeps = _affected_by_merge(standing, context.change)
    else:
        keeps = _affected(standing, context.change)
    after_repo = [part.action for part in tree.parts].index(files.REPO.action) + 1
    return tree._replace(parts=(*tree.parts[:after_repo], *keeps, *tree.parts[after_repo:]), is_whole_change=False)


def _affected_by_merge(request: Request, change: MergeChange) -> list[ActionTree]:
    """Comparing with the first side is enough, as a finding that no side has is missing from that one too."""
    first = change.sides[0]
    context = request.context._replace(change=first)
    arrived = files.keeps(context.view, [path for path in first.written if path not in change.written])
    keeps = _affected(request._replace(context=context), first)
    return [*arrived, *(keep for keep in keeps if keep.action.target not in change.written)]


def _affected(request: Request, change: Change) -> list[ActionTree]:
    context = request.context
    rules = _conditional_rules(request)
    if not rules:
        return []
    view = context.view
    untouched = [path for path in view.snapshot.files if path not in change.written and view.judges(path)]
    if request.earlier_program or _takes_a_baselined_name(context, change):
        return screened(request, untouched)

    links = [path for path in untouched if view.snapshot.link(path) is not None]
    changed_links = [path for path in links if _leads_into(change, path)]
    steady_rules = steady.for_untouched_files(request, context, changed_links)
    moving = [rule for rule in rules if rule.id not in steady_rules]
    if any(rule.verb == "permit" for rule in moving):
        moving = rules  # what it no longer overrules is new
    if moving and not _can_be_surveyed(context, moving, [*change.paths, *changed_links]):
        return screened(request, untouched)
    return files.keeps(view, sorted({*_differing(request, change, moving, untouched), *changed_links}))


def _conditional_rules(request: Request) -> list[Rule]:
    """The rules on files, but for the defaults that hold of every file alike."""
    return [rule for rule in rules_on_files(request) if not rule.is_unconditional_default]


def _leads_into(change: Change, link: str) -> bool:
    """Whether the content behind a link, or the way there, may have changed."""
    try:
        before, after = (side.follow(link) for side in (change.before, change.after))
    except UndecidedError:
        return True
    return before != after or change.touches(after)


def _takes_a_baselined_name(context: FactContext, change: Change) -> bool:
    """An entry follows a renamed file only until a new file takes the old name."""
    added = set(change.added)
    return any(path in added or target in added for _, path, target, _, _ in context.policy.baseline)


def _can_be_surveyed(context: FactContext, rules: list[Rule], changed: list[str]) -> bool:
    """A survey sees one side alone, so it will not do for a rule on the change, or on who makes it.

    Nor will it if marks or owners change: a change cannot exempt itself, so those are read from both sides.
    """
    read = {fact.reads for rule in rules for fact in context.policy.facts_read_by(rule)}
    if context.supplied or not read.issubset(OF_THE_FILES_ALONE):
        return False
    if "owners" in read and context.approving_owners != context.view.owners():
        return False
    return "marks" not in read or not marks.may_differ(context.before, context.view, changed)


def _differing(request: Request, change: Change, rules: list[Rule], paths: list[str]) -> set[str]:
    """The files whose findings under these rules are not the same on both sides, and are not all gone."""
    if not rules or not paths:
        return set()
    ids = {rule.id for rule in rules}
    others = {rule.id for rule in _conditional_rules(request)} - ids
    request = Request(
        request.program, (), request.context, uses_baseline=False, passed_over=request.passed_over | others
    )
    view = request.context.view
    name = f"survey-{digest(str(sorted(ids)).encode())[:4]}"
    key = surveys.key_for([request.program.key, sorted(ids)], FactContext(view, "check"))

    earlier = list(map(Survey.from_json, view.memory.recall(name, key) or ()))
    before = _survey(request, view.on(change.before), paths, earlier)
    after = _survey(request, view, paths, [before, *earlier])
    kept = [after]
    if after.reads.probes != before.reads.probes or after.wirings != before.wirings:
        kept.append(before)  # the next hook may have both again
    view.memory.keep(name, key, [survey.to_json() for survey in kept if survey.reads.is_repeatable])
    return {path for path in paths if after.marks[path] not in (QUIET, before.marks[path])}


def _survey(request: Request, view: View, paths: Sequence[str], earlier: list[Survey]) -> Survey:
    surveyor = Surveyor(FactContext(view, "check"))
    standing = (surveyor.marks_that_stand(survey) for survey in earlier if survey.reads.is_repeatable)
    found = next(filter(None, standing), {})
    unjudged = [path for path in paths if path not in found]
    found |= dict.fromkeys(unjudged, QUIET)
    request = request._replace(context=surveyor.context)
    if unjudged and (trees := screened(request, unjudged)):
        evaluation = solve_once(request._replace(actions=trees), rules_on_files(request))
        found |= surveys.marks_by_findings(evaluation)
    return surveyor.finish(found)
