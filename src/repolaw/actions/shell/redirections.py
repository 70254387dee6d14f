"""Where a command's input comes from, and which files its output goes to."""

import re

from repolaw.actions.shell import files
from repolaw.actions.shell.calls import Call
from repolaw.actions.shell.syntax import Redirect
from repolaw.actions.shell.values import WordValues
from repolaw.model.commands import HOLE, Stream

_STREAMS: dict[str, tuple[Stream, ...]] = {"": ("stdout",), "1": ("stdout",), "2": ("stderr",)}


class Redirections:
    """Those of one command. `call` has no words, and collects their effects."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self._outputs: list[tuple[Redirect, str]] = []  # each with the word that names its file

    def open(self, redirect: Redirect, values: WordValues) -> None:
        """Before the command runs. Input is read now, and output waits for `write`."""
        call = self.call
        if redirect.operator == "<<<":
            call.stdin = values.joined(redirect.word) + "\n"
            return
        if redirect.operator in ("<<", "<<-"):
            call.stdin = values.joined(redirect.word)
            return
        target, *_ = values.fields(redirect.word) or [HOLE]
        is_descriptor = redirect.operator.endswith("&") and re.fullmatch(r"[0-9]*-?", target)
        if redirect.operator == "<":
            call.stdin = HOLE
            call.touch("read", target)
            call.redirections.append(("stdin", call.path(target)))
        elif not is_descriptor:
            self._outputs.append((redirect, target))
            call.redirections += [(stream, call.path(target)) for stream in _streams_of(redirect)]
        elif (redirect.stream, target) == ("2", "1"):
            call.redirections += [("stderr", path) for stream, path in call.redirections if stream == "stdout"]

    def write(self, output: str | None, printers: list[Call]) -> str | None:
        """After `printers` have run and printed `output`. Returns what of it goes to no file."""
        for redirect, target in self._outputs:
            append = redirect.operator in (">>", "&>>", "<>")
            if redirect.stream in ("", "1"):
                files.write(self.call, target, output, append=append)
                output = ""
                _save_what_is_printed(printers, self.call.path(target))
            else:
                files.write(self.call, target, None, append=append)
        return output


def _streams_of(redirect: Redirect) -> tuple[Stream, ...]:
    if "&" in redirect.operator and not redirect.stream:
        return "stdout", "stderr"
    return _STREAMS.get(redirect.stream, ())


def _save_what_is_printed(printers: list[Call], path: str | None) -> None:
    """As in `git diff > work.patch`."""
    if path and not path.startswith("/dev/") and len(printers) == 1:
        [call] = printers
        for saved in call.prints():
            call.save(saved._replace(copy=path))
