"""`check`: the repository as it stands, or one change to it."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from repolaw.actions import files
from repolaw.actions.tree import ActionTree
from repolaw.evaluate.judging import evaluate, judge, report_on
from repolaw.evaluate.request import Request
from repolaw.facts.context import FactContext
from repolaw.model import limits
from repolaw.model.actions import FINDING_KINDS, IN_A_DIFF, OF_REFS, Action, NamedKind
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import FOLDER
from repolaw.model.rulings import Note, Report, Ruling
from repolaw.model.targets import is_within
from repolaw.model.values import either
from repolaw.queries import standing
from repolaw.queries.workspace import Workspace
from repolaw.solve import solver

if TYPE_CHECKING:
    from repolaw.model.pull_requests import PullRequest
    from repolaw.policy.stages import StageName

_KINDS_FOR_EACH_FILE = ("keep", "write", "delete", "read")


class CheckQuery(NamedTuple):
    """The options of `check`, with its input already read."""

    paths: Sequence[str] = ()
    action: str = "keep"
    everything: bool = False
    staged: bool = False
    message: str | bytes | None = None
    push: str | None = None  # what git writes to the `pre-push` hook
    remote: str = "origin"
    base: str | None = None
    pull_request: "PullRequest | None" = None
    actor: str | None = None
    facts: Sequence[str] = ()
    lists_every_gap: bool = True  # also those that no rule could meet, which means reading files that no rule needs
    rules: Sequence[str] = ()  # the only ones that may object, if any are given
    owner: str | None = None  # the only one whose files are reported on

    @property
    def kinds_judged(self) -> tuple[str, ...]:
        if self.base is not None:
            return (*IN_A_DIFF, "merge")
        if self.push is not None:
            return (*IN_A_DIFF, *OF_REFS)
        if self.staged:
            return IN_A_DIFF
        if self.action == "write":
            return (*FINDING_KINDS, "write", "add-dependency")
        if self.action == "keep":
            return FINDING_KINDS
        return (self.action,)

    @property
    def stage(self) -> "StageName | None":
        """None if the options stand in for what the stage would not know."""
        if self.actor or self.facts or self.action != "keep":
            return None
        if self.base is not None:
            return "CI"
        if self.staged or self.push is not None:
            return "commit"
        return "check"

    def refuse_conflicts(self, *, has_pull_request: bool) -> None:
        """To be called before any input is read."""
        options = {
            "--staged": self.staged,
            "--push": self.push is not None,
            "--base": self.base is not None,
            "a path or --action": bool(self.paths) or self.action != "keep",
        }
        given = [name for name, is_given in options.items() if is_given]
        if len(given) > 1:
            raise RepolawError(f"{given[0]} cannot be combined with {given[1]}", "run them one after the other")
        if (self.message is not None and not self.staged) or (has_pull_request and self.base is None):
            raise RepolawError("--message needs --staged, and --pr needs --base")


def check(workspace: Workspace, query: CheckQuery) -> Report:
    workspace = narrowed(workspace, query)
    if query.base is not None:
        from repolaw.queries.gate import open_gate

        gate = open_gate(workspace, query.base, query.pull_request, query.actor, query.facts)
        report = gate.check(everything=query.everything)
        return for_the_owner(report, gate.context(workspace), query)

    context = workspace.context("check", actor=query.actor, facts=query.facts)
    if not query.staged and query.push is None:
        return for_the_owner(_check_files(workspace, context, query), context, query)

    from repolaw.queries import git_stages

    if query.push is None:
        request = git_stages.staged(workspace, context, query.message)
    else:
        request = git_stages.pushed(workspace, context, query.remote, query.push)
    report = judge(request, everything=query.everything)
    if query.staged and request.context.change and request.context.change.deleted:
        from repolaw.evaluate import unused

        report = report.with_unused(unused.newly_idle_patterns(request.context.before, request.context.view))
    return for_the_owner(report, request.context, query)


def for_the_owner(report: Report, context: FactContext, query: CheckQuery) -> Report:
    if query.owner is None:
        return report
    from repolaw.queries import owned

    if context.change:
        paths = list(context.change.written)
    elif query.push is None:
        typed = [_locate(context, path) for path in query.paths]
        paths = _files_at(context, typed, query.action)
    else:
        paths = []
    owns = owned.ownership(context, query.owner)
    paths = [path for path in paths if context.view.judges(path) and owns(path)]
    if not paths and not context.change and query.push is None and report.verdict != "unknown":
        raise RepolawError(f"`{query.owner}` owns none of these files, so nothing would be checked")
    return owned.only_owned(report, owns, len(paths))


def narrowed(workspace: Workspace, query: CheckQuery) -> Workspace:
    """To the rules that the query names. One that could find nothing in such a check is refused."""
    if not query.rules:
        return workspace._replace(only=frozenset())
    from repolaw.policy import stages

    by_id = {rule.id: rule for rule in workspace.whole_program().policy.rules}
    for id in query.rules:
        if id not in by_id:
            raise RepolawError(f"there is no rule `{id}`", suggest(id, by_id, "`repolaw rules list` shows them"))
        rule = by_id[id]
        if not rule.in_force:
            raise RepolawError(f"`{id}` is not in force, so nothing would be checked", "see `repolaw rules list`")
        if rule.verb not in ("forbid", "ask", "advise"):
            raise RepolawError(f"`{id}` only permits, so nothing would be checked", "name a rule that forbids")
        if set(rule.kinds).isdisjoint(query.kinds_judged):
            kinds = either(f"`{kind}`" for kind in rule.kinds)
            message = f"`{id}` is about {kinds}, which this check does not judge"
            raise RepolawError(message, "`repolaw rules reach` shows where it is enforced")
        if query.stage and query.stage not in stages.enforced_at(rule, workspace.policy.facts):
            message = f"`{id}` needs a fact that this check never has, so nothing would be checked"
            raise RepolawError(message, "`repolaw rules reach` shows where it is enforced")
    copies = (rule.id for rule in workspace.policy.rules if rule.copy_of in query.rules)
    return workspace._replace(only=frozenset((*query.rules, *copies)))


def _check_files(workspace: Workspace, context: FactContext, query: CheckQuery) -> Report:
    context.snapshot.list_ahead()
    if not workspace.memory.cache.enabled:  # clingo is sure to be needed, and loads in the time that git takes
        solver.warm_up()
    paths = [_locate(context, typed) for typed in query.paths]
    listed = _files_at(context, paths, query.action)
    is_whole = not paths or "." in paths
    names_only_the_root = set(paths) <= {"."}
    if names_only_the_root:
        require_files(workspace, context, query.action)
    actions = [Action(NamedKind(query.action), path) for path in paths]
    unknown = [ruling for action in actions if (ruling := _unknown_path(context, action))]

    on_demand = not query.lists_every_gap and len(listed) > limits.FILES_READ_WHOLE
    tells_unused = names_only_the_root and query.action == "keep" and not query.rules
    if query.action != "keep" or query.everything:
        evaluation = evaluate(survey(workspace, context, paths, query.action))
        report = report_on(evaluation, everything=query.everything)
        if tells_unused:
            report = standing.with_unused(report, evaluation)
    elif is_whole:
        report = standing.check_all(workspace, context, on_demand=on_demand, tells_unused=tells_unused)
    else:
        report = standing.check_some(workspace, context, listed, on_demand=on_demand)
    if is_whole and query.rules:
        report = report.with_unused(_idle_patterns_of_the_chosen(workspace, context))
    if not unknown:
        return report
    counts = report.counts.copy()
    counts["unknown"] = len(unknown)
    return report._replace(verdict="unknown", counts=counts, rulings=(*unknown, *report.rulings))


def _idle_patterns_of_the_chosen(workspace: Workspace, context: FactContext) -> list[Note]:
    from repolaw.evaluate import unused

    own = {pattern for rule in workspace.policy.rules if rule.id in workspace.only for pattern in rule.patterns}
    return [note for note in unused.idle_patterns(context.view) if note.target in own]


def survey(workspace: Workspace, context: FactContext, paths: Sequence[str] = (), action: str = "keep") -> Request:
    """One action for each file at or below `paths`, or for every file. A `keep` of everything adds `repo`."""
    listed = _files_at(context, paths, action)
    if action == "keep":
        trees = files.keeps(context.view, listed)
        if not paths or "." in paths:
            trees.insert(0, files.REPO)
    elif action == "write":
        context.view.graph.scan(listed)
        trees = [files.write(context, path, ("direct",)) for path in listed]
    else:
        trees = [ActionTree(Action(NamedKind(action), path, ("direct",))) for path in listed]
    return workspace.request(trees, context)


def _files_at(context: FactContext, paths: Sequence[str], action: str) -> list[str]:
    if action not in _KINDS_FOR_EACH_FILE:
        raise RepolawError(f"`check --action` cannot take `{action}`", suggest(action, _KINDS_FOR_EACH_FILE))
    listed = list(context.snapshot.files)
    if not paths or "." in paths:
        return listed
    folders = tuple(f"{path}/" for path in paths)
    return [path for path in listed if f"{path}/".startswith(folders)]


def require_files(workspace: Workspace, context: FactContext, kind: str = "keep") -> None:
    """Refuse a check of the whole repository that has no policy file to go by, or no file to judge."""
    if not workspace.policy_files:
        raise RepolawError(f"{FOLDER}/ holds no policy file", "run `repolaw init`, or write project.yaml")
    view = context.view
    listed = context.snapshot.files
    if any(map(view.judges, listed)) or _is_new_project(workspace):
        return
    if not listed or view.speaks_of(kind) or view.speaks_of("import"):
        hint = "add some, or see whether .gitignore, or `ignore` in project.yaml, covers too much"
        raise RepolawError(f"there is no file in {workspace.root} for the rules to judge", hint)


def _is_new_project(workspace: Workspace) -> bool:
    """What `init` leaves in an empty folder: no file, and no rule of the team's own yet."""
    is_empty = set(os.listdir(workspace.root)) <= {FOLDER, ".git"}
    return is_empty and all(rule.is_shipped for rule in workspace.policy.rules)


def _locate(context: FactContext, typed: str) -> str:
    from repolaw.queries import questions

    return questions.locate(context, typed, context.environment.folder)


def _unknown_path(context: FactContext, action: Action) -> Ruling | None:
    """For a path that was typed, and would be checked for nothing."""
    from repolaw.queries import questions

    try:
        questions.require_existing(context, action, action.target)
    except questions.UnknownError as error:
        return error.ruling
    if any(action.target == "." or is_within(path, action.target) for path in context.snapshot.files):
        return None
    return Ruling(action, "unknown", "unknown", help=f"{action.target} is outside the root, empty or ignored by git")
