"""The work tree as a whole, however little of it is on the disk."""

import os
from contextlib import suppress

from repolaw.model.errors import UndecidedError
from repolaw.model.values import as_target
from repolaw.repo.git import Git
from repolaw.repo.snapshots import Content, Edited, Snapshot, Stored, WorkTree

_NOT_FETCHED = UndecidedError(
    "it lies outside the sparse checkout of a partial clone", "run `git sparse-checkout disable`, or add its folder"
)


def git_for(root: str) -> Git | None:
    """None outside git, and in a folder that git ignores, where it would list no file and see no change."""
    git = Git.at(root)
    if git and git.prefix and Git(git.top, git.top).ignores(git.prefix.rstrip("/")):
        return None
    return git


def work_tree(root: str, git: Git | None) -> Snapshot:
    """What a sparse checkout leaves out is read from the index, unless git would have to fetch it."""
    on_disk = WorkTree(root, git)
    if git is None or not _may_be_sparse(git):
        return on_disk
    skipped = [entry[2:] for entry in git.fields("ls-files", "-z", "-t") if entry.startswith("S ")]
    absent = [as_target(path) for path in skipped if not on_disk.exists(path)]
    if not absent:
        return on_disk
    source: Content = _NOT_FETCHED if git.is_partial else Stored(git)
    return Edited(on_disk, dict.fromkeys(absent, source))


def _may_be_sparse(git: Git) -> bool:
    """Told from git's own folder, which spares the agent hook a process."""
    folder = os.path.join(git.top, ".git")
    with suppress(IsADirectoryError), open(folder, "rb") as link:  # a linked worktree, or a submodule
        folder = os.path.join(git.top, os.fsdecode(link.read()).removeprefix("gitdir:").strip())
    return os.path.exists(os.path.join(folder, "info", "sparse-checkout"))
