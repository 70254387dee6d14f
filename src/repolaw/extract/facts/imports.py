"""Imports, chains and cycles."""

import itertools
from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module

from repolaw.extract.chains import Components, shortest
from repolaw.extract.scanning import family_of
from repolaw.extract.scene import Hit, Scene, View
from repolaw.model.actions import UNKNOWN
from repolaw.model.errors import UndecidedError
from repolaw.model.rules import Exemption

_HIDDEN = "an import may be hidden in a file that cannot be read or parsed"


class Chains:
    """The graph without the imports that a rule's exceptions cover. A Go package leads where its files do."""

    def __init__(self, view: View, cut: tuple[Exemption, ...], group: str = "", stops: bool = False) -> None:
        self.view = view
        self.cut = cut
        self.group = group  # none for cycles, which type-only and dynamic imports do not close
        self.stops = stops  # a chain ends at the first member that it meets
        self.edges = cache(self._edges)
        self.labels = cache(self._labels)
        self.components = Components(self.successors, self.labels)

    def _edges(self, node: str) -> dict[str, tuple[str, int]]:
        graph, found = self.view.graph, dict[str, tuple[str, int]]()
        for file in graph.files_of(node) if not node.startswith("pkg:") else ():
            for target, line, flags, _ in graph.of(file):
                is_cut = self.cut and any(self.view.excepts(each, file, target) for each in self.cut)
                if (self.group or not flags) and not is_cut:
                    found.setdefault(target, (file, line))
        return found

    def successors(self, node: str, start: str = "") -> list[str]:
        return [] if self.stops and node != start and self.labels(node) else list(self.edges(node))

    def reached(self, start: str) -> Iterator[Hit | UndecidedError]:
        members = {name for node in self.edges(start) for name in (*self.labels(node), *self.components.reached(node))}
        for member in sorted(members):
            chain = partial(self.towards, start, member)
            yield UndecidedError(_HIDDEN) if member == UNKNOWN else Hit((member,), start, 0, member, chain=chain)

    def _labels(self, node: str) -> tuple[str, ...]:
        return (UNKNOWN,) if node == UNKNOWN else self.view.members(self.group, node) if self.group else ()

    def places(self, nodes: list[str]) -> list[tuple[str, int]]:
        return [self.edges(node)[following] for node, following in itertools.pairwise(nodes)] + [(nodes[-1], 0)]

    def towards(self, start: str, member: str) -> list[tuple[str, int]]:
        return self.places(
            shortest(start, partial(self.successors, start=start), lambda node: member in self.labels(node))
        )

    def around(self, file: str, target: str, home: str) -> list[tuple[str, int]]:
        return self.places([file, *shortest(target, self.successors, lambda node: node == home)])


def chains(view: View, cut: tuple[Exemption, ...], group: str = "", stops: bool = False) -> Chains:
    return view.keep((cut, group, stops), lambda: Chains(view, cut, group, stops))


def node_of(file: str) -> str:
    """What others import when they import this file."""
    return (file.rpartition("/")[0] or ".") + "/" if file.endswith(".go") and not file.endswith("_test.go") else file


def imports(scene: Scene, file: str) -> Iterator[Hit | UndecidedError]:
    graph = scene.view.graph
    for source in graph.files_of(file) if not file.startswith("pkg:") else ():
        for target, line, _, missing in graph.of(source):
            if target == UNKNOWN:
                yield UndecidedError(_HIDDEN)
            elif not missing:
                yield Hit((target,), source, line, target)


def imports_times(scene: Scene, file: str, target: str) -> int:
    return sum(found.target == target for found in scene.view.graph.of(file))


def imports_standard(scene: Scene, file: str, target: str) -> bool:
    if not (family := family_of(file)) or not target.startswith("pkg:"):
        return False
    return bool(import_module(f"repolaw.extract.languages.{family}").is_standard(target.removeprefix("pkg:")))


def imports_reach(scene: Scene, path: str, group: str, cut: tuple[Exemption, ...]) -> Iterator[Hit | UndecidedError]:
    return chains(scene.view, cut, group).reached(path)


def imports_enter(scene: Scene, path: str, group: str, cut: tuple[Exemption, ...]) -> Iterator[Hit | UndecidedError]:
    return chains(scene.view, cut, group, stops=True).reached(path)


def imports_in_cycle(scene: Scene, file: str, target: str, cut: tuple[Exemption, ...]) -> list[Hit]:
    """An excepted import is itself still in the cycle, so that its exception is seen to excuse it."""
    home = node_of(file)
    closing = [found for found in scene.view.graph.of(file) if found.target == target and not found.flags]
    if not closing or target.startswith("pkg:") or target == home:
        return []
    graph = chains(scene.view, cut if target in chains(scene.view, cut).edges(file) else ())
    if graph.components.component(target) != graph.components.component(home):
        return []
    return [Hit((), file, 0, "", chain=partial(graph.around, file, target, home))]
