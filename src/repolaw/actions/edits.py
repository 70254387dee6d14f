"""Edits, notebook edits and patches, applied in memory."""

import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from repolaw.actions.effects import Effect, Reader
from repolaw.model.actions import UNKNOWN
from repolaw.model.errors import DeferredError
from repolaw.model.values import decode

_MISFIT = "the edit does not fit the file, so its result is not known"


def appended(path: str | None, data: bytes, read: Reader) -> bytes:
    return (read(path or "") or b"") + data


def _find(lines: list[str], wanted: list[str], start: int = 0) -> int:
    """Hosts forgive differences in white space, so an edit that they will apply must be applied here too."""
    for tidy in (str, str.rstrip, str.strip):
        have, want = list(map(tidy, lines)), list(map(tidy, wanted))
        for index in range(start, len(lines) - len(wanted) + 1):
            if have[index : index + 1] == want[:1] and have[index : index + len(want)] == want:
                return index
    raise DeferredError(_MISFIT)


def replaced(path: str, replacements: Sequence[tuple[str, str, bool]], read: Reader) -> bytes:
    text = decode(read(path) or b"")
    for old, new, everywhere in replacements:
        old = old.replace("\r\n", "\n")
        if old in text:
            text = text.replace(old, new, -1 if everywhere and old else 1)
        else:
            lines, wanted = text.split("\n"), old.strip("\n").split("\n")
            at = _find(lines, wanted)
            text = "\n".join([*lines[:at], new.strip("\n"), *lines[at + len(wanted) :]])
    return text.encode(errors="replace")


def inserted(path: str, after_line: int, new: str, read: Reader) -> bytes:
    lines = decode(read(path) or b"").split("\n")
    return "\n".join([*lines[:after_line], new.removesuffix("\n"), *lines[after_line:]]).encode(errors="replace")


def notebook(path: str, edit: dict[str, Any], read: Reader) -> bytes:
    try:
        book = json.loads(decode(read(path) or b'{"cells": []}'))
        cells, id, mode = book["cells"], edit.get("cell_id"), edit.get("edit_mode") or "replace"
        names = [(cell.get("id"), f"cell-{index}", str(index)) for index, cell in enumerate(cells)]
        at = next(index for index, each in enumerate(names) if id in each) if id else -(mode == "insert")
        old = {} if mode == "insert" or not cells else cells[at]
        new = {"cell_type": edit.get("cell_type") or "code", "metadata": {}, **old}
        new["source"] = edit.get("new_source", "").splitlines(keepends=True)
        cells[at + (mode == "insert") : at + 1] = [new] * (mode != "delete")
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration):
        raise DeferredError(_MISFIT) from None
    return json.dumps(book, indent=1, ensure_ascii=False).encode(errors="replace")


def _patched(path: str, body: str, read: Reader) -> bytes:
    lines, position = decode(read(path) or b"").removesuffix("\n").split("\n"), 0
    for marker, hunk in re.findall(r"(?m)^@@(.*)\n((?:(?!@@).*\n)*)", "@@\n" + body):
        rows = [row for row in hunk.rstrip("\n").split("\n") if hunk.strip() and not row.startswith("***")]
        if marker.strip() and marker.strip() in (stripped := [line.strip() for line in lines[position:]]):
            position += stripped.index(marker.strip())
        old, new = ([row[1:] for row in rows if not row.startswith(other)] for other in "+-")
        if rows:
            position = _find(lines, old, position) if old else len(lines)
            lines[position : position + len(old)] = new
            position += len(new)
    return ("\n".join(lines) + "\n").encode(errors="replace")


def patch(text: str, locate: Callable[[str], str | None]) -> list[Effect]:
    """Codex's `*** Begin Patch` format."""
    effects = []
    sections = re.split(
        r"(?m)^[ \t]*\*\*\* (Add|Delete|Update) File: *(.*\S)[ \t]*\n", text.replace("\r\n", "\n") + "\n"
    )
    for verb, name, body in zip(sections[1::3], sections[2::3], sections[3::3], strict=True):
        path, body = locate(name) or UNKNOWN, body.partition("*** End Patch")[0]
        if verb == "Add":
            content = "".join(row[1:] + "\n" for row in body.split("\n") if row.startswith("+"))
            effects.append(Effect("write", path, ("direct", "replaces"), content.encode(errors="replace")))
        elif verb == "Delete":
            effects.append(Effect("delete", path, ("direct",)))
        else:
            moved = re.match(r"\*\*\* Move to: *(.*\S)", body)
            goal = locate(moved[1]) or UNKNOWN if moved else path
            effects.append(Effect("read", path, ("direct",)))
            effects += [Effect("delete", path, ("direct", "moved"))] * (goal != path)
            effects.append(Effect("write", goal, ("direct",), partial(_patched, path, body), detail=path))
    return effects
