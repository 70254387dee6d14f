"""Two policies' formulas as the facts of `engine/leniency.lp`."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import product
from typing import Literal, NamedTuple

from repolaw.analysis import comparisons, paths
from repolaw.analysis.effects import Effect
from repolaw.analysis.formulas import (
    FALSE,
    NO_GAP,
    SEVERAL_FILES,
    TARGET,
    TODAY,
    UNKNOWN_TARGET,
    And,
    Apply,
    AtLeast,
    Compare,
    Const,
    Excused,
    Formula,
    Holds,
    Neg,
    Or,
    Piece,
    Size,
    Term,
    Var,
    Within,
    all_of,
    atoms_of,
    calls_in,
    is_a_test,
    quantity_of,
)
from repolaw.analysis.implication import Implications
from repolaw.analysis.shapes import place_of
from repolaw.model import patterns
from repolaw.model.actions import FINDING_KINDS, Kind
from repolaw.model.facts import Fact, Known, Reads
from repolaw.model.targets import ancestors, folder_of
from repolaw.model.values import Value, now
from repolaw.solve import terms
from repolaw.solve.compiler import declarations
from repolaw.solve.terms import fact, symbol

Age = Literal["old", "new"]

_SURE: tuple[Reads, ...] = ("action", "name", "decisions", "arguments", "clock")
_NUMBERS = ("number", "duration", "date")
_ALLOWED = Holds("instructed", (Const("allow"),))
_LEFT_FOR_LATER = ("write", "read")  # if a command does not say which file (`nameless` in `engine/bearing.lp`)
_ALWAYS_NAMED = (*FINDING_KINDS, "commit", "merge", "shell", "tool", "finish")


class Stance(NamedTuple):
    """One policy, on one kind of action."""

    effects: Sequence[Effect]
    passed_over: Formula

    @property
    def meanings(self) -> set[tuple[str, Hashable]]:
        """Each after its rule's id."""
        return {(each.rule.id, each.meaning) for each in self.effects}

    @property
    def atoms(self) -> set[Formula]:
        found = set(atoms_of(self.passed_over))
        for effect in self.effects:
            found.update(atoms_of(effect.condition), atoms_of(effect.accepts_gaps))
        return found


class Encoding:
    def __init__(self, kind: Kind, stances: Mapping[Age, Stance], facts: Mapping[str, Fact], home: str) -> None:
        self.kind = kind
        self.facts = facts
        self.lines: list[str] = []
        self.numbers: dict[Formula, int] = {}
        self.atoms: list[Formula] = []
        self.tests: dict[Term, list[Formula]] = {}  # by the quantity that they ask about

        has_gaps = any(each.accepts_gaps != FALSE for stance in stances.values() for each in stance.effects)
        for age, stance in stances.items():
            self._add_stance(age, stance, has_gaps=has_gaps)
        self._number(SEVERAL_FILES)
        self.lines.append(fact("allowed", self._number(_ALLOWED)))
        doubt = "deferred" if kind in _LEFT_FOR_LATER else "undecided"
        self.lines.append(fact("unknown_target", self._number(UNKNOWN_TARGET), symbol(doubt)))
        for index, quantity in enumerate(self.tests):
            self._add_quantity(index, quantity)
        self._add_folders()
        self._add_implications(Implications(facts, home), changed=stances["old"].atoms ^ stances["new"].atoms)

    def _add_stance(self, age: Age, stance: Stance, *, has_gaps: bool) -> None:
        self.lines.append(fact("passed_over", symbol(age), self._number(stance.passed_over)))
        for rule, condition, accepts_gaps in stance.effects:
            if has_gaps and rule.verb != "permit":
                condition = all_of([condition, NO_GAP])
            overrides = tuple(f"{age} {other}" for other in rule.overrides)
            rule = rule._replace(id=f"{age} {rule.id}", overrides=overrides)
            self.lines += declarations(rule)
            self.lines.append(fact("effect", symbol(age), rule.id, self._number(condition), self._number(accepts_gaps)))

    def _number(self, formula: Formula) -> int:
        if formula in self.numbers:
            return self.numbers[formula]
        number = self.numbers[formula] = len(self.numbers)
        if isinstance(formula, And | Or):
            self.lines.append(fact("all_of" if isinstance(formula, And) else "any_of", number))
            self.lines += [fact("joins", number, self._number(part)) for part in formula.parts]
        elif isinstance(formula, Neg):
            self.lines.append(fact("opposite", number, self._number(formula.part)))
        elif is_a_test(formula):
            self.tests.setdefault(quantity_of(formula), []).append(formula)
        else:
            self.atoms.append(formula)
            self.lines.append(fact("atom", number, _cost(formula)))
            self.lines += self._doubts(formula, terms.atom("atom", number))
        return number

    def _doubts(self, piece: Piece, name: terms.Term) -> Iterator[str]:
        if piece == NO_GAP:
            yield fact("never_false", name)
        if self.kind not in _ALWAYS_NAMED and TARGET in piece.walk():
            yield fact("is_about_the_target", name)
        read = self._facts_in(piece)
        is_calculated = any(map(_takes_numbers, piece.walk()))
        if piece == NO_GAP or is_calculated or any(each.reads not in _SURE or each.undecided for each in read):
            yield fact("may_be_undecided", name)
        for needed in self._needs(piece):
            yield fact("needs", name, needed)
        if len({each.known for each in read if each.reads not in _SURE}) > 1:
            yield fact("is_mixed", name)

    def _facts_in(self, piece: Piece) -> list[Fact]:
        return [self.facts[name] for name, _ in calls_in(piece) if name in self.facts]

    def _needs(self, piece: Piece) -> set[Known]:
        """What a stage may lack, and so leave the piece to a later one. With no command, a fact about it is false."""
        return {each.known for each in self._facts_in(piece)} - {"always", "in-a-command"}

    def _type_of(self, quantity: Term) -> str:
        if isinstance(quantity, Apply) and quantity.function in self.facts:
            return self.facts[quantity.function].parameters[-1].type
        if isinstance(quantity, Size):
            return "number"
        if quantity == TODAY:
            return "date"
        return "any"

    def is_a_number(self, quantity: Term) -> bool:
        return self._type_of(quantity) in _NUMBERS

    def _add_quantity(self, index: int, quantity: Term) -> None:
        values = self._values_of(quantity)
        self.lines += [fact("may_be", index, value, rank) for rank, value in enumerate(values)]
        for test in self.tests[quantity]:
            number = self.numbers[test]
            self.lines.append(fact("tests", number, index))
            if isinstance(test, Compare) and isinstance(test.right, Const):
                self.lines += _results(number, index, test.sign, test.right.value, values)
            else:
                self.lines.append(fact("has_value", number, index))
        if isinstance(quantity, Apply) and quantity != TODAY:
            self.lines.append(fact("may_lack_a_value", index))
        self.lines += self._doubts(quantity, terms.atom("quantity", index))

    def _values_of(self, quantity: Term) -> list[Value]:
        """One for each case that its tests can tell apart, the plainest first."""
        compared = [test.right for test in self.tests[quantity] if isinstance(test, Compare)]
        values = comparisons.telling_values(
            [each.value for each in compared if isinstance(each, Const)],
            is_a_number=self.is_a_number(quantity),
            is_a_size=self._type_of(quantity) == "number",
        )
        if quantity == TODAY:
            values = [now(), *(value for value in values if isinstance(value, int) and value > now())]
        return sorted(set(values), key=lambda value: (value != comparisons.ANOTHER_TEXT, _plainness(value)))

    def _add_folders(self) -> None:
        """Most of what is so of names follows from their first folders. `names.py` finds the rest when it matters."""
        for atom in filter(paths.is_one_pattern, self.atoms):
            assert isinstance(atom, Within)
            assert isinstance(atom.path, Var)
            [pattern] = atom.listed
            folder = patterns.beginning(pattern)
            for each in ancestors(folder)[:-1]:
                self.lines.append(fact("lies_in", self.numbers[atom], atom.path.name, folder_of(each), each))
            if folder and pattern.lstrip("/") == f"{folder}/":
                self.lines.append(fact("is_all_of", self.numbers[atom], atom.path.name, folder))

    def _add_implications(self, implications: Implications, changed: set[Formula]) -> None:
        """Only those that involve a changed atom, as the others seldom help. Single patterns are left to `names.py`."""
        atoms = [atom for atom in self.atoms if not paths.is_one_pattern(atom)]
        for first, second in product([atom for atom in atoms if atom in changed], atoms):
            for one, other in ((first, second), (second, first)):
                if one != other and implications.implies(one, other):
                    self.lines.append(fact("implies", self.numbers[one], self.numbers[other]))
                    if self._may_wait_longer(one, other):
                        self.lines.append(fact("may_wait_longer", self.numbers[one], self.numbers[other]))

    def _may_wait_longer(self, one: Formula, other: Formula) -> bool:
        """Whether the other may be left to a later stage, where the one is undecided at this."""
        denies = any(isinstance(piece, Neg | AtLeast) for piece in other.walk())
        return denies and not self._needs(other) <= self._needs(one)


def _takes_numbers(piece: Piece) -> bool:
    """Such a piece is undecided if it is given text."""
    if isinstance(piece, Compare):
        return piece.sign not in ("==", "!=")
    return isinstance(piece, Apply) and piece.function in ("+", "-", "*")


def _results(test: int, quantity: int, sign: str, constant: Value, values: list[Value]) -> Iterator[str]:
    if sign == "==":
        values = [constant]
    for value in values:
        result = comparisons.holds(sign, value, constant)
        if result is not False:
            yield fact("true_at" if result else "undecided_at", test, quantity, value)


def _plainness(value: Value) -> tuple[int, str]:
    if isinstance(value, int):
        return abs(value), ""
    return len(value), value


def _cost(atom: Formula) -> int:
    """How far-fetched it is, and how hard to bring about."""
    if atom == NO_GAP:
        return 0
    if atom in (SEVERAL_FILES, UNKNOWN_TARGET, _ALLOWED) or isinstance(atom, Excused):
        return 20
    if isinstance(atom, Within):
        return 1 if place_of(atom.listed[0]) == "inside" else 2
    return min(10, sum(isinstance(piece, Holds) for piece in atom.walk()) + 1)
