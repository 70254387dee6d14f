"""Work that is worth more than one core. A pool of `multiprocessing` would take longer to start than most of it."""

import marshal
import os
from collections.abc import Callable, Sequence
from typing import IO, Any, NoReturn, TypeVar

Item = TypeVar("Item")

_MOST_PROCESSES = 8


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES)
    return min(os.cpu_count() or 1, _MOST_PROCESSES)


def map_in_shares(function: Callable[[Item], Any], shares: Sequence[Sequence[Item]]) -> list[list[Any]]:
    """One process for each share. The results must be built-in values. What a child fails to do is done here."""
    own, *others = shares
    children = [_start(function, share) for share in others]
    try:
        results = [list(map(function, own))]
    finally:
        sent = [_wait_for(child) for child in children]
    for share, data in zip(others, sent, strict=True):
        if data:
            results.append(marshal.loads(data))
        else:
            results.append(list(map(function, share)))
    return results


def _start(function: Callable[[Item], Any], share: Sequence[Item]) -> tuple[int, IO[bytes]] | None:
    reading, writing = os.pipe()
    try:
        pid = os.fork()
        if not pid:
            os.close(reading)
            _work(function, share, writing)
    except OSError:  # there are too many processes
        os.close(reading)
        return None
    finally:
        os.close(writing)
    return pid, open(reading, "rb")


def _work(function: Callable[[Item], Any], share: Sequence[Item], writing: int) -> NoReturn:
    try:
        os.closerange(0, 3)  # whoever waits for this program's output to end must not wait for a child
        with open(writing, "wb") as pipe:
            pipe.write(marshal.dumps(list(map(function, share))))
        os._exit(0)
    finally:
        os._exit(1)


def _wait_for(child: tuple[int, IO[bytes]] | None) -> bytes:
    if child is None:
        return b""
    pid, pipe = child
    with pipe:
        data = pipe.read()
    _, status = os.waitpid(pid, 0)
    if status:
        return b""
    return data
