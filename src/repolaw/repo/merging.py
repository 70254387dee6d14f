"""The change that merging a commit into its base would make."""

import re
from contextlib import suppress
from typing import NamedTuple

from repolaw.repo.changes import Change
from repolaw.repo.git import Git, GitError
from repolaw.repo.snapshots import Content, Edited

_SHOWN = 3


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
        is_old = "usage:" in error.message or "unknown" in error.message
        return _by_file(git, base, head, fork, "that needs git 2.38 or newer" if is_old else error.message)
    if conflicts:
        more = f" and {len(conflicts) - _SHOWN} more" if len(conflicts) > _SHOWN else ""
        return _by_file(git, base, head, fork, f"there is a conflict in {', '.join(conflicts[:_SHOWN])}{more}")
    return Merge(Change.between(git, base, tree))


def _by_file(git: Git, base: str, head: str, fork: str, why_not: str) -> Merge:
    """The base's tip, with each file that the branch changed as the branch has it."""
    ours, theirs = Change.between(git, fork, head), Change.between(git, fork, base)
    contested = sorted(set(ours.paths) & set(theirs.paths))
    at_fork: dict[str, Content] = {path: ours.before if ours.before.is_file(path) else None for path in contested}
    at_head: dict[str, Content] = {path: ours.after if ours.after.is_file(path) else None for path in ours.paths}
    before, after = Edited(theirs.after, at_fork), Edited(theirs.after, at_head)
    return Merge(Change(before, after, git.differences(fork, head)), tuple(contested), why_not)


def real_tip(git: Git, head: str, base: str, claimed: str | None) -> str:
    """CI checks out a merge that it made itself. The work that is judged ends at that merge's second parent."""
    [commit] = git.commits("-1", head)
    if claimed == head or len(commit.parents) != 2 or not git.is_ancestor(commit.parents[0], base):
        return head
    is_said = re.match(r"Merge [0-9a-f]{7,} into [0-9a-f]{7,}\s*$", commit.message or "")
    if (is_said or claimed == commit.parents[1]) and _adds_nothing(git, head, *commit.parents):
        return commit.parents[1]
    return head


def _adds_nothing(git: Git, merge: str, one: str, other: str) -> bool:
    """Anyone can make a commit that looks like CI's, and put more in it than was approved."""
    with suppress(GitError):
        tree, conflicts = git.merged_tree(one, other)
        return not conflicts and tree == git.line("rev-parse", f"{merge}^{{tree}}")
    # An old git can at least tell that the merge differs from the branch only in files that the base changed.
    from_base = Change.between(git, git.line("merge-base", one, other), one).paths
    return set(Change.between(git, other, merge).paths) <= set(from_base)
