"""The record of decisions. It holds rule ids and targets, and never a file's content or a command's arguments."""

import os
import time
from typing import Any

from repolaw.store import lines

MOST_BYTES = 4_000_000  # and as much again in the one older file
TARGET_CHARACTERS = 300


def _path(state: str) -> str:
    return os.path.join(state, "log.jsonl")


def add(state: str, **fields: object) -> None:
    record = {"time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), **fields}
    lines.append(_path(state), [record], MOST_BYTES)


def read(state: str) -> list[dict[str, Any]]:
    return lines.read(_path(state))


def decisions(state: str) -> list[dict[str, Any]]:
    """The entries that are whole. A damaged one costs only itself."""
    return [entry for entry in read(state) if _is_whole(entry)]


def _is_whole(entry: dict[str, Any]) -> bool:
    gaps = entry.get("gaps", [])
    if not lines.has_fields(entry, kind=str, target=str, rules=dict) or not isinstance(gaps, list):
        return False
    return all(isinstance(gap, list) and list(map(type, gap)) == [str, str] for gap in gaps)
