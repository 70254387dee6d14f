"""Imports that were not seen, and where they could lead."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from repolaw.facts.scanning import family_of
from repolaw.model import patterns
from repolaw.model.doubts import Doubt, Weight
from repolaw.model.errors import GapError, UndecidedError
from repolaw.model.languages import STYLE_SHEETS, described, ending_of, family_by_name, is_importable_code, sort_of
from repolaw.model.rules import Member
from repolaw.model.values import decode, is_binary
from repolaw.repo.snapshots import Snapshot

if TYPE_CHECKING:
    from repolaw.facts.scene import View

Cause = Literal["unread", "no reader", "unknown file", "unresolved", "computed", "outside", "submodule"]
_HELP: dict[Cause, str] = {
    "unread": "mend the file, so that it can be read",
    "unknown file": "if they are not code, accept the gap",
    "no reader": "imports are read for Python, Go, TypeScript and JavaScript; a rule on text can cover these files",
    "computed": "write the name out, or at least its leading folder or package",
    "submodule": "check it with a policy of its own, and list it under `ignore` here",
}
_TO_RESOLVE = {
    "javascript": "declare the alias under `paths` in tsconfig.json, or write a relative path",
    "python": "import it by its full name",
    "go": "add a go.mod that names the module",
}
# Files that use another only by a keyword, and the family that they import. Other code can do so without a word.
_ONLY_BY_KEYWORD = {
    ".proto": (rb"(?m)^\s*import\b", "protobuf"),
    ".mdx": (rb"(?m)^(import|export)\b", "javascript"),
    **dict.fromkeys((".html", ".htm"), (rb"<script[^>]*\btype=.?module", "javascript")),
    **dict.fromkeys(STYLE_SHEETS, (rb"@(import|use|forward)\b", "style")),
}
_LIKE_AN_IMPORT = rb"""(?m)^[ \t]*[-#@(:]*(import|include|require|uses?|using|open|with)[ \t("']|\bimport\b.*["']"""
_WEAKEST_FIRST = (Weight.FAINT, Weight.VAGUE, Weight.FIRM)
_KEYWORDS = "(?:import|include|require|use|using|open|alias|crate|package|namespace|module)"
_INTERPRETERS = {"python": "python", "node": "javascript", "deno": "javascript", "ruby": "ruby", "perl": "perl"}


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
        return Weight.FAINT if self.cause in ("unknown file", "submodule") else Weight.GAP

    def doubt(self, path: str, weight: Weight | None = None) -> Doubt:
        help = _TO_RESOLVE[self.family] if self.cause == "unresolved" else _HELP.get(self.cause, "")
        return Doubt(self.reason, weight or self.weight, path, help)


def unscanned(snapshot: Snapshot, path: str) -> Gap | None:
    """The gap that a file leaves if no scanner reads it. Prose, data and shell scripts have no imports to miss.

    A file of an unknown sort is taken for code if some line of it looks like an import.
    """
    if snapshot.is_submodule(path):
        return Gap("submodule", "it is a submodule, whose files are not read", "", below=path + "/")
    family, by_keyword = family_by_name(path), _ONLY_BY_KEYWORD.get(ending_of(path))
    if not family and not by_keyword:
        return None
    reason = f"the imports of {described(path)} are not read"
    if sort_of(path) == "code" and not by_keyword:
        return Gap("no reader", reason, family)
    content = b""
    with suppress(UndecidedError):
        content = snapshot.raw(snapshot.follow(path)) or b""
    if by_keyword:
        keyword, family = by_keyword
        return Gap("no reader", reason, family) if re.search(keyword, content) else None
    if content.startswith(b"#!"):
        first_line = decode(content[:200]).partition("\n")[0]
        families = [family for name, family in _INTERPRETERS.items() if name in first_line]
        return Gap("no reader", reason, families[0]) if families else None
    if ending_of(path) == posixpath.basename(path) or is_binary(content) or not re.search(_LIKE_AN_IMPORT, content):
        return None
    return Gap("unknown file", reason, family)


def hides_its_package(path: str) -> bool:
    return is_importable_code(path) and not family_of(path) and not path.startswith(("/", patterns.PACKAGE))


def package_gap(path: str) -> GapError:
    return GapError(f"the packages of {described(path)} are not read", "go by the path instead")


class Possible:
    """The members of a group that a gap could hide an import of. A list of patterns is a group with one member."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._classified = cache(self._classify)
        self._is_foreign = cache(self._names_no_module)

    def targets(self, members: tuple[Member, ...], file: str, gap: Gap) -> dict[str, Weight]:
        """Each member, with the weight of the doubt: firm if something speaks for it, faint if against."""
        if gap.cause == "submodule":
            return {member.name: Weight.VAGUE for member in members}
        found: list[tuple[str, Weight]] = []
        if gap.cause in ("unread", "no reader", "computed") and not gap.below:
            packages = (pair for pair in _package_patterns(members) if self._is_foreign(pair[1]))
            found += [(member.name, self._as_package(pattern, file, gap)) for member, pattern in packages]
        if gap.cause != "outside":
            weight = Weight.VAGUE if gap.cause == "computed" and not gap.below else Weight.FIRM
            found += [(name, weight) for name in self._classified(members, gap.family, gap.below, gap.tail)]
        return dict(sorted(found, key=lambda pair: _WEAKEST_FIRST.index(pair[1])))

    def homes(self, members: tuple[Member, ...], file: str, gap: Gap) -> dict[str, Weight]:
        """The members that the file with the gap could be in, unseen: by its package, or inside a submodule."""
        if gap.cause == "submodule":
            return {member.name: Weight.FIRM for member in members if _enters(member.patterns, gap.below)}
        if gap.cause != "no reader" or family_of(file):
            return {}
        foreign = [(member, pattern) for member, pattern in _package_patterns(members) if self._is_foreign(pattern)]
        return {member.name: Weight.FAINT for member, pattern in foreign if self._mentions(file, pattern, by_path=True)}

    def packages(self, members: tuple[Member, ...], paths: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Each file whose package is not read, with each member whose `pkg:` name it seems to have."""
        named = [(member.name, pattern) for member, pattern in _package_patterns(members)]
        for path in filter(hides_its_package, paths if named else ()):
            for name, pattern in named:
                if self._is_foreign(pattern) and self._declares(path, pattern):
                    yield path, name

    def _classify(self, members: tuple[Member, ...], family: str, below: str, tail: str) -> set[str]:
        if below:
            paths = [path for path in self.view.snapshot.files if path.startswith(below)]
        else:
            paths = self._ending_with(tail) or self._by_family.get(family, [])
        return {name for path in paths for name in self.view.members_of(members, path)}

    @cached_property
    def _by_family(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.view.snapshot.files:
            found.setdefault(family_by_name(path), []).append(path)
        return found

    @cached_property
    def _by_last_segment(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.view.snapshot.files:
            found.setdefault(posixpath.basename(_stem(path)), []).append(path)
        return found

    def _ending_with(self, tail: str) -> list[str]:
        if not tail:
            return []
        stem = _stem(tail)
        named = self._by_last_segment.get(posixpath.basename(stem), [])
        named = [path for path in named if family_by_name(path) == "javascript" or path.endswith(tail)]
        return [path for path in named if f"/{_stem(path)}".endswith(f"/{stem}")]

    def _names_no_module(self, pattern: str) -> bool:
        """If a module of the repository answers to it, that module is found among the files."""
        word = _last_word(pattern)
        sources = (path for path in self.view.snapshot.files if family_of(path))
        likely = (path for path in sources if word in path or family_of(path) != "python")
        return not any(self.view.matches(path, [pattern]) for path in likely)

    def _as_package(self, pattern: str, file: str, gap: Gap) -> Weight:
        if gap.cause == "no reader":
            return Weight.FIRM if self._mentions(file, pattern) else Weight.FAINT
        return Weight.FIRM if gap.cause == "unread" else Weight.VAGUE

    def _mentions(self, file: str, pattern: str, by_path: bool = False) -> bool:
        """Whether the file has the package's name as an import would spell it. A single word says too little."""
        name = _spelling(pattern)
        if by_path and re.search(name, file, re.IGNORECASE):
            return True
        if len(_leading_words(pattern)) == 1:
            name = rf"^\W*(?:\w+ )?{_KEYWORDS}\b.*{name}|{name}::|\b(?:require|define)\(.*{name}"
        return self._may_hold(file, name)

    def _declares(self, file: str, pattern: str) -> bool:
        """Whether the file's path spells the package's name, or a line such as `package com.acme` does."""
        name = _spelling(pattern)
        if re.search(name, file.replace("/src/", "/"), re.IGNORECASE):
            return True
        if file in self.view.later:
            return False
        return self._may_hold(file, rf"^\W*(?:\w+ )?(?:package|namespace|module|defmodule)\s+{name}")

    def _may_hold(self, file: str, regex: str) -> bool:
        try:
            return re.search(regex, self.view.text(file) or "", re.IGNORECASE | re.MULTILINE) is not None
        except UndecidedError:
            return True


def _package_patterns(members: Sequence[Member]) -> Iterator[tuple[Member, str]]:
    for member in members:
        for pattern in member.patterns:
            choices = patterns.alternatives(pattern)
            yield from ((member, choice) for choice in choices if choice.startswith(patterns.PACKAGE))


def _leading_words(pattern: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.split(r"[*?\[{]", pattern.removeprefix(patterns.PACKAGE))[0])


def _spelling(pattern: str) -> str:
    """A regular expression for the start of a package's name, with any language's separators."""
    return r"\b" + r"[-_./:\\]+".join(_leading_words(pattern)) + r"\b"


def _last_word(pattern: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"^pkg:|\{\w+\}|\[.*?\]", "", pattern))
    return words[-1] if words else ""


def _stem(path: str) -> str:
    """A file's name as an import may spell it."""
    return re.sub(r"(/index)?(\.d)?(\.\w+)?$", "", path, count=1)


def _enters(wanted: Sequence[str], folder: str) -> bool:
    """Whether some patterns name a folder or something in it. `*.py` could match there, and does not name it."""
    if patterns.winner(wanted, [folder]):
        return True
    choices = [choice for pattern in wanted if pattern[0] != "!" for choice in patterns.alternatives(pattern)]
    return any((patterns.beginning(choice) + "/").startswith(folder) for choice in choices)
