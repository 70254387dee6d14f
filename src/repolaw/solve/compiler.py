"""A rule's conditions to ASP.

Each condition is one step, with a predicate of its own that joins the step before it. That fixes the join order.
A step's last argument is its doubt: 0 while every condition so far is true (see `engine/input.lp`).
"""

from collections.abc import Sequence

from repolaw.model.conditions import (
    OWN,
    WHERE,
    AnyOf,
    Comparison,
    Lookup,
    Node,
    Not,
    binds,
    lookups,
    variables,
)
from repolaw.model.facts import Reads
from repolaw.model.rules import VERBS, Policy, Rule
from repolaw.solve import comparisons, families, guards, terms
from repolaw.solve.memberships import Memberships, meets_gaps
from repolaw.solve.program import Compiled, Program, Query
from repolaw.solve.steps import ACTION, DOUBT, MORE, SURE, Output, State, Way, atom_over, variable
from repolaw.solve.terms import ANYTHING, Term, atom, comparison, negation

_KIND = variable("kind")
_ENGINE_PREDICATES = {"is": "flag", "instructed": "instructed"}  # the facts about an action that the engine has
_SAME_IN_ANY_CONTEXT: tuple[Reads, ...] = ("action", "arguments", "clock", "decisions", "name")


def compile_policy(policy: Policy, key: str) -> Program:
    compiled = {}
    for number, rule in enumerate(policy.rules_in_force()):
        compiled[rule.id] = _Compiler(policy, rule, number).compile()
    return Program(policy, compiled, key)


def declarations(rule: Rule) -> list[str]:
    """What the engine is told of a rule, beside its conditions."""
    lines = [terms.fact("rule", rule.id, terms.symbol(rule.verb), terms.symbol(rule.strength))]
    lines += families.declarations(rule)
    lines += [terms.fact("overrides", rule.id, other) for other in rule.overrides]
    if rule.team:
        lines.append(terms.fact("depth", rule.id, rule.depth))
    if rule.status == "under_review":
        lines.append(terms.fact("on_trial", rule.id))
    if rule.verb in VERBS and not rule.picks:
        lines.append(terms.fact("sweeps", rule.id))
    return lines


class _Compiler:
    def __init__(self, policy: Policy, rule: Rule, number: int) -> None:
        self.policy = policy
        self.rule = rule
        self.number = number
        self.output = Output(f"r{number}")
        self.memberships = Memberships(policy, rule, self.output)
        self.queries: list[Query] = []
        self.passed: list[str] = []
        self.needs: set[Term] = set()
        self.classifying: dict[tuple[str, str], None] = {}

    def compile(self) -> Compiled:
        rule = self.rule
        lines = self.output.lines
        lines += [terms.comment(rule.id), *declarations(rule)]
        if not rule.steps and rule.verb == "permit":
            lines += [terms.fact("everywhere", rule.id, kind) for kind in rule.kinds]
        else:
            self._conditions()
        text = self.output.take()
        guard = self._guard()
        return Compiled(
            text=text,
            queries=tuple(self.queries),
            bulk=tuple(self.memberships.loaded.items()),
            passed=tuple(self.passed),
            guard=guard,
            classifying=tuple(self.classifying),
            sieve=self._sieve(),
        )

    def _sieve(self) -> Query | None:
        nodes = [step.node for step in self.rule.steps]
        guard = guards.guard_of(nodes, self.policy.facts)
        first = next((node for node in nodes if node not in guard), None)
        for query in self.queries:
            if query.lookup is first and {"target", "file", "context"}.issuperset(query.keys):
                return query
        return None

    def _guard(self) -> str:
        if not meets_gaps(self.rule) or self.rule.verb not in VERBS:
            return ""
        nodes = tuple(step.node for step in self.rule.steps)
        guard = guards.guard_of(nodes, self.policy.facts)
        for lookup in lookups(guard):
            if guards.classifies(lookup, self.policy.facts):
                [subject] = variables(lookup.arguments[0])
                self.classifying[subject, self.memberships.load(lookup)] = None
        if len(guard) == len(nodes):
            return ""
        end = self._body(guard, self._start(guard), {"action"})
        self.output.derive(atom("admitted", ACTION, self.rule.id), end.literal)
        return self.output.take()

    def _conditions(self) -> None:
        nodes = tuple(step.node for step in self.rule.steps)
        shown = [name for name, _ in self.rule.shown]
        state = self._start(nodes)
        for index, step in enumerate(self.rule.steps):
            self.output.lines.append(terms.comment(step.text))
            state = self._step(step.node, state, {"action", WHERE, *shown} | self._uses(nodes[index + 1 :]))
            self.passed.append(state.literal)
        where = variable(WHERE) if WHERE in state.bound else 0
        holds = atom("holds", self.rule.id, ACTION, where, tuple(map(variable, shown)), state.doubt)
        self.output.derive(holds, state.literal)

    def _start(self, nodes: tuple[Node, ...]) -> State:
        """Every action of the rule's kinds."""

        def action(kind: str) -> Term:
            return atom("action", ACTION, Term("Whole"), kind, *map(variable, ("target", "file", "context")))

        kinds = self.rule.kinds
        if len(kinds) == 1 and "kind" not in self._uses(nodes):
            bound = tuple(name for name in OWN if name != "kind")
            return State(action(kinds[0]), bound, SURE, is_every_action=True)
        start = atom_over(self.output.new_predicate("start"), OWN)
        self.output.derive(start, action(_KIND), comparison(_KIND, "=", terms.pool(kinds)))
        return State(start, OWN, SURE)

    def _uses(self, item: object) -> set[str]:
        """The variables of a node, with those that its facts read without naming them."""
        found = variables(item)
        for lookup in lookups(item):
            fact = self.policy.facts[lookup.fact]
            if lookup.fact == "kind":
                found.add("kind")
            elif lookup.fact in _ENGINE_PREDICATES or (fact.reads == "name" and meets_gaps(self.rule)):
                found.add("action")
            elif fact.reads not in _SAME_IN_ANY_CONTEXT:
                found.add("context")
            if fact.told == "import":
                found.update(("action", "target"))
        return found

    def _body(self, nodes: Sequence[Node], state: State, keep: set[str]) -> State:
        """Conditions inside another. `keep` are the variables that are wanted after them."""
        for index, node in enumerate(nodes):
            state = self._step(node, state, keep | self._uses(tuple(nodes[index + 1 :])))
        return state

    def _step(self, node: Node, state: State, wanted_later: set[str]) -> State:
        bound = dict.fromkeys([*state.bound, *sorted(binds(node))])
        kept = tuple(name for name in bound if name in wanted_later)
        predicate = self.output.new_predicate("step")
        for way in self._ways(node, state, wanted_later):
            self.output.derive(atom_over(predicate, kept, _both(state.doubt, way.doubt)), state.literal, *way.literals)
        return State(atom_over(predicate, kept, DOUBT), kept)

    def _ways(self, node: Node, state: State, wanted_later: set[str]) -> list[Way]:
        inner = node
        if isinstance(node, Not) and len(node.body) == 1:
            [inner] = node.body
        if isinstance(inner, Lookup) and (ways := self._without_asking(inner, state, negated=inner is not node)):
            return ways
        if isinstance(node, Comparison) and comparisons.is_plain_equality(node):
            return comparisons.equality(node, state.bound)

        used = self._uses(node)
        if isinstance(node, Lookup) and not self.memberships.goes_by_names(node):
            used.discard("action")  # a fact is given its arguments, so that many actions share one answer
        keys = tuple(name for name in state.bound if name in used)
        outputs = tuple(sorted((binds(node) & wanted_later) - set(state.bound)))
        need = State(self._need(state, keys), keys, SURE)
        if isinstance(node, Lookup):
            return [Way(MORE, [self._ask(node, need, outputs)])]
        rows = self.output.new_predicate("rows")
        self._derive_rows(node, need, outputs, rows)

        found = atom_over(rows, keys + outputs, MORE)
        if not isinstance(node, Not):
            return [Way(MORE, [found])]
        return [
            Way(SURE, [negation(atom_over(rows, keys, ANYTHING))]),
            Way(MORE, [found, negation(atom_over(rows, keys, SURE))]),
        ]

    def _need(self, state: State, keys: tuple[str, ...]) -> Term:
        """An atom that holds once for each of the keys that a state has reached."""
        if state.literal in self.needs and state.bound == keys:
            return state.literal
        need = atom_over(self.output.new_predicate("need"), keys)
        self.output.derive(need, state.literal)
        self.needs.add(need)
        return need

    def _derive_rows(self, node: Comparison | AnyOf | Not, start: State, outputs: tuple[str, ...], rows: str) -> None:
        """For each key that is needed: the outputs, and a doubt."""
        if isinstance(node, Comparison):
            comparisons.measure(self.output, self._body, node, start, outputs, rows)
            return
        keep = {*start.bound, *outputs}
        branches = node.branches if isinstance(node, AnyOf) else [node.body]
        for *first, last in branches:
            state = self._body(first, start, keep | self._uses(last))
            for way in self._ways(last, state, keep):
                row = atom_over(rows, start.bound + outputs, _both(state.doubt, way.doubt))
                self.output.derive(row, state.literal, *way.literals)

    def _ask(self, lookup: Lookup, start: State, outputs: tuple[str, ...]) -> Term:
        """The atom for each row. Asking in a rule of its own makes clingo call once for each key, and no more."""
        which = (self.number, len(self.queries))
        self.queries.append(Query(lookup, start.bound, outputs))
        key = tuple(map(variable, start.bound))
        reply = self.output.new_predicate("reply")
        self.output.derive(atom(reply, key, atom("@ask", which, key)), start.literal)
        return atom(reply, key, (*map(variable, outputs), MORE))

    def _without_asking(self, lookup: Lookup, state: State, *, negated: bool) -> list[Way] | None:
        """Facts that are in the program before grounding starts need no question."""
        reads = self.policy.facts[lookup.fact].reads
        if reads == "action":
            literal = _about_the_action(lookup)
            return [Way(SURE, [negation(literal) if negated else literal])]
        if reads == "name":
            return self.memberships.ways(lookup, state, negated=negated)
        return None


def _about_the_action(lookup: Lookup) -> Term:
    if lookup.fact == "always":
        return terms.TRUE
    word = str(lookup.constant(0))
    if lookup.fact == "kind":
        return comparison(_KIND, "=", word)
    return atom(_ENGINE_PREDICATES[lookup.fact], ACTION, word)


def _both(one: Term, other: Term) -> Term:
    """Doubts are bits, and `?` is clingo's bitwise or."""
    if one == SURE:
        return other
    if other == SURE:
        return one
    return terms.operation(one, "?", other)
