"""Looks a command up in the catalogue of programs, and notes the effects that its row gives."""

import os
import re
import shlex
from itertools import dropwhile

from repolaw.actions.shell import (
    files,
    find,
    git,
    git_commit,
    git_discards,
    git_history,
    git_push,
    network,
    packages,
    scripts,
    system,
    transfers,
    wrappers,
)
from repolaw.actions.shell.calls import Call, Handler
from repolaw.model.actions import EFFECTS_ON_A_PATH, NamedKind
from repolaw.model.catalog import Program, is_dry, rows_for
from repolaw.model.commands import spelt
from repolaw.model.options import Options, parse_options
from repolaw.model.programs import Row

HANDLERS: dict[str, Handler] = {
    **files.HANDLERS,
    **find.HANDLERS,
    **git.HANDLERS,
    **git_commit.HANDLERS,
    **git_discards.HANDLERS,
    **git_history.HANDLERS,
    **git_push.HANDLERS,
    **network.HANDLERS,
    **system.HANDLERS,
    **transfers.HANDLERS,
    **wrappers.HANDLERS,
}
_WORDS_IN_A_NAME = 4
_VERSION_SUFFIX = r"(?<=\w)@[^/]*$"


def work_out(call: Call) -> None:
    program = call.disk.catalog.program(call.words)
    if program.head.drops_options:
        program = _without_own_options(call, program)
    found = rows_for(program, call.variables)
    written, *arguments = call.words
    is_opaque = not found or any("opaque" in each.row.flags.split() for each in found)
    folder = call.folder
    for each in found:
        if each.options.has("--help") or arguments == ["--version"]:
            continue
        if is_opaque:
            call.flags.add("opaque")
        if not is_dry(program, each):
            call.row = each.row
            call.folder = folder
            call.words = [program.name, *program.arguments]
            _note_effects(call, program, each.row, each.options)
    if not found:
        call.flags.add("opaque")
    if not is_opaque:
        written = os.path.basename(written)
    call.words = [written, *arguments]


def _without_own_options(call: Call, program: Program) -> Program:
    """`git -C web commit` is `git commit` in another folder."""
    options = parse_options(program.arguments, program.head.before, leading=True)
    call.dropped = options
    for word in options.values(program.head.folder):
        call.folder = call.path(word)
    if not options.operands:
        return program
    call.words = [call.program, *options.operands]
    return program._replace(arguments=options.operands)


def _note_effects(call: Call, program: Program, row: Row, options: Options) -> None:
    call.flags.update(row.flags.split())
    if not program.head.drops_options:
        for word in options.values(row.folder or program.head.folder):
            call.folder = call.path(word)
    if row.remote:
        call.goes_elsewhere(is_throwaway=row.throwaway)
        call.variables += [value for _, value in options.given if _sets_environment(value)]
    if options.has(row.detaches):
        call.reports_on_inner = False
    for word in options.values(row.reads):
        call.touch("read", word)
    script = _note_operands(call, row, options)
    for word in options.values(row.writes):
        call.replace(word)
    for effect in row.does:
        _note_stated_effect(call, program, effect)
    if row.installs or row.manifest:
        packages.note(call, row, options)
    if row.handler:
        HANDLERS[row.handler](call, options)
    elif "command" not in row.roles:
        texts = options.values(row.script)
        if script:
            texts.append(script)
        scripts.note(call, texts)


def _note_operands(call: Call, row: Row, options: Options) -> str:
    """Returns the script that some of them make up, if any do. The last role goes for all further operands."""
    operands = options.operands
    roles = row.roles
    if options.has(row.instead):
        roles = roles[1:]
    if not roles:
        return ""
    if "command" in roles:
        start = roles.index("command")
        _note_command(call, operands[start:], options.values(row.script))
        operands = operands[:start]
    script = []
    for index, word in enumerate(operands):
        kind, *flags = roles[min(index, len(roles) - 1)].split(":")
        if kind == "script":
            is_option_of_the_client = row.language == "sql" and re.fullmatch(r"--?[\w-]+", word)
            if not is_option_of_the_client:
                script.append(word)
        elif kind != "-":
            _note(call, kind, word, flags)
    return " ".join(script)


def _note_stated_effect(call: Call, program: Program, effect: str) -> None:
    kind, target, *flags = effect.split()
    if target == "${program}":
        target = program.name
    elif target == "${command}":
        operands = parse_options(program.arguments, f"{program.head.before} {call.row.valued}").operands
        target = spelt(" ".join([program.name, *operands[:_WORDS_IN_A_NAME]]))
    _note(call, kind, target, flags)


def _note(call: Call, kind: str, word: str, flags: list[str]) -> None:
    if kind == "write" and "replaces" in flags:
        call.replace(word)
    elif kind in EFFECTS_ON_A_PATH and "stash" not in flags:
        call.touch(NamedKind(kind), word, *flags)
    else:
        call.do(NamedKind(kind), word, *flags)


def _note_command(call: Call, words: list[str], split_strings: list[str]) -> None:
    """`uv run pytest` is both itself and `pytest`, and `sudo rm` is only `rm`."""
    if words and words[0].startswith("-") and "--" in words:  # as in `kubectl exec POD -c db -- psql`
        words = words[words.index("--") + 1 :]
    variables = [word for word in words if _sets_environment(word)]
    words = list(dropwhile(_sets_environment, words))
    call.is_wrapper = call.row.wrapper and bool(words or split_strings)
    if any(split_strings):
        call.inner.append(" ".join([*split_strings, shlex.join(words)]))
    elif words:
        program, *arguments = words
        if not call.row.wrapper:
            program = re.sub(_VERSION_SUFFIX, "", program)
        call.runs([program, *arguments]).variables += variables


def _sets_environment(word: str) -> bool:
    return word == "-" or bool(re.match(r"\w+=", word))
