"""Fixes the order of a rule's conditions: cheap before costly, and each after what binds its variables.

The order is the join order. Left to clingo, one rule over a large import graph can take minutes to ground.
"""

from collections.abc import Iterable, Sequence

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
from repolaw.model.facts import Fact

_EVERY_FILE = 20  # the cost of a path that nothing else binds
_CROSS_PRODUCT = 2
_NOWHERE = Comparison("==", Variable(WHERE), Constant(0))


class UnboundError(Exception):
    def __init__(self, name: str) -> None:
        self.name = name  # as the team wrote it
        self.index = 0  # of the condition that needs it


def plan(steps: Sequence[Step], facts: dict[str, Fact]) -> tuple[Step, ...]:
    nodes = _located([step.node for step in steps], facts)
    ordered = _Planner(facts).order(nodes, set(OWN))
    return tuple(steps[index]._replace(node=node) for index, node in ordered)


def _located(nodes: Sequence[Node], facts: dict[str, Fact]) -> list[Node]:
    """Mark the fact whose place is the finding's: the first that has one, and if possible in the action's own file."""
    marked = list(nodes)
    candidates = [index for index, node in enumerate(nodes) if _has_place(node, facts)]
    if not candidates:
        return marked
    in_own_file = [index for index in candidates if variables(nodes[index]) & {"target", "file"}]
    chosen = min(in_own_file or candidates)
    node = nodes[chosen]
    if isinstance(node, Lookup):
        marked[chosen] = node._replace(located=True)
    elif isinstance(node, AnyOf):
        branches = [_located_branch(branch, facts) for branch in node.branches]
        marked[chosen] = AnyOf(tuple(branches))
    return marked


def _located_branch(branch: tuple[Node, ...], facts: dict[str, Fact]) -> tuple[Node, ...]:
    """Every alternative has to bind the place, also one that has none."""
    if any(_has_place(node, facts) for node in branch):
        return tuple(_located(branch, facts))
    return (*branch, _NOWHERE)


def _has_place(node: Node, facts: dict[str, Fact]) -> bool:
    if isinstance(node, AnyOf):
        return any(_has_place(inner, facts) for branch in node.branches for inner in branch)
    return isinstance(node, Lookup) and facts[node.fact].located


class _Planner:
    def __init__(self, facts: dict[str, Fact]) -> None:
        self.facts = facts

    def order(self, nodes: Sequence[Node], bound: set[str]) -> list[tuple[int, Node]]:
        """The nodes in their new order, each with the index that it had."""
        remaining = dict(enumerate(nodes))
        offers = {index: binds(node) for index, node in remaining.items()}
        ordered = []
        while remaining:
            index, node = self.cheapest_ready(remaining, offers, bound)
            ordered.append((index, node))
            bound = bound | offers[index]
            del remaining[index]
        return ordered

    def cheapest_ready(
        self, remaining: dict[int, Node], offers: dict[int, set[str]], bound: set[str]
    ) -> tuple[int, Node]:
        """The cheapest node whose inputs are all bound. `offers` has the variables that each node can bind."""
        priority = {index: (self.cost(node, bound), self.is_doubtful(node)) for index, node in remaining.items()}
        stuck = []
        for index in sorted(remaining, key=lambda index: priority[index]):
            offered_by_others = _union(offers[other] for other in remaining if other != index)
            try:
                return index, self.planned_node(remaining[index], bound, offered_by_others - bound)
            except UnboundError as error:
                error.index = index
                stuck.append(error)
        # A helper's name means nothing to the team, so one of their own is reported if there is one.
        of_the_team = [error for error in stuck if not error.name.startswith("_")]
        raise min(of_the_team or stuck, key=lambda error: error.index)

    def planned_body(self, nodes: Sequence[Node], bound: set[str]) -> tuple[Node, ...]:
        return tuple(node for _, node in self.order(nodes, bound))

    def is_doubtful(self, node: Node) -> bool:
        """A variable that an undecided fact binds stays unknown, so a sure fact should bind it first."""
        return any(self.facts[lookup.fact].undecided for lookup in lookups(node))

    def cost(self, node: Node, bound: set[str]) -> int:
        if isinstance(node, Lookup):
            return self.lookup_cost(node, bound)
        costs = [self.facts[lookup.fact].cost for lookup in lookups(node)]
        if isinstance(node, AnyOf) and binds(node) - bound - {WHERE}:
            for branch in node.branches:
                costs.append(min(self.cost(inner, bound) for inner in branch))
        return max(costs, default=0)

    def lookup_cost(self, lookup: Lookup, bound: set[str]) -> int:
        fact = self.facts[lookup.fact]
        for parameter, argument in zip(fact.parameters, lookup.arguments, strict=True):
            if parameter.given and variables(argument) - bound:
                return fact.cost + _EVERY_FILE
        used = variables(lookup)
        if used and used.isdisjoint(bound) and not fact.valued:
            return fact.cost + _CROSS_PRODUCT
        return fact.cost

    def planned_node(self, node: Node, bound: set[str], pending: set[str]) -> Node:
        """The node with its insides in order. `pending` holds what the conditions beside it have yet to bind."""
        if isinstance(node, Lookup):
            self.require_inputs(node, bound)
            return node
        if isinstance(node, AnyOf):
            only_read = variables(node) - binds(node)
            _require(only_read & pending, bound)
            return AnyOf(tuple(self.planned_body(branch, bound) for branch in node.branches))
        if isinstance(node, Not):
            _require(variables(node) & pending, bound)
            _require(_arguments_of_lone_fact(node), bound)
            return Not(self.planned_body(node.body, bound))
        return self.planned_comparison(node, bound, pending)

    def require_inputs(self, lookup: Lookup, bound: set[str]) -> None:
        """What a fact is given must be bound first. A path is the exception: it can range over every file."""
        for parameter, argument in zip(self.facts[lookup.fact].parameters, lookup.arguments, strict=True):
            if isinstance(argument, Template) or (parameter.given and parameter.type != "path"):
                _require(variables(argument), bound)

    def planned_comparison(self, node: Comparison, bound: set[str], pending: set[str]) -> Comparison:
        """`==` can give a variable its value. That variable goes on the left."""
        operator, left, right = node
        if operator == "==" and isinstance(right, Variable) and right.name not in bound:
            left, right = right, left
        may_assign = operator == "==" and isinstance(left, Variable)
        if not may_assign:
            left = self.planned_expression(left, bound, pending)
        return Comparison(operator, left, self.planned_expression(right, bound, pending))

    def planned_expression(self, expression: Expression, bound: set[str], pending: set[str]) -> Expression:
        if isinstance(expression, Arithmetic):
            left = self.planned_expression(expression.left, bound, pending)
            right = self.planned_expression(expression.right, bound, pending)
            return Arithmetic(expression.operator, left, right)
        if isinstance(expression, Count):
            _require(variables(expression) & pending, bound)
            _require(set(expression.counted), _union(map(binds, expression.body)))
            return Count(expression.counted, self.planned_body(expression.body, bound))
        _require(variables(expression), bound)
        return expression


def _arguments_of_lone_fact(negation: Not) -> set[str]:
    """The team's variables in `not fact(X)`. If nothing else binds one, that is more often a slip than "any value"."""
    if len(negation.body) != 1:
        return set()
    [node] = negation.body
    if not isinstance(node, Lookup):
        return set()
    names = {term.name for term in node.arguments if isinstance(term, Variable)}
    return {name for name in names if not name.startswith("_")}


def _union(sets: Iterable[set[str]]) -> set[str]:
    return set[str]().union(*sets)


def _require(names: set[str], bound: set[str]) -> None:
    if missing := names - bound:
        raise UnboundError(_as_written(min(missing)))


def _as_written(name: str) -> str:
    """Inside a macro or a count, `Name` is called something like `_3_Name`."""
    if name.startswith("_") and name.count("_") > 1:
        _, _, name = name.split("_", 2)
    return name
