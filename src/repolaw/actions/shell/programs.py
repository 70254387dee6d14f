"""Looks a command up in the table of programs, and notes its effects."""

import os
import re

from repolaw.actions.shell import files, find, git, packages, system, wrappers
from repolaw.actions.shell.calls import HOLE, Call, Program, options_of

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
_TWO_VALUES = ("--arg", "--argjson", "--slurpfile", "--rawfile")


def _own_options(call: Call) -> None:
    """`git -C web commit` is `git commit`, somewhere else."""
    name = call.words[0]
    options = options_of(call.words[1:], _BEFORE_SUBCOMMAND[name], leading=True)
    for word in options.values("-C --work-tree"):
        call.folder = call.path(word)
    if any(setting.lower().startswith("core.hookspath") for setting in options.values("-c")):
        call.flags.add("hookless")
    call.words = [name, *options.operands] if options.operands else call.words


def _look_up(words: list[str]) -> tuple[Program, list[str]]:
    """The row for the longest run of leading words, and the words that are left."""
    found, rest = PROGRAMS.get(key := words[0], _UNKNOWN), words[1:]
    valued, left, skipped = _BEFORE_SUBCOMMAND.get(key, ""), words[1:], list[str]()
    for _ in range(2):
        operands = options_of(left, valued, leading=True).operands
        skipped += left[: len(left) - len(operands)]
        key, left = f"{key} {' '.join(operands[:1])}", operands[1:]
        if key in PROGRAMS:
            found, rest = PROGRAMS[key], skipped + left
    return found, rest


def work_out(call: Call) -> None:
    written, name = call.words[0], os.path.basename(call.words[0])
    name = re.sub(r"^(python|pip)[0-9.]*$|^(mkfs)\..*", r"\1\2", name)
    is_own_script = "/" in written and not re.search(r"(^|/)(s?bin|Scripts)/[^/]*$", written)
    if HOLE in name or (is_own_script and name != "repolaw"):
        call.flags.add("opaque")
        return
    call.words[0] = name
    if name in ("git", "repolaw"):
        _own_options(call)
    program, rest = _look_up(call.words)
    for index in reversed([index for index, word in enumerate(rest) if name == "jq" and word in _TWO_VALUES]):
        del rest[index : index + 3]
    options = options_of(
        rest, f"{program.valued} {program.reads} {program.writes}", program.attached, leading=program.leading
    )
    asks_only = options.has("--help") or call.words[1:] == ["--version"]
    if not (options.has(program.dry) or (asks_only and program is not _UNKNOWN)):
        call.flags.update(program.flags.split())
        for kind, names in (("read", program.reads), ("write", program.writes)):
            for word in options.values(names):
                call.touch(kind, word, *["replaces"] * (kind == "write"))
        roles = program.operands.split()[options.has(program.instead) :]
        for index, word in enumerate(options.operands if roles else ()):
            kind, *flags = roles[min(index, len(roles) - 1)].split(":")
            if kind != "-":
                (call.touch if kind in _ON_PATHS else call.do)(kind, word, *flags)
        if program.does:
            call.do(*program.does.split())
        if program.handler:
            program.handler(call, options)
    call.flags.discard("hookless")
    call.words[0] = written if program is _UNKNOWN else os.path.basename(written)
