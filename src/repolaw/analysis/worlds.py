"""The search for a world in which one policy is more lenient than the other. `engine/leniency.lp` defines it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from repolaw.analysis.automata import TooHardError
from repolaw.analysis.encoding import Age, Encoding, Stance
from repolaw.analysis.formulas import Compare, Const, Formula, Term, is_a_test
from repolaw.analysis.names import Clash, Names
from repolaw.model import limits
from repolaw.model.actions import Kind
from repolaw.model.facts import Fact
from repolaw.model.values import Value
from repolaw.solve import solver, terms
from repolaw.solve.terms import fact, symbol


class World(NamedTuple):
    kind: Kind
    truths: dict[Formula, bool]  # of each atom that is decided
    values: dict[Term, Value]  # of each quantity that has one which matters
    taking_part: dict[Age, list[str]]  # the rules that bear, or may

    @property
    def true_atoms(self) -> list[Formula]:
        return [atom for atom, is_true in self.truths.items() if is_true]


class Search:
    def __init__(self, kind: Kind, stances: Mapping[Age, Stance], facts: Mapping[str, Fact], home: str) -> None:
        self.encoding = Encoding(kind, stances, facts, home)
        self.names = Names(kind, home)
        self._clashes: list[str] = []  # the worlds that no name fits, as constraints

    def worlds(self, lenient: Age) -> Iterator[World]:
        """The plainest first, and then others that do without something of it. If there is none, that is a proof."""
        lines = [*self.encoding.lines, *self._clashes, fact("lenient", symbol(lenient))]
        search = solver.Search(solver.assemble(["input.lp", "verdicts.lp", "leniency.lp"], lines))
        for _ in range(limits.SEARCH_ROUNDS):
            try:
                answer = search.best()
            except solver.GaveUpError:
                break
            if answer is None:
                return
            world = self._world(answer)
            if clashes := list(map(self._ruled_out, self.names.clashes(world.truths, world.values))):
                self._clashes += clashes
                search.add(clashes)
            else:
                yield world
                search.add([self._ruled_out(_what_it_takes(world))])
        raise TooHardError

    def _ruled_out(self, clash: Clash) -> str:
        numbers = self.encoding.numbers
        literals = [terms.atom("true" if is_true else "false", numbers[atom]) for atom, is_true in clash.items()]
        return terms.constraint(terms.TRUE, *literals)

    def _world(self, answer: solver.Atoms) -> World:
        encoding = self.encoding
        decided = {number: False for [number] in answer.get("false", ())}
        decided |= {number: True for [number] in answer.get("true", ())}
        atoms = [*encoding.atoms, *(test for tests in encoding.tests.values() for test in tests)]
        truths = {atom: decided[encoding.numbers[atom]] for atom in atoms if encoding.numbers[atom] in decided}
        quantities = list(encoding.tests)
        values = {}
        for index, value in answer.get("value", ()):
            quantity = quantities[index]
            is_named = truths.get(Compare("==", quantity, Const(value)), False)
            if is_named or (isinstance(value, int) and encoding.is_a_number(quantity)):
                values[quantity] = value
        taking_part: dict[Age, list[str]] = {"old": [], "new": []}
        for age, id in answer.get("takes_part", ()):
            taking_part[age].append(id.removeprefix(f"{age} "))
        return World(encoding.kind, truths, values, taking_part)


def _what_it_takes(world: World) -> Clash:
    """Its true atoms, and how each comparison comes out."""
    needed = {atom: True for atom in world.true_atoms if not is_a_test(atom)}
    for atom, is_true in world.truths.items():
        if isinstance(atom, Compare) and is_a_test(atom):
            needed[atom] = is_true
    return needed
