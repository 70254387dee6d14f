"""Whether rules can bear together in some state of the world, whatever the repository holds today."""

import operator
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from repolaw.model import shipped
from repolaw.model.conditions import (
    OWN,
    AnyOf,
    Comparison,
    Constant,
    Count,
    Lookup,
    Node,
    Not,
    Step,
    Variable,
    lookups,
    variables,
)
from repolaw.model.rules import Fact
from repolaw.model.values import Value, shown
from repolaw.solve import grounding
from repolaw.solve.terms import quote, term

_TESTS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_PRIME = "'"
STATIC = ("the action", "the name", "the decisions", "its arguments")


class Witness(NamedTuple):
    supposing: list[str]
    is_sure: bool  # False if it takes two facts of one name as independent, which they may not be


def is_static(node: Node, facts: dict[str, Fact]) -> bool:
    """Whether the action's name and the team's decisions settle it."""
    return all(facts[each.fact].scope in STATIC and each.fact not in ("now", "instructed") for each in lookups(node))


class _Formulas:
    def __init__(self, facts: dict[str, Fact]) -> None:
        self.facts = facts
        self.lines: list[str] = []
        self.atoms: dict[str, Lookup | None] = {}
        self.tests: dict[str, list[tuple[str, str, Constant]]] = {}
        self.names: dict[str, str] = {}
        self.unbound: set[str] = set()  # the variables that no fact binds, which are names for other values
        self.mark = ""  # keeps one rule's variables apart from another's of the same name
        self.size = 0

    def join(self, how: str, parts: Sequence[str]) -> str:
        self.size += 1
        self.lines += [f"{how}({self.size}).", *(f"part({self.size}, {part})." for part in parts)]
        return str(self.size)

    def spelt(self, item: Any) -> str:
        """The same words for the same thing in any rule: helpers give way to the facts whose values they name."""
        if isinstance(item, Variable):
            name = re.sub(r"^_\d+_?", "", item.name)
            return self.names.get(item.name, name + self.mark * (name not in OWN) if name else "_")
        if isinstance(item, Count):
            self.names |= {name: "X" + "'" * number for number, name in enumerate(item.counted)}
            return f"count({', '.join(self.names[name] for name in item.counted)} where {self.spelt(item.body)})"
        if isinstance(item, Lookup):
            given = item.arguments[: len(item.arguments) - self.facts[item.fact].valued]
            return item.fact + f"({', '.join(map(self.spelt, given))})" * bool(given)
        if isinstance(item, Constant) or not isinstance(item, tuple):
            return str(item[0] if isinstance(item, Constant) else item)
        name = type(item).__name__.lower().replace("tuple", "")
        return f"{name}({' '.join(map(self.spelt, item))})" if name else " ".join(map(self.spelt, item))

    def rule(self, steps: Sequence[Step], mark: str) -> str:
        nodes = tuple(step.node for step in steps)
        self.names, self.mark = {}, mark
        self.unbound = variables(nodes) - variables(tuple(lookups(nodes))) - set(OWN)
        for lookup in lookups(nodes):
            if self.facts[lookup.fact].valued and isinstance(value := lookup.arguments[-1], Variable):
                self.names[value.name] = self.spelt(lookup)
        return self.body(nodes)

    def body(self, nodes: Sequence[Node]) -> str:
        return self.join("all_of", [formula for node in nodes if (formula := self.formula(node))])

    def formula(self, node: Node) -> str | None:
        if isinstance(node, Not):
            return self.join("none_of", [self.body(node.body)])
        if isinstance(node, AnyOf):
            return self.join("any_of", [self.body(branch) for branch in node.branches])
        if isinstance(node, Lookup) and self.facts[node.fact].valued:
            value = node.arguments[-1]
            return None if isinstance(value, Variable) else self.test(self.spelt(node), "==", Constant(value[0]))
        if isinstance(node, Comparison):
            for one, sign, other in (
                (node.left, node.operator, node.right),
                (node.right, _MIRRORED.get(node.operator, node.operator), node.left),
            ):
                if isinstance(other, Constant) and not isinstance(one, Constant):
                    return self.test(self.spelt(one), sign, other) if one != Variable("where") else None
            is_named = not isinstance(node.right, Variable) or node.right.name in self.names
            if (
                node.operator == "=="
                and isinstance(node.left, Variable)
                and node.left.name in self.unbound
                and is_named
            ):
                self.names[node.left.name] = self.spelt(node.right)
                return None
            text = f"{self.spelt(node.left)} {node.operator} {self.spelt(node.right)}"
        else:
            text = self.spelt(node)
        self.atoms[text] = node if isinstance(node, Lookup) else None
        self.lines.append(f"free({quote(text)}).")
        return quote(text)

    def test(self, quantity: str, sign: str, constant: Constant) -> str:
        self.size += 1
        self.tests.setdefault(quantity, []).append((str(self.size), sign, constant))
        return str(self.size)

    def quantities(self) -> list[str]:
        lines = []
        for quantity, tests in self.tests.items():
            constants = [constant.value for _, _, constant in tests if not isinstance(constant.value, tuple)]
            values: set[Value] = {*constants, "something else"}
            if all(isinstance(each, int) for each in constants):
                values = {int(each) + step for each in constants for step in (-1, 0, 1) if int(each) + step >= 0}
            for value in values:
                lines.append(f"may_be({quote(quantity)}, {term(value)}).")
                comparable = [
                    (f, sign, c.value) for f, sign, c in tests if sign in ("==", "!=") or type(c.value) is type(value)
                ]
                lines += [
                    f"true_at({f}, {quote(quantity)}, {term(value)})."
                    for f, sign, c in comparable
                    if _TESTS[sign](value, c)
                ]
        return lines


def witness(
    facts: dict[str, Fact], wanted: Sequence[Sequence[Step]], unwanted: Sequence[Sequence[Step]] = ()
) -> Witness | None:
    formulas = _Formulas(facts)
    for word, rules in (("wanted", wanted), ("unwanted", unwanted)):
        for number, steps in enumerate(rules):
            formulas.lines.append(f"{word}({formulas.rule(steps, _PRIME * number)}).")
    answer = grounding.search("\n".join([shipped.read("engine/possible.lp"), *formulas.lines, *formulas.quantities()]))
    if answer is None:
        return None
    open_atoms = {text: each for text, each in formulas.atoms.items() if each is None or not is_static(each, facts)}
    true = [text for [text] in answer.get("supposed", ()) if open_atoms.get(text)]
    for quantity, value in answer.get("value", ()):
        true += [f"{quantity} is {shown(value, formulas.tests[quantity][0][2].type)}"] * (
            quantity not in ("target", "file")
        )
    names = [each.fact if each else "" for each in open_atoms.values()]
    return Witness(sorted(true), len(set(names)) == len(names))
