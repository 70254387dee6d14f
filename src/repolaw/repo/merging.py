"""The change that merging a commit into its base would make."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from repolaw.model.values import first_few
from repolaw.repo.changes import Change
from repolaw.repo.git import Git, GitError
from repolaw.repo.snapshots import Edited, as_in

_CONFLICTS_SHOWN = 3
# GitHub's test merge, its merge queue, and GitLab's merged result.
_SUBJECT_OF_A_TRIAL = (
    r"Merge ([0-9a-f]{7,} into [0-9a-f]{7,}|pull request #\d+ from \S+|branch '.+' into '.+')[ \t]*(\n|$)"
)


class Merge(NamedTuple):
    change: Change
    unmerged: tuple[str, ...] = ()  # the files that both sides changed, if git could not merge them
    why_not: str = ""


def trial(git: Git, base: str, head: str, fork: str) -> Merge:
    """From the base's tip to the merged tree. `fork` is the commit where the two parted."""
    if fork == base:
        return Merge(Change.between(git, base, head))
    try:
        tree, conflicts = git.merged_tree(base, head)
    except GitError as error:
        why_not = error.message
        if "usage:" in why_not or "unknown" in why_not:
            why_not = "that needs git 2.38 or newer"
        return _by_file(git, base, head, fork, why_not)
    if conflicts:
        why_not = f"there is a conflict in {first_few(conflicts, _CONFLICTS_SHOWN)}"
        return _by_file(git, base, head, fork, why_not)
    return Merge(Change.between(git, base, tree))


def _by_file(git: Git, base: str, head: str, fork: str, why_not: str) -> Merge:
    """The base's tip, with each file that the branch changed as the branch has it."""
    ours = Change.between(git, fork, head)
    theirs = Change.between(git, fork, base)
    contested = sorted(set(ours.paths) & set(theirs.paths))
    before = Edited(theirs.after, {path: as_in(ours.before, path) for path in contested})
    after = Edited(theirs.after, {path: as_in(ours.after, path) for path in ours.paths})
    return Merge(Change(before, after, git.differences(fork, head)), tuple(contested), why_not)


def real_tip(git: Git, head: str, base: str, claimed: str | None, trial: str | None) -> str:
    """CI judges a merge that it made itself, and the work ends before that.

    `claimed` is what the forge calls the tip, and `trial` what it says it made of it: a queue may squash or rebase.
    """
    if claimed == head:
        return head
    if trial == head and claimed and git.resolve(claimed) == claimed and _adds_nothing(git, head, base, claimed):
        return claimed
    [commit] = git.commits("-1", head)
    if len(commit.parents) != 2:
        return head
    onto, branch = commit.parents
    if not git.is_ancestor(onto, base):
        return head
    has_trial_subject = re.match(_SUBJECT_OF_A_TRIAL, commit.message or "")
    if (has_trial_subject or claimed == branch) and _adds_nothing(git, head, onto, branch):
        return branch
    return head


def same_work(git: Git, tip: str, base: str) -> Iterator[str]:
    """The commits that became the tip through nothing but clean merges of the base, which left their diff as it was."""
    own_diff = None
    while True:
        [commit] = git.commits("-1", tip)
        own_parents = [parent for parent in commit.parents if not git.is_ancestor(parent, base)]
        if len(commit.parents) != 2 or len(own_parents) != 1:
            return
        [own_parent] = own_parents
        [from_base] = set(commit.parents) - {own_parent}
        if not _adds_nothing(git, tip, from_base, own_parent):
            return
        own_diff = own_diff or _own_diff(git, base, tip)
        tip = own_parent
        if _own_diff(git, base, tip) == own_diff:
            yield tip


def _own_diff(git: Git, base: str, commit: str) -> bytes:
    """What it changes beyond the base, without the positions that the base's own changes would shift."""
    patch = git.patch(git.line("merge-base", base, commit), commit)
    return re.sub(rb"(?m)^(index|@@) .*\n", b"", patch)


def _adds_nothing(git: Git, result: str, onto: str, branch: str) -> bool:
    """Anyone can make a commit that looks like a plain merge, and put more in it than was approved."""
    with suppress(GitError):
        tree, conflicts = git.merged_tree(onto, branch)
        return not conflicts and tree == git.line("rev-parse", f"{result}^{{tree}}")
    return git.is_ancestor(onto, result) and _own_diff(git, onto, result) == _own_diff(git, onto, branch)
