"""The git commands that may discard uncommitted work."""

import os
import re

from repolaw.actions.shell.calls import Call, Handler
from repolaw.actions.shell.git_history import create_ref, current_branch, move_branch
from repolaw.model.commands import HOLE, Saved
from repolaw.model.options import Options


def _is_ref(call: Call, word: str) -> bool:
    git = call.git
    if git and HOLE not in word and git.resolve_here_or_at_origin(word):
        return True
    return not call.disk.exists(call.path(word))


def _discard(call: Call, words: list[str], *flags: str) -> None:
    """A pattern stands for the whole folder in which its first `*` is."""
    for word in words:
        before_star, star, _ = word.partition("*")
        if star:
            call.touch("discard", os.path.dirname(before_star) or ".", *flags)
        else:
            call.touch("discard", word, *flags)


def _discard_all(call: Call) -> None:
    top = "."
    if git := call.git:
        top = git.top
    _discard(call, [top], "tracked")


def _from_the_index(call: Call) -> None:
    """Note that the command restores files from the index, so that what is staged is not lost."""
    if git := call.git:
        call.saved += [Saved("staged", git.top), *call.disk.staged]


def _switch(call: Call, options: Options) -> None:
    """`git switch` and `git checkout`."""
    operands = options.operands
    created = options.values("-b -B -c -C --create --force-create --orphan")
    paths = options.after_dashes
    if paths is None and call.arguments[0] == "checkout" and not created and operands:
        paths = operands
        if _is_ref(call, operands[0]):
            paths = operands[1:]
    if paths:
        if len(paths) == len(operands):
            _from_the_index(call)
        _discard(call, paths, "tracked")
        return
    if options.has("-B -C --force-create"):
        move_branch(call, created[-1], operands)
    if options.has("-f") or options.abbreviates("--force", 5) or options.abbreviates("--discard-changes", 5):
        _discard_all(call)
    if created:
        create_ref(call, created[-1], operands)
        call.branch = created[0]
    elif operands:
        call.branch = operands[0]


def _restore(call: Call, options: Options) -> None:
    work_tree = options.has("-W") or options.abbreviates("--worktree", 3)
    index = options.has("-S") or options.abbreviates("--staged", 4)
    if not index and not options.has("-s --source"):
        _from_the_index(call)
    if work_tree or not index:
        _discard(call, options.operands, "tracked")


def _reset(call: Call, options: Options) -> None:
    if options.abbreviates("--hard", 4):
        _discard_all(call)
        move_branch(call, current_branch(call), options.operands)


def _checkout_index(call: Call, options: Options) -> None:
    _from_the_index(call)
    _discard(call, options.operands or ["."], "tracked")


def _remove_worktree(call: Call, options: Options) -> None:
    """Without force, git refuses if there is work in it."""
    if not options.has("-f --force"):
        return
    for word in options.operands or [HOLE]:
        path = _worktree_named(call, word)
        if not call.path(path) or call.disk.exists(call.path(path)):
            _discard(call, [path], "tracked")
            _discard(call, [path], "untracked")


def _worktree_named(call: Call, word: str) -> str:
    """A worktree may be named by the end of its path."""
    git = call.git
    if not git or call.disk.exists(call.path(word)):
        return word
    paths = re.findall(r"(?m)^worktree (.*)$", git.line("worktree", "list", "--porcelain"))
    return next((path for path in paths if path.endswith(f"/{word}")), word)


def _clean(call: Call, options: Options) -> None:
    lost = []
    if options.has("-x -X"):
        lost.append("ignored")
    if not options.has("-X"):
        lost.append("untracked")
    _discard(call, options.operands or ["."], *lost)


HANDLERS: dict[str, Handler] = {
    "git-switch": _switch,
    "git-restore": _restore,
    "git-reset": _reset,
    "git-checkout-index": _checkout_index,
    "git-discard-all": lambda call, _: _discard_all(call),
    "git-remove-worktree": _remove_worktree,
    "git-clean": _clean,
}
