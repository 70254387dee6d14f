"""Commits, pushes and merges as actions."""

import re

from repolaw.actions import files, impact
from repolaw.facts.scene import Scene
from repolaw.model.actions import Action
from repolaw.repo.changes import Change
from repolaw.repo.git import Commit, Git


def whole_change(
    kind: str, target: str, scene: Scene, flags: tuple[str, ...] = (), *, every_file: bool = False
) -> Action:
    """A change answers for every finding that it brings about, in any file."""
    assert scene.change
    written = scene.change.written
    others = [path for path in scene.snapshot.files if path not in written] if every_file else impact.untouched(scene)
    parts = (*files.edits(scene), files.REPO, *files.keeps(scene.view, others))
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


def merge(scene: Scene, git: Git, name: str, base: str, tip: str, *, every_file: bool = False) -> Action:
    commits = git.commits(tip, "--not", base)
    scene = scene._replace(commits=tuple(commits))
    action = whole_change("merge", name, scene, every_file=every_file)
    parts = action.parts
    if any(fact.startswith(("commit.", "actor")) for rule in scene.policy.rules for fact, _ in rule.reads):
        parts = _with_own_commits(scene, parts, git.commits_by_path(commits, tip, base))
    return action._replace(parts=(*parts, *(made(scene, git, commit, parts=False) for commit in commits)))


def _with_own_commits(
    scene: Scene, parts: tuple[Action, ...], touching: dict[str, tuple[Commit, ...]]
) -> tuple[Action, ...]:
    """A file's write or deletion comes of the commits that touched it, so no other commit can vouch for it."""
    scenes: dict[object, Scene] = {}
    found = []
    for part in parts:
        if part.kind in ("write", "delete") and (commits := touching.get(part.target)):
            own = part.scene if isinstance(part.scene, Scene) else scene
            own = scenes.setdefault((part.kind, commits), own._replace(commits=commits))
            below = (each._replace(scene=scene) if each.kind == "keep" else each for each in part.parts)
            part = part._replace(scene=own, parts=tuple(below))
        found.append(part)
    return tuple(found)
