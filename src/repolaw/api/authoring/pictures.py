"""The members of each group, and the imports between them."""

from collections import Counter
from typing import NamedTuple

from repolaw.api.judging import judge
from repolaw.api.repository import Repository
from repolaw.model.errors import RepolawError, suggest

_GRAVITY = ("permitted", "excused", "undetermined", "forbidden")


class Edge(NamedTuple):
    source: str
    target: str
    imports: int  # 0 where only a chain joins them
    state: str


class Picture(NamedTuple):
    group: str
    members: list[str]  # from the top down, where there is an order
    edges: list[Edge]


def of(repository: Repository, only: str | None = None) -> list[Picture]:
    policy = repository.policy
    groups = [name for name, group in policy.groups.items() if group.named]
    if only is not None and only not in groups:
        raise RepolawError(f"`{only}` is not a group that has members", suggest(only, groups))
    scene = repository.scene("check")
    solved = judge(repository.survey(scene))
    marks = []
    for ruling, bearing in solved.report().bearings():
        if bearing.verb in ("forbid", "ask") and (bearing.objects or bearing.outcome == "excused"):
            state = ruling.own if bearing.objects else "excused"
            ends = (
                [ruling.action.target]
                if ruling.action.kind == "import"
                else [m.chain[-1] for m in bearing.matches if m.chain]
            )
            marks += [(ruling.action.path, end, state) for end in ends]
    found = []
    for group in [only] if only else groups:

        def pairs(file: str, target: str, group: str = group) -> list[tuple[str, str]]:
            return [
                (a, b) for a in scene.view.members(group, file) for b in scene.view.members(group, target) if a != b
            ]

        imports = Counter(
            pair for each in solved.run.actions if each.kind == "import" for pair in pairs(each.file, each.target)
        )
        states = {
            pair: state
            for *ends, state in sorted(marks, key=lambda mark: _GRAVITY.index(mark[2]))
            for pair in pairs(*ends)
        }
        members = {member.name for member in policy.groups[group].members if member.name}
        members |= {name for path in scene.snapshot.files for name in scene.view.members(group, path)}
        below = Counter(
            str(row[0]) for name, table in policy.tables.items() if name == f"{group}_above" for row in table.rows
        )
        edges = [Edge(*pair, imports[pair], states.get(pair, "permitted")) for pair in sorted({*imports, *states})]
        found.append(Picture(group, sorted(members, key=lambda name: (-below[name], name)), edges))
    return found
