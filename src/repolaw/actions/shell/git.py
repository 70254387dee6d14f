"""The git commands that change the work tree, commit or push."""

import os
import re
import shlex

from repolaw.actions.effects import Committing, Pushing
from repolaw.actions.shell.calls import Call, Handler
from repolaw.actions.shell.git_history import create_ref, current_branch, keep_commit, move_branch
from repolaw.actions.shell.transfers import transfer
from repolaw.model.commands import HOLE, Saved
from repolaw.model.options import Options
from repolaw.repo.git import Git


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
    """What is staged stays."""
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
    """git also takes the end of its path."""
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


def _add(call: Call, options: Options) -> None:
    words = options.operands
    git = call.git
    if git and not words and options.has("-A --all -u --update"):
        words = [git.top]
    flags = []
    if options.has("-u --update"):
        flags.append("tracked")
    if options.has("-f --force"):
        flags.append("forced")
    for word in words:
        call.do("stage", call.path(word) or HOLE, *flags)
        if (path := call.path(word)) and not options.has("-p --patch -N --intent-to-add"):
            call.disk.staged.append(Saved("tracked", path))
            if "tracked" not in flags:
                call.disk.staged.append(Saved("untracked", path))


def _remove(call: Call, options: Options) -> None:
    for word in options.operands:
        if not options.abbreviates("--cached", 4):
            call.touch("delete", word)
        call.do("stage", call.path(word) or HOLE, "gone")


def _move(call: Call, options: Options) -> None:
    transfer("move", call, options)
    for effect in list(call.effects):
        call.do("stage", effect.target)


def _skips_hooks(call: Call, options: Options) -> bool:
    has_other_hooks = any(setting.lower().startswith("core.hookspath") for setting in call.dropped.values("-c"))
    return has_other_hooks or options.abbreviates("--no-verify", 9)


def _commit(call: Call, options: Options) -> None:
    flags = []
    if options.abbreviates("--amend", 4):
        flags.append("amend")
    if options.has("-n") or _skips_hooks(call, options):
        flags.append("no-verify")
    paths = [call.path(word) for word in options.operands]
    detail = Committing(
        message=_message(call, options),
        message_file=_message_file(call, options),
        trailers=[re.sub(r"^([\w-]+)=", r"\1: ", trailer) for trailer in options.values("--trailer")],
        signs_off=options.has("-s --signoff"),
        all=options.has("-a --all"),
        paths=[path for path in paths if path],
    )
    call.do("commit", "staged", *flags, detail=detail)
    if detail.paths:
        call.saves += [Saved("tracked", path) for path in detail.paths]
    elif git := call.git:
        call.saves += [Saved("tracked" if detail.all else "staged", git.top), *call.disk.staged]


def _message(call: Call, options: Options) -> str | None:
    paragraphs = options.values("-m --message")
    if not paragraphs and options.values("-F --file") == ["-"]:
        paragraphs = [call.stdin or HOLE]
    message = "\n\n".join(paragraphs)
    if not paragraphs or HOLE in message:
        return None
    return message


def _message_file(call: Call, options: Options) -> str | None:
    files = options.values("-F --file")
    if not files or files == ["-"]:
        return None
    return call.path(files[-1])


def _push(call: Call, options: Options) -> None:
    git = call.git
    branch = current_branch(call)
    remote, *specs = options.operands or [_default_remote(git, branch)]
    if options.has("--mirror --all --branches"):
        call.do("push", f"{remote}/*", *_push_flags(call, options))
    if options.has("--mirror --prune"):
        call.do("push", f"{remote}/*", "deletes")
    if options.has("--tags"):
        call.do("push", f"{remote}/*", *_push_flags(call, options), "tag")
    if not specs and not options.has("--mirror --all --branches --tags"):
        specs = [_default_refspec(git, branch)]
    for spec in specs:
        if spec != "tag":
            _push_refspec(call, options, git, branch, remote, spec)


def _default_remote(git: Git | None, branch: str) -> str:
    if not git or branch == HOLE:
        return "origin"
    return git.config(f"branch.{branch}.pushRemote") or git.config(f"branch.{branch}.remote") or "origin"


def _default_refspec(git: Git | None, branch: str) -> str:
    if git and branch != HOLE and git.config("push.default") in ("upstream", "tracking"):
        upstream = git.config(f"branch.{branch}.merge")
        return f"HEAD:{upstream}".rstrip(":")
    return "HEAD"


def _push_flags(call: Call, options: Options) -> list[str]:
    flags = []
    if options.has("-f --force --mirror"):
        flags = ["forced"]
    elif options.abbreviates("--force-with-lease", 9):
        flags = ["forced", "with-lease"]
    if _skips_hooks(call, options):
        flags.append("no-verify")
    return flags


def _push_refspec(call: Call, options: Options, git: Git | None, branch: str, remote: str, spec: str) -> None:
    source, _, ref = spec.removeprefix("+").partition(":")
    if not ref and source in ("HEAD", "@"):
        ref = branch
    elif not ref:
        ref = source
    name = re.sub(r"^refs/(heads|tags)/", "", ref)
    pushing = Pushing(remote, f"refs/heads/{name}", source)
    flags = _push_flags(call, options)
    if options.has("-d") or options.abbreviates("--delete", 4) or not source:
        flags = ["deletes"]
        pushing = pushing._replace(source=None)
    elif spec.startswith("+") and "forced" not in flags:
        flags = ["forced", *flags]
    if _is_tag(git, ref):
        flags.append("tag")
        pushing = pushing._replace(ref=f"refs/tags/{name}")
    call.do("push", f"{remote}/{name}", *flags, detail=pushing)
    if pushing.source:
        keep_commit(call, pushing.source)


def _is_tag(git: Git | None, ref: str) -> bool:
    if ref.startswith("refs/tags/"):
        return True
    return bool(git and HOLE not in ref and git.resolve(f"refs/tags/{ref}"))


def _rev_parse(call: Call, options: Options) -> None:
    _, *question = call.arguments
    git = call.git
    if question == ["--abbrev-ref", "HEAD"]:
        call.stdout = current_branch(call) + "\n"
    elif question == ["--show-toplevel"] and git:
        call.stdout = git.top + "\n"


def _diff(call: Call, options: Options) -> None:
    """Only a plain diff can be applied again."""
    if all(name == "--binary" for name, _ in options.given):
        call.prints = lambda: _held_by_diff(call, options.operands)


def _held_by_diff(call: Call, operands: list[str]) -> list[Saved]:
    git = call.git
    if not git:
        return []
    if "HEAD" not in operands and git.line("diff", "--cached", "--name-only"):
        return []  # it leaves out what is staged
    words = [word for word in operands if word != "HEAD"] or [git.top]
    return [Saved("tracked", path) for path in map(call.path, words) if path]


def _alias(call: Call, options: Options) -> None:
    """For a subcommand that has no row."""
    name, *arguments = call.arguments or [""]
    git = call.git
    if not git or not re.fullmatch(r"\w[\w-]*", name) or tuple(call.words) in call.via:
        return
    given = (setting.partition("=") for setting in reversed(call.dropped.values("-c")))
    meaning = next((value for key, _, value in given if key.lower() == f"alias.{name}".lower()), None)
    meaning = meaning or git.config(f"alias.{name}")
    if meaning.startswith("!"):
        call.inner.append(f"cd {shlex.quote(git.top)} && {meaning[1:]} {shlex.join(arguments)}")
    elif meaning:
        call.inner.append(f"git {meaning} {shlex.join(arguments)}")


def _config(call: Call, options: Options) -> None:
    operands = [word.lower() for word in options.operands if word not in ("set", "get")]
    changes = len(operands) > 1 or options.has("--unset")
    if not changes or options.has("--get --get-all --get-regexp"):
        return
    if options.has("--global --system"):
        call.flags.add("config.change")
    git = call.git
    if git and "core.hookspath" in operands:
        call.touch("write", os.path.join(git.top, ".git", "config"))


HANDLERS: dict[str, Handler] = {
    "git-alias": _alias,
    "git-diff": _diff,
    "git-switch": _switch,
    "git-restore": _restore,
    "git-reset": _reset,
    "git-checkout-index": _checkout_index,
    "git-discard-all": lambda call, _: _discard_all(call),
    "git-remove-worktree": _remove_worktree,
    "git-clean": _clean,
    "git-add": _add,
    "git-rm": _remove,
    "git-mv": _move,
    "git-commit": _commit,
    "git-push": _push,
    "git-rev-parse": _rev_parse,
    "git-config": _config,
}
