"""Files of JSON lines that many processes append to."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from repolaw.model.errors import RepolawError
from repolaw.system.files import locked, make_private_folder

VERSION = 1


def append(path: str, records: Iterable[dict[str, Any]], most: int | None = None) -> None:
    """Past `most` bytes the file moves to `path.1`, in place of the one before."""
    data = b"".join(json.dumps({"version": VERSION, **record}).encode() + b"\n" for record in records)
    try:
        make_private_folder(os.path.dirname(path))
        with locked(path):
            if most and os.path.exists(path) and os.path.getsize(path) > most:
                os.replace(path, path + ".1")
            _append_on_a_new_line(path, data)
    except OSError as error:
        raise RepolawError(f"{path} cannot be written: {error.strerror}") from None


def _append_on_a_new_line(path: str, data: bytes) -> None:
    """The last line has no end if its writer was killed."""
    with open(path, "a+b") as file:
        if file.tell():
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":
                data = b"\n" + data
        file.write(data)


def has_fields(record: dict[str, Any], **types: type) -> bool:
    return all(isinstance(record.get(name), kind) for name, kind in types.items())


def read(path: str) -> list[dict[str, Any]]:
    """Oldest first. A line that was cut off is passed over."""
    records = []
    for line in (*_lines(path + ".1"), *_lines(path)):
        try:
            record = json.loads(line)
        except ValueError:
            continue
        if isinstance(record, dict) and record.pop("version", None) == VERSION:
            records.append(record)
    return records


def _lines(path: str) -> list[bytes]:
    with suppress(FileNotFoundError, NotADirectoryError), open(path, "rb") as file:
        return file.readlines()
    return []
