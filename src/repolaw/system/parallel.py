"""Work that is worth more than one core."""

import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_PROCESSES = 8
_CHUNKS = 32


def map_on_every_core(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    cores = min(os.cpu_count() or 1, _MOST_PROCESSES)
    if cores == 1:
        return list(map(function, items))
    try:
        pool = ProcessPoolExecutor(cores, multiprocessing.get_context("fork"))
    except OSError:  # a sandbox with no semaphores
        return list(map(function, items))
    with pool:
        return list(pool.map(function, items, chunksize=len(items) // _CHUNKS + 1))
