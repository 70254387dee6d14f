"""The names in a file's code, under the full names that a rule would write."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from repolaw.languages.parsing import parse_file
from repolaw.languages.registry import language_of
from repolaw.languages.statements import Resolver
from repolaw.languages.symbols import Meaning, Symbols
from repolaw.model import patterns


def symbols_of(path: str, text: str, is_wanted: Callable[[str], bool]) -> Symbols:
    return language_of(path).symbols(parse_file(path, text, is_wanted))


@lru_cache(1)
def _all_symbols(path: str, text: str) -> Symbols:
    """A file's imports are asked about one after another."""
    return symbols_of(path, text, lambda _: True)


def full_names(resolver: Resolver, path: str, meanings: Iterable[Meaning]) -> Iterator[str]:
    for module, rest in meanings:
        yield from resolver.full_names(path, module, rest)


def last_words(globs: Iterable[str]) -> set[str]:
    """Code that has a name which fits one of these holds one of the words. An empty word is in any code."""
    found = set()
    for choice in patterns.positive_choices(tuple(globs)):
        last = re.split(r"[.:/]", choice)[-1]
        found.add(max(re.findall(r"\w+", re.sub(r"\[.*?\]", "*", last)), key=len, default=""))
    return found


def holds_one_of(words: Iterable[str], text: str) -> bool:
    return any(word in text for word in words)


def used_through_import(resolver: Resolver, path: str, text: str, line: int, modules: list[str]) -> list[str]:
    """What the code reaches through the import on a line, each as a dotted path from the module."""
    meanings = _all_symbols(path, text).uses_of_import(line)
    found: dict[str, None] = {}
    for name in full_names(resolver, path, meanings):
        for module in modules:
            if name.startswith(f"{module}."):
                found[name.removeprefix(f"{module}.")] = None
                break
    return list(found)
