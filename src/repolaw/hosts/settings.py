"""`install HOST`: merges repolaw's hooks into a host's settings, and leaves everything else as it is."""

import json
import os
import re
import shlex
import shutil
import sys
from importlib import import_module
from typing import Any

from repolaw.model.errors import RepolawError
from repolaw.model.values import decode
from repolaw.store.folders import write_whole


def _is_ours(entry: object, host: str) -> bool:
    command = entry.get("command") or entry.get("bash") if isinstance(entry, dict) else ""
    return bool(re.search(rf"repolaw['\"]? hook {host}$", str(command)))


def _without_ours(entries: list[Any], host: str) -> list[Any]:
    kept = []
    for entry in entries:
        inner = entry.get("hooks") if isinstance(entry, dict) else None
        if isinstance(inner, list) and any(_is_ours(each, host) for each in inner):
            kept += [entry | {"hooks": rest} for rest in [_without_ours(inner, host)] if rest]
        elif not _is_ours(entry, host):
            kept.append(entry)
    return kept


def _read(path: str) -> tuple[dict[str, Any], str]:
    """The settings, and what they are indented with."""
    hint = "nothing was changed; mend the file (comments would be lost, so they are refused too) and run this again"
    try:
        with open(path, "rb") as file:
            found = json.loads(text := decode(file.read(), "strict").strip() or "{}")
    except FileNotFoundError:
        return {}, "  "
    except ValueError as error:
        raise RepolawError(f"{path} is not plain JSON: {error}", hint) from None
    if not isinstance(found, dict) or not isinstance(found.get("hooks", {}), dict):
        raise RepolawError(f"{path} does not have the shape of a settings file", hint)
    return found, indent[0] if (indent := re.search(r"(?m)^[ \t]+", text)) else "  "


def install(name: str, root: str, remove: bool) -> list[str]:
    host = import_module(f"repolaw.hosts.{name}")
    path = os.path.join(root, host.FILE)
    program = (
        "repolaw" if shutil.which("repolaw") else shlex.quote(os.path.join(os.path.dirname(sys.executable), "repolaw"))
    )
    (found, indent), ours = _read(path), host.settings(f"{program} hook {name}")
    hooks = dict(found.get("hooks", {}))
    for event, entries in ours["hooks"].items():
        if not isinstance(old := hooks.get(event, []), list):
            raise RepolawError(f"{path}: `hooks.{event}` is not a list", "nothing was changed; mend the file")
        hooks[event] = _without_ours(old, name) + entries * (not remove)
        if not hooks[event]:
            del hooks[event]
    if remove and hooks == found.get("hooks", {}):
        return [f"repolaw's hooks were not in {path}"]
    merged = {**found, **ours, **found, "hooks": hooks}  # their order, and their values
    if not hooks:
        del merged["hooks"]
    if set(merged) <= {"version"} and not os.path.islink(path):
        os.remove(path)
    else:
        write_whole(path, (json.dumps(merged, indent=indent, ensure_ascii=False) + "\n").encode())
    if remove:
        return [f"removed repolaw from {path}"]
    warning = "" if program == "repolaw" else "repolaw is not on PATH, so the file names this copy: do not commit it."
    return [f"installed the hooks in {path}", *filter(None, [host.AFTER_INSTALL, warning])]
