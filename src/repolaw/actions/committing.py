"""The commit that a `git commit` in a command line would make, after the `git add` before it."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase

from repolaw.actions import history
from repolaw.actions.effects import Committing, Effect
from repolaw.actions.proposals import Proposal
from repolaw.actions.tree import ActionTree
from repolaw.facts.context import FactContext
from repolaw.model.actions import Action
from repolaw.model.errors import UndecidedError
from repolaw.model.targets import UNKNOWN, Target, is_within
from repolaw.model.values import decode
from repolaw.repo.changes import Change
from repolaw.repo.git import IGNORED, STAGED, UNTRACKED, Commit, Git
from repolaw.repo.snapshots import Content, Edited, Snapshot, Stored, relative

_ENDS_IN_TRAILERS = r"\n\n([\w-]+: .*\n?)+\Z"
_WITHOUT_GIT = Commit(STAGED, (), "Author", "author@example.com", None)


def proposed_commit(
    context: FactContext, proposal: Proposal, staging: list[Effect], how: Committing, flags: tuple[str, ...]
) -> ActionTree:
    git = context.snapshot.git
    commit = git.next_commit(None) if git else _WITHOUT_GIT
    commit = commit._replace(message=_message(proposal, how, commit, git))
    if not git:
        return ActionTree(Action("commit", STAGED, flags), context=context._replace(commits=(commit,)))

    index = Stored(git)
    if how.all:
        staging = [*staging, Effect("stage", proposal.root, ("tracked",))]
    if how.paths:
        staging = [Effect("stage", path) for path in how.paths]
    added: dict[str, Content] = {}
    if staging:
        added = _staged(git, proposal, index, staging)

    def since(old: str | None) -> Change:
        change = Change.between(git, old, None)
        if how.paths:  # only these are committed, whatever the index holds
            return _with_edits(change, Edited(change.before, added), added, proposal)
        if not staging:
            return change
        after = Edited(index, added)
        paths = {*change.paths, *added}
        if len(commit.parents) > 1:  # most of what is staged then came from one side, unedited
            paths = {path for path in paths if _may_differ(change.before, after, path)}
        return _with_edits(change, after, paths, proposal)

    return history.whole_commit(context, commit, history.change_of(git, commit, since), flags)


def _may_differ(before: Snapshot, after: Snapshot, path: str) -> bool:
    if (old := before.blob_id(path)) and (new := after.blob_id(path)):
        return old != new
    with suppress(UndecidedError):
        return before.is_submodule(path) or before.raw(path) != after.raw(path)
    return True


def _with_edits(change: Change, after: Snapshot, paths: Iterable[str], proposal: Proposal) -> Change:
    return Change.to_paths(change.before, after, paths, change.renamed | proposal.origins)


def _message(proposal: Proposal, how: Committing, commit: Commit, git: Git | None) -> str | None:
    message = how.message
    if how.message_file:
        message = _message_in_file(proposal, how.message_file, git)
    if message is None:
        return None
    message = message.rstrip()
    trailers = list(how.trailers)
    if how.signs_off:
        trailers.append(f"Signed-off-by: {commit.name} <{commit.email}>")
    separator = "\n" if re.search(_ENDS_IN_TRAILERS, message) else "\n\n"
    return separator.join(filter(None, [message, "\n".join(trailers)]))


def _message_in_file(proposal: Proposal, path: str, git: Git | None) -> str | None:
    with suppress(UndecidedError):
        content = proposal.read(path)
        if content is not None:
            return git.commit_text(content) if git else decode(content)
    return None


def _staged(git: Git, proposal: Proposal, index: Snapshot, staging: list[Effect]) -> dict[str, Content]:
    now = proposal.now
    status = git.status()
    for path in proposal.edits:
        status.setdefault(path, " M" if index.is_file(path) else UNTRACKED)
    staged: dict[str, Content] = {}
    for effect in staging:
        is_removal = "gone" in effect.flags
        wanted = _pathspec(proposal.root, effect)
        skipped = _skipped_states(effect)
        candidates = index.files if is_removal else status
        for path in candidates:
            if not _is_chosen(path, wanted) or status.get(path) in skipped:
                continue
            if is_removal or not now.exists(path):
                staged[path] = None
            elif status[path].endswith(" ") and path not in proposal.edits:  # unchanged since it was staged
                staged[path] = index
            else:
                staged[path] = now
    return staged


def _pathspec(root: str, effect: Effect) -> str:
    if effect.target == UNKNOWN:
        return "."
    real = os.path.realpath(effect.target)
    if is_within(root, real):
        return "."
    return relative(root, real)


def _is_chosen(path: str, wanted: str) -> bool:
    if Target.parse(path).form != "file":
        return False
    return wanted == "." or is_within(path, wanted) or fnmatchcase(path, wanted)


def _skipped_states(effect: Effect) -> tuple[str, ...]:
    if "tracked" in effect.flags:
        return (UNTRACKED, IGNORED)
    if "forced" in effect.flags:
        return ()
    return (IGNORED,)
