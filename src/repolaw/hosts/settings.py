"""`install HOST`: merges repolaw's hooks into a host's settings, and leaves everything else as it is."""

import json
import os
import re
import shlex
import shutil
import sys
from typing import Any

from repolaw.hosts.adapters import load_host
from repolaw.model.errors import RepolawError
from repolaw.model.values import decode
from repolaw.system.files import write_whole

_DEFAULT_INDENT = "  "
_INDENT = r"(?m)^[ \t]+"


def install(name: str, root: str, remove: bool) -> list[str]:
    """Returns the lines to show to the user."""
    host = load_host(name)
    path = os.path.join(root, host.FILE)
    program = _program()
    theirs, indent = _read(path)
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

    _write(path, _merge(theirs, ours, hooks), indent)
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


def _read(path: str) -> tuple[dict[str, Any], str]:
    """The settings, and what they are indented with."""
    hint = "nothing was changed; mend the file (comments would be lost, so they are refused too) and run this again"
    try:
        with open(path, "rb") as file:
            text = decode(file.read(), "strict").strip()
        settings = json.loads(text or "{}")
    except FileNotFoundError:
        return {}, _DEFAULT_INDENT
    except ValueError as error:
        raise RepolawError(f"{path} is not plain JSON: {error}", hint) from None
    if not isinstance(settings, dict) or not isinstance(settings.get("hooks", {}), dict):
        raise RepolawError(f"{path} does not have the shape of a settings file", hint)
    if indent := re.search(_INDENT, text):
        return settings, indent[0]
    return settings, _DEFAULT_INDENT


def _is_ours(entry: object, host: str) -> bool:
    if not isinstance(entry, dict):
        return False
    command = entry.get("command") or entry.get("bash")
    our_command = rf"repolaw['\"]? hook {host}$"
    return bool(re.search(our_command, str(command)))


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


def _write(path: str, settings: dict[str, Any], indent: str) -> None:
    is_empty = set(settings) <= {"version"}
    if is_empty and not os.path.islink(path):
        os.remove(path)
        return
    text = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    write_whole(path, text.encode())
