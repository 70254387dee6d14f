"""Branches, tags and ancestry."""

from collections.abc import Iterator

from repolaw.facts.scene import Scene
from repolaw.model.errors import UndecidedError
from repolaw.model.values import now
from repolaw.repo.git import Git

_SHALLOW = "this is a shallow clone"


def repository(scene: Scene) -> Git:
    if scene.snapshot.git is None:
        raise UndecidedError("this folder is not in a git repository")
    return scene.snapshot.git


def git_branch(scene: Scene) -> str | None:
    branch = scene.branch or repository(scene).branch
    if branch is None and scene.stage == "merge":
        raise UndecidedError("this merge is checked out on no branch", "use `pr.head` for the pull request's branch")
    return branch


def git_ref(scene: Scene) -> Iterator[str | UndecidedError]:
    for ref in repository(scene).refs():
        _, kind, name = (*ref.split("/", 2), "")[:3]
        if kind in ("heads", "tags", "remotes") and not name.endswith("/HEAD"):
            yield from {name, name.partition("/")[2] if kind == "remotes" else name}
    yield from [UndecidedError(_SHALLOW)] * repository(scene).is_shallow


def ref_commit(scene: Scene, name: str) -> str | None:
    git = repository(scene)
    name = scene.new_ref[1] if scene.new_ref and scene.new_ref[0] == name else name
    if not (found := git.resolve_here_or_at_origin(name)) and git.is_shallow:
        raise UndecidedError(_SHALLOW)
    return found


def git_is_ancestor(scene: Scene, older: str, newer: str) -> bool:
    git, one, other = repository(scene), ref_commit(scene, older), ref_commit(scene, newer)
    if not (one and other):
        raise UndecidedError(f"`{newer if one else older}` is not a commit here")
    if not (found := git.is_ancestor(one, other)) and git.is_shallow:
        raise UndecidedError(_SHALLOW)
    return found


def ref_date(scene: Scene, name: str) -> int | None:
    git = repository(scene)
    if not (commit := ref_commit(scene, name)):
        return None
    tagged = git.line("for-each-ref", "--count=1", "--format=%(creatordate:unix)", f"refs/tags/{name}")
    if scene.new_ref and scene.new_ref[0] == name and not tagged:
        return now()
    return int(tagged or git.line("log", "-1", "--format=%ct", commit, "--")) // 60
