"""Imports, chains and cycles."""

from collections.abc import Iterator
from functools import partial

from repolaw.facts.chains import chains, node_of
from repolaw.facts.context import FactContext
from repolaw.facts.exceptions import Exceptions
from repolaw.facts.rows import Hit
from repolaw.languages.registry import scanner_of
from repolaw.model.doubts import Doubt
from repolaw.model.errors import GapError
from repolaw.model.rules import ChainLimits, as_group
from repolaw.model.targets import Target

_USUAL = ChainLimits()


def imports(context: FactContext, file: str, wanted: tuple[str, ...] = ()) -> Iterator[Hit | Doubt]:
    """`wanted` is the pattern that the rule looks for. A gap that could not match it is no doubt."""
    view = context.view
    for source in view.graph.files_of(Target.parse(file)):
        for each in view.graph.imports(source):
            yield Hit((each.target,), source, each.line, each.target, full_names=each.full_names)
        for gap in view.graph.gaps(source):
            if not wanted or view.gap_reach.targets(as_group(wanted), source, gap):
                yield gap.doubt(source)


def imports_times(context: FactContext, file: str, target: str) -> int:
    graph = context.view.graph
    for gap in graph.gaps(file):
        if not gap.line:
            raise GapError(gap.reason)
    return len({(each.line, each.flags) for each in graph.imports(file) if each.target == target})


def imports_standard(context: FactContext, file: str, imported: str) -> bool:
    language = scanner_of(file)
    target = Target.parse(imported)
    return language is not None and target.is_package and language.is_standard(target.name)


def imports_reach(
    context: FactContext, path: str, group: str, exceptions: Exceptions | None = None, limits: ChainLimits = _USUAL
) -> Iterator[Hit]:
    return chains(context.view, exceptions, limits, group).reached(path)


def imports_enter(
    context: FactContext, path: str, group: str, exceptions: Exceptions | None = None, limits: ChainLimits = _USUAL
) -> Iterator[Hit]:
    return chains(context.view, exceptions, limits, group, stops=True).reached(path)


def imports_in_cycle(
    context: FactContext, file: str, target: str, exceptions: Exceptions | None = None, limits: ChainLimits = _USUAL
) -> list[Hit]:
    home = node_of(file)
    if target == home or Target.parse(target).is_package:
        return []
    if target not in chains(context.view, None, limits).edges(file):
        return []
    graph = chains(context.view, exceptions, limits)
    if target not in graph.edges(file):
        # An excepted import is itself still in the cycle, so that its exception is seen to excuse it.
        graph = chains(context.view, None, limits)
    if graph.components.component(target) == graph.components.component(home):
        return [Hit((), file, chain=partial(graph.cycle_through, file, target))]
    if doubts := graph.doubts_beyond(target):
        return [Hit((), file, doubts=doubts)]
    return []
