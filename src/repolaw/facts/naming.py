"""The `pkg:` patterns that reach past a module to a name in it, as `pkg:app.db.secret` does.

An import whose names they tell apart becomes one import for each sort of name.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from repolaw.languages.statements import EVERY_NAME, Resolution, dotted
from repolaw.model import patterns
from repolaw.model.rules import Policy
from repolaw.model.targets import PACKAGE_PREFIX, Target

_WILDCARD = r"[*?\[{\\]"
_DEFAULT_EXPORT = "default"

Signature = frozenset[tuple[str, str]]  # the patterns that match, each with what it captured


class Part(NamedTuple):
    """Some of an import's names."""

    names: tuple[str, ...]
    full_names: tuple[str, ...] = ()  # the `pkg:` names that it answers to, where those of its target would mislead


class Importing(NamedTuple):
    """One resolved import, and how to learn more of it."""

    resolution: Resolution
    own_names: list[str]  # those of its target
    modules: list[str]  # what it takes its names from
    is_submodule: Callable[[str], bool]
    uses: Callable[[set[str]], list[str]]  # what the code reaches through it, if it holds one of these words


def package_patterns(policy: Policy) -> frozenset[str]:
    """Without `pkg:`. A rule about imports may take its patterns from a table."""
    written = [text for text, _ in policy.patterns]
    about_imports = {rule.id for rule in policy.rules if "import" in rule.kinds or "keep" in rule.kinds}
    written += [text for each in policy.exceptions if each.rule in about_imports for text in each.target]
    for rule in policy.rules_in_force():
        if "import" in rule.kinds and "path.matches" in rule.fact_names:
            tables = (policy.tables[name] for name in rule.fact_names if name in policy.tables)
            cells = {str(cell) for table in tables for row in table.rows for cell in row}
            written += [cell for cell in cells if PACKAGE_PREFIX in cell and not patterns.fault(cell)]
    choices = (choice for text in written if PACKAGE_PREFIX in text for choice in patterns.alternatives(text))
    return frozenset(choice.partition(":")[2] for choice in choices if PACKAGE_PREFIX in choice)


class Naming:
    def __init__(self, packages: frozenset[str]) -> None:
        self.packages = packages
        self._after_plain: dict[str, set[str]] = {}
        self._after_wildcard: list[tuple[re.Pattern[str], str]] = []
        for parent, word in (cut for package in packages for cut in _cuts(package)):
            if re.search(_WILDCARD, parent):
                self._after_wildcard.append((re.compile(patterns.package_regex(parent)), word))
            else:
                self._after_plain.setdefault(parent, set()).add(word)
        self.words_after = cache(self._words_after)
        self._matching = cache(self._find_matching)

    def _words_after(self, name: str) -> set[str]:
        """What the patterns go on with, after this very name and a dot."""
        by_wildcard = {word for parent, word in self._after_wildcard if parent.fullmatch(name)}
        return self._after_plain.get(name, set()) | by_wildcard

    def _find_matching(self, name: str) -> Signature:
        found = (patterns.winner([PACKAGE_PREFIX + each], [PACKAGE_PREFIX + name]) for each in self.packages)
        return frozenset(filter(None, found))

    def _signature(self, names: Iterable[str]) -> Signature:
        return frozenset().union(*map(self._matching, names))

    def parts(self, importing: Importing) -> list[Part]:
        words = {word for module in importing.modules for word in self.words_after(module)}
        words = {word for word in words if not importing.is_submodule(word)}
        plain = self._signature(importing.own_names)
        found: dict[Signature, Part] = {}
        for name, path in self._taken(importing, words):
            if not _is_one_of(path.partition(".")[0], words):
                path = ""
            full_names = [dotted(module, path) for module in importing.modules]
            signature = self._signature(full_names)
            if signature == plain:
                full_names = []
            part = found.get(signature, Part((), tuple(Target.package(each).text for each in full_names)))
            found[signature] = part._replace(names=tuple(filter(None, dict.fromkeys((*part.names, name)))))
        return list(found.values())

    def _taken(self, importing: Importing, words: set[str]) -> Iterator[tuple[str, str]]:
        """Each name, with the dotted path from the module to what is used of it."""
        for name in importing.resolution.names or ("",):
            if name == EVERY_NAME:
                yield from _taken_by_wildcard(importing.resolution.offered, words)
            elif name in ("", _DEFAULT_EXPORT):
                paths = importing.uses(words) if words else []
                yield from [(name or path.partition(".")[0], path) for path in paths] or [(name, name)]
            else:
                further = {word for module in importing.modules for word in self.words_after(dotted(module, name))}
                paths = importing.uses(further) if further else []
                yield from [(name, path) for path in paths if path.startswith(f"{name}.")] or [(name, name)]


def _cuts(package: str) -> Iterator[tuple[str, str]]:
    """Each start of a pattern that a dot follows, with the word after that. A capture stands for modules alone."""
    folder, slash, last = package.replace("::", ".").rpartition("/")
    words = last.split(".")
    for index, word in enumerate(words[1:], 1):
        parent = folder + slash + ".".join(words[:index])
        if not patterns.captures(word) and parent.count("[") == parent.count("]"):
            yield parent, word


def _is_one_of(name: str, words: set[str]) -> bool:
    return bool(name) and (name in words or patterns.matches_name(list(words), name))


def _taken_by_wildcard(offered: Sequence[str] | None, words: set[str]) -> Iterator[tuple[str, str]]:
    """It takes every name that a pattern could ask for, or else those of the names on offer."""
    taken = sorted(words)
    if offered is not None:
        taken = [name for name in offered if _is_one_of(name, words)]
    yield EVERY_NAME, ""
    yield from ((name, name) for name in taken)
