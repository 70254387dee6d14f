"""The end of an agent's turn as an action: what has really changed since it started, committed or not."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from repolaw.actions import history
from repolaw.actions.tree import ActionTree
from repolaw.facts.context import FactContext
from repolaw.model import patterns
from repolaw.model.actions import Action
from repolaw.model.errors import UndecidedError
from repolaw.repo.changes import Change, renames_in
from repolaw.repo.git import IGNORED, Difference, Git
from repolaw.repo.snapshots import Content, Edited, Empty, Snapshot, Stored, as_in
from repolaw.store.journal import mark_of


class Start(NamedTuple):
    """How things stood when a conversation began."""

    head: str  # empty outside git, and before the first commit
    marks: dict[str, str]  # each uncommitted path, and `mark_of` its content
    seconds: int | None  # since 1970
    kept: Callable[[str], Content]  # the content for a mark


def uncommitted(context: FactContext) -> dict[str, bool]:
    """The uncommitted files, and whether git ignores each. Those count only if the policy names them."""
    git = context.snapshot.git
    if not git:
        return dict.fromkeys(context.snapshot.files, False)
    named = context.policy.named_patterns()
    found = {}
    for path, state in git.status().items():
        is_ignored = state == IGNORED
        if not path.endswith("/") and (not is_ignored or patterns.winner(named, [path])):
            found[path] = is_ignored
    return found


def content_of(snapshot: Snapshot, path: str) -> bytes | None:
    with suppress(UndecidedError):
        if link := snapshot.link(path):
            return os.fsencode(link)
        return snapshot.raw(path)
    return b""


def head_of(git: Git | None) -> str:
    if git is None:
        return ""
    return git.resolve("HEAD") or ""


def finish(context: FactContext, start: Start | None = None) -> ActionTree:
    """With no record of the start, the start is HEAD."""
    tree = context.snapshot
    git = tree.git
    head = start.head if start else head_of(git)
    base: Snapshot = Empty(tree.root, git)
    differences = []
    if git and head:
        base = Stored(git, head)
        differences = git.differences(head)

    candidates = _candidates(context, start, head, differences)
    changed = {path for path in candidates if mark_of(content_of(tree, path)) != _mark_at(start, base, path)}

    earlier: dict[str, Content] = {}
    if start:
        arrived = _arrived(context, start, changed - start.marks.keys())
        as_it_came = Edited(base, arrived)
        changed -= {path for path in arrived if content_of(tree, path) == content_of(as_it_came, path)}
        earlier = arrived | _uncommitted_at(start, tree, changed)
    change = Change.to_paths(Edited(base, earlier), tree, changed, renames_in(differences))
    return history.whole_change(Action("finish", "."), context.after(change))


def _candidates(context: FactContext, start: Start | None, head: str, differences: list[Difference]) -> set[str]:
    """The paths that may have changed."""
    paths = {path for path, is_ignored in uncommitted(context).items() if start or not is_ignored}
    for difference in differences:
        paths.update((difference.old, difference.new))
    if not head:
        paths.update(context.snapshot.files)
    if start:
        paths.update(start.marks)
    elif not context.snapshot.git:  # nothing says how it was, so only what the agent was seen to touch is its own
        paths &= {entry.path for entry in context.journal or () if entry.is_edit}
    return paths


def _mark_at(start: Start | None, base: Snapshot, path: str) -> str:
    if start and path in start.marks:
        return start.marks[path]
    return mark_of(content_of(base, path))


def _uncommitted_at(start: Start, tree: Snapshot, changed: set[str]) -> dict[str, Content]:
    found: dict[str, Content] = {}
    for path, mark in start.marks.items():
        if path in changed:
            found[path] = start.kept(mark)
        elif tree.exists(path):
            found[path] = tree
        else:
            found[path] = None
    return found


def _arrived(context: FactContext, start: Start, paths: set[str]) -> dict[str, Content]:
    """The paths that a pull or a switch of branch changed, each as it came: in a commit from before the start."""
    git = context.snapshot.git
    if not git or not start.head or not paths or start.seconds is None:
        return {}
    now = git.resolve("HEAD")
    if not now:
        return {}
    older = git.line("rev-list", "-1", f"--min-age={start.seconds - 1}", now, "--not", start.head, "--")
    older = older or git.line("merge-base", start.head, now)
    if not older or older == start.head:
        return {}
    theirs = Stored(git, older)
    committed = Stored(git, now)
    brought = set(Change.between(git, git.line("merge-base", start.head, older), older).paths)

    def is_as_it_came(path: str) -> bool:
        return content_of(theirs, path) in (content_of(committed, path), content_of(context.snapshot, path))

    return {path: as_in(theirs, path) for path in paths if path in brought or is_as_it_came(path)}
