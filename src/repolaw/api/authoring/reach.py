"""`rules reach`: what each rule said about this repository, and where it is enforced."""

from collections import Counter
from typing import NamedTuple

from repolaw.api import census
from repolaw.api.judging import judge
from repolaw.api.repository import Repository
from repolaw.model.actions import FINDING_KINDS, KINDS
from repolaw.model.conditions import AnyOf, Constant, Lookup, Node, Not, lookups
from repolaw.model.rules import VERBS, Policy, Rule

_IN_A_DIFF = (*FINDING_KINDS, "write", "delete", "add-dependency", "commit")
# For each place: the kinds that it judges, and the scopes that it can never know.
_PLACES = {
    "check": (FINDING_KINDS, ("the change", "the commit", "the pull request", "the journal", "the command")),
    "commit": ((*_IN_A_DIFF, "push", "create-ref", "delete-ref"), ("the pull request", "the journal", "the command")),
    "CI": ((*_IN_A_DIFF, "merge"), ("the journal", "the command")),
    "agent": (tuple(kind for kind in KINDS if kind != "merge"), ("the pull request",)),
}
_AGENTS_ONLY = (Lookup("is", (Constant("direct"),)), Lookup("actor.is_agent", ()))


class Reach(NamedTuple):
    rule: str
    said: dict[str, int]
    enforced: list[str]
    state: str
    bundle: str  # the pack, for a consequence or a perception rule: those are told by the pack, and not one by one


def _can_hold(node: Node, policy: Policy, place: str) -> bool:
    if isinstance(node, AnyOf):
        return any(all(_can_hold(inner, policy, place) for inner in branch) for branch in node.branches)
    scopes = {policy.facts[lookup.fact].scope for lookup in lookups(node)} - (
        {"the command"} if isinstance(node, Not) else set()
    )
    return scopes.isdisjoint(_PLACES[place][1]) and (place == "agent" or node not in _AGENTS_ONLY)


def _enforced(rule: Rule, policy: Policy) -> list[str]:
    places = _PLACES if rule.verb in VERBS else {"agent": _PLACES["agent"]}
    return [
        place
        for place, (kinds, _) in places.items()
        if rule.in_force
        and set(kinds) & set(rule.kinds)
        and all(_can_hold(step.node, policy, place) for step in rule.steps)
    ]


def of(repository: Repository) -> tuple[list[Reach], dict[str, int]]:
    """Each file is judged as it stands, and as if someone proposed to write, delete and read it."""
    policy, scene = repository.whole().policy, repository.scene("check")
    said: dict[str, Counter[str]] = {}
    for action in ("keep", "write", "delete", "read"):
        solved = judge(repository.survey(scene, action=action))
        for number, outcomes in solved.reading.outcomes.items():
            if isinstance(number, int) and (action == "keep" or solved.run.actions[number].kind == action):
                for id, [outcome] in outcomes.items():
                    said.setdefault(id, Counter())[
                        outcome.replace("_", "-") + f" to {action}" * (action != "keep")
                    ] += 1
    rows = [
        Reach(
            rule.id,
            dict(said.get(rule.id, {})),
            _enforced(rule, policy),
            "inert" if rule.needs else rule.status,
            rule.pack * (rule.verb not in VERBS),
        )
        for rule in policy.rules
        if not (rule.pack and rule.strength == "default")
    ]
    return rows, {"files": len(scene.snapshot.files)} | {
        name: len(each) for name, each in census.facts(repository).items()
    }
