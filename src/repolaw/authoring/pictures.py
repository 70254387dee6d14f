"""The members of each group, and the imports between them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repolaw.evaluate.judging import evaluate, report_on
from repolaw.facts.view import View
from repolaw.model.actions import Action
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rulings import Bearing, Report
from repolaw.queries.check import survey
from repolaw.queries.workspace import Workspace

_GRAVITY = ("permitted", "excused", "undetermined", "forbidden")

_Pair = tuple[str, str]  # the member that imports, and the member that is imported


class Edge(NamedTuple):
    source: str
    target: str
    imports: int  # 0 where only a chain joins them
    state: str  # the gravest among them
    marked: int  # how many of the imports are in that state


class Picture(NamedTuple):
    group: str
    members: list[str]  # from the top down, where there is an order
    edges: list[Edge]


class _Mark(NamedTuple):
    """An action that a rule objects to or excuses."""

    action: Action
    end: str  # where its import or its chain of imports ends
    state: str


def draw(workspace: Workspace, only: str | None = None) -> list[Picture]:
    groups = [name for name, group in workspace.policy.groups.items() if group.named]
    if only is not None:
        if only not in groups:
            raise RepolawError(f"`{only}` is not a group that has members", suggest(only, groups))
        groups = [only]
    context = workspace.context("check")
    evaluation = evaluate(survey(workspace, context))
    marks = list(dict.fromkeys(_marks(report_on(evaluation))))
    pictures = []
    for group in groups:
        members = _members(context.view, group)
        edges = _edges(context.view, group, evaluation.table.actions, marks)
        pictures.append(Picture(group, members, edges))
    return pictures


def _marks(report: Report) -> Iterator[_Mark]:
    for ruling, bearing in report.bearings():
        if bearing.objects:
            state: str = ruling.own
        elif bearing.verb in ("forbid", "ask") and bearing.outcome == "excused":
            state = "excused"
        else:
            continue
        action = ruling.action
        for end in _ends(action, bearing):
            yield _Mark(action, end, state)


def _ends(action: Action, bearing: Bearing) -> list[str]:
    if action.kind == "import":
        return [action.target]
    return [match.chain[-1] for match in bearing.matches if match.chain]


def _members(view: View, group: str) -> list[str]:
    """The group's members. Those that the tables put above most others come first."""
    members = {member.name for member in view.policy.groups[group].members if member.name}
    for path in view.snapshot.files:
        members.update(view.members(group, path))
    below: Counter[str] = Counter()
    for table in view.policy.tables.values():
        pairs = [row for row in table.rows if len(row) == 2]
        below.update(str(upper) for upper, lower in pairs if str(lower) in members)
    return sorted(members, key=lambda name: (-below[name], name))


def _edges(view: View, group: str, actions: Sequence[Action], marks: list[_Mark]) -> list[Edge]:
    imports: Counter[_Pair] = Counter()
    for action in actions:
        if action.kind == "import":
            imports.update(_member_pairs(view, group, action.file, action.target))

    gravest = {}
    marked: Counter[tuple[_Pair, str]] = Counter()
    for mark in sorted(marks, key=lambda mark: _GRAVITY.index(mark.state)):
        for pair in _member_pairs(view, group, mark.action.path, mark.end):
            gravest[pair] = mark.state
            if mark.action.kind == "import":
                marked[pair, mark.state] += 1

    edges = []
    for pair in sorted({*imports, *gravest}):
        source, target = pair
        state = gravest.get(pair, "permitted")
        edges.append(Edge(source, target, imports[pair], state, marked[pair, state]))
    return edges


def _member_pairs(view: View, group: str, file: str, target: str) -> list[_Pair]:
    """The different members that an import from this file to this target joins."""
    pairs = []
    for importer in view.members(group, file):
        for imported in view.members(group, target):
            if importer != imported:
                pairs.append((importer, imported))
    return pairs
