"""git and gh."""

import os
import re

from repolaw.actions.effects import Committing, Pushing
from repolaw.actions.shell.calls import HOLE, Call, Options, Program, table
from repolaw.actions.shell.files import transfer
from repolaw.repo.git import Git

_LISTS_OR_CONFIGURES_REFS = "-l --list --contains --merged --no-merged --points-at -v -r -u --set-upstream-to"


def _git(call: Call) -> Git | None:
    return call.disk.git_at(call.folder)


def _current_branch(call: Call) -> str:
    if call.branch:
        return call.branch
    if git := _git(call):
        return git.branch or HOLE
    return HOLE


def _is_ref(call: Call, word: str) -> bool:
    git = _git(call)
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
    if git := _git(call):
        top = git.top
    _discard(call, [top], "tracked")


def _create_ref(call: Call, name: str, starts: list[str], *flags: str) -> None:
    start, *_ = starts or ["HEAD"]
    call.do("create-ref", name, *flags, detail=start)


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
        _discard(call, paths, "tracked")
        return
    if options.has("-f --force") or options.abbreviates("--discard-changes", 5):
        _discard_all(call)
    if created:
        _create_ref(call, created[-1], operands)
        call.branch = created[0]
    elif operands:
        call.branch = operands[0]


def _restore(call: Call, options: Options) -> None:
    work_tree = options.has("-W") or options.abbreviates("--worktree", 3)
    index = options.has("-S") or options.abbreviates("--staged", 4)
    if work_tree or not index:
        _discard(call, options.operands, "tracked")


def _reset(call: Call, options: Options) -> None:
    if options.abbreviates("--hard", 4):
        _discard_all(call)


def _clean(call: Call, options: Options) -> None:
    lost = []
    if options.has("-x -X"):
        lost.append("ignored")
    if not options.has("-X"):
        lost.append("untracked")
    _discard(call, options.operands or ["."], *lost)


def _drop_stash(call: Call, options: Options) -> None:
    name, *_ = options.operands or ["0"]
    if name.isdecimal():
        name = "stash@{" + name + "}"
    call.do("discard", name, "stash")


def _add(call: Call, options: Options) -> None:
    words = options.operands
    git = _git(call)
    if git and not words and options.has("-A --all -u --update"):
        words = [git.top]
    flags = []
    if options.has("-u --update"):
        flags.append("tracked")
    if options.has("-f --force"):
        flags.append("forced")
    for word in words:
        call.do("stage", call.path(word) or HOLE, *flags)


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
    return options.abbreviates("--no-verify", 9) or "hookless" in call.flags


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
    git = _git(call)
    branch = _current_branch(call)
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


def _is_tag(git: Git | None, ref: str) -> bool:
    if ref.startswith("refs/tags/"):
        return True
    return bool(git and HOLE not in ref and git.resolve(f"refs/tags/{ref}"))


def _branch_or_tag(call: Call, options: Options) -> None:
    is_tag = call.arguments[0] == "tag"
    names = options.operands
    flags = []
    if is_tag:
        flags.append("tag")
    if options.has("--show-current"):
        call.stdout = _current_branch(call) + "\n"
    elif options.has("-d -D --delete"):
        if options.has("-D -f --force"):
            flags.append("forced")
        for name in names:
            call.do("delete-ref", name, *flags)
    elif names and not is_tag and options.has("-m -M -c -C --move --copy"):
        *starts, name = names
        _create_ref(call, name, starts)
    elif names and not options.has(_LISTS_OR_CONFIGURES_REFS):
        if is_tag and options.has("-a -s -m -F -u --annotate --sign --message"):
            flags.append("annotated")
        name, *starts = names
        _create_ref(call, name, starts, *flags)


def _rev_parse(call: Call, options: Options) -> None:
    _, *question = call.arguments
    git = _git(call)
    if question == ["--abbrev-ref", "HEAD"]:
        call.stdout = _current_branch(call) + "\n"
    elif question == ["--show-toplevel"] and git:
        call.stdout = git.top + "\n"


def _config(call: Call, options: Options) -> None:
    operands = [word.lower() for word in options.operands if word not in ("set", "get")]
    changes = len(operands) > 1 or options.has("--unset")
    if not changes or options.has("--get --get-all --get-regexp"):
        return
    if options.has("--global --system"):
        call.flags.add("config.change")
    git = _git(call)
    if git and "core.hookspath" in operands:
        call.touch("write", os.path.join(git.top, ".git", "config"))


_BRANCH_VALUES = "-u --set-upstream-to --contains --merged --no-merged --points-at --sort --format"
PROGRAMS = table(
    {
        "git": Program(flags="opaque"),
        "git status|log|diff|show|blame|grep|ls-files|ls-tree|ls-remote|rev-list|describe": Program(),
        "git remote|fetch|merge-base|show-ref|for-each-ref|symbolic-ref|check-ignore|init|stash": Program(),
        "git diff-tree|range-diff|name-rev|count-objects|cherry|var|fsck": Program(),
        "git shortlog|cat-file|reflog|help|version": Program(),
        "git worktree|submodule list|status": Program(),
        "git stash pop|apply": Program(flags="opaque"),
        "git checkout|switch": Program(valued="-b -B -c -C --create --force-create --orphan", handler=_switch),
        "git restore": Program(valued="-s --source", handler=_restore),
        "git reset": Program(handler=_reset),
        "git clean": Program(valued="-e --exclude", dry="-n --dry-run", handler=_clean),
        "git stash drop": Program(handler=_drop_stash),
        "git stash clear": Program(does="discard refs/stash stash"),
        "git add|stage": Program(dry="-n --dry-run", handler=_add),
        "git rm": Program(dry="-n --dry-run", handler=_remove),
        "git mv": Program(dry="-n --dry-run", handler=_move),
        "git commit": Program(
            valued="-m --message -F --file -C -c -t --author --date --trailer --fixup --squash --cleanup",
            attached="-S -u",
            dry="--dry-run",
            handler=_commit,
        ),
        "git push": Program(valued="-o --push-option --repo", dry="-n --dry-run", handler=_push),
        "git branch": Program(valued=_BRANCH_VALUES, handler=_branch_or_tag),
        "git tag": Program(valued=f"-m --message -F {_BRANCH_VALUES}", handler=_branch_or_tag),
        "git rev-parse": Program(handler=_rev_parse),
        "git config": Program(valued="-f --file --type", handler=_config),
        "gh": Program(does="send github"),
        "gh pr checkout|merge": Program(does="send github", flags="opaque"),
        "gh release create": Program("publish -", "-t -n -F --title --notes --notes-file --target", does="send github"),
        "gh gist create": Program("read", "-d -f --desc --filename", does="send github uploads"),
    }
)
