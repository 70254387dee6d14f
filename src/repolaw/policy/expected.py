"""Groups and tables that were meant for a pack, and that no rule reads."""

import difflib
from collections.abc import Iterator, Sequence

from repolaw.formats import nodes
from repolaw.model import shipped
from repolaw.model.conditions import lookups
from repolaw.model.errors import Place
from repolaw.model.rules import Fault, Rule
from repolaw.policy.project import Project

_READ_BY_FACTS = ("generated", "vendored", "member")


def unread(project: Project, rules: Sequence[Rule]) -> Iterator[Fault]:
    read = {name for rule in rules if not rule.needs for name in _names_read(rule)}
    idle = {name: place for name, place in project.places.items() if name not in read and name not in _READ_BY_FACTS}
    if not idle:
        return
    packs = _expected()
    missing = [name for name in (*packs, *_READ_BY_FACTS) if name not in project.places]
    near = {name: _nearest(name, missing) for name in idle if name not in packs}
    for name, place in idle.items():
        if meant := near.get(name):
            yield _fault(place, f"no rule reads `{name}`; did you mean `{meant}`?")
        elif name in packs and packs[name] not in project.packs:
            yield _fault(place, f"no rule reads `{name}`; add `{packs[name]}` to `use`")
        elif name in packs:
            waiting = [rule for rule in rules if name in _names_read(rule) and rule.status != "deprecated"]
            for rule in (rule for rule in waiting if set(rule.needs).isdisjoint(near.values())):
                yield _fault(place, f"`{rule.id}` checks nothing until `{rule.needs[0]}` is declared beside `{name}`")


def _fault(place: Place, message: str) -> Fault:
    return Fault(place, "near-miss", "", message)


def _names_read(rule: Rule) -> set[str]:
    """Its facts, and the groups that it gives to a fact."""
    used = lookups(tuple(step.node for step in rule.steps))
    groups = {str(each.arguments[1][0]) for each in used if each.fact in ("imports.reach", "imports.enter")}
    return groups | {each.fact for each in used}


def _expected() -> dict[str, str]:
    """Each name that a pack expects, with that pack."""
    found: dict[str, str] = {}
    for name in shipped.names("rules"):
        header = shipped.read(f"rules/{name}").partition("\nrules:")
        for document in nodes.documents(name, header[0].encode()) if header[1] else ():
            if isinstance(document, nodes.Pairs):
                found |= dict.fromkeys(map(str, document.get(nodes.Text("expects"), ())), name.removesuffix(".yaml"))
    return found


def _nearest(name: str, choices: list[str]) -> str | None:
    close = difflib.get_close_matches(name.replace("-", "_"), choices, n=1, cutoff=0.8)
    return close[0] if close else None
