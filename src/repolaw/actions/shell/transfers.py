"""The programs that copy, move, link and mirror files."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial
from typing import Literal

from repolaw.actions.shell.calls import Call, Handler
from repolaw.model import limits
from repolaw.model.commands import Saved
from repolaw.model.options import Options

_REMOTE_PATH = r"[\w.@-]+:"
_SPARES_THE_GOAL = "-b --no-clobber --interactive --backup --ignore-existing"
_DELETES = "--delete --del --delete-before --delete-during --delete-delay --delete-after --delete-excluded"


def transfer(how: Literal["copy", "move", "link"], call: Call, options: Options) -> None:
    """cp, mv, ln and their like: into a folder if the last operand is one, else onto it."""
    spares = options.has(_SPARES_THE_GOAL) or "none" in options.values("--update")
    if call.program != "rsync":
        spares = spares or options.has("-n -i")
    for source, target in list(_pairs(how, call, options)):
        if how == "link" and options.has("-f --force") and not spares:
            call.replace(target)
        elif how == "link":
            call.touch("write", target, "replaces")
        else:
            _copy_or_move(how, call, source, target, spares=spares)


def _pairs(how: str, call: Call, options: Options) -> Iterator[tuple[str, str]]:
    """Each source, and where it goes."""
    folders = []
    if call.program != "rsync":  # its `-t` keeps the times
        folders = options.values("-t --target-directory")
    if how == "link" and not folders and len(options.operands) == 1:
        folders = ["."]
    words = [*options.operands, *folders[-1:]]
    if len(words) < 2:
        return
    *sources, goal = words
    is_folder = bool(folders) or len(sources) > 1 or goal.endswith("/") or call.disk.is_folder(call.path(goal))
    for source in sources:
        if is_folder and not options.has("-T --no-target-directory"):
            yield source, os.path.join(goal, _name_in_folder(call, source))
        else:
            yield source, goal


def _name_in_folder(call: Call, source: str) -> str:
    if call.program == "rsync" and source.endswith("/"):
        return ""  # it copies what the folder holds
    return os.path.basename(source.rstrip("/"))


def _copy_or_move(how: Literal["copy", "move"], call: Call, source: str, target: str, *, spares: bool) -> None:
    call.flags.add(f"fs.{how}")
    path = call.path(source)
    goal = call.path(target)
    # These are asked before a move takes the source away.
    flags = ["folder"] if call.disk.is_folder(path) else ["replaces"]
    is_an_edit = path in call.disk.changed and goal in call.disk.read  # as in `sort a > b && mv b a`
    if not spares and not is_an_edit and call.disk.holds_something(goal):
        flags.append("overwrites")
    if goal == os.devnull and how == "move":
        call.touch("delete", source)
        return
    if how == "move":
        call.touch("delete", source, "moved")
    else:
        call.touch("read", source)
    call.touch("write", target, *flags, content=path)
    if path and goal and not spares:
        call.save(Saved("everything", path, goal))
        if how == "move":
            call.disk.moved[goal] = call.disk.moved.pop(path, path)


def _remote_copy(call: Call, options: Options) -> None:
    remote = [word for word in options.operands if re.match(_REMOTE_PATH, word)]
    if not remote:
        _local_rsync(call, options)
        return
    *sources, goal = options.operands
    for word in remote:
        if word == goal:
            call.do("send", word, "uploads")
        else:
            call.do("send", word)
    for word in sources:
        if word not in remote:
            call.touch("read", word)
    if options.has(_DELETES):
        _mirror(call, options)
    _fetch(call, options)


def _fetch(call: Call, options: Options) -> None:
    """A copy whose last operand is here, and the one before it somewhere else."""
    if len(options.operands) < 2 or re.match(_REMOTE_PATH, options.operands[-1]):
        return
    *_, source, goal = options.operands
    if call.disk.is_folder(call.path(goal)):
        *_, name = re.split("[:/]", source)
        goal = os.path.join(goal, name)
    if call.disk.is_folder(call.path(goal)) or options.has(_SPARES_THE_GOAL):
        call.touch("write", goal)
    else:
        call.replace(goal)


def _local_rsync(call: Call, options: Options) -> None:
    if options.has("--remove-source-files"):
        call.flags.add("opaque")
    if options.has(_DELETES):
        call.flags.add("opaque")
        for source, target in _pairs("copy", call, options):
            _delete_the_rest(call, options, call.path(source), target)
    transfer("copy", call, options)


def _mirror(call: Call, options: Options) -> None:
    """A sync that deletes from the last operand whatever the one before it lacks."""
    if len(options.operands) < 2 or options.has("--backup --backup-dir"):
        return
    *_, source, goal = options.operands
    if re.match(_REMOTE_PATH, goal) or call.path(goal) is None:
        call.flags.add("data.erase")
        if call.program != "rsync":
            call.do("send", call.program, "uploads")
    elif re.match(_REMOTE_PATH, source):
        _delete_the_rest(call, options, None, goal)
    else:
        _delete_the_rest(call, options, call.path(source), goal)


def _delete_the_rest(call: Call, options: Options, source: str | None, goal: str) -> None:
    """The files in `goal` that are not in `source`. A source that is not known may lack any."""
    top = call.path(goal)
    if options.has("-b --backup") or (source and not call.disk.is_folder(source)):
        return
    if top is None:
        call.touch("delete", goal)
        return
    excluded = [] if options.has("--delete-excluded") else options.values("--exclude")
    lost = []
    for name in _files_in(top, excluded):
        if source is None or not call.disk.exists(os.path.join(source, name)):
            lost.append(os.path.join(top, name))
        if len(lost) > limits.FILES_PER_FOLDER:
            call.touch("delete", goal)
            return
    if lost:
        call.matched[goal] = lost
        call.touch("delete", goal)
        del call.matched[goal]


def _files_in(top: str, excluded: list[str]) -> Iterator[str]:
    patterns = [re.sub(r"/\**$", "", pattern) for pattern in excluded]

    def is_included(name: str) -> bool:
        spellings = (name, f"/{name}", os.path.basename(name))
        return not any(fnmatchcase(spelling, pattern) for pattern in patterns for spelling in spellings)

    for folder, folders, files in os.walk(top):
        below = os.path.join(folder, "").removeprefix(os.path.join(top, ""))
        folders[:] = [name for name in folders if is_included(below + name)]
        yield from filter(is_included, (below + name for name in files))


HANDLERS: dict[str, Handler] = {
    "copy": partial(transfer, "copy"),
    "move": partial(transfer, "move"),
    "link": partial(transfer, "link"),
    "remote-copy": _remote_copy,
    "fetch": _fetch,
    "mirror": _mirror,
}
