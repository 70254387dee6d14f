"""The members of each group, and the imports between them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repolaw.api.repository import Repository
from repolaw.evaluate.judging import judge
from repolaw.facts.scene import View
from repolaw.model.actions import Action
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rulings import Report

_GRAVITY = ("permitted", "excused", "undetermined", "forbidden")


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


def _marks(report: Report) -> Iterator[tuple[Action, str, str]]:
    """Each action that a rule objects to or excuses, with where its import or chain ends, and its state."""
    for ruling, bearing in report.bearings():
        if bearing.verb in ("forbid", "ask") and (bearing.objects or bearing.outcome == "excused"):
            action = ruling.action
            ends = [action.target] if action.kind == "import" else [m.chain[-1] for m in bearing.matches if m.chain]
            yield from ((action, end, ruling.own if bearing.objects else "excused") for end in ends)


def _members(view: View, group: str) -> list[str]:
    members = {member.name for member in view.policy.groups[group].members if member.name}
    members |= {name for path in view.snapshot.files for name in view.members(group, path)}
    rows = [row for table in view.policy.tables.values() for row in table.rows if len(row) == 2]
    below = Counter(str(upper) for upper, lower in rows if str(lower) in members)
    return sorted(members, key=lambda name: (-below[name], name))


def _edges(view: View, group: str, actions: Sequence[Action], marks: list[tuple[Action, str, str]]) -> list[Edge]:
    def pairs(file: str, target: str) -> list[tuple[str, str]]:
        return [(a, b) for a in view.members(group, file) for b in view.members(group, target) if a != b]

    imports = Counter(pair for each in actions if each.kind == "import" for pair in pairs(each.file, each.target))
    states, marked = {}, Counter[tuple[tuple[str, str], str]]()
    for action, end, state in sorted(marks, key=lambda mark: _GRAVITY.index(mark[2])):
        for pair in pairs(action.path, end):
            states[pair] = state
            marked[pair, state] += action.kind == "import"
    return [
        Edge(*pair, imports[pair], state := states.get(pair, "permitted"), marked[pair, state])
        for pair in sorted({*imports, *states})
    ]


def of(repository: Repository, only: str | None = None) -> list[Picture]:
    groups = [name for name, group in repository.policy.groups.items() if group.named]
    if only is not None and only not in groups:
        raise RepolawError(f"`{only}` is not a group that has members", suggest(only, groups))
    scene = repository.scene("check")
    solved = judge(repository.survey(scene))
    marks = list(
        {(action[:5], end, state): (action, end, state) for action, end, state in _marks(solved.report())}.values()
    )
    return [
        Picture(group, _members(scene.view, group), _edges(scene.view, group, solved.run.actions, marks))
        for group in ([only] if only else groups)
    ]
