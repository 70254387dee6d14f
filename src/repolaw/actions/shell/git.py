"""git and gh."""

import os
import re

from repolaw.actions.effects import Committing, Pushing
from repolaw.actions.shell.calls import HOLE, Call, Options, Program, table
from repolaw.actions.shell.files import transfer
from repolaw.repo.git import Git


def _git(call: Call) -> Git | None:
    return Git.at(os.path.realpath(call.folder)) if call.folder and os.path.isdir(call.folder) else None


def _branch(call: Call) -> str:
    return call.branch or ((git := _git(call)) and git.branch) or HOLE


def _is_ref(call: Call, word: str) -> bool:
    git = _git(call) if HOLE not in word else None
    return bool(git and git.resolve_here_or_at_origin(word)) or not call.disk.exists(call.path(word))


def _discard(call: Call, words: list[str], *flags: str) -> None:
    for word in words:
        call.touch("discard", os.path.dirname(word.partition("*")[0]) or "." if "*" in word else word, *flags)


def _discard_all(call: Call) -> None:
    _discard(call, [git.top if (git := _git(call)) else "."], "tracked")


def _create(call: Call, name: str, start: list[str], *flags: str) -> None:
    call.do("create-ref", name, *flags, detail=(start or ["HEAD"])[0])


def _switch(call: Call, options: Options) -> None:
    operands, is_checkout = options.operands, call.words[1] == "checkout"
    created = options.values("-b -B -c -C --create --force-create --orphan")
    paths = options.after_dashes
    if paths is None and is_checkout and not created and operands:
        paths = operands[_is_ref(call, operands[0]) :]
    if paths:
        return _discard(call, paths, "tracked")
    if options.has("-f --force") or options.abbreviates("--discard-changes", 5):
        _discard_all(call)
    if created:
        _create(call, created[-1], operands)
    call.branch = next(iter([*created, *operands]), call.branch)
    return None


def _restore(call: Call, options: Options) -> None:
    if (
        options.has("-W")
        or options.abbreviates("--worktree", 3)
        or not (options.has("-S") or options.abbreviates("--staged", 4))
    ):
        _discard(call, options.operands, "tracked")


def _reset(call: Call, options: Options) -> None:
    if options.abbreviates("--hard", 4):
        _discard_all(call)


def _clean(call: Call, options: Options) -> None:
    lost = ["ignored"] * options.has("-x -X") + ["untracked"] * (not options.has("-X"))
    _discard(call, options.operands or ["."], *lost)


def _drop(call: Call, options: Options) -> None:
    name = (options.operands or ["0"])[0]
    call.do("discard", f"stash@{{{name}}}" if name.isdecimal() else name, "stash")


def _add(call: Call, options: Options) -> None:
    everything = [git.top] if options.has("-A --all -u --update") and (git := _git(call)) else []
    for word in options.operands or everything:
        flags = ["tracked"] * options.has("-u --update") + ["forced"] * options.has("-f --force")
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


def _commit(call: Call, options: Options) -> None:
    files = options.values("-F --file")
    parts = options.values("-m --message") or [call.stdin or HOLE] * (files == ["-"])
    message = "\n\n".join(parts) if parts and HOLE not in "".join(parts) else None
    flags = ["amend"] * options.abbreviates("--amend", 4)
    flags += ["no-verify"] * (options.has("-n") or options.abbreviates("--no-verify", 9) or "hookless" in call.flags)
    detail = Committing(
        message,
        call.path(files[-1]) if files and files != ["-"] else None,
        [re.sub(r"^([\w-]+)=", r"\1: ", trailer) for trailer in options.values("--trailer")],
        options.has("-s --signoff"),
        options.has("-a --all"),
        [path for word in options.operands if (path := call.path(word))],
    )
    call.do("commit", "staged", *flags, detail=detail)


def _push(call: Call, options: Options) -> None:
    git, branch = _git(call), _branch(call)

    def setting(key: str) -> str:
        return git.config(key.format(branch)) if git and branch != HOLE else ""

    remote, *specs = options.operands or [setting("branch.{}.pushRemote") or setting("branch.{}.remote") or "origin"]
    flags = ["forced", "with-lease"] * options.abbreviates("--force-with-lease", 9)
    flags = ["forced"] if options.has("-f --force --mirror") else flags
    flags += ["no-verify"] * (options.abbreviates("--no-verify", 9) or "hookless" in call.flags)
    if options.has("--mirror --all --branches"):
        call.do("push", f"{remote}/*", *flags)
    if options.has("--mirror --prune"):
        call.do("push", f"{remote}/*", "deletes")
    if options.has("--tags"):
        call.do("push", f"{remote}/*", *flags, "tag")
    if not specs and not options.has("--mirror --all --branches --tags"):
        follows = setting("push.default") in ("upstream", "tracking")
        specs = [f"HEAD:{setting('branch.{}.merge') if follows else ''}".rstrip(":")]
    for spec in [spec for spec in specs if spec != "tag"]:
        source, _, ref = spec.removeprefix("+").partition(":")
        ref = ref or (branch if source in ("HEAD", "@") else source)
        deletes = options.has("-d") or options.abbreviates("--delete", 4) or not source
        is_tag = ref.startswith("refs/tags/") or bool(git and HOLE not in ref and git.resolve(f"refs/tags/{ref}"))
        name = re.sub(r"^refs/(heads|tags)/", "", ref)
        own = ["deletes"] if deletes else ["forced"] * spec.startswith("+") + flags
        detail = Pushing(remote, f"refs/{'tags' if is_tag else 'heads'}/{name}", None if deletes else source)
        call.do("push", f"{remote}/{name}", *dict.fromkeys(own), *["tag"] * is_tag, detail=detail)


def _ref(call: Call, options: Options) -> None:
    """`git branch` and `git tag`."""
    flags, names = ["tag"] * (call.words[1] == "tag"), options.operands
    if options.has("--show-current"):
        call.stdout = _branch(call) + "\n"
    elif options.has("-d -D --delete"):
        for name in names:
            call.do("delete-ref", name, *flags, *["forced"] * options.has("-D -f --force"))
    elif names and not flags and options.has("-m -M -c -C --move --copy"):
        _create(call, names[-1], names[:-1])
    elif names and not options.has("-l --list --contains --merged --no-merged --points-at -v -r -u --set-upstream-to"):
        _create(
            call,
            names[0],
            names[1:],
            *flags,
            *["annotated"] * (bool(flags) and options.has("-a -s -m -F -u --annotate --sign --message")),
        )


def _rev_parse(call: Call, options: Options) -> None:
    if call.words[2:] == ["--abbrev-ref", "HEAD"]:
        call.stdout = _branch(call) + "\n"
    elif call.words[2:] == ["--show-toplevel"] and (git := _git(call)):
        call.stdout = git.top + "\n"


def _config(call: Call, options: Options) -> None:
    operands = [word.lower() for word in options.operands if word not in ("set", "get")]
    if (operands[1:] or options.has("--unset")) and not options.has("--get --get-all --get-regexp"):
        call.flags |= {"config.change"} if options.has("--global --system") else set()
        if "core.hookspath" in operands and (git := _git(call)):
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
        "git stash drop": Program(handler=_drop),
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
        "git branch": Program(valued=_BRANCH_VALUES, handler=_ref),
        "git tag": Program(valued=f"-m --message -F {_BRANCH_VALUES}", handler=_ref),
        "git rev-parse": Program(handler=_rev_parse),
        "git config": Program(valued="-f --file --type", handler=_config),
        "gh": Program(does="send github"),
        "gh pr checkout|merge": Program(does="send github", flags="opaque"),
        "gh release create": Program("publish -", "-t -n -F --title --notes --notes-file --target", does="send github"),
        "gh gist create": Program("read", "-d -f --desc --filename", does="send github uploads"),
    }
)
