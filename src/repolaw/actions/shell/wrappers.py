"""The programs that run other programs in a way that a row cannot say."""

import re
import shlex
from itertools import groupby, islice, product

from repolaw.actions.shell import scripts
from repolaw.actions.shell.calls import Call, Handler
from repolaw.model.commands import HOLE
from repolaw.model.options import Options

_MOST_RUNS = 100  # with more, the command is followed once, for an unknown value
_PLACEHOLDER_OF_PARALLEL = r"\{(\d*)([./#%]*)\}"


def _xargs(call: Call, options: Options) -> None:
    call.is_wrapper = True
    for words in _xargs_commands(call.stdin, options):
        call.runs(words).stdin = None


def _xargs_commands(stdin: str | None, options: Options) -> list[list[str]]:
    command = options.operands or ["echo"]
    placeholders = options.values("-I -i --replace")
    if stdin is None or options.has("-a -d -E") or re.search(r"""["'\\]""", stdin):
        items = [HOLE]
    elif placeholders or options.has("-0 --null"):
        items = stdin.splitlines()
    else:
        items = stdin.split()
    if not placeholders:
        return [[*command, *items]]
    if len(items) > _MOST_RUNS:
        items = [HOLE]
    placeholder = placeholders[0] or "{}"
    commands = []
    for item in items:
        commands.append([word.replace(placeholder, item) for word in command])
    return commands


def _parallel(call: Call, options: Options) -> None:
    """Its command is a line of shell, which each value is put into or added to."""
    call.is_wrapper = True
    command, sources = _command_and_sources(options.operands)
    if not sources:
        stdin = HOLE if call.stdin is None else call.stdin
        sources = [stdin.splitlines()]
    runs = list(islice(product(*sources), _MOST_RUNS + 1))
    if len(runs) > _MOST_RUNS:
        runs = [(HOLE,) * len(sources)]
    for values in runs:
        call.inner.append(_filled(command, values))


def _command_and_sources(words: list[str]) -> tuple[str, list[list[str]]]:
    """Values follow `:::`, and files of them follow `::::`."""
    command = ""
    sources = []
    mark = ""
    for is_mark, group in groupby(words, key=lambda word: word.startswith(":::")):
        found = list(group)
        if is_mark:
            mark = found[-1]
        elif not mark:
            command = " ".join(found)
        elif mark.startswith("::::"):
            sources.append([HOLE])
        else:
            sources.append(found)
    return command, sources


def _filled(command: str, values: tuple[str, ...]) -> str:
    def value(placeholder: re.Match[str]) -> str:
        number, part = placeholder.groups()
        if part:
            return HOLE
        if number:
            return shlex.join(values[int(number) - 1 : int(number)])
        return shlex.join(values)

    if not command:
        return " ".join(values)
    if re.search(_PLACEHOLDER_OF_PARALLEL, command):
        return re.sub(_PLACEHOLDER_OF_PARALLEL, value, command)
    return f"{command} {shlex.join(values)}"


def _python(call: Call, options: Options) -> None:
    arguments = call.arguments
    if "-m" in arguments[:3]:
        position = arguments.index("-m")
        if all(word.startswith("-") for word in arguments[:position]):
            call.runs(arguments[position + 1 :])
            return
    call.flags.add("opaque")
    _interpreter(call, options)


def _interpreter(call: Call, options: Options) -> None:
    if texts := options.values(call.row.script):
        scripts.note_calls(call, "\n".join(texts))
    elif options.operands[:1] in ([], ["-"]):
        scripts.note_calls(call, call.stdin or "")
    else:
        _run_if_described(call, options)


def _run_if_described(call: Call, options: Options) -> None:
    """`python manage.py flush` is also `manage.py flush`, which has a row."""
    if options.operands and call.disk.catalog.is_own_script(options.operands[0]):
        call.runs(options.operands)


def _shell(call: Call, options: Options) -> None:
    script = _shell_script(call, options)
    if script is None or script == HOLE:
        call.flags.add("opaque")
        _run_if_described(call, options)
    else:
        call.inner.append(script)
        call.is_wrapper = True


def _shell_script(call: Call, options: Options) -> str | None:
    if options.has("-c"):
        script, *_ = options.operands or [""]
        return script
    if options.has("-s") or not options.operands:
        return call.stdin
    return None


HANDLERS: dict[str, Handler] = {
    "xargs": _xargs,
    "parallel": _parallel,
    "python": _python,
    "interpreter": _interpreter,
    "shell": _shell,
}
