"""The layers that today's imports suggest."""

from collections import Counter

from repolaw.adoption.draft import Draft
from repolaw.facts.scene import View
from repolaw.model import patterns
from repolaw.model.values import counted

_TESTS = ("*_test.go", "*.{test,spec}.*", "test_*.py", "{tests,__tests__}")
_MOST_LAYERS = 20

Edges = Counter[tuple[str, str]]


def _folders(sources: list[str], top: str = "") -> list[str]:
    """The folders side by side where most of the code is."""
    sizes = Counter(
        path[: cut + 1] for path in sources if path.startswith(top) and (cut := path.find("/", len(top))) > 0
    )
    if sizes and max(sizes.values()) >= 0.75 * sizes.total():
        return _folders(sources, sizes.most_common(1)[0][0])
    return [folder for folder, _ in sizes.most_common(_MOST_LAYERS)]


def _upward(order: list[str], edges: Edges) -> int:
    depth = {folder: number for number, folder in enumerate(order)}
    return sum(number for (a, b), number in edges.items() if depth[a] > depth[b])


def _ordered(edges: Edges) -> list[str]:
    """The least imported first; then each moves to where fewest imports point up, until none gains by moving."""
    left, order = sorted({folder for pair in edges for folder in pair}), []
    while left:
        shares = {a: (sum(edges[b, a] for b in left), sum(edges[a, b] for b in left)) for a in left}
        order.append(min(left, key=lambda a: shares[a][0] / (sum(shares[a]) or 1)))
        left.remove(order[-1])
    while True:
        rests = {moved: [other for other in order if other != moved] for moved in order}
        moves = [[*rest[:at], moved, *rest[at:]] for moved, rest in rests.items() for at in range(len(order))]
        if (best := min([order, *moves], key=lambda each: _upward(each, edges))) == order:
            return order
        order = best


def suggest(view: View, sources: list[str], draft: Draft) -> None:
    folders = _folders(sources)

    def home(path: str) -> str:
        return next(filter(path.startswith, folders), "")

    view.graph.read(sources)
    pairs = ((home(path), home(each.target)) for path in sources for each in view.graph.of(path))
    if not (edges := Counter((a, b) for a, b in pairs if a and b and a != b)):
        return
    order, members = _ordered(edges), {}
    for folder in order:
        inside = [path for path in view.snapshot.files if path.startswith(folder)]
        tests = [f"!{text}" for text in _TESTS if patterns.winner([text], inside)]
        members[folder.split("/")[-2]] = [patterns.escape(folder), *tests]
    draft.group("layer", members, "In the order that today's imports suggest. Merge, rename and reorder them.")
    draft.order("layer_above", members)
    against = f"{_upward(order, edges)} of the {edges.total()} imports between them point up"
    draft.notes.append(f"{counted(len(order), 'layer')}; {against}")
