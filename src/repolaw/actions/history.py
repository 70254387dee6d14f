"""Commits, pushes and merges as actions."""

import re

from repolaw.actions import files
from repolaw.actions.tree import ActionTree
from repolaw.facts.context import FactContext
from repolaw.model.actions import Action
from repolaw.repo.changes import Change
from repolaw.repo.git import STAGED, Commit, Git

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
    return ActionTree(Action("commit", commit.hash, flags), context=context.after(change)._replace(commits=(commit,)))


def whole_commit(context: FactContext, commit: Commit, change: Change, flags: Flags = ()) -> ActionTree:
    bare = bare_commit(context, commit, change, flags)
    return whole_change(bare.action, bare.own_context)


def change_of(git: Git, commit: Commit) -> Change:
    """For a commit that exists, or the one that the index would make."""
    if commit.hash == STAGED:
        return Change.between(git, commit.first_parent, None)
    return Change.between(git, commit.first_parent, commit.hash)


def _bare_commits(context: FactContext, git: Git) -> list[ActionTree]:
    found = []
    for commit in context.commits:
        change = Change.between(git, commit.first_parent, commit.hash, is_one_of_many=True)
        found.append(bare_commit(context, commit, change))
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
    tree = ActionTree(Action("push", f"{remote}/{name}", tuple(dict.fromkeys((*flags, *ref_flags)))))

    tip = new and git.resolve(new)
    if not new or not tip:
        if "deletes" in flags and "delete-ref" in context.kinds_in_play:
            return tree.with_parts(ActionTree(Action("delete-ref", name, ref_flags)))
        return tree

    context = _pushing(context, git, remote, tip, old)
    parts = _bare_commits(context, git)
    if not old:
        if ref_flags and git.line("cat-file", "-t", new) == "tag":
            ref_flags = ("tag", "annotated")
        parts += created_ref(context, name, tip, ref_flags)
    return tree.with_parts(*parts).in_context(context)


def _pushing(context: FactContext, git: Git, remote: str, tip: str, old: str | None) -> FactContext:
    """With the commits that the remote lacks, and the change that they make together."""
    known = old and git.resolve(old)
    if known:
        commits = git.commits(tip, "--not", known, f"--remotes={remote}")
        start: str | None = known
    else:
        commits = git.commits(tip, "--not", f"--remotes={remote}")
        start = commits[0].first_parent if commits else tip
    return context.after(Change.between(git, start, tip))._replace(commits=tuple(commits))


def merge(context: FactContext, git: Git, branch: str, base: str, tip: str) -> ActionTree:
    commits = git.commits(tip, "--not", base)
    context = context._replace(commits=tuple(commits))
    tree = whole_change(Action("merge", branch), context)
    bare = _bare_commits(context, git)
    policy = context.policy
    if any(fact.reads in ("commit", "actor") for rule in policy.rules for fact in policy.facts_read_by(rule)):
        tree = _with_own_commits(tree, _commits_by_path(git, bare))
    return tree.with_parts(*bare)


def _commits_by_path(git: Git, bare: list[ActionTree]) -> dict[str, tuple[Commit, ...]]:
    """Which commits touched each path. A merge touches only what differs from all its parents."""
    found: dict[str, list[Commit]] = {}
    for tree in bare:
        [commit] = tree.own_context.commits
        change = tree.own_context.change
        assert change is not None
        paths = git.paths_of_merge(commit.hash) if len(commit.parents) > 1 else change.paths
        for path in paths:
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
