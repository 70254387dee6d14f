"""The change that merging a commit into its base would make."""

import re
from contextlib import suppress
from typing import NamedTuple

from repolaw.repo.changes import Change
from repolaw.repo.git import Git, GitError
from repolaw.repo.snapshots import Edited, as_in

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
        why_not = error.message
        if "usage:" in why_not or "unknown" in why_not:
            why_not = "that needs git 2.38 or newer"
        return _by_file(git, base, head, fork, why_not)
    if conflicts:
        why_not = f"there is a conflict in {', '.join(conflicts[:_SHOWN])}"
        if len(conflicts) > _SHOWN:
            why_not += f" and {len(conflicts) - _SHOWN} more"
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


def real_tip(git: Git, head: str, base: str, claimed: str | None) -> str:
    """CI checks out a merge that it made itself. The work that is judged ends at that merge's second parent."""
    [commit] = git.commits("-1", head)
    if claimed == head or len(commit.parents) != 2:
        return head
    onto, branch = commit.parents
    if not git.is_ancestor(onto, base):
        return head
    is_said = re.match(r"Merge [0-9a-f]{7,} into [0-9a-f]{7,}\s*$", commit.message or "")
    if (is_said or claimed == branch) and _adds_nothing(git, head, onto, branch):
        return branch
    return head


def _adds_nothing(git: Git, merge: str, one: str, other: str) -> bool:
    """Anyone can make a commit that looks like CI's, and put more in it than was approved."""
    with suppress(GitError):
        tree, conflicts = git.merged_tree(one, other)
        return not conflicts and tree == git.line("rev-parse", f"{merge}^{{tree}}")
    # An old git can at least tell that the merge differs from the branch only in files that the base changed.
    from_base = Change.between(git, git.line("merge-base", one, other), one).paths
    return set(Change.between(git, other, merge).paths) <= set(from_base)
