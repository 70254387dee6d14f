"""The shell's variables, among them its folder, and the built-in commands that read or change them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest

from repolaw.actions.shell.calls import OWN_JOB, Call, Disk
from repolaw.model.commands import HOLE
from repolaw.model.options import parse_options

BUILT_INS = ("cd", "pushd", "popd", "pwd", "read", "unset", "mapfile", "getopts", "shift")
_POSITIONAL = "123456789"  # the names of `$1` to `$9`


class Variables:
    def __init__(self, folder: str | None, disk: Disk) -> None:
        self.values = {
            "PWD": folder or HOLE,
            "HOME": disk.home(),
            "TMPDIR": disk.temporary_folder(),
            "!": OWN_JOB,
        }

    @property
    def folder(self) -> str | None:
        if HOLE in self.values["PWD"]:
            return None
        return self.values["PWD"]

    def get(self, name: str) -> str:
        return self.values.get(name, HOLE)

    def update(self, values: dict[str, str]) -> None:
        self.values.update(values)

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            self.values[name] = HOLE

    def set_arguments(self, arguments: list[str]) -> None:
        named = arguments[: len(_POSITIONAL)]
        self.values.update(zip_longest(_POSITIONAL, named, fillvalue=""))

    def forget_arguments(self) -> None:
        self.forget(_POSITIONAL)

    @contextmanager
    def subshell(self) -> Iterator[None]:
        """A subshell changes no variable."""
        before = dict(self.values)
        yield
        self.values = before

    @contextmanager
    def maybe(self) -> Iterator[None]:
        """Commands that may not run leave the variables that they change unknown."""
        before = dict(self.values)
        yield
        changed = [name for name, value in self.values.items() if before.get(name) != value]
        self.forget(changed)

    def apply_built_in(self, call: Call, after: str) -> None:
        """`after` is the operator that follows the command."""
        call.stdout = ""
        if call.program == "pwd":
            call.stdout = self.get("PWD") + "\n"
        elif call.program in ("cd", "pushd", "popd"):
            self._change_folder(call, after)
        elif call.program == "shift":
            self.forget_arguments()
        elif call.program == "read":
            self.forget(parse_options(call.arguments, valued="-p -d -n -t").operands)
        else:
            self.forget(parse_options(call.arguments).operands)

    def _change_folder(self, call: Call, after: str) -> None:
        word, *_ = parse_options(call.arguments).operands or [self.get("HOME")]
        if word == "-" or call.program == "popd":
            goal = self.get("OLDPWD")
        else:
            goal = os.path.normpath(call.path(word) or HOLE)
        failure_is_handled = after in ("&&", "||")
        if HOLE in goal or not (failure_is_handled or call.disk.is_folder(goal)):
            goal = HOLE
        self.values["OLDPWD"] = self.get("PWD")
        self.values["PWD"] = goal
