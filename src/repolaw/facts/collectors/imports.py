"""Imports, chains and cycles."""

import itertools
from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module

from repolaw.facts.chains import Components, shortest
from repolaw.facts.gaps import Gap
from repolaw.facts.scanning import family_of
from repolaw.facts.scene import Hit, Scene, View
from repolaw.model.actions import UNKNOWN
from repolaw.model.doubts import Doubt, Weight
from repolaw.model.errors import GapError
from repolaw.model.rules import Exemption, as_group

_GAPS_PER_CHAIN = 200  # without a bound, what each file reaches could grow with the square of the repository
_MARK = "\0"  # starts the label of a file that has gaps. No member's name does


class Chains:
    """The graph without the imports that a rule's exceptions cover. A Go package leads where its files do."""

    def __init__(self, view: View, cut: tuple[Exemption, ...], group: str = "", stops: bool = False) -> None:
        self.view = view
        self.cut = cut
        self.group = group  # none for cycles, which type-only and dynamic imports do not close
        self.stops = stops  # a chain ends at the first member that it meets
        self.edges = cache(self._edges)
        self.members = cache(self._members)
        self.gaps = cache(self._gaps)
        self.hidden = cache(self._hidden)
        self.components = Components(self.successors, self._labels, _bounded)

    def _files(self, node: str) -> list[str]:
        return [] if node.startswith("pkg:") else self.view.graph.files_of(node)

    def _carries(self, file: str, target: str, flags: tuple[str, ...]) -> bool:
        if flags and not self.group:
            return False
        return not any(self.view.excepts(each, file, target) for each in self.cut)

    def _edges(self, node: str) -> dict[str, tuple[str, int]]:
        found: dict[str, tuple[str, int]] = {}
        for file in self._files(node):
            for each in self.view.graph.of(file):
                if self._carries(file, each.target, each.flags):
                    found.setdefault(each.target, (file, each.line))
        return found

    def _gaps(self, file: str) -> list[Gap]:
        """Those that the team has not accepted, by an exception or by `ignore`."""
        gaps = [gap for gap in self.view.graph.gaps(file) if gap.cause != "outside"]
        return [gap for gap in gaps if self._carries(file, UNKNOWN, gap.flags) and self.view.judges(file)]

    def _members(self, node: str) -> tuple[str, ...]:
        return self.view.members(self.group, node) if self.group else ()

    def _labels(self, node: str) -> list[str]:
        if self.stops and self.members(node):
            return list(self.members(node))
        return [*self.members(node), *(_MARK + file for file in self._files(node) if self.gaps(file))]

    def successors(self, node: str, start: str = "") -> list[str]:
        return [] if self.stops and node != start and self.members(node) else list(self.edges(node))

    def _beyond(self, node: str) -> set[str]:
        """The labels of a node, and of all that it leads to."""
        return {*self._labels(node), *self.components.reached(node)}

    def reached(self, start: str) -> Iterator[Hit]:
        labels = {label for node in self.edges(start) for label in self._beyond(node)}
        members = sorted(label for label in labels if not label.startswith(_MARK))
        for member in members:
            yield Hit((member,), start, 0, member, chain=partial(self.towards, start, member))
        own = self._files(start)
        doubts: dict[str, list[Doubt]] = {}
        for file in sorted({*own, *_with_gaps(labels)}):
            for member, doubt in self.hidden(file, file in own):
                doubts.setdefault(member, []).append(doubt)
        for member in sorted(doubts.keys() - members):
            yield Hit((member,), start, 0, member, doubts=tuple(doubts[member]))

    def _hidden(self, file: str, is_start: bool) -> list[tuple[str, Doubt]]:
        """The members that a file's gaps could lead to."""
        members = self.view.policy.groups[self.group].members
        found = []
        for gap in self.gaps(file):
            possible = self.view.possible.targets(members, file, gap)
            found += [(name, _doubt(file, gap, is_start, weight)) for name, weight in possible.items()]
        return found

    def doubts_beyond(self, node: str) -> tuple[Doubt, ...]:
        files = sorted(_with_gaps(self._beyond(node)))
        return tuple(_doubt(file, gap, is_start=False) for file in files for gap in self.gaps(file))

    def places(self, nodes: list[str]) -> list[tuple[str, int]]:
        return [self.edges(node)[following] for node, following in itertools.pairwise(nodes)] + [(nodes[-1], 0)]

    def towards(self, start: str, member: str) -> list[tuple[str, int]]:
        return self.places(
            shortest(start, partial(self.successors, start=start), lambda node: member in self.members(node))
        )

    def around(self, file: str, target: str, home: str) -> list[tuple[str, int]]:
        return self.places([file, *shortest(target, self.successors, lambda node: node == home)])


def _with_gaps(labels: set[str]) -> list[str]:
    return [label.removeprefix(_MARK) for label in labels if label.startswith(_MARK)]


def _bounded(labels: frozenset[str]) -> frozenset[str]:
    if len(labels) <= _GAPS_PER_CHAIN:
        return labels
    marked = sorted(label for label in labels if label.startswith(_MARK))
    return labels.difference(marked[_GAPS_PER_CHAIN:])


def _doubt(file: str, gap: Gap, is_start: bool, evidence: Weight = Weight.VAGUE) -> Doubt:
    """Nearly every long chain passes some computed import, so one that is further on is only counted."""
    is_distant = gap.cause == "computed" and not is_start and evidence != Weight.FIRM
    return gap.doubt(file, Weight.FAINT if is_distant or evidence == Weight.FAINT else gap.weight)


def chains(view: View, cut: tuple[Exemption, ...], group: str = "", stops: bool = False) -> Chains:
    return view.keep((cut, group, stops), lambda: Chains(view, cut, group, stops))


def node_of(file: str) -> str:
    """What others import when they import this file."""
    return (file.rpartition("/")[0] or ".") + "/" if file.endswith(".go") and not file.endswith("_test.go") else file


def imports(scene: Scene, file: str, wanted: tuple[str, ...] = ()) -> Iterator[Hit | Doubt]:
    """`wanted` is the pattern that the rule looks for. A gap that could not match it is no doubt."""
    view = scene.view
    for source in view.graph.files_of(file) if not file.startswith("pkg:") else ():
        yield from (Hit((each.target,), source, each.line, each.target) for each in view.graph.of(source))
        for gap in view.graph.gaps(source):
            if not wanted or view.possible.targets(as_group(wanted), source, gap):
                yield gap.doubt(source)


def imports_times(scene: Scene, file: str, target: str) -> int:
    for gap in scene.view.graph.gaps(file):
        if not gap.line:
            raise GapError(gap.reason)
    return sum(found.target == target for found in scene.view.graph.of(file))


def imports_standard(scene: Scene, file: str, target: str) -> bool:
    if not (family := family_of(file)) or not target.startswith("pkg:"):
        return False
    return bool(import_module(f"repolaw.languages.{family}.resolver").is_standard(target.removeprefix("pkg:")))


def imports_reach(scene: Scene, path: str, group: str, cut: tuple[Exemption, ...] = ()) -> Iterator[Hit]:
    return chains(scene.view, cut, group).reached(path)


def imports_enter(scene: Scene, path: str, group: str, cut: tuple[Exemption, ...] = ()) -> Iterator[Hit]:
    return chains(scene.view, cut, group, stops=True).reached(path)


def imports_in_cycle(scene: Scene, file: str, target: str, cut: tuple[Exemption, ...] = ()) -> list[Hit]:
    """An excepted import is itself still in the cycle, so that its exception is seen to excuse it."""
    home = node_of(file)
    closing = [found for found in scene.view.graph.of(file) if found.target == target and not found.flags]
    if not closing or target.startswith("pkg:") or target == home:
        return []
    graph = chains(scene.view, cut if target in chains(scene.view, cut).edges(file) else ())
    if graph.components.component(target) != graph.components.component(home):
        doubts = graph.doubts_beyond(target)
        return [Hit((), file, doubts=doubts)] if doubts else []
    return [Hit((), file, 0, "", chain=partial(graph.around, file, target, home))]
