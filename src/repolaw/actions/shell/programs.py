"""Looks a command up in the table of programs, and notes its effects."""

import os
import re

from repolaw.actions.shell import files, find, git, packages, system, wrappers
from repolaw.actions.shell.calls import HOLE, Call, Options, Program, parse_options
from repolaw.model.actions import NamedKind

PROGRAMS = files.PROGRAMS | find.PROGRAMS | wrappers.PROGRAMS | git.PROGRAMS | packages.PROGRAMS | system.PROGRAMS
_UNKNOWN = Program(flags="opaque")
_ON_PATHS = ("read", "write", "delete")
# The options that may stand before a subcommand and take a value. For git and repolaw, `-C` changes folder.
_BEFORE_SUBCOMMAND = {
    "git": "-C -c --git-dir --work-tree --namespace",
    "repolaw": "-C",
    **dict.fromkeys(("npm", "pnpm", "yarn"), "--prefix -C --dir --cwd --filter -F --workspace"),
    **dict.fromkeys(("kubectl", "helm", "docker"), "-n --namespace --context --kubeconfig"),
    **dict.fromkeys(("uv", "poetry"), "--directory --project -C"),
    "gh": "-R --repo",
    "systemctl": "-H",
}
_SUBCOMMAND_WORDS = 2  # the most that a row has, as in `uv pip install`
_JQ_TWO_VALUES = ("--arg", "--argjson", "--slurpfile", "--rawfile")
_NAME_WITH_VARIANT = r"^(python|pip)[0-9.]*$|^(mkfs)\..*"  # `python3.11` is `python`, and `mkfs.ext4` is `mkfs`
_INSTALLED_PROGRAM = r"(^|/)(s?bin|Scripts)/[^/]*$"


def work_out(call: Call) -> None:
    written = call.program
    name = re.sub(_NAME_WITH_VARIANT, r"\1\2", os.path.basename(written))
    is_own_script = "/" in written and not re.search(_INSTALLED_PROGRAM, written)
    if HOLE in name or (is_own_script and name != "repolaw"):
        call.flags.add("opaque")
        return
    call.words[0] = name
    if name in ("git", "repolaw"):
        _apply_global_options(call)
    program, rest = _look_up(call)
    if name == "jq":
        rest = _without_jq_variables(rest)
    valued = f"{program.valued} {program.reads} {program.writes}"
    options = parse_options(rest, valued, program.attached, leading=program.leading)
    if not _does_nothing(program, call, options):
        _note_effects(program, call, options)
    call.flags.discard("hookless")
    if program is _UNKNOWN:
        call.words[0] = written
    else:
        call.words[0] = os.path.basename(written)


def _apply_global_options(call: Call) -> None:
    """`git -C web commit` is `git commit` in another folder."""
    options = parse_options(call.arguments, _BEFORE_SUBCOMMAND[call.program], leading=True)
    for word in options.values("-C --work-tree"):
        call.folder = call.path(word)
    if any(setting.lower().startswith("core.hookspath") for setting in options.values("-c")):
        call.flags.add("hookless")
    if options.operands:
        call.words = [call.program, *options.operands]


def _look_up(call: Call) -> tuple[Program, list[str]]:
    """The row for the longest run of leading words, and the words that are left."""
    key = call.program
    program = PROGRAMS.get(key, _UNKNOWN)
    rest = call.arguments
    valued = _BEFORE_SUBCOMMAND.get(key, "")
    unread = call.arguments
    skipped: list[str] = []
    for _ in range(_SUBCOMMAND_WORDS):
        operands = parse_options(unread, valued, leading=True).operands
        if not operands:
            break
        skipped += unread[: -len(operands)]
        subcommand, *unread = operands
        key = f"{key} {subcommand}"
        if key in PROGRAMS:
            program = PROGRAMS[key]
            rest = skipped + unread
    return program, rest


def _without_jq_variables(words: list[str]) -> list[str]:
    """An option such as `--arg name value` takes two values, which a row of the table cannot say."""
    kept = list(words)
    for index in reversed(range(len(words))):
        if words[index] in _JQ_TWO_VALUES:
            del kept[index : index + 3]
    return kept


def _does_nothing(program: Program, call: Call, options: Options) -> bool:
    if program is _UNKNOWN:
        return False
    return options.has(program.dry) or options.has("--help") or call.arguments == ["--version"]


def _note_effects(program: Program, call: Call, options: Options) -> None:
    call.flags.update(program.flags.split())
    for word in options.values(program.reads):
        call.touch("read", word)
    for word in options.values(program.writes):
        call.touch("write", word, "replaces")
    _note_operands(program, call, options)
    if program.does:
        kind, target, *flags = program.does.split()
        call.do(NamedKind(kind), target, *flags)
    if program.handler:
        program.handler(call, options)


def _note_operands(program: Program, call: Call, options: Options) -> None:
    roles = program.operands.split()
    if options.has(program.instead):
        roles = roles[1:]
    if not roles:
        return
    for index, word in enumerate(options.operands):
        role = roles[min(index, len(roles) - 1)]
        kind, *flags = role.split(":")
        if kind in _ON_PATHS:
            call.touch(NamedKind(kind), word, *flags)
        elif kind != "-":
            call.do(NamedKind(kind), word, *flags)
