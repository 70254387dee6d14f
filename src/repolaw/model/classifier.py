"""Finds the first member of a group that a thing's names match."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from repolaw.model.patterns import PLAIN_FOLDERS, beginning, winner
from repolaw.model.rules import Member
from repolaw.model.targets import PACKAGE_PREFIX

_PLAIN_PACKAGE = r"!?pkg:(?:\w+\.)*(\w+)"


class Classifier:
    def __init__(self, members: Sequence[Member], home: str) -> None:
        self.members = members
        self.home = home
        self.package_words: set[str] = set()  # one word of each package pattern
        for member in members:
            self.package_words.update(_package_word(each) for each in member.patterns if PACKAGE_PREFIX in each)
        self._beginnings = [list(map(beginning, member.patterns)) for member in members]
        self._candidates = cache(self._find_candidates)
        self._whole_folder = cache(self._find_whole_folder)

    def member(self, names: list[str]) -> str | None:
        path = names[0]
        for member in self._candidates(path[: path.rfind("/") + 1]):
            if found := winner(member.patterns, names, self.home):
                _, captured = found
                return member.name or captured
        return None

    def by_folder_alone(self, path: str) -> tuple[str, ...] | None:
        """The member, or none, if that is the same for all that lies in the path's folder."""
        folder, _, name = path.rpartition("/")
        if not name or not folder or folder == ".":
            return None
        return self._whole_folder(folder + "/")

    def _find_candidates(self, folder: str) -> list[Member]:
        """Most patterns begin with a folder, which rules most members out for every file in another."""
        folder = unicodedata.normalize("NFC", folder)
        return [
            member
            for member, starts in zip(self.members, self._beginnings, strict=True)
            if any(folder.startswith(start) or start.startswith(folder) for start in starts)
        ]

    def _find_whole_folder(self, folder: str) -> tuple[str, ...] | None:
        for member in self._candidates(folder):
            if not all(re.fullmatch(PLAIN_FOLDERS, pattern, re.ASCII) for pattern in member.patterns):
                return None
            if winner(member.patterns, [folder + "x"], self.home):
                return (member.name,)
            if any(pattern.lstrip("/").startswith(folder) for pattern in member.patterns):
                return None  # the path may be that very folder
        return ()


def _package_word(pattern: str) -> str:
    """The last word of a plain dotted package name. For any other pattern it is empty, which every path holds."""
    if found := re.fullmatch(_PLAIN_PACKAGE, pattern):
        return found[1]
    return ""
