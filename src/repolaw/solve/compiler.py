"""A rule's conditions to ASP.

Each condition is one step, with a predicate of its own that joins the step before it. That fixes the join order.
A step's last argument is its doubt: 0 while every condition so far is true (see `engine/input.lp`).
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from repolaw.model import limits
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
    Variable,
    binds,
    counts,
    lookups,
    variables,
)
from repolaw.model.doubts import Weight
from repolaw.model.patterns import PACKAGE
from repolaw.model.rules import VERBS, Policy, Rule
from repolaw.solve import families
from repolaw.solve.program import Compiled, Program, Query
from repolaw.solve.terms import UNKNOWN, group, quote, term

VAGUE = Weight.VAGUE.value
_MANY = 1_000_000  # the upper bound of a count that nothing bounds
_ON_ACTION = {"is": "flag", "instructed": "instructed"}
_SCENELESS = ("its arguments", "the decisions", "the name")


def compile_policy(policy: Policy) -> Program:
    in_force = [rule for rule in policy.rules if rule.in_force]
    return Program(
        policy, {rule.id: _Compiler(policy, rule, number).compiled() for number, rule in enumerate(in_force)}
    )


def name_of(variable: str) -> str:
    """A team's variables get a prime, so that they cannot meet the compiler's own."""
    return (
        f"V{variable}" if variable[0] == "_" else f"{variable}'" if variable[0].isupper() else f"The{variable.title()}"
    )


def _atom(predicate: str, names: Sequence[str], *more: str) -> str:
    return f"{predicate}({', '.join([*map(name_of, names), *more])})"


class State(NamedTuple):
    """What holds so far: a literal, the variables that it binds, and its doubt."""

    literal: str
    bound: tuple[str, ...]
    doubt: str = "Doubt"


class _Compiler:
    def __init__(self, policy: Policy, rule: Rule, number: int) -> None:
        self.policy = policy
        self.rule = rule
        self.prefix = f"r{number}"
        self.number = number
        self.lines: list[str] = []
        self.queries: list[Query] = []
        self.bulk: dict[str, Lookup] = {}
        self.stages: list[tuple[int, str]] = []
        self.serial = 0
        self.meets_gaps = not {"keep", "import"}.isdisjoint(rule.kinds)

    def fresh(self, role: str) -> str:
        self.serial += 1
        return f"{self.prefix}_{role}{self.serial}"

    def emit(self, head: str, *body: str) -> None:
        self.lines.append(f"{head} :- {', '.join(body)}.")

    def compiled(self) -> Compiled:
        rule, id = self.rule, quote(self.rule.id)
        self.lines = [
            f"% {id}",
            f"rule({id}, {rule.verb}, {rule.strength}).",
            *families.declarations(rule),
        ]
        self.lines += [f"overrides({id}, {quote(other)})." for other in rule.overrides]
        self.lines += [f"on_trial({id})."] * (rule.status == "under_review")
        if rule.verb in VERBS and not rule.picks:
            self.lines.append(f"sweeps({id}).")
        nodes = [step.node for step in rule.steps]
        if not nodes and rule.verb == "permit":
            self.lines += [f"everywhere({id}, {quote(kind)})." for kind in rule.kinds]
        else:
            shown = [name for name, _ in rule.shown]
            state = self.body(nodes, self.start(nodes), {"action", WHERE, *shown}, top=True)
            where = name_of(WHERE) if WHERE in state.bound else "0"
            self.emit(
                f"holds({id}, TheAction, {where}, {group(list(map(name_of, shown)))}, {state.doubt})", state.literal
            )
        text = "\n".join(self.lines) + "\n"
        return Compiled(text, tuple(self.queries), tuple(self.bulk.items()), tuple(self.stages))

    def start(self, nodes: list[Node]) -> State:
        kinds = "; ".join(map(quote, self.rule.kinds))
        action = "action(TheAction, Whole, {}, TheTarget, TheFile, TheScene)"
        if len(self.rule.kinds) == 1 and "kind" not in self.uses(tuple(nodes)):
            return State(action.format(kinds), tuple(name for name in OWN if name != "kind"), "0")
        self.emit(head := _atom(self.fresh("start"), OWN), action.format("TheKind"), f"TheKind = ({kinds})")
        return State(head, OWN, "0")

    def uses(self, item: object) -> set[str]:
        """The variables of a node, with those that its facts read without naming them."""
        found = variables(item)
        for lookup in lookups(item):
            if lookup.fact in _ON_ACTION or lookup.fact == "kind":
                found.add("kind" if lookup.fact == "kind" else "action")
            elif self.policy.facts[lookup.fact].scope not in _SCENELESS and lookup.fact != "always":
                found.add("scene")
            elif self.meets_gaps and self.policy.facts[lookup.fact].scope == "the name":
                found.add("action")
        return found

    def body(self, nodes: Sequence[Node], state: State, keep: set[str], top: bool = False) -> State:
        for index, node in enumerate(nodes):
            later = keep | self.uses(tuple(nodes[index + 1 :]))
            kept = tuple(name for name in dict.fromkeys([*state.bound, *sorted(binds(node))]) if name in later)
            predicate = self.fresh("step")
            if top:
                self.lines.append(f"% {quote(self.rule.steps[index].text)}")
            for doubt, *literals in self.ways(node, state, later):
                total = "?".join(part for part in (state.doubt, doubt) if part != "0") or "0"
                self.emit(_atom(predicate, kept, total), state.literal, *literals)
            state = State(_atom(predicate, kept, "Doubt"), kept)
            self.stages += [(index, state.literal)] * top
        return state

    def ways(self, node: Node, state: State, later: set[str]) -> list[list[str]]:
        """Each way to pass a step: the doubt that it adds, then its literals."""
        negated = isinstance(node, Not)
        inner = node.body[0] if isinstance(node, Not) and len(node.body) == 1 else node
        if isinstance(inner, Lookup) and (ways := self.direct(inner, state, negated)) is not None:
            return ways
        if isinstance(node, Comparison) and node.operator in ("==", "!=") and not _is_measured(node):
            return _equality(node, state.bound)
        # A fact that is asked for is given its arguments, and never the action: many actions share one answer.
        used = self.uses(node) - {"action"} if isinstance(node, Lookup) else self.uses(node)
        keys = tuple(name for name in state.bound if name in used)
        outputs = tuple(sorted((binds(node) & later) - set(state.bound)))
        self.emit(need := _atom(self.fresh("need"), keys), state.literal)
        start, rows = State(need, keys, "0"), self.fresh("rows")
        if isinstance(node, Lookup):
            self.ask(node, start, outputs, rows)
        elif isinstance(node, Comparison):
            self.measure(node, start, outputs, rows)
        else:
            for branch in node.branches if isinstance(node, AnyOf) else [node.body]:
                end = self.body(branch, start, {*keys, *outputs})
                self.emit(_atom(rows, keys + outputs, end.doubt), end.literal)
        found = _atom(rows, keys + outputs, "More")
        if negated:
            return [["0", f"not {_atom(rows, keys, '_')}"], ["More", found, f"not {_atom(rows, keys, '0')}"]]
        return [["More", found]]

    def direct(self, lookup: Lookup, state: State, negated: bool) -> list[list[str]] | None:
        """Facts that are in the program before grounding starts need no question."""
        sign = "not " * negated
        if lookup.fact == "always":
            return [["0", f"{sign}#true"]]
        if lookup.fact == "kind" or lookup.fact in _ON_ACTION:
            word = quote(str(lookup.arguments[0][0]))
            return [
                [
                    "0",
                    f"{sign}TheKind = {word}"
                    if lookup.fact == "kind"
                    else f"{sign}{_ON_ACTION[lookup.fact]}(TheAction, {word})",
                ]
            ]
        if self.policy.facts[lookup.fact].scope != "the name":
            return None
        subject, second = (*lookup.arguments, Constant(""))[:2]
        free = isinstance(second, Variable) and second.name not in state.bound and lookup.fact != "path.matches"
        if not (
            isinstance(subject, Variable)
            and subject.name in ("target", "file")
            and (free or isinstance(second, Constant))
        ):
            return None
        key = lookup if lookup.fact == "path.matches" else Lookup(lookup.fact, ())
        identity = repr((key.fact, key.arguments[1:])).encode(errors="backslashreplace")
        predicate = f"{'pattern' if key.arguments else 'group'}_{zlib.crc32(identity):08x}{zlib.adler32(identity):08x}"
        self.bulk[predicate] = key
        path = name_of(subject.name)
        if isinstance(second, Variable):
            member = "_" if negated else name_of(second.name)
        else:
            member = '""' if key.arguments else term(str(second[0]))
        known = f"{predicate}({path}, {member})"
        unread = f"{predicate}_unread({path}, {member}, More)"  # by a package that is not read
        if negated:
            outside, unknown = [f"not {known}", f"{path} != {UNKNOWN}"], [str(VAGUE), f"{path} = {UNKNOWN}"]
            if not self.asks_for_packages(lookup):
                return [["0", *outside], unknown]
            is_read = f"not {predicate}_unread({path}, {member}, _)"
            return [["0", *outside, is_read], ["More", *outside, unread], unknown]
        if not free and state.literal.startswith("action("):
            # clingo starts a join from the atom with the most constants. Without these zeros it would go
            # through every action for every rule, and not through the few paths that match.
            self.emit(few := f"{self.fresh('paths')}({path}, 0, 0, 0, 0, 0)", known)
            known = few
        vague = [str(VAGUE), f"{path} = {UNKNOWN}", *([f"{member} = {UNKNOWN}"] if free else [])]
        ways = [["0", known]]
        if self.asks_for_packages(lookup):
            ways.append(["More", unread])
        if not self.meets_gaps:
            return [*ways, vague]
        possible = ["More", f"{predicate}_may(TheAction, {subject.name}, {member}, More)"]
        return [*ways, [*vague, "not gap(TheAction, _)"], possible]

    def asks_for_packages(self, lookup: Lookup) -> bool:
        """Whether a group or a pattern picks the file that is acted on by a `pkg:` name."""
        if self.rule.kinds == ("import",):
            return False
        if lookup.fact == "path.matches":
            return PACKAGE in str(lookup.arguments[1])
        return any(PACKAGE in text for member in self.policy.groups[lookup.fact].members for text in member.patterns)

    def ask(self, lookup: Lookup, start: State, outputs: tuple[str, ...], rows: str) -> None:
        """Asking in a rule of its own makes clingo call once for each key that a rule reaches, and no more."""
        self.queries.append(Query(lookup, start.bound, outputs))
        key, reply = group(list(map(name_of, start.bound))), self.fresh("reply")
        self.emit(f"{reply}({key}, @ask(({self.number}, {len(self.queries) - 1}), {key}))", start.literal)
        self.emit(
            _atom(rows, start.bound + outputs, "More"), f"{reply}({key}, {group([*map(name_of, outputs), 'More'])})"
        )

    def measure(self, node: Comparison, start: State, outputs: tuple[str, ...], rows: str) -> None:
        """Numbers. A count has a lower and an upper bound, and the comparison is tried at each."""
        keys = start.bound
        doubt, usable, gap, may, may_not = (self.fresh(role) for role in ("doubt", "usable", "gap", "may", "may_not"))
        assigns = isinstance(node.left, Variable) and node.left.name not in keys
        whole: Expression = node.right if assigns else Arithmetic("-", node.left, node.right)
        sizes = {
            id(count): (f"Size{index}", self.count(count, start, doubt)) for index, count in enumerate(counts(whole))
        }
        guards: list[str] = []
        value = _arithmetic(whole, sizes, guards, top=not assigns)
        numbers = [f"{name_of(name)} <= {limits.NUMBER}" for name in _operands(whole)]
        self.emit(_atom(usable, keys), start.literal, *numbers)
        corner = [_atom(usable, keys), *(_atom(size, keys, name) for name, size in sizes.values())]
        self.emit(_atom(gap, keys, value), *corner, *guards)
        for murky in ([start.literal, f"not {_atom(usable, keys)}"], *([*corner, f"not {guard}"] for guard in guards)):
            for head in (_atom(may, keys), _atom(may_not, keys), _atom(doubt, keys, str(VAGUE))):
                self.emit(head, *murky)
        one, other = _atom(gap, keys, "Gap"), _atom(gap, keys, "Other")
        if assigns:
            self.emit(_atom(may, keys), one)
            self.emit(_atom(may_not, keys), one, other, "Gap != Other")
        elif node.operator in ("==", "!="):
            equal, unequal = (may, may_not) if node.operator == "==" else (may_not, may)
            self.emit(_atom(equal, keys), one, other, "Gap <= 0", "Other >= 0")
            self.emit(_atom(unequal, keys), one, "Gap != 0")
        else:
            self.emit(_atom(may, keys), one, f"Gap {node.operator} 0")
            self.emit(_atom(may_not, keys), one, f"not Gap {node.operator} 0")
        self.emit(_atom(rows, keys, *["Gap"] * len(outputs), "0"), one, _atom(may, keys), f"not {_atom(may_not, keys)}")
        unsure = (_atom(may, keys), _atom(may_not, keys), _atom(doubt, keys, "Doubt"))
        self.emit(_atom(rows, keys, *[UNKNOWN] * len(outputs), "Doubt"), *unsure)

    def count(self, count: Count, start: State, doubt: str) -> str:
        keys, rows, size = start.bound, self.fresh("counted"), self.fresh("size")
        end = self.body(count.body, start, {*keys, *count.counted})
        self.emit(_atom(rows, keys + count.counted, end.doubt), end.literal)
        row = _atom(rows, keys + count.counted, "Doubt")
        for bound in (_atom(rows, keys + count.counted, "0"), row):
            items = ", ".join(map(name_of, count.counted))
            self.emit(_atom(size, keys, "Size"), start.literal, f"Size = #count {{ {items} : {bound} }}")
        for name in count.counted:
            self.emit(_atom(size, keys, str(_MANY)), row, "Doubt > 0", f"{name_of(name)} = {UNKNOWN}")
        self.emit(_atom(doubt, keys, "Doubt"), row, "Doubt > 0")
        return size


def _is_measured(node: Comparison) -> bool:
    return any(isinstance(side, Arithmetic | Count) for side in (node.left, node.right))


def _plain(side: Expression) -> str:
    return name_of(side.name) if isinstance(side, Variable) else term(str(side[0]))


def _equality(node: Comparison, bound: tuple[str, ...]) -> list[list[str]]:
    left, right = _plain(node.left), _plain(node.right)
    if isinstance(node.left, Variable) and node.left.name not in bound:
        return [["0", f"{left} = {right}"]]
    names = [name_of(name) for name in _operands(Arithmetic("-", node.left, node.right))]
    sure = ["0", *(f"{name} != {UNKNOWN}" for name in names), f"{left} {node.operator.replace('==', '=')} {right}"]
    return [sure, *([str(VAGUE), f"{name} = {UNKNOWN}"] for name in names)]


def _operands(expression: Expression) -> list[str]:
    if isinstance(expression, Arithmetic):
        return _operands(expression.left) + _operands(expression.right)
    return [expression.name] if isinstance(expression, Variable) else []


def _arithmetic(expression: Expression, sizes: dict[int, tuple[str, str]], guards: list[str], top: bool = False) -> str:
    """The term. `guards` gets what must hold for it not to overflow, which clingo would let it do unnoticed."""
    if isinstance(expression, Count):
        return sizes[id(expression)][0]
    if not isinstance(expression, Arithmetic):
        return _plain(expression)
    left, right = (_arithmetic(side, sizes, guards) for side in (expression.left, expression.right))
    if expression.operator == "*":
        guards.append(f"|{left}| <= {2 * limits.NUMBER} / (|{right}| + 1)")
    if not top:
        guards.append(f"|{left} {expression.operator} {right}| <= {limits.NUMBER}")
    return f"({left} {expression.operator} {right})"
