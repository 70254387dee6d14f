"""What a merge commit adds of its own, beyond the work that it joins."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from repolaw.model.targets import escape_file_name
from repolaw.repo.changes import Change
from repolaw.repo.git import Difference, Git, GitError
from repolaw.repo.snapshots import Content, Edited, Snapshot, as_in

Since = Callable[[str | None], Change]  # from a commit or a tree, or from nothing, to the result of the merge


class MergeChange(Change):
    """From what git merges by itself to what is committed. Nothing is worked out until it is asked for."""

    def __init__(self, git: Git, parents: Sequence[str], since: Since) -> None:
        self._git = git
        self._parents = parents
        self._since = since
        self.sides = [since(parent) for parent in parents]
        after = self.sides[0].after
        super().__init__(_LazilyEdited(after, self._undoing_edits), after, self._own_differences())

    @cached_property
    def since_fork(self) -> Change:
        return self._since(self._git.line("merge-base", "--octopus", *self._parents) or None)

    @cached_property
    def _own(self) -> Change:
        """Where git cannot merge, a file is the merge's own if it is like no parent's."""
        first, *others = self.sides
        like_no_parent = set(first.paths).intersection(*(side.paths for side in others))
        if len(others) == 1:
            with suppress(GitError):
                tree, conflicts = self._git.merged_tree(*self._parents)
                edited = self._since(tree)
                taken_from_a_parent = set(map(escape_file_name, conflicts)) - like_no_parent
                return edited.only(set(edited.paths) - taken_from_a_parent)
        return first.only(like_no_parent)

    def _own_differences(self) -> Iterator[Difference]:
        yield from self._own.differences

    def _undoing_edits(self) -> dict[str, Content]:
        return {path: as_in(self._own.before, path) for path in self._own.paths}


class _LazilyEdited(Edited):
    """Its edits are worked out when they are first needed."""

    def __init__(self, base: Snapshot, find_edits: Callable[[], dict[str, Content]]) -> None:
        Snapshot.__init__(self, base.root, base.git)
        self.base = base
        self._find_edits = find_edits

    @cached_property
    def edits(self) -> dict[str, Content]:  # type: ignore[override]
        return self._find_edits()


def trunks(git: Git) -> set[str]:
    """The names that the main line of work may have."""
    at_origin = git.line("symbolic-ref", "-q", "refs/remotes/origin/HEAD").removeprefix("refs/remotes/origin/")
    return {"main", "master", at_origin, git.config("init.defaultBranch")} - {""}


def lands_on_the_trunk(git: Git, incoming: Sequence[str]) -> bool:
    """Whether merging these commits here brings the main line work that no copy of it holds yet."""
    names = trunks(git)
    if git.branch not in names:
        return False
    refs = [f"refs/{place}/{name}" for name in names for place in ("heads", "remotes/*")]
    return any(not git.line("for-each-ref", "--count=1", f"--contains={commit}", *refs) for commit in incoming)
