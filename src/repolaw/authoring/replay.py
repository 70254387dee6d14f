"""`rules replay`: today's policy over past commits."""

from typing import NamedTuple

from repolaw.actions import history
from repolaw.api.repository import Repository
from repolaw.evaluate.judging import Case, judge
from repolaw.model import progress
from repolaw.model.errors import RepolawError
from repolaw.policy import sources
from repolaw.queries.workspace import git_of
from repolaw.repo.git import Commit, Git, GitError
from repolaw.repo.snapshots import Stored


class Replayed(NamedTuple):
    commit: str
    subject: str
    verdict: str
    rules: list[str]  # those that would have stopped it
    was: str | None = None  # its verdict under the other version of the policy


def _judged(repository: Repository, git: Git, commit: Commit) -> Replayed:
    scene = repository.scene("commit")
    report = judge(Case(repository.program, [history.made(scene, git, commit)], scene, baseline=False)).report()
    stopping = {
        b.rule
        for ruling, b in report.bearings()
        if ruling.own != "permitted" and (b.objects or b.outcome == "undecided")
    }
    return Replayed(commit.hash, (commit.message or "").partition("\n")[0], report.verdict, sorted(stopping))


def of(repository: Repository, revisions: str, against: str | None) -> tuple[int, list[Replayed]]:
    """How many commits were judged, and those that were stopped, or with `against` those whose verdict differs."""
    git = git_of(repository.scene("commit"))
    try:
        commits = git.commits("--no-merges", "--end-of-options", revisions)
    except GitError:
        raise RepolawError(f"`{revisions}` is not a range of commits", "write, for one, `HEAD~20..HEAD`") from None
    if not commits:
        raise RepolawError(f"`{revisions}` holds no commit but merges, so there is nothing to replay")
    other = None
    if against is not None:
        if not (old := git.resolve(against)) or not (files := sources.read(Stored(git, old))):
            raise RepolawError(f"`{against}` is not a commit that holds a policy", "name one that has .repolaw/")
        other = repository.under(files)
    found = []
    for commit in progress.through("Replaying", commits):
        today = _judged(repository, git, commit)
        earlier = _judged(other, git, commit) if other else None
        if today.verdict != (earlier.verdict if earlier else "permitted"):
            found.append(today._replace(was=earlier.verdict, rules=today.rules or earlier.rules) if earlier else today)
    return len(commits), found
