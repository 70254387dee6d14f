"""The git commands that move or delete a branch, and those that put work somewhere safe."""

import os
from collections.abc import Sequence
from contextlib import suppress

from repolaw.actions.shell.calls import Call, Handler
from repolaw.model.commands import HOLE, Saved
from repolaw.model.options import Options
from repolaw.repo import merge_commits
from repolaw.repo.git import Git, GitError

_LISTS_OR_CONFIGURES_REFS = "-l --list --contains --merged --no-merged --points-at -v -r -u --set-upstream-to"


def current_branch(call: Call) -> str:
    if call.branch:
        return call.branch
    if git := call.git:
        return git.branch or HOLE
    return HOLE


def keep_commit(call: Call, name: str) -> None:
    """Note that a commit gets another name, or goes to a remote."""
    call.save(Saved("commit", name))


def create_ref(call: Call, name: str, starts: list[str], *flags: str) -> None:
    start, *_ = starts or ["HEAD"]
    call.do("create-ref", name, *flags, detail=start)
    keep_commit(call, start)


def move_branch(call: Call, branch: str, goals: list[str]) -> None:
    goal, *_ = goals or ["HEAD"]
    git = call.git
    if not git or HOLE in branch + goal or not git.resolve(goal):
        return
    is_undone = goal != "HEAD" and branch == current_branch(call) and _has_committed(call)
    if is_undone or _holds_alone(call, git, branch, [goal], [branch]):
        call.flags.add("history.erase")


def _has_committed(call: Call) -> bool:
    """Whether the line has made a commit, which git does not know yet, and given it no other name since."""
    in_git = [each.what for each in call.saved if not each.copy]
    return bool(in_git) and in_git[-1] != "commit"


def _holds_alone(call: Call, git: Git, branch: str, staying: Sequence[str], going: Sequence[str]) -> bool:
    """Whether the branch has work that no other ref has. Work that was squashed into one of `staying` is not lost."""
    tip = git.resolve(f"refs/heads/{branch}")
    if not tip:
        return False
    kept = _commits(git, staying)
    saved = _commits(git, [each.name for each in call.saved if each.what == "commit" and HOLE not in each.name])
    excluded = [f"--exclude={name}" for name in going]
    other_refs = [*excluded, "--branches", "--tags", "--remotes"]
    if not git.line("rev-list", "-1", tip, "--not", *kept, *saved, *other_refs, "--"):
        return False
    for commit in dict.fromkeys(kept):
        with suppress(GitError):
            if git.merged_tree(commit, tip) == (git.line("rev-parse", f"{commit}^{{tree}}"), []):
                return False
    return True


def _commits(git: Git, names: Sequence[str]) -> list[str]:
    """Of those names that exist."""
    return [commit for commit in map(git.resolve, names) if commit]


def _delete_branch(call: Call, name: str, going: list[str]) -> None:
    """By force. Without it, git refuses to lose anything."""
    flags = ["forced"]
    git = call.git
    if HOLE in name or (git and _has_committed(call) and not git.resolve(f"refs/heads/{name}")):
        flags.append("unmerged")
    elif git:
        trunks = sorted(merge_commits.trunks(git))
        staying = [each for each in (git.branch, *trunks) if each and each not in going]
        staying += [f"origin/{each}" for each in trunks]
        if _holds_alone(call, git, name, staying, [each for each in going if HOLE not in each]):
            flags.append("unmerged")
    call.do("delete-ref", name, *flags)


def _branch_or_tag(call: Call, options: Options) -> None:
    is_tag = call.arguments[0] == "tag"
    is_forced = options.has("-D -f -M -C") or options.abbreviates("--force", 6)
    if options.has("--show-current"):
        call.stdout = current_branch(call) + "\n"
    elif options.has("-d -D --delete"):
        _delete_refs(call, options, is_tag=is_tag, is_forced=is_forced)
    elif options.operands and (is_forced or not options.has(_LISTS_OR_CONFIGURES_REFS)):
        if is_tag:
            _create_tag(call, options)
        else:
            _create_branch(call, options, is_forced=is_forced)


def _delete_refs(call: Call, options: Options, *, is_tag: bool, is_forced: bool) -> None:
    flags = []
    if is_tag:
        flags.append("tag")
    if is_forced:
        flags.append("forced")
    for name in options.operands:
        if is_forced and not is_tag and not options.has("-r --remotes"):
            _delete_branch(call, name, options.operands)
        else:
            call.do("delete-ref", name, *flags)


def _create_tag(call: Call, options: Options) -> None:
    name, *starts = options.operands
    flags = ["tag"]
    if options.has("-a -s -m -F -u --annotate --sign --message"):
        flags.append("annotated")
    create_ref(call, name, starts, *flags)


def _create_branch(call: Call, options: Options, *, is_forced: bool) -> None:
    name, *starts = options.operands
    if options.has("-m -M -c -C --move --copy"):
        *starts, name = options.operands
    if is_forced:
        move_branch(call, name, starts)
    create_ref(call, name, starts)


def _update_ref(call: Call, options: Options) -> None:
    ref, *goals = options.operands or [HOLE]
    name = current_branch(call) if ref == "HEAD" else ref.removeprefix("refs/heads/")
    if ref == "refs/stash" and options.has("-d"):
        call.do("discard", ref, "stash")
    elif ref.startswith("refs/tags/") and options.has("-d"):
        call.do("delete-ref", ref.removeprefix("refs/tags/"), "tag")
    elif options.has("-d") and not name.startswith("refs/"):
        _delete_branch(call, name, [name])
    elif goals:
        move_branch(call, name, goals)
    else:
        call.flags.add("opaque")


def _merge(call: Call, options: Options) -> None:
    if not options.has("--abort"):
        for name in options.operands:
            keep_commit(call, name)


def _add_worktree(call: Call, options: Options) -> None:
    if not options.operands:
        return
    path, *starts = options.operands
    name = options.last("-b -B")
    if not name and not starts and not options.has("-d --detach"):
        name = os.path.basename(path.rstrip("/"))
        if (git := call.git) and HOLE not in name and git.resolve(f"refs/heads/{name}"):
            return
    if options.has("-B"):
        move_branch(call, name, starts)
    if name:
        create_ref(call, name, starts)


def _stash_file(git: Git) -> str:
    """Stands for the newest stash."""
    return os.path.join(git.top, ".git", "refs", "stash")


def _stash(call: Call, options: Options) -> None:
    git = call.git
    if not git or options.has("-p --patch -S --staged"):
        return
    verb, *words = options.operands or ["push"]
    if verb == "save":
        words = []  # they are its message
    elif verb != "push":
        words = options.operands
    for path in filter(None, map(call.path, words or [git.top])):
        call.save(Saved("tracked", path, _stash_file(git)))
        if options.has("-u --include-untracked -a --all"):
            call.save(Saved("untracked", path, _stash_file(git)))
        if options.has("-a --all"):
            call.save(Saved("ignored", path, _stash_file(git)))


def _unstash(call: Call, options: Options) -> None:
    if git := call.git:
        call.disk.lose(_stash_file(git))


def _drop_stash(call: Call, options: Options) -> None:
    name, *_ = options.operands or ["0"]
    if name.isdecimal():
        name = "stash@{" + name + "}"
    call.do("discard", name, "stash")


HANDLERS: dict[str, Handler] = {
    "git-branch": _branch_or_tag,
    "git-update-ref": _update_ref,
    "git-merge": _merge,
    "git-add-worktree": _add_worktree,
    "git-stash": _stash,
    "git-unstash": _unstash,
    "git-drop-stash": _drop_stash,
}
