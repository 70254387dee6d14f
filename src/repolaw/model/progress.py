"""How far the long work has got, for whoever cares to look."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
stages: list[tuple[str, int, int]] = []  # the outermost first: what, how much is done, and out of how much


def through(what: str, items: Sequence[T]) -> Iterator[T]:
    depth = len(stages)
    try:
        for done, item in enumerate(items):
            stages[depth:] = [(what, done, len(items))]
            yield item
    finally:
        del stages[depth:]
