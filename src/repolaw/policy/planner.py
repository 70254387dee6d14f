"""Fixes the order of a rule's conditions: cheap before costly, and each after what binds its variables.

The order is the join order. Left to clingo, one rule over a large import graph can take minutes to ground.
"""

from collections.abc import Sequence

from repolaw.model.conditions import (
    OWN,
    WHERE,
    AnyOf,
    Arithmetic,
    Comparison,
    Constant,
    Count,
    Expression,
    Lookup,
    Node,
    Not,
    Step,
    Template,
    Variable,
    binds,
    lookups,
    variables,
)
from repolaw.model.rules import LIVE, SCOPES, Fact

_EVERY_FILE = 20  # the cost of a path that nothing else binds
_CROSS_PRODUCT = 2


class UnboundError(Exception):
    def __init__(self, name: str) -> None:
        self.name = name.split("_", 2)[2] if name.count("_") > 1 and name.startswith("_") else name
        self.index = 0


def plan(steps: Sequence[Step], facts: dict[str, Fact]) -> tuple[Step, ...]:
    nodes = _located([step.node for step in steps], facts)
    return tuple(steps[index]._replace(node=node) for index, node in _Planner(facts).order(nodes, set(OWN)))


def _located(nodes: Sequence[Node], facts: dict[str, Fact]) -> list[Node]:
    """Mark the fact whose place is the finding's: the first that has one, and if possible in the action's own file."""

    def has_place(node: Node) -> bool:
        if isinstance(node, AnyOf):
            return any(has_place(inner) for branch in node.branches for inner in branch)
        return isinstance(node, Lookup) and facts[node.fact].located

    marked = list(nodes)
    if candidates := [index for index, node in enumerate(nodes) if has_place(node)]:
        chosen = min(candidates, key=lambda index: not variables(nodes[index]) & {"target", "file"})
        node = nodes[chosen]
        if isinstance(node, Lookup):
            marked[chosen] = node._replace(located=True)
        elif isinstance(node, AnyOf):
            nowhere = Comparison("==", Variable(WHERE), Constant(0))
            branches = [_located(b, facts) if any(map(has_place, b)) else [*b, nowhere] for b in node.branches]
            marked[chosen] = AnyOf(tuple(map(tuple, branches)))
    return marked


class _Planner:
    def __init__(self, facts: dict[str, Fact]) -> None:
        self.facts = facts

    def order(self, nodes: Sequence[Node], bound: set[str]) -> list[tuple[int, Node]]:
        bound, left = set(bound), dict(enumerate(nodes))
        offers = [binds(node) for node in nodes]
        ordered = []
        while left:
            stuck: list[UnboundError] = []
            for index in sorted(left, key=lambda index: (self.cost(left[index], bound), self.doubtful(left[index]))):
                pending = set().union(*(offers[other] for other in left if other != index)) - bound
                try:
                    ordered.append((index, self.node(left[index], bound, pending)))
                except UnboundError as error:
                    error.index = index
                    stuck.append(error)
                    continue
                bound |= offers[index]
                del left[index]
                break
            else:
                raise min(stuck, key=lambda error: (error.name.startswith("_"), error.index))
        return ordered

    def body(self, nodes: Sequence[Node], bound: set[str]) -> tuple[Node, ...]:
        return tuple(node for _, node in self.order(nodes, bound))

    def doubtful(self, node: Node) -> bool:
        """A variable that an undecided fact binds stays unknown, so a sure fact should bind it first."""
        return any(self.facts[lookup.fact].undecided for lookup in lookups(node))

    def cost(self, node: Node, bound: set[str]) -> int:
        if not isinstance(node, Lookup):
            inner = [SCOPES.get(self.facts[lookup.fact].scope, LIVE) for lookup in lookups(node)]
            if isinstance(node, AnyOf) and binds(node) - bound - {WHERE}:
                inner += [min(self.cost(first, bound) for first in branch) for branch in node.branches]
            return max(inner, default=0)
        fact = self.facts[node.fact]
        cost = SCOPES.get(fact.scope, LIVE)
        if any(p.given and variables(a) - bound for p, a in zip(fact.parameters, node.arguments, strict=True)):
            return cost + _EVERY_FILE
        joins = variables(node) & bound or not variables(node) or fact.valued
        return cost if joins else cost + _CROSS_PRODUCT

    def node(self, node: Node, bound: set[str], pending: set[str]) -> Node:
        """The node with its insides in order. `pending` holds what the conditions beside it have yet to bind."""
        if isinstance(node, Lookup):
            for parameter, argument in zip(self.facts[node.fact].parameters, node.arguments, strict=True):
                if isinstance(argument, Template) or (parameter.given and parameter.type != "path"):
                    _require(variables(argument), bound)
            return node
        if isinstance(node, AnyOf):
            _require((variables(node) - binds(node)) & pending, bound)
            return AnyOf(tuple(self.body(branch, bound) for branch in node.branches))
        if isinstance(node, Not):
            _require(variables(node) & pending, bound)
            # A name that is used once and only here is far more often a slip than a wish for "any value".
            used = [term for lookup in lookups(node) for term in lookup.arguments if isinstance(term, Variable)]
            if len(node.body) == 1 and isinstance(node.body[0], Lookup):
                _require({term.name for term in used if not term.name.startswith("_")}, bound)
            return Not(self.body(node.body, bound))
        left, right = node.left, node.right
        if node.operator == "==" and isinstance(right, Variable) and right.name not in bound:
            left, right = right, left
        if not (node.operator == "==" and isinstance(left, Variable)):
            left = self.expression(left, bound, pending)
        return Comparison(node.operator, left, self.expression(right, bound, pending))

    def expression(self, expression: Expression, bound: set[str], pending: set[str]) -> Expression:
        if isinstance(expression, Arithmetic):
            sides = (self.expression(side, bound, pending) for side in (expression.left, expression.right))
            return Arithmetic(expression.operator, *sides)
        if isinstance(expression, Count):
            _require(variables(expression) & pending, bound)
            _require(set(expression.counted), set().union(*map(binds, expression.body)))
            return Count(expression.counted, self.body(expression.body, bound))
        _require(variables(expression), bound)
        return expression


def _require(names: set[str], bound: set[str]) -> None:
    if missing := names - bound:
        raise UnboundError(min(missing))
