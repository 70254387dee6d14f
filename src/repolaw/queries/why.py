"""`why`: one ruling in full, with its proof and the ways out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from repolaw.actions import history
from repolaw.actions.tree import ActionTree
from repolaw.evaluate.evaluation import Evaluation
from repolaw.evaluate.judging import evaluate, report_on
from repolaw.evaluate.request import Request
from repolaw.facts.context import FactContext
from repolaw.model.actions import Action
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import LOCALES, Locale
from repolaw.model.rulings import VERDICTS, Coverage, Proof, Report, Ruling
from repolaw.queries import git_stages
from repolaw.queries.questions import Question, UnknownError, action_for
from repolaw.queries.workspace import Workspace, require_git
from repolaw.repo.git import STAGED, Git

if TYPE_CHECKING:
    from repolaw.model.pull_requests import PullRequest


class WhyQuery(NamedTuple):
    """The options of `why`, with its input already read."""

    question: Question
    message: str | bytes | None = None
    pull_request: PullRequest | None = None
    actor: str | None = None
    facts: Sequence[str] = ()
    tree: bool = False
    rule: str | None = None
    vector: Mapping[str, object] = {}
    language: str | None = None

    def refuse_conflicts(self, *, has_pull_request: bool) -> None:
        """To be called before any input is read."""
        kind = self.question.kind
        if (self.message is not None and kind != "commit") or (has_pull_request and kind != "merge"):
            raise RepolawError("--message is only for `commit`, and --pr only for `merge`")


def why(workspace: Workspace, query: WhyQuery) -> Report:
    context = workspace.context("why", actor=query.actor, facts=query.facts)
    try:
        request = _request(workspace, context, action_for(context, query.question), query)
    except UnknownError as error:
        return _unknown(error.ruling)
    request = request._replace(families=("warn", "lower"), vector=query.vector, language=_locale(query.language))
    if query.tree or query.rule:
        request = request._replace(program=workspace.whole_program(), is_traced=bool(query.rule))

    evaluation = evaluate(request)
    report = report_on(evaluation, everything=True)
    if report.verdict != "permitted":
        from repolaw.evaluate.ways_out import ways_out

        report = report._replace(ways_out=ways_out(request, report))
    if query.tree or query.rule:
        report = report._replace(proof=_proofs(evaluation, report, query))
    return report


def _unknown(ruling: Ruling) -> Report:
    counts = dict.fromkeys(VERDICTS, 0)
    counts["unknown"] = 1
    return Report("unknown", counts, (ruling,), Coverage())


def _locale(language: str | None) -> Locale | None:
    if language is None:
        return None
    if language not in LOCALES:
        raise RepolawError(f"there is no wording in `{language}`", f"choose from {', '.join(LOCALES)}")
    return language


def _request(workspace: Workspace, context: FactContext, tree: ActionTree, query: WhyQuery) -> Request:
    """The action, with what git knows of it."""
    action = tree.action
    if action.kind == "commit" and action.target in ("", STAGED):
        return git_stages.staged(workspace, context, query.message, action.flags)
    if action.kind == "merge":
        from repolaw.queries.gate import open_gate

        _commit_named(require_git(context.snapshot), action)
        return open_gate(workspace, action.target, query.pull_request, context.actor, query.facts).by_own_policy()
    if action.kind == "commit":
        git = require_git(context.snapshot)
        [commit] = git.commits("-1", _commit_named(git, action))
        tree = history.whole_commit(context, commit, history.change_of(git, commit), action.flags)
    elif action.kind == "push" and context.snapshot.git:
        tree = _push(context, context.snapshot.git, action)
    elif action.kind == "create-ref":
        tree = tree.in_context(context._replace(new_ref=(action.target, "HEAD")))
    return workspace.request([tree], context)


def _commit_named(git: Git, action: Action) -> str:
    commit = git.resolve_here_or_at_origin(action.target)
    if not commit:
        raise UnknownError(action, f"`{action.target}` is not a commit or a branch here", "see `git branch -a`")
    return commit


def _push(context: FactContext, git: Git, action: Action) -> ActionTree:
    remote, _, ref = action.target.partition("/")
    if not ref:
        raise UnknownError(action, f"`{action.target}` is not `remote/ref`", f"did you mean `origin/{action.target}`?")
    new = None
    if "deletes" not in action.flags:
        new = git.resolve(ref) or "HEAD"
    old = git.resolve(f"refs/remotes/{action.target}")
    return history.push(context, git, remote, ref, new, old, action.flags)


def _proofs(evaluation: Evaluation, report: Report, query: WhyQuery) -> tuple[Proof, ...]:
    from repolaw.solve import proof

    proofs = []
    if query.tree:
        proofs.append(proof.prove(report.rulings[0], evaluation.evidence, evaluation.rules))
    if query.rule:
        rules = {rule.id: rule for rule in evaluation.request.program.policy.rules}
        if query.rule not in rules:
            hint = suggest(query.rule, rules, "see `repolaw rules list`")
            raise RepolawError(f"there is no rule `{query.rule}`", hint)
        proofs.append(proof.why_not(rules[query.rule], evaluation.answer_set))
    return tuple(proofs)
