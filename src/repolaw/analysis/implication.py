"""Whether one formula implies another, by what is cheap to see. A no means only that it was not seen."""

from collections.abc import Mapping

from repolaw.analysis import comparisons, shapes
from repolaw.analysis.formulas import (
    And,
    AtLeast,
    Compare,
    Const,
    Excused,
    Exists,
    Formula,
    HasValue,
    Holds,
    Neg,
    Or,
    Patterns,
    Term,
    Within,
)
from repolaw.analysis.lookups import grows_with
from repolaw.analysis.shapes import Shape
from repolaw.model import patterns
from repolaw.model.facts import Fact, Parameter
from repolaw.model.values import Value


class Implications:
    def __init__(self, facts: Mapping[str, Fact], home: str) -> None:
        self.facts = facts
        self.home = home
        self._known: dict[tuple[Formula, Formula], bool] = {}

    def implies(self, one: Formula, other: Formula) -> bool:
        if (one, other) not in self._known:
            self._known[one, other] = one == other or self._implies(one, other)
        return self._known[one, other]

    def _implies(self, one: Formula, other: Formula) -> bool:
        """For an `exists` in `other`, the only value that is tried is the variable of the same name in `one`."""
        if isinstance(one, Or):
            return all(self.implies(part, other) for part in one.parts)
        if isinstance(other, And):
            return all(self.implies(one, part) for part in other.parts)
        if isinstance(one, Exists):
            return other.free.isdisjoint(one.bound) and self.implies(one.body, other)
        if isinstance(one, AtLeast) and not isinstance(other, AtLeast | Or):
            return self.implies(Exists(one.size.bound, one.size.body), other)
        if isinstance(other, Exists) and self.implies(one, other.body):
            return True
        if isinstance(one, And) and any(self.implies(part, other) for part in one.parts):
            return True
        if isinstance(other, Or):
            return any(self.implies(one, part) for part in other.parts)
        return self._implies_its_like(one, other)

    def _implies_its_like(self, one: Formula, other: Formula) -> bool:
        match one, other:
            case Neg(), Neg():
                return self.implies(other.part, one.part)
            case AtLeast(), AtLeast() if one.number >= other.number and one.size.bound == other.size.bound:
                return self.implies(one.size.body, other.size.body)
            case Excused(), Excused():
                is_alike = (one.by, one.rule, one.matches) == (other.by, other.rule, other.matches)
                return is_alike and one.entries <= other.entries
            case Compare(), HasValue():
                return one.left == other.term
            case Compare(sign, left, Const(bound)), Compare(other_sign, other_left, Const(other_bound)):
                return left == other_left and _bound_implies(sign, bound, other_sign, other_bound)
            case Within(), Within():
                return one.path == other.path and self._patterns_imply(one, other)
            case Holds(), Holds():
                return self._fact_implies(one, other)
        return False

    def _patterns_imply(self, one: Within, other: Within) -> bool:
        def lies_within(narrow: tuple[str, ...], wide: tuple[str, ...]) -> bool:
            return narrow == wide or shapes.list_lies_within("path", narrow, wide, self.home)

        is_as_early = all(any(lies_within(theirs, own) for own in one.earlier) for theirs in other.earlier)
        return is_as_early and lies_within(one.listed, other.listed)

    def _fact_implies(self, one: Holds, other: Holds) -> bool:
        if (one.fact, one.setting) != (other.fact, other.setting) or not one.cuts >= other.cuts:
            return False
        if one.fact not in self.facts or not set(one.captures) >= set(other.captures):
            return False
        fact = self.facts[one.fact]
        for parameter, narrow, wide in zip(fact.parameters, one.arguments, other.arguments, strict=True):
            if narrow != wide and (other.captures or not self._is_narrower(fact, parameter, narrow, wide)):
                return False
        return True

    def _is_narrower(self, fact: Fact, parameter: Parameter, narrow: Term, wide: Term) -> bool:
        if not grows_with(fact, parameter):
            return False
        match narrow, wide:
            case Const(), Const() if parameter.type == "regex":
                regexes = str(narrow.value), str(wide.value)
                if fact.reads == "change" and not all(map(shapes.keeps_to_one_line, regexes)):
                    return False  # the wider one's match might lie on other lines than those that changed
                return shapes.lies_within(*(Shape("search", regex) for regex in regexes))
            case Patterns(), Patterns() if parameter.type == "words":
                return _commands_lie_within(narrow.listed, wide.listed)
            case Patterns(), Patterns() if parameter.type == "glob":
                return shapes.list_lies_within("glob", narrow.listed, wide.listed, self.home)
            case Patterns(), Patterns():
                return shapes.list_lies_within("path", narrow.listed, wide.listed, self.home)
        return False


def _bound_implies(sign: str, bound: Value, other_sign: str, other_bound: Value) -> bool:
    for value in comparisons.telling_values([bound, other_bound], is_a_number=False, is_a_size=False):
        first = comparisons.holds(sign, value, bound)
        second = comparisons.holds(other_sign, value, other_bound)
        if first is not False and second not in (first, True):
            return False
    return True


def _commands_lie_within(narrow: tuple[str, ...], wide: tuple[str, ...]) -> bool:
    """A program that is named alone has fewer spellings (`model/spellings.py`), so it takes in no subcommand."""
    if any(each.startswith("!") or not each.strip() for each in (*narrow, *wide)):
        return False
    newly_alone = [each for each in wide if len(each.split()) == 1 and each not in narrow]
    programs = [each.split()[0] for each in narrow]
    if any(name in program or patterns.matches_name([program], name) for name in newly_alone for program in programs):
        return False
    return all(any(_starts_with(each, start) for start in wide) for each in narrow)


def _starts_with(command: str, start: str) -> bool:
    """A choice in braces may hold spaces."""
    if "{" in start:
        return command == start
    return command.split()[: len(start.split())] == start.split()
