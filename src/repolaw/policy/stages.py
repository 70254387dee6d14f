"""Where a rule can be enforced: which kinds of action each stage judges, and which facts it knows of them."""

from typing import Literal, NamedTuple, get_args

from repolaw.model.actions import FINDING_KINDS, IN_A_DIFF, KINDS, OF_REFS
from repolaw.model.conditions import OWN, AnyOf, Constant, Lookup, Node, Not, lookups, variables
from repolaw.model.facts import Fact, Known
from repolaw.model.rules import VERBS, Rule

StageName = Literal["check", "commit", "CI", "agent"]

NAMES: tuple[StageName, ...] = get_args(StageName)


class _Stage(NamedTuple):
    name: StageName
    kinds: tuple[str, ...]  # that it judges
    never_knows: tuple[Known, ...]


_ALL_BUT_MERGE = tuple(kind for kind in KINDS if kind != "merge")
_BEYOND_THE_FILES: tuple[Known, ...] = ("in-a-change", "in-a-commit", "in-a-pull-request", "in-a-conversation")
_STAGES = (
    _Stage("check", FINDING_KINDS, never_knows=_BEYOND_THE_FILES),
    _Stage("commit", (*IN_A_DIFF, *OF_REFS), never_knows=("in-a-pull-request", "in-a-conversation")),
    _Stage("CI", (*IN_A_DIFF, "merge"), never_knows=("in-a-conversation",)),
    _Stage("agent", _ALL_BUT_MERGE, never_knows=("in-a-pull-request",)),
)
# The kinds that are ever part of a change, or of a commit.
_KNOWN_OF: dict[Known, tuple[str, ...]] = {
    "in-a-change": (*IN_A_DIFF, "merge", "push", "create-ref", "finish", "read"),
    "in-a-commit": (*IN_A_DIFF, "merge", "push", "create-ref"),
}
_AGENTS_ONLY = (Lookup("is", (Constant("direct"),)), Lookup("actor.is_agent", ()))


def enforced_at(rule: Rule, facts: dict[str, Fact]) -> list[str]:
    if not rule.in_force:
        return []
    return [stage.name for stage in _STAGES if _is_enforced(rule, stage, facts)]


def _is_enforced(rule: Rule, stage: _Stage, facts: dict[str, Fact]) -> bool:
    if rule.verb not in VERBS and stage.name != "agent":
        return False
    nodes = tuple(step.node for step in rule.steps)
    judged = [kind for kind in rule.kinds if kind in stage.kinds]
    return any(_Situation(stage, kind, facts).can_all_hold(nodes) for kind in judged)


class _Situation:
    """One kind of action at one stage."""

    def __init__(self, stage: _Stage, kind: str, facts: dict[str, Fact]) -> None:
        self.stage = stage
        self.kind = kind
        self.facts = facts

    def can_all_hold(self, nodes: tuple[Node, ...]) -> bool:
        return all(map(self.can_hold, nodes))

    def can_hold(self, node: Node) -> bool:
        if isinstance(node, AnyOf):
            return any(map(self.can_all_hold, node.branches))
        if isinstance(node, Not):
            return self.can_one_fail(node.body)
        if not isinstance(node, Lookup):
            return self.knows(node)
        if node.fact == "kind":
            return node.arguments[0] == Constant(self.kind)
        if node in _AGENTS_ONLY or self.facts[node.fact].known == "in-a-command":
            return self.stage.name == "agent"
        return self.knows(node)

    def can_one_fail(self, nodes: tuple[Node, ...]) -> bool:
        unknown = self.unknown_variables(nodes)
        for node in nodes:
            if isinstance(node, AnyOf):
                can_fail = all(map(self.can_one_fail, node.branches))
            elif isinstance(node, Not):
                can_fail = self.can_all_hold(node.body)
            else:  # a comparison of a value that is not known is not known either, so it cannot be the one that fails
                can_fail = self.knows(node) and variables(node).isdisjoint(unknown)
            if can_fail:
                return True
        return False

    def unknown_variables(self, nodes: tuple[Node, ...]) -> set[str]:
        unknown = set()
        for node in nodes:
            if not self.knows(node):
                unknown |= variables(node)
        return unknown - set(OWN)

    def knows(self, node: Node) -> bool:
        needs = {self.facts[lookup.fact].known for lookup in lookups(node)}
        if not needs.isdisjoint(self.stage.never_knows):
            return False
        return all(self.kind in _KNOWN_OF.get(need, KINDS) for need in needs)
