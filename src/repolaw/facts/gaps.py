"""Imports that were not seen, and where they could lead."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from repolaw.languages import registry
from repolaw.languages.registry import described, language_of, scanner_of
from repolaw.model import patterns
from repolaw.model.doubts import Doubt, Weight
from repolaw.model.errors import GapError, UndecidedError
from repolaw.model.rules import Member
from repolaw.model.targets import Target, ending_of
from repolaw.model.values import decode, is_binary
from repolaw.repo.snapshots import Snapshot

if TYPE_CHECKING:
    from repolaw.facts.view import View

Cause = Literal["unread", "no reader", "unknown file", "unresolved", "computed", "outside", "submodule"]
Members = tuple[Member, ...]

_HELP: dict[Cause, str] = {
    "unread": "fix the file, so that it can be read",
    "unknown file": "if they are not code, accept the gap",
    "no reader": registry.NO_READER_HELP,
    "computed": "write the name out, or at least its leading folder or package",
    "submodule": "check it with a policy of its own, and list it under `ignore` here",
}
_LIKE_AN_IMPORT = rb"""(?m)^[ \t]*[-#@(:]*(import|include|require|uses?|using|open|with)[ \t("']|\bimport\b.*["']"""
_IMPORT_KEYWORDS = "(?:import|include|require|use|using|open|alias|crate|package|namespace|module)"
_WEAKEST_FIRST = (Weight.FAINT, Weight.VAGUE, Weight.FIRM)


class Gap(NamedTuple):
    """One import whose target is not known, or all the imports of a file."""

    cause: Cause
    reason: str
    family: str
    line: int = 0
    flags: tuple[str, ...] = ()
    below: str = ""  # what the target's path starts with, if that much is known
    tail: str = ""  # what it probably ends with: an alias stands for the folders before that

    @property
    def weight(self) -> Weight:
        if self.cause in ("unknown file", "submodule"):
            return Weight.FAINT
        return Weight.GAP

    @property
    def help(self) -> str:
        if self.cause == "unresolved":
            return registry.scanner_of_family(self.family).unresolved_help
        return _HELP.get(self.cause, "")

    def doubt(self, path: str, weight: Weight | None = None) -> Doubt:
        return Doubt(self.reason, weight or self.weight, path, self.help)


def unscanned_gap(snapshot: Snapshot, path: str) -> Gap | None:
    """The gap that a file leaves if no scanner reads it. Prose, data and shell scripts have no imports to miss."""
    if snapshot.is_submodule(path):
        return Gap("submodule", "it is a submodule, whose files are not read", "", below=Target.folder(path).text)
    language = language_of(path)
    if not language.family and not language.import_keyword:
        return None
    gap = Gap("no reader", f"the imports of {described(path)} are not read", language.family)
    if language.import_keyword:
        if re.search(language.import_keyword, _content(snapshot, path)):
            return gap._replace(family=language.imported_family or language.family)
        return None
    if language.sort == "code":
        return gap
    return _gap_by_content(gap, path, _content(snapshot, path))


def _content(snapshot: Snapshot, path: str) -> bytes:
    with suppress(UndecidedError):
        return snapshot.raw(snapshot.follow(path)) or b""
    return b""


def _gap_by_content(gap: Gap, path: str, content: bytes) -> Gap | None:
    """A file of an unknown sort is taken for code by its `#!` line, or if some line of it looks like an import."""
    if content.startswith(b"#!"):
        first_line = decode(content[:200]).partition("\n")[0]
        for language in registry.LANGUAGES:
            if any(name in first_line for name in language.interpreters):
                return gap._replace(family=language.family)
        return None
    if ending_of(path) == posixpath.basename(path) or is_binary(content) or not re.search(_LIKE_AN_IMPORT, content):
        return None
    return gap._replace(cause="unknown file")


def hides_its_package(path: str) -> bool:
    return registry.is_importable_code(path) and not scanner_of(path) and not Target.parse(path).is_external


def package_gap(path: str) -> GapError:
    return GapError(f"the packages of {described(path)} are not read", "match these files by their path instead")


class GapReach:
    """The members of a group that a gap could hide an import of. A list of patterns is a group with one member."""

    def __init__(self, view: "View") -> None:
        self.view = view
        self._members_of_files = cache(self._find_members_of_files)
        self._is_foreign = cache(self._names_no_module)
        self._by_last_segment = cache(self._index_by_last_segment)

    def targets(self, members: Members, file: str, gap: Gap) -> dict[str, Weight]:
        """Each member, with the weight of the doubt: firm if something speaks for it, faint if against."""
        if gap.cause == "submodule":
            return {member.name: Weight.VAGUE for member in members}
        found: list[tuple[str, Weight]] = []
        if gap.cause in ("unread", "no reader", "computed") and not gap.below:
            for name, pattern in self.foreign_packages(members):
                found.append((name, self._weight_as_package(pattern, file, gap)))
        if gap.cause != "outside":
            weight = Weight.FIRM
            if gap.cause == "computed" and not gap.below:
                weight = Weight.VAGUE
            found += [(name, weight) for name in self._members_of_files(members, gap.family, gap.below, gap.tail)]
        return dict(sorted(found, key=lambda pair: _WEAKEST_FIRST.index(pair[1])))

    def homes(self, members: Members, file: str, gap: Gap) -> dict[str, Weight]:
        """The members that the file with the gap could be in, unseen: by its package, or inside a submodule."""
        if gap.cause == "submodule":
            return {member.name: Weight.FIRM for member in members if _enters(member.patterns, gap.below)}
        if gap.cause != "no reader" or scanner_of(file):
            return {}
        found = {}
        for name, pattern in self.foreign_packages(members):
            if re.search(_spelling(pattern), file, re.IGNORECASE) or self._mentions(file, pattern):
                found[name] = Weight.FAINT
        return found

    def packages(self, members: Members, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Each file whose package is not read, with each member whose `pkg:` name it seems to have."""
        named = list(_package_patterns(members))
        if not named:
            return
        for path in filter(hides_its_package, paths):
            for name, pattern in named:
                if self._is_foreign(pattern) and self._declares(path, pattern):
                    yield path, name

    def foreign_packages(self, members: Members) -> list[tuple[str, str]]:
        """Each `pkg:` pattern that no module of the repository answers to, after the name of its member."""
        return [(name, pattern) for name, pattern in _package_patterns(members) if self._is_foreign(pattern)]

    def _find_members_of_files(self, members: Members, family: str, below: str, tail: str) -> set[str]:
        if below:
            paths = [path for path in self.view.snapshot.files if path.startswith(below)]
        else:
            paths = self._ending_with(tail, family) or self._by_family.get(family, [])
        membership = self.view.membership(members)
        found: set[str] = set()
        every_name = {member.name for member in members}
        for path in paths:
            found.update(membership(path))
            if found == every_name:
                break
        return found

    @cached_property
    def _by_family(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.view.snapshot.files:
            found.setdefault(language_of(path).family, []).append(path)
        return found

    def _index_by_last_segment(self, family: str) -> dict[str, list[str]]:
        stem_of = registry.scanner_of_family(family).import_stem
        found: dict[str, list[str]] = {}
        for path in self.view.snapshot.files:
            found.setdefault(posixpath.basename(stem_of(path)), []).append(path)
        return found

    def _ending_with(self, tail: str, family: str) -> list[str]:
        """Only the family's own files can be imported without their ending."""
        if not tail:
            return []
        stem_of = registry.scanner_of_family(family).import_stem
        stem = stem_of(tail)
        named = self._by_last_segment(family).get(posixpath.basename(stem), [])
        named = [path for path in named if language_of(path).family == family or path.endswith(tail)]
        return [path for path in named if f"/{stem_of(path)}".endswith(f"/{stem}")]

    def _names_no_module(self, pattern: str) -> bool:
        """If a module of the repository answers to it, that module is found among the files."""
        word = _last_word(pattern)
        for path in self.view.snapshot.files:
            language = scanner_of(path)
            is_likely = language and (word in path or not language.names_follow_paths)
            if is_likely and self.view.matches(path, [pattern]):
                return False
        return True

    def _weight_as_package(self, pattern: str, file: str, gap: Gap) -> Weight:
        if gap.cause == "computed":
            return Weight.VAGUE
        if gap.cause == "unread" or self._mentions(file, pattern):
            return Weight.FIRM
        return Weight.FAINT

    def _mentions(self, file: str, pattern: str) -> bool:
        """Whether the file has the package's name as an import would spell it. A single word says too little."""
        name = _spelling(pattern)
        if len(_leading_words(pattern)) == 1:
            name = rf"^\W*(?:\w+ )?{_IMPORT_KEYWORDS}\b.*{name}|{name}::|\b(?:require|define)\(.*{name}"
        return self._may_hold(file, name)

    def _declares(self, file: str, pattern: str) -> bool:
        """Whether the file's path spells the package's name, or a line such as `package com.acme` does."""
        name = _spelling(pattern)
        if re.search(name, file.replace("/src/", "/"), re.IGNORECASE):
            return True
        if self.view.deferral(file):
            return False
        return self._may_hold(file, rf"^\W*(?:\w+ )?(?:package|namespace|module|defmodule)\s+{name}")

    def _may_hold(self, file: str, regex: str) -> bool:
        try:
            return re.search(regex, self.view.text(file) or "", re.IGNORECASE | re.MULTILINE) is not None
        except UndecidedError:
            return True


def _package_patterns(members: Members) -> Iterator[tuple[str, str]]:
    """Each `pkg:` pattern, after the name of its member."""
    for member in members:
        for pattern in member.patterns:
            for choice in patterns.alternatives(pattern):
                if Target.parse(choice).is_package:
                    yield member.name, choice


def _leading_words(pattern: str) -> list[str]:
    before_wildcards = re.split(r"[*?\[{]", Target.parse(pattern).name)[0]
    return re.findall(r"[^\W_]+", before_wildcards)


def _spelling(pattern: str) -> str:
    """A regular expression for the start of a package's name, with any language's separators."""
    return r"\b" + r"[-_./:\\]+".join(_leading_words(pattern)) + r"\b"


def _last_word(pattern: str) -> str:
    literal = re.sub(r"\{\w+\}|\[.*?\]", "", Target.parse(pattern).name)
    if words := re.findall(r"[^\W_]+", literal):
        return str(words[-1])
    return ""


def _enters(wanted: Sequence[str], folder: str) -> bool:
    """Whether some patterns name a folder or something in it. `*.py` could match there, and does not name it."""
    if patterns.winner(wanted, [folder]):
        return True
    return any((patterns.beginning(choice) + "/").startswith(folder) for choice in patterns.positive_choices(wanted))
