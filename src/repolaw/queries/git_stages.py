"""The local git stages: a commit and a push."""

import re

from repolaw.actions import history
from repolaw.actions.tree import ActionTree
from repolaw.evaluate.request import Request
from repolaw.facts.context import FactContext
from repolaw.model.errors import RepolawError
from repolaw.queries.workspace import Workspace, require_git
from repolaw.repo.changes import Change
from repolaw.repo.git import Commit, Git
from repolaw.repo.snapshots import Content, Edited, Snapshot

_PUSH_LINE = r".+ ([0-9a-f]{40,64}) (\S+) ([0-9a-f]{40,64})\s*"
_NO_COMMIT = "0" * 40
_SCISSORS = "------------------------ >8 ------------------------"
_CLOSING_COMMENT = r"(?m)^([#;@!$%^&|:])( .*)?\s*\Z"


def staged(
    workspace: Workspace, context: FactContext, message: str | bytes | None, flags: tuple[str, ...] = ()
) -> Request:
    git = require_git(context.snapshot)
    commit = _next_commit(git, message)
    change = history.change_of(git, commit)
    tree = history.whole_commit(context._replace(stage="commit"), commit, change, flags)
    return workspace.request([tree], tree.own_context, _documents(workspace, change, context.snapshot))


def _next_commit(git: Git, message: str | bytes | None) -> Commit:
    if isinstance(message, bytes):
        message = git.commit_text(message)
    variables = git.environment.variables
    # git sets this editor when it opens none, and then it keeps lines such as `#12 mend it`.
    keeps_comments = variables.get("GIT_EDITOR") == ":" and git.config("commit.cleanup") != "strip"
    if message is not None and not keeps_comments:
        message = _without_comments(git, message)
    commit = git.next_commit(message)
    # At `pre-merge-commit` there is no MERGE_HEAD yet.
    merging = [name.removeprefix("GITHEAD_") for name in variables if name.startswith("GITHEAD_")]
    return _as_amendment(git, commit._replace(parents=tuple(dict.fromkeys((*commit.parents, *merging)))))


def _as_amendment(git: Git, commit: Commit) -> Commit:
    """git does not tell a hook of `--amend`. A commit that has the subject of the merge before it is taken for one."""
    if len(commit.parents) != 1 or not commit.message:
        return commit
    [last] = git.commits("-1", *commit.parents)
    if len(last.parents) > 1 and _first_line(last.message or "") == _first_line(commit.message):
        return commit._replace(parents=last.parents)
    return commit


def _first_line(message: str) -> str:
    return message.strip().partition("\n")[0]


def _without_comments(git: Git, message: str) -> str:
    """The message as git will store it, without the comments and the diff of its editor's template."""
    mark = git.config("core.commentString") or git.config("core.commentChar") or "#"
    if mark == "auto":
        closing = re.search(_CLOSING_COMMENT, message)
        mark = closing[1] if closing else "#"
    message, _, _diff = message.partition(f"{mark} {_SCISSORS}")
    return "\n".join(line for line in message.split("\n") if not line.startswith(mark))


def _documents(workspace: Workspace, change: Change, work_tree: Snapshot) -> Snapshot:
    """Where quotations are looked for: the index, or the work tree for a document that git does not track."""
    index = change.after
    untracked: dict[str, Content] = {}
    for rule in workspace.policy.rules:
        for source in rule.quotations:
            if not index.is_file(source.file) and source.file not in change.deleted:
                untracked[source.file] = work_tree
    return Edited(index, untracked)


def pushed(workspace: Workspace, context: FactContext, remote: str, lines: str) -> Request:
    """`lines` is what git writes to the `pre-push` hook."""
    git = require_git(context.snapshot)
    context = context._replace(stage="push")
    remote = _remote_name(git, remote)
    lines = lines or _line_from_pre_commit(git)
    trees = [_push(context, git, remote, line) for line in lines.split("\n") if line.strip()]
    return workspace.request(trees, context)


def _push(context: FactContext, git: Git, remote: str, line: str) -> ActionTree:
    fields = re.fullmatch(_PUSH_LINE, line)
    if not fields:
        raise RepolawError(
            f"`{line}` is not a line that git would give the `pre-push` hook", "write `LOCAL_REF SHA REMOTE_REF SHA`"
        )
    ref = fields[2]
    new = _unless_zeros(fields[1])
    old = _unless_zeros(fields[3])
    if not new:
        return history.push(context, git, remote, ref, new, old, ("deletes",))
    is_tag = ref.startswith("refs/tags/")
    tip = git.resolve(new)
    if not tip and not is_tag:
        raise RepolawError(f"{new} is not a commit here", "push a commit of this repository")
    flags: tuple[str, ...] = ()
    if old and old != new and (is_tag or not _follows(git, tip, old)):
        flags = ("forced",)
    return history.push(context, git, remote, ref, new, old, flags)


def _unless_zeros(name: str) -> str | None:
    if name.strip("0"):
        return name
    return None


def _follows(git: Git, tip: str | None, old: str) -> bool:
    known = git.resolve(old)
    return tip is not None and known is not None and git.is_ancestor(known, tip)


def _remote_name(git: Git, remote: str) -> str:
    """A push may go to an address, whose slashes would hide the branch in `remote/ref`, and which may hold a token."""
    if not re.search("[/:]", remote):
        return remote
    names = (name for name in git.line("remote").split() if git.config(f"remote.{name}.url") == remote)
    return next(names, "url")


def _line_from_pre_commit(git: Git) -> str:
    """The pre-commit tool reads git's lines itself, and passes on the first in its environment."""
    variables = git.environment.variables
    ref = variables.get("PRE_COMMIT_REMOTE_BRANCH")
    if not ref:
        return ""
    new = git.resolve(variables.get("PRE_COMMIT_TO_REF") or variables.get("PRE_COMMIT_LOCAL_BRANCH", "HEAD"))
    old = git.resolve(f"refs/remotes/{variables.get('PRE_COMMIT_REMOTE_NAME')}/{ref.removeprefix('refs/heads/')}")
    return f"- {new} {ref} {old or _NO_COMMIT}"
