"""Files of JSON lines that many processes append to."""

import fcntl
import json
import os
from collections.abc import Iterable
from typing import Any

from repolaw.model.errors import RepolawError

VERSION = 1


def append(path: str, records: Iterable[dict[str, Any]], most: int | None = None) -> None:
    """Past `most` bytes the file moves to `path.1`, in place of the one before."""
    data = b"".join(json.dumps({"version": VERSION, **record}).encode() + b"\n" for record in records)
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(path + ".lock", "a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if most and os.path.exists(path) and os.path.getsize(path) > most:
                os.replace(path, path + ".1")
            with open(path, "a+b") as file:
                size = file.tell()
                torn = size and os.pread(file.fileno(), 1, size - 1) != b"\n"  # its writer was killed
                file.write(b"\n" * bool(torn) + data)
    except OSError as error:
        raise RepolawError(f"{path} cannot be written: {error.strerror}") from None


def has_fields(record: dict[str, Any], **types: type) -> bool:
    return all(isinstance(record.get(name), kind) for name, kind in types.items())


def read(path: str) -> list[dict[str, Any]]:
    """Oldest first. A line that was cut off is passed over."""
    records = []
    for name in (path + ".1", path):
        try:
            with open(name, "rb") as file:
                lines = file.readlines()
        except (FileNotFoundError, NotADirectoryError):
            continue
        for line in lines:
            try:
                record = json.loads(line)
            except ValueError:
                continue
            if isinstance(record, dict) and record.pop("version", None) == VERSION:
                records.append(record)
    return records
