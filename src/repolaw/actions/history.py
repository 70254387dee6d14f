"""Commits, pushes and merges as actions."""

import re

from repolaw.actions import files, impact
from repolaw.extract.scene import Scene
from repolaw.model.actions import Action
from repolaw.repo.changes import Change
from repolaw.repo.git import Commit, Git


def whole_change(kind: str, target: str, scene: Scene, flags: tuple[str, ...] = ()) -> Action:
    """A change answers for every finding that it brings about, in any file."""
    parts = (*files.edits(scene), files.REPO, *files.keeps(scene.view, impact.untouched(scene)))
    return Action(kind, target, flags, parts=parts, scene=scene)


def commit_of(scene: Scene, commit: Commit, change: Change, flags: tuple[str, ...] = (), parts: bool = True) -> Action:
    scene = scene.after(change)._replace(commits=(commit,))
    flags = (*flags, *["merge"] * (len(commit.parents) > 1))
    return (
        whole_change("commit", commit.hash, scene, flags)
        if parts
        else Action("commit", commit.hash, flags, scene=scene)
    )


def made(scene: Scene, git: Git, commit: Commit, flags: tuple[str, ...] = (), parts: bool = True) -> Action:
    """A commit that exists, or the one that the index would make."""
    change = Change.between(git, next(iter(commit.parents), None), None if commit.hash == "staged" else commit.hash)
    return commit_of(scene, commit, change, flags, parts)


def cleaned(git: Git, message: str) -> str:
    """The message as git will store it, without the comments and the diff of its editor's template."""
    mark = git.config("core.commentString") or git.config("core.commentChar") or "#"
    if mark == "auto":
        mark = found[1] if (found := re.search(r"(?m)^([#;@!$%^&|:])( .*)?\s*\Z", message)) else "#"
    message = message.partition(f"{mark} {'-' * 24} >8 {'-' * 24}")[0]
    return "\n".join(line for line in message.split("\n") if not line.startswith(mark))


def created_ref(scene: Scene, name: str, start: str, flags: tuple[str, ...]) -> list[Action]:
    """A new branch loses nothing and is made all day long, so it is an action only if something speaks of that."""
    action = Action("create-ref", name, flags, scene=scene._replace(new_ref=(name, start)))
    return [action] if "create-ref" in scene.spoken else []


def push(
    scene: Scene, git: Git, remote: str, ref: str, new: str | None, old: str | None, flags: tuple[str, ...]
) -> Action:
    """`new` is what is pushed, and `old` what the remote has. Either may be nothing."""
    name = re.sub(r"^refs/(heads|tags)/", "", ref)
    tag = ("tag",) * ref.startswith("refs/tags/")
    action = Action("push", f"{remote}/{name}", tuple(dict.fromkeys((*flags, *tag))))
    if not new or not (tip := git.resolve(new)):
        gone = [Action("delete-ref", name, tag)] * ("deletes" in flags and "delete-ref" in scene.spoken)
        return action._replace(parts=tuple(gone))
    known = git.resolve(old) if old else None
    commits = git.commits(tip, "--not", *filter(None, [known]), f"--remotes={remote}")
    start = known or next(iter(commits[0].parents), None) if commits or known else tip
    scene = scene.after(Change.between(git, start, tip))._replace(commits=tuple(commits))
    parts = [made(scene, git, commit, parts=False) for commit in commits]
    if not old:
        annotated = ("annotated",) * bool(tag and git.line("cat-file", "-t", new) == "tag")
        parts += created_ref(scene, name, tip, (*tag, *annotated))
    return action._replace(parts=tuple(parts), scene=scene)


def real_tip(git: Git, head: str, base: str, claimed: str | None) -> str:
    """CI checks out a merge that it made itself. The work that is judged ends at that merge's second parent."""
    [commit] = git.commits("-1", head)
    if len(commit.parents) == 2 and git.is_ancestor(commit.parents[0], base):
        said = re.match(r"Merge [0-9a-f]{7,} into [0-9a-f]{7,}\s*$", commit.message or "")
        if said or claimed == commit.parents[1]:
            return commit.parents[1]
    return head


def merge(scene: Scene, git: Git, name: str, base: str, tip: str, change: Change) -> Action:
    commits = git.commits(tip, "--not", base)
    scene = scene.after(change)._replace(commits=tuple(commits))
    action = whole_change("merge", name, scene)
    return action._replace(parts=(*action.parts, *(made(scene, git, commit, parts=False) for commit in commits)))
