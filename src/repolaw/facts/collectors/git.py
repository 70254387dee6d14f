"""Branches, tags and ancestry."""

from collections.abc import Iterator

from repolaw.facts.context import FactContext
from repolaw.model.errors import UndecidedError
from repolaw.model.values import now
from repolaw.repo.git import Git

_SHALLOW = "this is a shallow clone"


def repository(context: FactContext) -> Git:
    if context.snapshot.git is None:
        raise UndecidedError("this folder is not in a git repository")
    return context.snapshot.git


def git_branch(context: FactContext) -> str | None:
    if context.branch:
        return context.branch
    git = repository(context)
    if context.stage == "merge":
        raise UndecidedError("this merge is checked out on no branch", "use `pr.head` for the pull request's branch")
    return git.branch


def git_ref(context: FactContext) -> Iterator[str | UndecidedError]:
    git = repository(context)
    for ref in git.refs():
        kind, _, name = ref.removeprefix("refs/").partition("/")
        if kind not in ("heads", "tags", "remotes") or name.endswith("/HEAD"):
            continue
        yield name
        if kind == "remotes":
            _remote, _, branch = name.partition("/")
            yield branch
    if git.is_shallow:
        yield UndecidedError(_SHALLOW)


def _new_start(context: FactContext, name: str) -> str | None:
    """Where this ref will point, if it is the one that is being created."""
    if context.new_ref:
        new_name, start = context.new_ref
        if new_name == name:
            return start
    return None


def ref_commit(context: FactContext, name: str) -> str | None:
    git = repository(context)
    commit = git.resolve_here_or_at_origin(_new_start(context, name) or name)
    if not commit and git.is_shallow:
        raise UndecidedError(_SHALLOW)
    return commit


def git_is_ancestor(context: FactContext, older: str, newer: str) -> bool:
    git = repository(context)
    old_commit = ref_commit(context, older)
    new_commit = ref_commit(context, newer)
    if not old_commit:
        raise UndecidedError(f"`{older}` is not a commit here")
    if not new_commit:
        raise UndecidedError(f"`{newer}` is not a commit here")
    if git.is_ancestor(old_commit, new_commit):
        return True
    if git.is_shallow:
        raise UndecidedError(_SHALLOW)
    return False


def ref_date(context: FactContext, name: str) -> int | None:
    git = repository(context)
    commit = ref_commit(context, name)
    if not commit:
        return None
    tagged = git.line("for-each-ref", "--count=1", "--format=%(creatordate:unix)", f"refs/tags/{name}")
    if not tagged and _new_start(context, name):
        return now()
    seconds = tagged or git.line("log", "-1", "--format=%ct", commit, "--")
    return int(seconds) // 60
