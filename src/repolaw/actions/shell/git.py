"""git's settings and aliases, and the git commands whose output matters to the rest of the line."""

import os
import re
import shlex

from repolaw.actions.shell.calls import Call, Handler
from repolaw.actions.shell.git_history import current_branch
from repolaw.model.commands import Saved
from repolaw.model.options import Options


def skips_hooks(call: Call, options: Options) -> bool:
    has_other_hooks = any(setting.lower().startswith("core.hookspath") for setting in call.dropped.values("-c"))
    return has_other_hooks or options.abbreviates("--no-verify", 9)


def _rev_parse(call: Call, options: Options) -> None:
    _, *question = call.arguments
    git = call.git
    if question == ["--abbrev-ref", "HEAD"]:
        call.stdout = current_branch(call) + "\n"
    elif question == ["--show-toplevel"] and git:
        call.stdout = git.top + "\n"


def _diff(call: Call, options: Options) -> None:
    """Only a plain diff can be applied again."""
    if all(name == "--binary" for name, _ in options.given):
        call.prints = lambda: _held_by_diff(call, options.operands)


def _held_by_diff(call: Call, operands: list[str]) -> list[Saved]:
    git = call.git
    if not git:
        return []
    if "HEAD" not in operands and git.line("diff", "--cached", "--name-only"):
        return []  # it leaves out what is staged
    words = [word for word in operands if word != "HEAD"] or [git.top]
    return [Saved("tracked", path) for path in map(call.path, words) if path]


def _alias(call: Call, options: Options) -> None:
    """For a subcommand that has no row."""
    name, *arguments = call.arguments or [""]
    git = call.git
    if not git or not re.fullmatch(r"\w[\w-]*", name) or tuple(call.words) in call.via:
        return
    meaning = _set_in_the_line(call, f"alias.{name}") or git.config(f"alias.{name}")
    if meaning.startswith("!"):
        call.inner.append(f"cd {shlex.quote(git.top)} && {meaning[1:]} {shlex.join(arguments)}")
    elif meaning:
        call.inner.append(f"git {meaning} {shlex.join(arguments)}")


def _set_in_the_line(call: Call, key: str) -> str:
    """The value of the last `git -c KEY=value`."""
    for setting in reversed(call.dropped.values("-c")):
        name, _, value = setting.partition("=")
        if name.lower() == key.lower():
            return value
    return ""


def _config(call: Call, options: Options) -> None:
    operands = [word.lower() for word in options.operands if word not in ("set", "get")]
    changes = len(operands) > 1 or options.has("--unset")
    if not changes or options.has("--get --get-all --get-regexp"):
        return
    if options.has("--global --system"):
        call.flags.add("config.change")
    git = call.git
    if git and "core.hookspath" in operands:
        call.touch("write", os.path.join(git.top, ".git", "config"))


HANDLERS: dict[str, Handler] = {
    "git-alias": _alias,
    "git-diff": _diff,
    "git-rev-parse": _rev_parse,
    "git-config": _config,
}
