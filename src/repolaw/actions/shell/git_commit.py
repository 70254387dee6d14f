"""`git commit`, and the commands that stage files for it."""

import re

from repolaw.actions.effects import Committing
from repolaw.actions.shell.calls import Call, Handler
from repolaw.actions.shell.git import skips_hooks
from repolaw.actions.shell.transfers import transfer
from repolaw.model.commands import HOLE, Saved
from repolaw.model.options import Options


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
        path = call.path(word)
        call.do("stage", path or HOLE, *flags)
        if path and not options.has("-p --patch -N --intent-to-add"):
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


def _commit(call: Call, options: Options) -> None:
    flags = []
    if options.abbreviates("--amend", 4):
        flags.append("amend")
    if options.has("-n") or skips_hooks(call, options):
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


HANDLERS: dict[str, Handler] = {
    "git-add": _add,
    "git-rm": _remove,
    "git-mv": _move,
    "git-commit": _commit,
}
