"""Edits, notebook edits and patches, applied in memory."""

import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from repolaw.actions.effects import Effect, Reader
from repolaw.model.errors import DeferredError
from repolaw.model.targets import UNKNOWN
from repolaw.model.values import decode

_MISFIT = "the edit cannot be applied to the file, so its result is not known"
_FILE_HEADER = r"(?m)^[ \t]*\*\*\* (Add|Delete|Update) File: *(.*\S)[ \t]*\n"
_MOVE_HEADER = r"\*\*\* Move to: *(.*\S)"
_HUNK = r"(?m)^@@(.*)\n((?:(?!@@).*\n)*)"  # a line of the file to start from, if any, and the rows


def _text(path: str, read: Reader) -> str:
    return decode(read(path) or b"")


def _find(lines: list[str], wanted: list[str], start: int = 0) -> int:
    """Hosts forgive differences in white space, so an edit that they will apply must be applied here too."""
    for tidy in (str, str.rstrip, str.strip):
        have = list(map(tidy, lines))
        want = list(map(tidy, wanted))
        for index in range(start, len(have) - len(want) + 1):
            if have[index] == want[0] and have[index : index + len(want)] == want:
                return index
    raise DeferredError(_MISFIT)


def appended(path: str | None, data: bytes, read: Reader) -> bytes:
    before = read(path or "") or b""
    return before + data


def replaced(path: str, replacements: Sequence[tuple[str, str, bool]], read: Reader) -> bytes:
    text = _text(path, read)
    for old, new, everywhere in replacements:
        old = old.replace("\r\n", "\n")
        if old not in text:
            text = _replace_lines(text, old, new)
        elif everywhere and old:
            text = text.replace(old, new)
        else:
            text = text.replace(old, new, 1)
    return text.encode(errors="replace")


def _replace_lines(text: str, old: str, new: str) -> str:
    lines = text.split("\n")
    old_lines = old.strip("\n").split("\n")
    start = _find(lines, old_lines)
    lines[start : start + len(old_lines)] = [new.strip("\n")]
    return "\n".join(lines)


def inserted(path: str, after_line: int, new: str, read: Reader) -> bytes:
    lines = _text(path, read).split("\n")
    lines = [*lines[:after_line], new.removesuffix("\n"), *lines[after_line:]]
    return "\n".join(lines).encode(errors="replace")


def notebook(path: str, edit: dict[str, Any], read: Reader) -> bytes:
    try:
        book = json.loads(decode(read(path) or b'{"cells": []}'))
        _edit_cells(book["cells"], edit)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise DeferredError(_MISFIT) from None
    return json.dumps(book, indent=1, ensure_ascii=False).encode(errors="replace")


def _edit_cells(cells: list[dict[str, Any]], edit: dict[str, Any]) -> None:
    """An edit that names no cell inserts at the top, or replaces or deletes the first cell."""
    cell_id = edit.get("cell_id")
    mode = edit.get("edit_mode")
    index = _cell_index(cells, cell_id)
    source = edit.get("new_source", "").splitlines(keepends=True)
    cell: dict[str, Any] = {"cell_type": edit.get("cell_type") or "code", "metadata": {}}
    if mode == "delete":
        del cells[index : index + 1]
    elif mode == "insert" and cell_id:
        cells.insert(index + 1, {**cell, "source": source})
    elif mode == "insert" or not cells:
        cells.insert(0, {**cell, "source": source})
    else:
        cells[index] = {**cell, **cells[index], "source": source}


def _cell_index(cells: list[dict[str, Any]], cell_id: object) -> int:
    """A cell goes by its id or by its number."""
    own_ids = [cell.get("id") for cell in cells]
    if not cell_id:
        return 0
    for index, own_id in enumerate(own_ids):
        if cell_id in (own_id, f"cell-{index}", str(index)):
            return index
    raise DeferredError(_MISFIT)


def patch(text: str, locate: Callable[[str], str | None]) -> list[Effect]:
    """Codex's `*** Begin Patch` format."""
    text = text.replace("\r\n", "\n") + "\n"
    _, *parts = re.split(_FILE_HEADER, text)
    verbs, names, sections = parts[0::3], parts[1::3], parts[2::3]
    effects = []
    for verb, name, section in zip(verbs, names, sections, strict=True):
        path = locate(name) or UNKNOWN
        body, _, _ = section.partition("*** End Patch")
        if verb == "Add":
            effects.append(Effect("write", path, ("direct", "replaces"), _added_content(body)))
        elif verb == "Delete":
            effects.append(Effect("delete", path, ("direct",)))
        else:
            effects += _update_effects(path, body, locate)
    return effects


def _added_content(body: str) -> bytes:
    lines = [row.removeprefix("+") + "\n" for row in body.split("\n") if row.startswith("+")]
    return "".join(lines).encode(errors="replace")


def _update_effects(path: str, body: str, locate: Callable[[str], str | None]) -> list[Effect]:
    goal = path
    if moved := re.match(_MOVE_HEADER, body):
        goal = locate(moved[1]) or UNKNOWN
    effects = [Effect("read", path, ("direct",))]
    if goal != path:
        effects.append(Effect("delete", path, ("direct", "moved")))
    effects.append(Effect("write", goal, ("direct",), partial(_patched, path, body), detail=path))
    return effects


def _patched(path: str, body: str, read: Reader) -> bytes:
    lines = _text(path, read).removesuffix("\n").split("\n")
    position = 0
    for marker, hunk in re.findall(_HUNK, "@@\n" + body):
        position = _seek_marker(lines, marker.strip(), position)
        rows = [row for row in hunk.rstrip("\n").split("\n") if not row.startswith("***")]
        if rows and hunk.strip():
            position = _apply_hunk(lines, rows, position)
    text = "\n".join(lines) + "\n"
    return text.encode(errors="replace")


def _seek_marker(lines: list[str], marker: str, position: int) -> int:
    """A marker that is not in the file is ignored."""
    if marker:
        for index in range(position, len(lines)):
            if lines[index].strip() == marker:
                return index
    return position


def _apply_hunk(lines: list[str], rows: list[str], position: int) -> int:
    """Change `lines`, and return the position after the change. A hunk that only adds goes at the end."""
    old = [row[1:] for row in rows if not row.startswith("+")]
    new = [row[1:] for row in rows if not row.startswith("-")]
    start = len(lines)
    if old:
        start = _find(lines, old, position)
    lines[start : start + len(old)] = new
    return start + len(new)
