"""`rules reach`: what each rule said about this repository, and where it is enforced."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from repolaw.api.repository import Repository
from repolaw.authoring import fact_listing
from repolaw.evaluate.judging import Solved, judge
from repolaw.facts.scene import Scene
from repolaw.model.rules import VERBS, Policy, Rule
from repolaw.policy import stages


class Reach(NamedTuple):
    rule: str
    said: dict[str, int]
    enforced: list[str]
    state: str
    bundle: str  # the pack, for a consequence or a perception rule: those are told by the pack, and not one by one


def measure(repository: Repository) -> tuple[list[Reach], dict[str, int]]:
    """The reach of each rule, and how many files and rows of each fact there are."""
    policy = repository.whole().policy
    scene = repository.scene("check")
    said = _count_outcomes(repository, scene)
    rows = []
    for rule in policy.rules:
        is_pack_default = rule.pack and rule.strength == "default"
        if not is_pack_default:
            rows.append(_reach(policy, rule, said[rule.id]))

    sizes = {"files": len(scene.snapshot.files)}
    for name, fact_rows in fact_listing.facts(repository).items():
        sizes[name] = len(fact_rows)
    return rows, sizes


def _count_outcomes(repository: Repository, scene: Scene) -> defaultdict[str, Counter[str]]:
    """Each file is judged as it stands, and as if someone proposed to write, delete and read it."""
    said: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for kind in ("keep", "write", "delete", "read"):
        solved = judge(repository.survey(scene, action=kind))
        for id, outcome in _outcomes(solved, kind):
            label = outcome.replace("_", "-")
            if kind != "keep":
                label += f" to {kind}"
            said[id][label] += 1
    return said


def _outcomes(solved: Solved, kind: str) -> Iterator[tuple[str, str]]:
    """Each rule's outcome on each action of this kind. For `keep`, every action counts, imports too."""
    for number, outcomes in solved.reading.outcomes.items():
        if not isinstance(number, int):
            continue
        if kind == "keep" or solved.run.actions[number].kind == kind:
            for id, [outcome] in outcomes.items():
                yield id, outcome


def _reach(policy: Policy, rule: Rule, said: Counter[str]) -> Reach:
    state: str = rule.status
    if rule.needs:
        state = "inert"
    bundle = ""
    if rule.verb not in VERBS:
        bundle = rule.pack
    enforced = stages.enforced_at(rule, policy.facts)
    return Reach(rule.id, dict(said), enforced, state, bundle)
