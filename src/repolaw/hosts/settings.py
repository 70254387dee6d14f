"""`install HOST`: merges repolaw's hooks into a host's settings, and leaves everything else as it is."""

import json
import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from typing import Any

from repolaw.formats.json_settings import Settings, read_settings, write_settings, wrong_shape
from repolaw.hosts.adapters import load_host
from repolaw.hosts.events import Answer, Event
from repolaw.model.errors import RepolawError
from repolaw.model.installed import HookStatus
from repolaw.repo.git import Git
from repolaw.system.environment import Environment

_MISSING = "This repository has its rules enforced by repolaw, which is not on PATH. Ask the user to install it."
_MISSING_FOR_THE_USER = "repolaw is not on PATH, so its hook is checking nothing."


def user_file(name: str) -> str:
    variable, usual = load_host(name).USER_FILE
    if folder := os.environ.get(variable):
        _, _, below_the_folder = usual.partition("/")
        return os.path.join(folder, below_the_folder)
    return os.path.join(os.path.expanduser("~"), usual)


def install(name: str, root: str, remove: bool) -> list[str]:
    """Returns the lines to show to the user."""
    host = load_host(name)
    paths = [os.path.join(root, file) for file in (host.FILE, host.PERSONAL_FILE) if file]
    messages = _install(name, paths, for_the_user=False, remove=remove)
    if remove:
        return messages
    if host.PERSONAL_FILE:
        _keep_out_of_git(root, host.PERSONAL_FILE)
        messages.append(
            f"From a subfolder, {name} reads only {host.PERSONAL_FILE}, which is not committed: "
            f"each teammate runs this too, or `repolaw install {name} --user`."
        )
    elif not host.SEES_SUBFOLDERS:
        messages.append(
            f"Started in a subfolder, {name} runs none of these. `repolaw install {name} --user` covers that."
        )
    if _program() != "repolaw":
        messages.append("repolaw is not on PATH, so the file names this copy: do not commit it.")
    return messages


def install_for_the_user(name: str, remove: bool) -> list[str]:
    return _install(name, [user_file(name)], for_the_user=True, remove=remove)


def _install(name: str, paths: list[str], *, for_the_user: bool, remove: bool) -> list[str]:
    """Every file is checked before any is written."""
    host = load_host(name)
    ours = host.settings({event: _command_for(name, event, for_the_user=for_the_user) for event in host.MOMENTS})
    changed = {}
    for path in paths:
        file = _read(path)
        old_hooks = file.values.get("hooks", {})
        hooks = _with_ours(path, old_hooks, ours["hooks"], name, remove=remove)
        if not remove or hooks != old_hooks:
            changed[path] = file._replace(values=_merge(file.values, ours, hooks))
    for path, file in changed.items():
        _write(path, file)
    if remove:
        return [f"removed repolaw from {path}" for path in changed] or [f"repolaw's hooks were not in {paths[0]}"]
    messages = [f"installed the hooks in {path}" for path in changed]
    if host.AFTER_INSTALL:
        messages.append(host.AFTER_INSTALL)
    return messages


def _with_ours(path: str, theirs: dict[str, Any], ours: dict[str, Any], name: str, *, remove: bool) -> dict[str, Any]:
    hooks = dict(theirs)
    for event, our_entries in ours.items():
        old_entries = hooks.get(event, [])
        if not isinstance(old_entries, list):
            raise RepolawError(f"{path}: `hooks.{event}` is not a list", "nothing was changed; fix the file")
        hooks[event] = _without_ours(old_entries, name)
        if not remove:
            hooks[event] += our_entries
        if not hooks[event]:
            del hooks[event]
    return hooks


def _command_for(name: str, event: str, *, for_the_user: bool) -> str:
    """Where repolaw is missing, it prints a reply that says so. The line suits sh, zsh and fish."""
    host = load_host(name)
    moment = host.MOMENTS[event]
    answer = Answer()
    if moment == "before" and not for_the_user:
        answer = Answer("deny", _MISSING)
    elif moment == "start":
        answer = Answer(notice=_MISSING_FOR_THE_USER if for_the_user else _MISSING)
    reply = json.dumps(host.reply(Event(moment, event, "", []), answer))
    program = _program()
    hook = f"{program} hook {name}"
    if for_the_user:
        hook += " --user"
    return f"command -v {program} >/dev/null && exec {hook} || echo {shlex.quote(reply)}"


def _keep_out_of_git(root: str, name: str) -> None:
    with Environment.of_this_process(root) as environment:
        git = Git.at(root, environment)
        if not git or git.ignores(name) or git.run("ls-files", "--", name):
            return
        path = git.path("info/exclude")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "a", encoding="utf-8") as file:
        file.write(f"\n**/{name}\n")


def _program() -> str:
    if shutil.which("repolaw"):
        return "repolaw"
    folder = os.path.dirname(sys.executable)
    return shlex.quote(os.path.join(folder, "repolaw"))


def status(name: str, root: str) -> HookStatus:
    """Of the project's hooks, or if there are none, of the user's."""
    found = _status(name, root, os.path.join(root, load_host(name).FILE))
    if found.state == "absent":
        return _status(name, root, user_file(name))
    return found


def _status(name: str, root: str, path: str) -> HookStatus:
    host = load_host(name)
    try:
        settings = _read(path).values
    except RepolawError as error:
        return HookStatus(name, "broken", error.message)
    needed = [event for event, moment in host.MOMENTS.items() if moment not in ("subagent", "prompt")]
    programs = {event: _programs_in(settings.get("hooks", {}).get(event), name) for event in needed}
    if not any(programs.values()):
        return HookStatus(name, "absent")
    if lacking := [event for event, found in programs.items() if not found]:
        return HookStatus(name, "broken", f"{path} lacks {', '.join(lacking)}: run `repolaw install {name}`")
    for program in sorted(set().union(*programs.values())):
        if not shutil.which(program):
            return HookStatus(name, "broken", f"{path}: {program} is not found")
    if switch := _switched_off_in(root, (*host.SWITCHES, user_file(name))):
        return HookStatus(name, "broken", f"{switch} has `disableAllHooks`")
    return HookStatus(name, "ready", path)


def _programs_in(entries: object, host: str) -> set[str]:
    """What each of repolaw's hooks among these starts."""
    if not isinstance(entries, list):
        return set()
    found = set()
    for entry in entries:
        if _is_ours(entry, host):
            program = re.match(r"""'[^']*'|"[^"]*"|\S*""", _command(entry).removeprefix("command -v "))
            assert program is not None
            found.add(program[0].strip("'\""))
        elif isinstance(entry, dict):
            found |= _programs_in(entry.get("hooks"), host)
    return found


def _switched_off_in(root: str, names: tuple[str, ...]) -> str | None:
    for name in names:
        with suppress(RepolawError):
            if read_settings(os.path.join(root, name)).values.get("disableAllHooks") is True:
                return name
    return None


def _read(path: str) -> Settings:
    settings = read_settings(path)
    if not isinstance(settings.values.get("hooks", {}), dict):
        raise wrong_shape(path)
    return settings


def _command(entry: dict[str, Any]) -> str:
    return str(entry.get("command") or entry.get("bash"))


def _is_ours(entry: object, host: str) -> bool:
    if not isinstance(entry, dict):
        return False
    return bool(re.search(rf"repolaw['\"]? hook {host}( --user)?( \|\| echo .*)?$", _command(entry)))


def _has_ours_inside(entry: object, host: str) -> bool:
    """Some hosts group their hooks, in a list under `hooks` within each entry."""
    if not isinstance(entry, dict):
        return False
    inner = entry.get("hooks")
    return isinstance(inner, list) and any(_is_ours(hook, host) for hook in inner)


def _without_ours(entries: list[Any], host: str) -> list[Any]:
    kept = []
    for entry in entries:
        if _has_ours_inside(entry, host):
            if others := _without_ours(entry["hooks"], host):
                kept.append(entry | {"hooks": others})
        elif not _is_ours(entry, host):
            kept.append(entry)
    return kept


def _merge(theirs: dict[str, Any], ours: dict[str, Any], hooks: dict[str, Any]) -> dict[str, Any]:
    """The user's other keys keep their order and their values."""
    merged = dict(theirs)
    for key, value in ours.items():
        merged.setdefault(key, value)
    if hooks:
        merged["hooks"] = hooks
    else:
        del merged["hooks"]
    return merged


def _write(path: str, settings: Settings) -> None:
    is_empty = set(settings.values) <= {"version"}
    if is_empty and not os.path.islink(path):
        os.remove(path)
    else:
        write_settings(path, settings)
