"""The git stages: a commit, a push and a merge."""

import os
import re
from contextlib import suppress

from repolaw.actions import history
from repolaw.api.judging import Case
from repolaw.api.questions import UnknownError
from repolaw.api.workspace import Workspace
from repolaw.extract.scene import Scene
from repolaw.model.actions import Action
from repolaw.model.errors import RepolawError, UndecidedError
from repolaw.model.rules import FOLDER, PROJECT
from repolaw.policy import quotes, sources
from repolaw.repo.changes import Change
from repolaw.repo.git import Git
from repolaw.repo.snapshots import Edited, Stored, WorkTree

File = str | os.PathLike[str] | None


def git_of(scene: Scene) -> Git:
    if scene.snapshot.git is None:
        raise RepolawError(
            f"{scene.snapshot.root} is not in a git repository", "plain `repolaw check` works without git"
        )
    return scene.snapshot.git


def staged(repository: Workspace, scene: Scene, message: str | None, flags: tuple[str, ...] = ()) -> Case:
    git = git_of(scene)
    # git sets this editor when it opens none, and then it keeps lines such as `#12 mend it`.
    keeps_comments = os.environ.get("GIT_EDITOR") == ":" and git.config("commit.cleanup") != "strip"
    commit = git.next_commit(message if message is None or keeps_comments else history.cleaned(git, message))
    # At `pre-merge-commit` there is no MERGE_HEAD yet.
    merging = [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
    commit = commit._replace(parents=tuple(dict.fromkeys((*commit.parents, *merging))))
    action = history.made(scene._replace(stage="commit"), git, commit, flags)
    assert isinstance(action.scene, Scene) and action.scene.change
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


def _base_of(git: Git, base: str) -> tuple[str, str, str]:
    """The commits of the base and of HEAD, and the one where they parted."""
    if git.is_shallow:
        hint = "run `git fetch --unshallow`; in GitHub Actions set `fetch-depth: 0`, in GitLab `GIT_DEPTH: 0`"
        raise RepolawError("this is a shallow clone, so what the change holds cannot be told", hint)
    if not (commit := git.resolve(base) or git.resolve(f"origin/{base}")):
        hint = f"run `git fetch origin {base.removeprefix('origin/')}`; in GitHub Actions set `fetch-depth: 0`"
        raise RepolawError(f"the base `{base}` is not a commit here", hint)
    if not (head := git.resolve("HEAD")) or not (fork := git.line("merge-base", commit, head)):
        raise RepolawError(f"HEAD and `{base}` have no commit in common", "name the branch that this work started from")
    return commit, head, fork


def _branch_name(git: Git, base: str, commit: str, claimed: str | None) -> str:
    full = git.line("rev-parse", "-q", "--verify", "--symbolic-full-name", "--end-of-options", base)
    if not full and not claimed and git.resolve(base):
        full = git.line(
            "for-each-ref", "--count=1", "--format=%(refname)", f"--points-at={commit}", "refs/heads", "refs/remotes"
        )
    return re.sub(r"^refs/(heads|tags|remotes/[^/]+)/", "", full) or claimed or base


def merged(
    repository: Workspace, base: str, request: File, actor: str | None, facts: list[str], own_policy: bool = False
) -> Case:
    """The base's policy judges, so that a change cannot loosen the rules that it is judged by."""
    from repolaw.extract import pull_request

    git = git_of(repository.scene("merge"))
    commit, head, fork = _base_of(git, base)
    pr = None if request is None else pull_request.read(os.fspath(request))
    claimed = pr.values.get("tip") if pr else None
    tip = head if claimed == head else history.real_tip(git, head, commit, claimed)
    known = git.resolve(claimed) if claimed else None
    if claimed and head == fork and not (known and git.is_ancestor(known, head)):
        hint = f"check out {claimed[:12]}; a `pull_request_target` workflow checks out the base"
        raise RepolawError("HEAD holds nothing of the pull request", hint)
    if pr and (known or not claimed):
        pr.values["tip"] = tip
    change, at_base = Change.between(git, fork, head), Stored(git, commit)

    def scene_of(judge: Workspace) -> Scene:
        scene = judge.scene("merge", change.after, actor, facts)
        return scene._replace(pull_request=pr, change=change, owned=scene.view.on(at_base))

    new_files, old_files = (repository.policy_files, {}) if own_policy else map(sources.read, (change.after, at_base))
    if not new_files and not old_files:
        raise RepolawError(f"neither HEAD nor `{base}` holds a policy", f"commit {FOLDER}/ first")
    own = judge = repository.under(new_files)
    if old_files and old_files != new_files:
        try:
            judge = repository.under(old_files)
            judge = own if new_files and _policy_approved(scene_of(judge), change) else judge
        except RepolawError as error:
            if not (new_files and _policy_approved(scene_of(repository.under({PROJECT: b""})), change)):
                hint = f"mend it, and have a login that CODEOWNERS names for {FOLDER}/ approve"
                raise RepolawError(f"the policy of `{base}` does not load:\n{error}", hint) from None
    name = _branch_name(git, base, commit, pr.values.get("base") if pr else None)
    action: Action = history.merge(scene_of(judge), git, name, commit, tip, change)
    assert isinstance(action.scene, Scene)
    quoted, broken = quotes.verify(own.policy.rules, WorkTree(git.root, git) if own_policy else change.after)
    return Case(judge.program, [action], action.scene, (), broken, quoted)


def _policy_approved(scene: Scene, change: Change) -> bool:
    from repolaw.extract.facts.pull_request import pr_owner_approved

    paths = [path for path in change.paths if path.startswith(f"{FOLDER}/")]
    with suppress(UndecidedError):
        return bool(paths) and all(pr_owner_approved(scene, path) for path in paths)
    return False


def asked(
    repository: Workspace, scene: Scene, action: Action, message: str | None, request: File, facts: list[str]
) -> Case:
    """A question to `why`, with what git knows of it."""
    git, kind, target = scene.snapshot.git, action.kind, action.target
    if kind == "commit" and target in ("", "staged"):
        return staged(repository, scene, message, action.flags)
    if kind in ("commit", "merge"):
        git = git_of(scene)
        if not (commit := git.resolve(target) or git.resolve(f"origin/{target}")):
            raise UnknownError(action, f"`{target}` is not a commit or a branch here", "see `git branch -a`")
        if kind == "merge":
            return merged(repository, target, request, scene.actor, facts, own_policy=True)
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
