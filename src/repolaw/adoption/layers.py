"""The layers that today's imports suggest."""

from collections import Counter
from pathlib import PurePosixPath

from repolaw.adoption.draft import Draft
from repolaw.adoption.survey import Survey
from repolaw.facts.view import View
from repolaw.model import patterns
from repolaw.model.values import counted

_TESTS = ("*_test.go", "*.{test,spec}.*", "test_*.py", "{tests,__tests__}")
_STYLE_SHEETS = ("*.css", "*.scss", "*.sass", "*.less", "*.styl")  # their imports are not read, so each would be a gap
_MOST_LAYERS = 20
_DOMINANT_SHARE = 0.75  # a folder with this share of the code is not a layer, but holds the layers

# How many imports lead from one folder to another.
Edges = Counter[tuple[str, str]]


def offer(view: View, survey: Survey, draft: Draft) -> None:
    """As comments: the order describes today's imports, and not anyone's intent."""
    folders = _largest(survey.packages, survey.sources) or _main_folders(survey.sources)
    edges = _imports_between(view, survey.sources, folders)
    if not edges:
        return
    order = _improved(_least_imported_first(edges), edges)
    members = {_layer_name(folder, order): _layer_patterns(view, folder, order) for folder in order}
    state = f"{_count_upward(order, edges)} of the {edges.total()} imports between them point up"
    offered = Draft()
    offered.group("layer", members, f"In the order that today's imports suggest; {state}.")
    offered.order("layer_above", members)
    draft.offer(offered)
    draft.offered.append(f"{counted(len(order), 'layer')}: {state}")


def _largest(packages: list[str], sources: list[str]) -> list[str]:
    sizes = Counter(_folder_holding(path, packages) for path in sources)
    return sorted(packages, key=lambda package: -sizes[package])[:_MOST_LAYERS]


def _main_folders(sources: list[str], top: str = "") -> list[str]:
    """The folders side by side where most of the code is."""
    sizes: Counter[str] = Counter()
    for path in sources:
        slash = path.find("/", len(top))
        if path.startswith(top) and slash > 0:
            sizes[path[: slash + 1]] += 1
    if not sizes:
        return []
    [(largest, size)] = sizes.most_common(1)
    if size >= _DOMINANT_SHARE * sizes.total():
        return _main_folders(sources, largest)
    return [folder for folder, _ in sizes.most_common(_MOST_LAYERS)]


def _folder_holding(path: str, folders: list[str]) -> str | None:
    return max(filter(path.startswith, folders), key=len, default=None)


def _imports_between(view: View, sources: list[str], folders: list[str]) -> Edges:
    view.graph.scan(sources)
    edges: Edges = Counter()
    for path in sources:
        importer = _folder_holding(path, folders)
        for found in view.graph.imports(path):
            imported = _folder_holding(found.target, folders)
            if importer and imported and importer != imported:
                edges[importer, imported] += 1
    return edges


def _least_imported_first(edges: Edges) -> list[str]:
    remaining = sorted({folder for pair in edges for folder in pair})
    order = []
    while remaining:
        top = min(remaining, key=lambda folder: _incoming_share(folder, remaining, edges))
        order.append(top)
        remaining.remove(top)
    return order


def _incoming_share(folder: str, others: list[str], edges: Edges) -> float:
    incoming = sum(edges[other, folder] for other in others)
    outgoing = sum(edges[folder, other] for other in others)
    if not incoming:
        return 0
    return incoming / (incoming + outgoing)


def _improved(order: list[str], edges: Edges) -> list[str]:
    """Move one folder at a time to where fewest imports point up, until no move gains anything."""
    while True:
        candidates = [order, *_single_moves(order)]
        best = min(candidates, key=lambda candidate: _count_upward(candidate, edges))
        if best == order:
            return order
        order = best


def _single_moves(order: list[str]) -> list[list[str]]:
    moves = []
    for moved in order:
        rest = [folder for folder in order if folder != moved]
        for position in range(len(order)):
            candidate = rest.copy()
            candidate.insert(position, moved)
            moves.append(candidate)
    return moves


def _count_upward(order: list[str], edges: Edges) -> int:
    depth = {folder: position for position, folder in enumerate(order)}
    upward = 0
    for (importer, imported), imports in edges.items():
        if depth[importer] > depth[imported]:
            upward += imports
    return upward


def _layer_name(folder: str, layers: list[str]) -> str:
    """The folder's own name, or its whole path if another layer has that name too."""
    name = PurePosixPath(folder).name
    if any(other != folder and PurePosixPath(other).name == name for other in layers):
        return folder.rstrip("/")
    return name


def _layer_patterns(view: View, folder: str, layers: list[str]) -> list[str]:
    """The folder, without the other layers and the kinds of test and of style sheet that it holds."""
    inside = [path for path in view.snapshot.files if path.startswith(folder)]
    left_out = [f"!{pattern}" for pattern in (*_TESTS, *_STYLE_SHEETS) if patterns.winner([pattern], inside)]
    others = [f"!{patterns.escape(other)}" for other in layers if other != folder and other.startswith(folder)]
    return [patterns.escape(folder), *others, *left_out]
