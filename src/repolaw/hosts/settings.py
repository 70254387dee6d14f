"""`install HOST`: merges repolaw's hooks into a host's settings, and leaves everything else as it is."""

import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from typing import Any

from repolaw.formats.json_settings import Settings, read_settings, write_settings, wrong_shape
from repolaw.hosts.adapters import load_host
from repolaw.model.errors import RepolawError
from repolaw.model.installed import HookStatus


def install(name: str, root: str, remove: bool) -> list[str]:
    """Returns the lines to show to the user."""
    host = load_host(name)
    path = os.path.join(root, host.FILE)
    program = _program()
    file = _read(path)
    theirs = file.values
    ours = host.settings(f"{program} hook {name}")

    old_hooks = theirs.get("hooks", {})
    hooks = dict(old_hooks)
    for event, our_entries in ours["hooks"].items():
        old_entries = hooks.get(event, [])
        if not isinstance(old_entries, list):
            raise RepolawError(f"{path}: `hooks.{event}` is not a list", "nothing was changed; mend the file")
        hooks[event] = _without_ours(old_entries, name)
        if not remove:
            hooks[event] += our_entries
        if not hooks[event]:
            del hooks[event]
    if remove and hooks == old_hooks:
        return [f"repolaw's hooks were not in {path}"]

    _write(path, file._replace(values=_merge(theirs, ours, hooks)))
    if remove:
        return [f"removed repolaw from {path}"]
    messages = [f"installed the hooks in {path}"]
    if host.AFTER_INSTALL:
        messages.append(host.AFTER_INSTALL)
    if program != "repolaw":
        messages.append("repolaw is not on PATH, so the file names this copy: do not commit it.")
    return messages


def _program() -> str:
    if shutil.which("repolaw"):
        return "repolaw"
    folder = os.path.dirname(sys.executable)
    return shlex.quote(os.path.join(folder, "repolaw"))


def status(name: str, root: str) -> HookStatus:
    host = load_host(name)
    path = os.path.join(root, host.FILE)
    try:
        settings = _read(path).values
    except RepolawError as error:
        return HookStatus(name, "broken", error.message)
    programs = {event: _programs_in(settings.get("hooks", {}).get(event), name) for event in host.MOMENTS}
    if not any(programs.values()):
        return HookStatus(name, "absent")
    if lacking := [event for event, found in programs.items() if not found]:
        return HookStatus(name, "broken", f"{path} lacks {', '.join(lacking)}: run `repolaw install {name}`")
    for program in sorted(set().union(*programs.values())):
        if not shutil.which(program):
            return HookStatus(name, "broken", f"{path}: {program} is not found")
    if switch := _switched_off_in(root, host.SWITCHES):
        return HookStatus(name, "broken", f"{switch} has `disableAllHooks`")
    return HookStatus(name, "ready", path)


def _programs_in(entries: object, host: str) -> set[str]:
    """What each of repolaw's hooks among these starts."""
    found = set()
    for entry in entries if isinstance(entries, list) else ():
        if _is_ours(entry, host):
            program = re.match(r"""'[^']*'|"[^"]*"|\S*""", _command(entry))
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
    return isinstance(entry, dict) and bool(re.search(rf"repolaw['\"]? hook {host}$", _command(entry)))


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
