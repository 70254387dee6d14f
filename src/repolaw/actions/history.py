"""Commits, pushes and merges as actions."""

import re
from functools import partial

from repolaw.actions import files
from repolaw.actions.tree import ActionTree
from repolaw.facts.context import FactContext
from repolaw.model.actions import Action
from repolaw.repo import merge_commits
from repolaw.repo.changes import Change
from repolaw.repo.git import STAGED, Commit, Git
from repolaw.repo.merge_commits import MergeChange, Since

Flags = tuple[str, ...]


def whole_change(action: Action, context: FactContext) -> ActionTree:
    """A change answers for every finding that it brings about, in any file. `context` holds the change."""
    change = context.change
    assert change is not None
    return ActionTree(action, (*files.edits(context, change), files.REPO), context, is_whole_change=True)


def bare_commit(context: FactContext, commit: Commit, change: Change, flags: Flags = ()) -> ActionTree:
    """A commit without its files as parts, for a push or a merge that judges those once for all its commits."""
    if len(commit.parents) > 1:
        flags = (*flags, "merge")
    context = context.after(change)._replace(commits=(commit,))
    return ActionTree(Action("commit", commit.hash, flags), context=context)


def whole_commit(context: FactContext, commit: Commit, change: Change, flags: Flags = ()) -> ActionTree:
    bare = bare_commit(context, commit, change, flags)
    return whole_change(bare.action, bare.own_context)


def change_of(git: Git, commit: Commit, since: Since | None = None) -> Change:
    """For a commit that exists, or the one that the index would make. `since` is for one that neither holds yet.

    A merge answers for what it adds itself, except that one which lands work on the trunk answers for all of that.
    """
    is_staged = commit.hash == STAGED
    since = since or partial(Change.between, git, new=None if is_staged else commit.hash)
    incoming = commit.parents[1:]
    if not incoming or (is_staged and merge_commits.lands_on_the_trunk(git, incoming)):
        return since(commit.first_parent)
    return MergeChange(git, commit.parents, since)


def _bare_commits(context: FactContext, git: Git, flags: Flags = ()) -> list[ActionTree]:
    found = []
    for commit in context.commits:
        since = partial(Change.between, git, new=commit.hash, is_one_of_many=len(commit.parents) < 2)
        found.append(bare_commit(context, commit, change_of(git, commit, since), flags))
    return found


def created_ref(context: FactContext, name: str, start: str, flags: Flags) -> list[ActionTree]:
    """A new branch loses nothing and is made all day long, so it is an action only if something speaks of that."""
    if "create-ref" not in context.kinds_in_play:
        return []
    return [ActionTree(Action("create-ref", name, flags), context=context._replace(new_ref=(name, start)))]


def push(
    context: FactContext, git: Git, remote: str, ref: str, new: str | None, old: str | None, flags: Flags
) -> ActionTree:
    """`new` is what is pushed, and `old` what the remote has. Either may be nothing."""
    name = re.sub(r"^refs/(heads|tags)/", "", ref)
    ref_flags: Flags = ()
    if ref.startswith("refs/tags/"):
        ref_flags = ("tag",)
    push_flags = tuple(dict.fromkeys((*flags, *ref_flags)))
    tree = ActionTree(Action("push", f"{remote}/{name}", push_flags))

    tip = new and git.resolve(new)
    if not new or not tip:
        if "deletes" in flags and "delete-ref" in context.kinds_in_play:
            return tree.with_parts(ActionTree(Action("delete-ref", name, ref_flags)))
        return tree

    context = _pushing(context, git, remote, name, tip, old)
    unlanded = _not_landed(git, context.commits, name)
    parts = _bare_commits(context._replace(commits=unlanded), git, ("pushed",))
    if not old:
        if ref_flags and git.line("cat-file", "-t", new) == "tag":
            ref_flags = ("tag", "annotated")
        parts += created_ref(context, name, tip, ref_flags)
    return tree.with_parts(*parts).in_context(context)


def _pushing(context: FactContext, git: Git, remote: str, name: str, tip: str, old: str | None) -> FactContext:
    """With the commits that the remote lacks, and the change that they make together."""
    known = old and git.resolve(old)
    if known:
        commits = git.commits(tip, "--not", known, f"--remotes={remote}")
        start: str | None = known
    else:
        commits = git.commits(tip, "--not", f"--remotes={remote}")
        start = commits[0].first_parent if commits else tip
    since = partial(Change.between, git, new=tip)
    change = since(start)
    if any(len(commit.parents) > 1 for commit in commits) and name not in merge_commits.trunks(git):
        change = _beyond_what_was_merged_in(git, commits, since)
    return context.after(change)._replace(commits=tuple(commits))


def _not_landed(git: Git, commits: tuple[Commit, ...], branch: str) -> tuple[Commit, ...]:
    """A fork lacks commits that the project's main line has, and nobody can mend those now.

    On the way to a main line, another remote's may be a contributor's. Then only `upstream` is taken for the project.
    """
    if not commits:
        return commits
    trunks = merge_commits.trunks(git)
    remote = "upstream" if branch in trunks else "*"
    refs = [f"refs/remotes/{remote}/{name}" for name in trunks]
    landed = git.line("for-each-ref", "--format=%(objectname)", *refs)
    if not landed:
        return commits
    unlanded = set(git.line("rev-list", commits[-1].hash, "--not", *landed.split()).split())
    return tuple(commit for commit in commits if commit.hash in unlanded)


def _beyond_what_was_merged_in(git: Git, commits: list[Commit], since: Since) -> Change:
    """From all that these commits build on, and that the remote therefore has."""
    parents = {parent for commit in commits for parent in commit.parents} - {commit.hash for commit in commits}
    if len(parents) > 1:
        parents = set(git.line("merge-base", "--independent", *parents).split())
    if len(parents) > 1:
        return MergeChange(git, sorted(parents), since)
    return since(next(iter(parents), None))


def merge(context: FactContext, git: Git, branch: str, base: str, tip: str) -> ActionTree:
    commits = git.commits(tip, "--not", base)
    context = context._replace(commits=tuple(commits))
    tree = whole_change(Action("merge", branch), context)
    bare = _bare_commits(context, git)
    if _reads_commits(context):
        tree = _with_own_commits(tree, _commits_by_path(git, bare))
    return tree.with_parts(*bare)


def _reads_commits(context: FactContext) -> bool:
    policy = context.policy
    return any(fact.reads in ("commit", "actor") for rule in policy.rules for fact in policy.facts_read_by(rule))


def _commits_by_path(git: Git, bare: list[ActionTree]) -> dict[str, tuple[Commit, ...]]:
    """Which commits touched each path. A merge touches only what it adds itself."""
    found: dict[str, list[Commit]] = {}
    for tree in bare:
        [commit] = tree.own_context.commits
        change = tree.own_context.change
        assert change is not None
        for path in change.paths:
            found.setdefault(path, []).append(commit)
    return {path: tuple(commits) for path, commits in found.items()}


def _with_own_commits(merge: ActionTree, touching: dict[str, tuple[Commit, ...]]) -> ActionTree:
    """A file's write or deletion comes of the commits that touched it, so no other commit can vouch for it."""
    whole = merge.own_context
    contexts: dict[object, FactContext] = {}
    parts = []
    for part in merge.parts:
        kind = part.action.kind
        if kind in ("write", "delete") and (commits := touching.get(part.action.target)):
            own = contexts.setdefault((kind, commits), (part.context or whole)._replace(commits=commits))
            part = part._replace(context=own, parts=tuple(_standing_in(each, whole) for each in part.parts))
        parts.append(part)
    return merge._replace(parts=tuple(parts))


def _standing_in(part: ActionTree, whole: FactContext) -> ActionTree:
    """The file as it stands belongs to the whole merge."""
    if part.action.kind == "keep":
        return part.in_context(whole)
    return part
