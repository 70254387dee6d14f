"""`check --base`: the merge of HEAD into a base, judged by what the base says."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from repolaw.actions import files, history
from repolaw.evaluate import unused
from repolaw.evaluate.judging import judge
from repolaw.evaluate.request import Request
from repolaw.facts.collectors.pull_request import is_approved
from repolaw.facts.context import FactContext
from repolaw.model.comparisons import Comparison
from repolaw.model.errors import RepolawError
from repolaw.model.pull_requests import PullRequest
from repolaw.model.rules import FOLDER, PROJECT
from repolaw.model.rulings import Note, Report
from repolaw.model.targets import ancestors
from repolaw.policy import quotes, roots, sources
from repolaw.queries.joining import joined
from repolaw.queries.policies import PolicyFiles
from repolaw.queries.pull_requests import as_judged
from repolaw.queries.workspace import Workspace
from repolaw.repo import merging
from repolaw.repo.git import Git
from repolaw.repo.snapshots import Snapshot, Stored
from repolaw.system.environment import Environment


def split_range(given: str) -> tuple[str, str]:
    """The base and what is merged into it, from `BASE` or `BASE...HEAD`."""
    base, *rest = re.split(r"\.\.\.?", given, maxsplit=1)
    return base or "HEAD", "".join(rest) or "HEAD"


def root_at(start: str, base: str, environment: Environment) -> str | None:
    """The root that the base has for `start`. A change can neither delete it nor add a nearer one."""
    folder = os.path.realpath(start)
    git = Git.at(folder, environment)
    if git is None:
        return None
    commit = git.resolve_here_or_at_origin(base)
    if not commit:
        return None
    above = [os.path.normpath(f"{git.top}/{each}") for each in ancestors(git.prefix.rstrip("/"))]
    holders = [each for each in above if _holds_a_policy(git, commit, each)]
    for outer in holders[1:]:
        if roots.includes(Stored(Git(outer, git.top, environment), commit), os.path.relpath(holders[0], outer)):
            return outer
    return next(iter(holders), None)


def _holds_a_policy(git: Git, commit: str, folder: str) -> bool:
    return bool(git.run("ls-tree", "--full-tree", commit, "--", os.path.relpath(f"{folder}/{FOLDER}", git.top)))


class Gate(NamedTuple):
    workspace: Workspace
    git: Git
    base_name: str  # as it was typed
    head_name: str
    branch: str  # the base's own name
    base: str
    at_base: Snapshot
    tip: str  # of the work that is judged
    merge: merging.Merge
    pull_request: PullRequest | None
    actor: str | None
    facts: Sequence[str]
    defers_pull_request: bool = False
    policy_change: Comparison | None = None

    def check(self, *, everything: bool) -> Report:
        """The base's policy judges, so that a change cannot loosen the rules that it is judged by."""
        self._require_something_to_merge()
        new_files = sources.read(self.merge.change.after)
        merged = self.workspace.under(new_files)
        base = self._under_base_policy(new_files)
        report = self._judge(base, merged, everything=everything)
        if base is None or (base.policy_files == new_files and not self.merge.change.deleted):
            return report
        before = base.context("merge", self.at_base).view
        return report.with_unused(unused.newly_idle_patterns(before, self.context(merged).view))

    def _judge(self, base: Workspace | None, merged: Workspace, *, everything: bool) -> Report:
        if base is None or base.policy_files == merged.policy_files:
            return judge(self._request(merged, cited=merged), everything=everything)

        from repolaw.queries.comparing import compare

        comparison = compare(base, merged)
        report = self._replace(policy_change=comparison)._with_a_new_policy(base, merged, everything=everything)
        return report._replace(policy_change=comparison)

    def _with_a_new_policy(self, base: Workspace, merged: Workspace, *, everything: bool) -> Report:
        new_files = merged.policy_files
        assert self.policy_change is not None
        if new_files and self._is_approved(base, set(self.policy_change.files)):
            return judge(self._request(merged, cited=merged, earlier=base), everything=everything)

        report = judge(self._request(base, cited=merged), everything=everything)
        if new_files:
            return joined(report, self._as_it_will_stand(merged, base))
        deleted = Note("this change deletes the policy, so nothing will be checked by it afterwards", FOLDER)
        return report._replace(coverage=report.coverage._replace(left_out=(deleted, *report.coverage.left_out)))

    def by_own_policy(self) -> Request:
        """For `why merge`, which asks what the work tree's policy says."""
        return self._request(self.workspace, cited=self.workspace, documents=self.workspace.work_tree())

    @property
    def is_empty(self) -> bool:
        return self.git.is_ancestor(self.tip, self.base)

    def _require_something_to_merge(self) -> None:
        if self.is_empty:
            hint = "check out the branch to be merged; a `pull_request_target` workflow checks out the base"
            what = "of the pull request" if self.pull_request else "to merge"
            raise RepolawError(f"{self.head_name} holds nothing {what}: all of it is in `{self.base_name}`", hint)

    def _under_base_policy(self, new_files: PolicyFiles) -> Workspace | None:
        """None if the merged policy is the first, or is an approved repair of one that does not load."""
        try:
            if old_files := sources.read(self.at_base):
                return self.workspace.under(old_files)
        except RepolawError as error:
            changed = {path for path in self.merge.change.paths if sources.is_in_a_policy(path)}
            if new_files and self._is_approved(self.workspace.under({PROJECT: b""}), changed):
                return None
            hint = f"fix it in this change, and get an approval from a user whom CODEOWNERS names for {FOLDER}/"
            raise RepolawError(f"the policy of `{self.base_name}` does not load:\n{error}", hint) from None
        if not new_files:
            message = f"neither {self.head_name} nor `{self.base_name}` holds a policy"
            raise RepolawError(message, f"commit {FOLDER}/ first")
        return None

    def _is_approved(self, workspace: Workspace, paths: set[str]) -> bool:
        """A policy that git could not merge would lack what the base has added."""
        if any(map(sources.is_in_a_policy, self.merge.unmerged)):
            return False
        context = self.context(workspace)
        return bool(paths) and all(is_approved(context, path) for path in paths)

    def context(self, workspace: Workspace) -> FactContext:
        change = self.merge.change
        context = workspace.context("merge", change.after, self.actor, self.facts)
        return context._replace(
            branch=self.git.branch_named(self.head_name),
            defers_pull_request=self.defers_pull_request,
            pull_request=self.pull_request,
            policy_change=self.policy_change,
            change=change,
            owners_view=context.view.on(self.at_base),
        )

    def _request(
        self,
        judging: Workspace,
        *,
        cited: Workspace,
        earlier: Workspace | None = None,
        documents: Snapshot | None = None,
    ) -> Request:
        """The quotations are those of the policy that will stand, so the change that breaks one fails."""
        context = self.context(judging)
        tree = history.merge(context, self.git, self.branch, self.base, self.tip)
        lines, broken = quotes.verify(cited.policy.rules, documents or self.merge.change.after)
        request = Request(
            judging.program,
            [tree],
            tree.own_context,
            broken_quotes=broken,
            quote_lines=lines,
            left_out=self._left_out(),
            passed_over=judging.passed_over,
        )
        if earlier:
            return request._replace(earlier_program=earlier.program)
        return request

    def _left_out(self) -> tuple[Note, ...]:
        if not self.merge.why_not:
            return ()
        instead = "each file that the branch changed was judged as the branch has it, among the base's other files"
        return (Note(f"git could not merge {self.head_name} into {self.branch}, as {self.merge.why_not}; {instead}"),)

    def _as_it_will_stand(self, merged: Workspace, base: Workspace) -> Report:
        """A policy that nobody approved still judges the base from now on, so it must not turn the base red."""
        context = self.context(merged)
        trees = [files.REPO, *files.keeps(context.view, context.snapshot.files)]
        lines, _ = quotes.verify(merged.policy.rules, context.snapshot)
        request = Request(merged.program, trees, context, quote_lines=lines, earlier_program=base.program)
        return judge(request._replace(passed_over=merged.passed_over))


def open_gate(
    workspace: Workspace, given: str, pull_request: PullRequest | None, actor: str | None, facts: Sequence[str]
) -> Gate:
    git = workspace.git()
    base_name, head_name = split_range(given)
    base, head, fork = _commits(git, base_name, head_name)
    claims = pull_request.values if pull_request else {}
    tip = merging.real_tip(git, head, base, claims.get("tip"), claims.get("trial"))
    if pull_request:
        pull_request = as_judged(pull_request, git, base, tip)
    return Gate(
        workspace=workspace,
        git=git,
        base_name=base_name,
        head_name=head_name,
        branch=_branch_name(git, base_name, base, claims.get("base")),
        base=base,
        at_base=Stored(git, base),
        tip=tip,
        merge=merging.trial(git, base, head, fork),
        pull_request=pull_request,
        actor=actor,
        facts=facts,
    )


def _commits(git: Git, base: str, head_name: str) -> tuple[str, str, str]:
    """The commits of the base and of the head, and the one where they parted."""
    if git.is_shallow:
        hint = "run `git fetch --unshallow`; in GitHub Actions set `fetch-depth: 0`, in GitLab `GIT_DEPTH: 0`"
        raise RepolawError("this is a shallow clone, so repolaw cannot tell what the change contains", hint)
    commit = git.resolve_here_or_at_origin(base)
    if not commit:
        hint = f"run `git fetch origin {base.removeprefix('origin/')}`; in GitHub Actions set `fetch-depth: 0`"
        raise RepolawError(f"the base `{base}` is not a commit here", hint)
    head = git.resolve_here_or_at_origin(head_name)
    if not head and head_name != "HEAD":
        raise RepolawError(f"`{head_name}` is not a commit here", "fetch it, or see `git branch -a`")
    fork = head and git.line("merge-base", commit, head)
    if not head or not fork:
        hint = "name the branch that this work started from"
        raise RepolawError(f"{head_name} and `{base}` have no commit in common", hint)
    return commit, head, fork


def _branch_name(git: Git, base: str, commit: str, claimed: str | None) -> str:
    ref = git.full_name(base)
    if not ref and not claimed and git.resolve(base):
        options = ("--count=1", "--format=%(refname)", f"--points-at={commit}")
        ref = git.line("for-each-ref", *options, "refs/heads", "refs/remotes")
    return re.sub(r"^refs/(heads|tags|remotes/[^/]+)/", "", ref) or claimed or base
