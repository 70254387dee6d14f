"""Reading and writing files in ways that survive a kill, a full disk and another process."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from repolaw.model.errors import RepolawError

# A file's ctime, mtime, size, inode and mode. No program can set the ctime back.
Stamp = tuple[int, int, int, int, int]


def stamp_of(path: str, *, follows_links: bool = False) -> Stamp | None:
    """What changes whenever the file does. None if it is not there, or cannot be reached."""
    try:
        status = os.stat(path, follow_symlinks=follows_links)
    except (OSError, ValueError):
        return None
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino, status.st_mode


def read_regular(path: str, most: int) -> bytes | None:
    """Up to one byte more than `most`. None for a folder or a pipe, which is never waited for. A link is an error."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            return None
        return os.read(descriptor, min(status.st_size, most) + 1)
    finally:
        os.close(descriptor)


def write_whole(path: str, data: bytes, *, durable: bool = True, mode: int | None = None) -> None:
    """Replace a file in one step, so that a kill or a full disk leaves the old one whole."""
    path = os.path.realpath(path)
    folder, name = os.path.split(path)
    draft = os.path.join(folder, f".{name}.{os.urandom(6).hex()}.tmp")
    try:
        os.makedirs(folder, exist_ok=True)
        with open(draft, "wb") as file:
            file.write(data)
            if mode or os.path.exists(path):
                os.chmod(draft, mode or os.stat(path).st_mode)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        with suppress(OSError):
            os.remove(draft)
        raise RepolawError(f"{path} cannot be written: {error.strerror}", "nothing was changed") from None


def make_private_folder(path: str) -> None:
    os.makedirs(path, mode=0o700, exist_ok=True)


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Wait until no other process holds this file's lock."""
    import fcntl

    with open(path + ".lock", "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def try_lock(file: IO[str]) -> bool:
    """False if another process holds it. The lock lasts until every copy of this descriptor is closed."""
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
