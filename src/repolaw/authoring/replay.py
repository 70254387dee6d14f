"""`rules replay`: today's policy over past commits."""

import gc
from typing import NamedTuple

from repolaw.actions import history
from repolaw.evaluate.judging import judge
from repolaw.evaluate.request import Request
from repolaw.model import progress
from repolaw.model.errors import RepolawError
from repolaw.model.rules import Rule
from repolaw.model.rulings import Report
from repolaw.policy import quotes, sources
from repolaw.queries.workspace import Workspace
from repolaw.repo.git import Commit, Git, GitError
from repolaw.repo.snapshots import Snapshot, Stored


class Replayed(NamedTuple):
    commit: str
    subject: str
    verdict: str
    rules: list[str]  # those that would have stopped it
    report: Report
    later_rules: list[str]  # those with findings whose sentence the guides did not have yet
    was: str | None = None  # its verdict under the other version of the policy


def replay(workspace: Workspace, revisions: str, against: str | None) -> tuple[int, list[Replayed]]:
    """How many commits were judged, and those with findings, or with `against` those whose verdict differs."""
    git = workspace.git()
    commits = _commits(git, revisions)
    other = None
    if against is not None:
        other = _under_policy_at(workspace, git, against)

    found = []
    for commit in progress.through("Replaying", commits):
        gc.collect(0)  # the command line turns collection off, and each commit leaves its views behind
        today = _judge_commit(workspace, git, commit)
        if other:
            earlier = _judge_commit(other, git, commit)
            if today.verdict != earlier.verdict:
                stopped = today if today.rules else earlier
                found.append(stopped._replace(verdict=today.verdict, was=earlier.verdict))
        elif today.verdict != "permitted" or _only_reports(today):
            found.append(today)
    return len(commits), found


def _commits(git: Git, revisions: str) -> list[Commit]:
    try:
        commits = git.commits("--no-merges", "--end-of-options", revisions)
    except GitError:
        hint = "write a range such as `HEAD~20..HEAD`"
        raise RepolawError(f"`{revisions}` is not a range of commits", hint) from None
    if not commits:
        raise RepolawError(f"`{revisions}` has only merge commits, or none at all, so there is nothing to replay")
    return commits


def _under_policy_at(workspace: Workspace, git: Git, revision: str) -> Workspace:
    if commit := git.resolve(revision):
        files = sources.read(Stored(git, commit))
        if files:
            return workspace.under(files)
    raise RepolawError(f"`{revision}` is not a commit that holds a policy", "name one that has .repolaw/")


def _judge_commit(workspace: Workspace, git: Git, commit: Commit) -> Replayed:
    context = workspace.context("commit")
    change = history.change_of(git, commit)
    tree = history.whole_commit(context, commit, change)
    passed_over = frozenset(rule.id for rule in workspace.policy.rules if rule.verb == "advise" and rule.is_shipped)
    report = judge(Request(workspace.program, [tree], context, uses_baseline=False, passed_over=passed_over))
    subject, _, _ = (commit.message or "").partition("\n")
    speaking = {bearing.rule for _, bearing in report.bearings() if bearing.outcome not in ("excused", "overruled")}
    rules = [rule for rule in workspace.policy.rules if rule.id in speaking and rule.quotations]
    later = [rule.id for rule in rules if not _was_said(rule, change.after)]
    return Replayed(commit.hash, subject, report.verdict, _stopping_rules(report), report, later)


def _was_said(rule: Rule, snapshot: Snapshot) -> bool:
    return any(quotes.line_or_reason(snapshot, source)[0] for source in rule.quotations)


def _only_reports(replayed: Replayed) -> bool:
    """Whether a rule that advises, or is under review, found something."""
    bearings = replayed.report.bearings()
    return any(bearing.outcome in ("advised", "on-trial") and bearing.verb != "permit" for _, bearing in bearings)


def _stopping_rules(report: Report) -> list[str]:
    rules = set()
    for ruling, bearing in report.bearings():
        if ruling.own == "permitted":
            continue
        if bearing.objects or bearing.outcome == "undecided":
            rules.add(bearing.rule)
    return sorted(rules)
