"""Where a rule can be enforced: which kinds of action each stage judges, and which facts it knows of them."""

from repolaw.model.actions import FINDING_KINDS, KINDS
from repolaw.model.conditions import OWN, AnyOf, Constant, Lookup, Node, Not, lookups, variables
from repolaw.model.rules import VERBS, Fact, Rule

_IN_A_DIFF = (*FINDING_KINDS, "write", "delete", "add-dependency", "commit")
_OF_REFS = ("push", "create-ref", "delete-ref")
# For each stage: the kinds that it judges, and the scopes that it can never know.
_STAGES = {
    "check": (FINDING_KINDS, ("the change", "the commit", "the pull request", "the journal")),
    "commit": ((*_IN_A_DIFF, *_OF_REFS), ("the pull request", "the journal")),
    "CI": ((*_IN_A_DIFF, "merge"), ("the journal",)),
    "agent": (tuple(kind for kind in KINDS if kind != "merge"), ("the pull request",)),
}
# The kinds that are ever part of a change, or of a commit.
_KNOWN_OF = {
    "the change": (*_IN_A_DIFF, "merge", "push", "create-ref", "finish", "read"),
    "the commit": (*_IN_A_DIFF, "merge", "push", "create-ref"),
}
SOMETIMES_KNOWN = ("the change", "the commit", "the pull request", "the journal", "the command")
_AGENTS_ONLY = (Lookup("is", (Constant("direct"),)), Lookup("actor.is_agent", ()))


def enforced_at(rule: Rule, facts: dict[str, Fact]) -> list[str]:
    nodes = tuple(step.node for step in rule.steps)
    found = []
    for stage, (kinds, _) in _STAGES.items():
        if rule.in_force and (rule.verb in VERBS or stage == "agent"):
            judged = [kind for kind in rule.kinds if kind in kinds]
            if any(_Stage(stage, kind, facts).can_all_hold(nodes) for kind in judged):
                found.append(stage)
    return found


class _Stage:
    def __init__(self, name: str, kind: str, facts: dict[str, Fact]) -> None:
        self.name = name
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
        if node in _AGENTS_ONLY or self.facts[node.fact].scope == "the command":
            return self.name == "agent"
        return self.knows(node)

    def can_one_fail(self, nodes: tuple[Node, ...]) -> bool:
        """A comparison of a value that is not known is not known either, so it cannot be the one that fails."""
        for node in nodes:
            if isinstance(node, AnyOf) and all(map(self.can_one_fail, node.branches)):
                return True
            if isinstance(node, Not) and self.can_all_hold(node.body):
                return True
        unknown = set().union(*(variables(node) for node in nodes if not self.knows(node))) - set(OWN)
        simple = (node for node in nodes if not isinstance(node, AnyOf | Not))
        return any(self.knows(node) and not variables(node) & unknown for node in simple)

    def knows(self, node: Node) -> bool:
        scopes = {self.facts[lookup.fact].scope for lookup in lookups(node)}
        if not scopes.isdisjoint(_STAGES[self.name][1]):
            return False
        return all(self.kind in _KNOWN_OF.get(scope, KINDS) for scope in scopes)
