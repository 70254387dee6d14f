"""The local git stages: a commit and a push."""

import os
import re

from repolaw.actions import history
from repolaw.evaluate.judging import Case
from repolaw.facts.scene import Scene
from repolaw.model.actions import Action
from repolaw.model.errors import RepolawError
from repolaw.queries import gate
from repolaw.queries.questions import UnknownError
from repolaw.queries.workspace import Workspace, git_of
from repolaw.repo.git import Git
from repolaw.repo.snapshots import Edited


def staged(repository: Workspace, scene: Scene, message: str | None, flags: tuple[str, ...] = ()) -> Case:
    git = git_of(scene)
    # git sets this editor when it opens none, and then it keeps lines such as `#12 mend it`.
    keeps_comments = os.environ.get("GIT_EDITOR") == ":" and git.config("commit.cleanup") != "strip"
    commit = git.next_commit(message if message is None or keeps_comments else history.cleaned(git, message))
    # At `pre-merge-commit` there is no MERGE_HEAD yet.
    merging = [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
    commit = commit._replace(parents=tuple(dict.fromkeys((*commit.parents, *merging))))
    action = history.made(scene._replace(stage="commit"), git, commit, flags)
    assert isinstance(action.scene, Scene)
    assert action.scene.change
    index, deleted = action.scene.snapshot, action.scene.change.deleted
    cited = {rule.source.file for rule in repository.policy.rules if rule.source and rule.source.quote}
    untracked = {path: scene.snapshot for path in cited if not index.is_file(path) and path not in deleted}
    return repository.case([action], action.scene, Edited(index, dict(untracked)))


def pushed(repository: Workspace, scene: Scene, remote: str, lines: str) -> Case:
    """`lines` is what git writes to the `pre-push` hook."""
    git, scene = git_of(scene), scene._replace(stage="push")
    actions = []
    remote = _remote_name(git, remote)
    lines = lines or _lines_from_pre_commit(git)
    for line in filter(str.strip, lines.split("\n")):
        if not (found := re.fullmatch(r".+ ([0-9a-f]{40,64}) (\S+) ([0-9a-f]{40,64})\s*", line)):
            raise RepolawError(f"`{line}` is not what git gives `pre-push`", "write `LOCAL_REF SHA REMOTE_REF SHA`")
        new, old = (name if name.strip("0") else None for name in (found[1], found[3]))
        tip, known = (git.resolve(name) if name else None for name in (new, old))
        if new and not tip and not found[2].startswith("refs/tags/"):
            raise RepolawError(f"{new} is not a commit here", "push a commit of this repository")
        follows = tip and known and git.is_ancestor(known, tip) and not found[2].startswith("refs/tags/")
        flags = ("deletes",) if not new else ("forced",) if old and old != new and not follows else ()
        actions.append(history.push(scene, git, remote, found[2], new, old, flags))
    return repository.case(actions, scene)


def _remote_name(git: Git, remote: str) -> str:
    """A push may go to an address, whose slashes would hide the branch in `remote/ref`, and which may hold a token."""
    if not re.search("[/:]", remote):
        return remote
    names = (name for name in git.line("remote").split() if git.config(f"remote.{name}.url") == remote)
    return next(names, "url")


def _lines_from_pre_commit(git: Git) -> str:
    """The pre-commit tool reads git's lines itself, and passes on the first in its environment."""
    if not (ref := os.environ.get("PRE_COMMIT_REMOTE_BRANCH")):
        return ""
    new = git.resolve(os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH", "HEAD"))
    old = git.resolve(f"refs/remotes/{os.environ.get('PRE_COMMIT_REMOTE_NAME')}/{ref.removeprefix('refs/heads/')}")
    return f"- {new} {ref} {old or '0' * 40}"


def asked(
    repository: Workspace, scene: Scene, action: Action, message: str | None, request: gate.File, facts: list[str]
) -> Case:
    """A question to `why`, with what git knows of it."""
    git, kind, target = scene.snapshot.git, action.kind, action.target
    if kind == "commit" and target in ("", "staged"):
        return staged(repository, scene, message, action.flags)
    if kind in ("commit", "merge"):
        git = git_of(scene)
        if not (commit := git.resolve_here_or_at_origin(target)):
            raise UnknownError(action, f"`{target}` is not a commit or a branch here", "see `git branch -a`")
        if kind == "merge":
            return gate.Gate(repository, target, request, scene.actor, facts).by_own_policy()
        action = history.made(scene, git, git.commits("-1", commit)[0], action.flags)
    elif kind == "push" and git:
        remote, _, ref = target.partition("/")
        if not ref:
            raise UnknownError(action, f"`{target}` is not `remote/ref`", f"did you mean `origin/{target}`?")
        new = None if "deletes" in action.flags else git.resolve(ref) or "HEAD"
        action = history.push(scene, git, remote, ref, new, git.resolve(f"refs/remotes/{target}"), action.flags)
    elif kind == "create-ref":
        action = action._replace(scene=scene._replace(new_ref=(target, "HEAD")))
    return repository.case([action], scene)
