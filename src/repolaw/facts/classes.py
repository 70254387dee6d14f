"""Names that the same groups and patterns hold are one class."""

from collections.abc import Iterable, Sequence

from repolaw.facts import bulk
from repolaw.facts.view import View
from repolaw.languages.registry import scanner_of
from repolaw.model.conditions import Lookup

Memberships = tuple[tuple[int, str], ...]  # each the number of a lookup, and a member


class Classes:
    def __init__(self, view: View, lookups: Sequence[Lookup]) -> None:
        self.view = view
        self.lookups = lookups
        self._numbers: dict[Memberships, int] = {}
        self._class_of: dict[str, int] = {}

    def of(self, names: Iterable[str]) -> dict[str, int]:
        """The class of each of these, and of each name that was asked about before."""
        new = [name for name in names if name not in self._class_of]
        memberships: dict[str, Memberships] = dict.fromkeys(new, ())
        for number, lookup in enumerate(self.lookups):
            for name, member in bulk.memberships(lookup, new, self.view):
                memberships[name] += ((number, member),)
            for name, member in self.view.gap_reach.packages(bulk.members_of(lookup, self.view), new):
                memberships[name] += ((~number, member),)
        for name, held_by in memberships.items():
            self._class_of[name] = self._numbers.setdefault(held_by, len(self._numbers))
        return self._class_of

    def in_doubt(self, paths: Sequence[str]) -> set[str]:
        """The files whose gaps may lie in a group that they are not seen to be in. No other stands for them."""
        found = self.view.snapshot.submodules().intersection(paths)
        if not self.view.speaks_of("import"):
            return found
        reach = self.view.gap_reach
        if any(reach.foreign_packages(bulk.members_of(lookup, self.view)) for lookup in self.lookups):
            found.update(path for path in paths if not scanner_of(path) and self.view.graph.own(path).gaps)
        return found
