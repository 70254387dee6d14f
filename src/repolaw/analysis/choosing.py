"""A world's atoms as plain wishes, and a value for each term in them that meets as many of them as it can."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import Literal

from repolaw.analysis import comparisons
from repolaw.analysis.automata import TooHardError
from repolaw.analysis.formulas import (
    CAPTURED_MEMBER,
    TARGET,
    UNKNOWN_TARGET,
    And,
    Apply,
    AtLeast,
    Compare,
    Const,
    Exists,
    Formula,
    Holds,
    Neg,
    Or,
    Patterns,
    Piece,
    Term,
    Var,
    Within,
    renamed,
)
from repolaw.analysis.shapes import Shape, choices_of, names_at, place_of, text_that_fits, with_what_takes_them_back
from repolaw.analysis.worlds import World
from repolaw.languages.registry import LANGUAGES
from repolaw.model.actions import KINDS_WITH_A_FILE
from repolaw.model.targets import UNKNOWN
from repolaw.model.values import PLACEHOLDER, Value, as_value

_MOST_COPIES = 30
_TIDY_PATH = Shape("whole", r"/?(\.?\w[\w.-]*/)*(\.\w+|\w[\w-]*(\.[\w-]+)*)")
_TIDY_PACKAGE = Shape("whole", r"pkg:[\w@][\w./@-]*\w|pkg:\w")
_TIDY_TEXT = Shape("whole", r"\S([^\n]*\S)?")
_WITH_AN_ENDING = Shape("whole", r".*\w\.\w+")
_IN_PLAIN_FOLDERS = Shape("whole", r"(\.github/)?([^./]*/)*[^/]*")
_TEST_NAME = Shape("whole", r"(.*/)?(test_\w+\.py|\w+_test\.go|\w+\.test\.\w+)")
_PASSED_THROUGH = ("as an argument", "spelt plainly", "lower", "text")


class Wishes:
    """What is to be true, and what false. Where there are alternatives, `choice` says which to take."""

    def __init__(self, world: World, choice: int) -> None:
        self.true: list[Formula] = []
        self.false = [atom for atom, is_true in world.truths.items() if not is_true]
        self.choice = choice
        self._numbers = count(1)
        for atom in world.true_atoms:
            self._add(atom)

    def _add(self, formula: Formula) -> None:
        match formula:
            case And():
                for part in formula.parts:
                    self._add(part)
            case Or() if formula.parts:
                self._add(formula.parts[min(self.choice, len(formula.parts) - 1)])
            case Exists():
                self._add(self._with_new(formula.bound, formula.body))
            case AtLeast():
                if formula.number <= _MOST_COPIES:
                    for _ in range(formula.number):
                        self._add(self._with_new(formula.size.bound, formula.size.body))
            case Neg(Or() as inner):
                self.false += inner.parts
            case Neg():
                self.false.append(formula.part)
            case _:
                self.true.append(formula)

    def _with_new(self, variables: tuple[Var, ...], body: Formula) -> Formula:
        return renamed(body, {each: Var(each.name, next(self._numbers)) for each in variables})


class Values:
    def __init__(self, world: World, wishes: Wishes, home: str, paths: set[Term], ending: str) -> None:
        """`paths` are the terms that stand for files, and `ending` is the one to prefer for them."""
        self.wishes = wishes
        self.home = home
        self.paths = paths
        self.ending = ending
        self.packages: set[Term] = set()  # the terms that may stand for a package
        for wish in wishes.true:
            if isinstance(wish, Holds) and wish.fact.startswith("imports"):
                self.packages.add(wish.arguments[-1])
        if world.kind in KINDS_WITH_A_FILE:
            self.packages.add(TARGET)
        self.chosen: dict[Term, Value] = dict(world.values)
        if world.truths.get(UNKNOWN_TARGET):
            self.chosen[TARGET] = UNKNOWN
        self._underway: set[Term] = set()
        self._made_up = count(1)

    def text(self, term: Term) -> str:
        return str(self.value(term))

    def value(self, term: Term) -> Value:
        if isinstance(term, Const):
            return term.value
        if term in self._underway:
            return "a"
        if term not in self.chosen:
            self._underway.add(term)
            self.chosen[term] = self._choose(term)
            self._underway.remove(term)
        return self.chosen[term]

    def _choose(self, term: Term) -> Value:
        match term:
            case Apply("template", (Const(text), *parts)):
                supply = iter(parts)
                return PLACEHOLDER.sub(lambda _: self.text(next(supply)), str(text))
            case Apply(function, (inner,)) if function in _PASSED_THROUGH:
                return self.value(inner)
            case Apply("path.folder", (path,)):
                return self.text(path).rpartition("/")[0] or "."
        for wish in self.wishes.true:
            if isinstance(wish, Holds) and (value := self._captured(term, wish)) is not None:
                return value
            if isinstance(wish, Compare) and _unwrapped(wish.left) == term and isinstance(wish.right, Const):
                near = comparisons.telling_values([wish.right.value], is_a_number=True, is_a_size=True)
                if wish.sign == "!=":
                    return self._another_word()
                if fitting := [each for each in near if comparisons.holds(wish.sign, each, wish.right.value)]:
                    return fitting[0]
        return as_value(self._fitting_text(term))

    def _captured(self, term: Term, wish: Holds) -> Value | None:
        for group, variable in wish.captures:
            if variable == term and wish.fact.startswith(("text.", "matches", "command.matches")):
                text = self.text(wish.arguments[0]) if wish.fact == "matches" else self.match_for(wish)
                found = re.search(self.regex(wish.arguments[-1]), text, re.MULTILINE)
                if not found:
                    return "a"
                return as_value(found[group] or "")
        return None

    def regex(self, term: Term) -> str:
        if isinstance(term, Apply) and term.function == "as an argument":
            return self.regex(term.arguments[0])
        if isinstance(term, Apply) and term.function == "template":
            supply = iter(term.arguments[1:])
            return PLACEHOLDER.sub(lambda _: re.escape(self.text(next(supply))), self.text(term.arguments[0]))
        return self.text(term)

    def match_for(self, wish: Holds) -> str:
        """Text that the fact's regular expression finds, and none that should find nothing in the same place."""
        rivals = [each for each in self.wishes.false if isinstance(each, Holds) and each.fact == wish.fact]
        unwanted = [each.arguments[-1] for each in rivals if each.arguments[:-1] == wish.arguments[:-1]]
        return _first_text(
            [[Shape("search", self.regex(wish.arguments[-1]))]],
            [Shape("search", str(each.value)) for each in unwanted if isinstance(each, Const)],
        )

    def _another_word(self) -> str:
        return "a" * next(self._made_up)

    def _fitting_text(self, term: Term) -> str:
        wanted = [shape for wish in self.wishes.true for shape in self._wanted(term, wish)]
        unwanted = [shape for wish in self.wishes.true for shape in self._taken_back(term, wish)]
        unwanted += [shape for wish in self.wishes.false for shape in self._unwanted(term, wish)]
        if isinstance(term, Patterns):
            pattern, taken_back = with_what_takes_them_back(term.listed)[0]
            sort: Literal["path", "glob"] = "path" if term in self.paths else "glob"
            wanted.append(Shape(sort, pattern, self.home))
            unwanted += [Shape(sort, each, self.home) for each in taken_back]
        elif isinstance(term, Var):  # two variables should get two values
            others = (self.chosen[each] for each in self.chosen if isinstance(each, Var))
            unwanted += [Shape("whole", re.escape(str(value))) for value in others]
        if term not in self.paths and not any(shape.sort == "path" for shape in wanted):
            return _first_text([[*wanted, _TIDY_TEXT], wanted], unwanted)
        return self._fitting_path(term, wanted, unwanted)

    def _fitting_path(self, term: Term, wanted: list[Shape], unwanted: list[Shape]) -> str:
        """A file answers to a package's name if its path spells it."""
        packages = [shape for shape in wanted if shape.sort == "path" and place_of(shape.text) == "package"]
        wanted = [shape for shape in wanted if shape not in packages]
        if packages:
            package = _first_text([[*packages, _TIDY_PACKAGE], packages], unwanted)
            if not wanted and term in self.packages:
                return package
            wanted.append(Shape("whole", re.escape(package.removeprefix("pkg:").replace(".", "/")) + r"(/\w+)?\.py"))
        start = next((shape for shape in wanted if shape.sort == "path"), Shape("path", "*"))
        wanted += names_at(start)
        preferred = Shape("whole", rf".*\w{re.escape(self.ending)}")
        plainly: tuple[list[Shape], ...] = (
            [preferred, _IN_PLAIN_FOLDERS],
            [_WITH_AN_ENDING, _IN_PLAIN_FOLDERS],
            [preferred],
            [_WITH_AN_ENDING],
            [],
        )
        tries = [[*wanted, _TIDY_PATH, *more] for more in plainly]
        return _first_text([*tries, wanted], unwanted)

    def _wanted(self, term: Term, wish: Formula) -> Iterator[Shape]:
        match wish:
            case Within(path, listed) if path == term and (ways := with_what_takes_them_back(listed)):
                pattern, _ = ways[0]
                yield Shape("path", pattern, self.home)
            case Holds("matches", (text, regex)) if _unwrapped(text) == term:
                yield Shape("search", self.regex(regex))
            case Holds("name.matches" | "ref.matches", (name, Patterns(listed))) if _unwrapped(name) == term:
                yield Shape("glob", _first_pattern(listed))
            case Holds("file.is_test", (path,)) if path == term:
                yield _TEST_NAME
            case Holds(fact, (path, Patterns(listed), member)) if fact == CAPTURED_MEMBER and path == term:
                pattern = _first_pattern(listed)
                yield Shape("path", re.sub(r"\{\w+\}", lambda _: self.text(member), pattern), self.home)
            case Compare("==", Apply("file.language", (path,)), Const(name)) if path == term:
                endings = [ending for language in LANGUAGES if language.name == name for ending in language.endings]
                yield Shape("whole", f".*{re.escape(endings[0])}")
            case Compare("==", Apply("path.name", (path,)), Const(name)) if path == term:
                yield Shape("whole", f"(.*/)?{re.escape(str(name))}")
            case Compare("==", Apply("path.folder", (path,)), Const(folder)) if path == term:
                yield Shape("whole", re.escape(f"{folder}/").removeprefix(r"\./") + "[^/]+")

    def _taken_back(self, term: Term, wish: Formula) -> Iterator[Shape]:
        if isinstance(wish, Within) and wish.path == term and (ways := with_what_takes_them_back(wish.listed)):
            earlier = [choice for listed in wish.earlier for takes_back, choice in choices_of(listed) if not takes_back]
            _, later = ways[0]
            yield from (Shape("path", each, self.home) for each in (*later, *earlier))

    def _unwanted(self, term: Term, wish: Formula) -> Iterator[Shape]:
        match wish:
            case Compare("==", left, Const(value)) if _unwrapped(left) == term:
                yield Shape("whole", re.escape(str(value)))
            case Within(path, listed) if path == term:
                yield from (Shape("path", pattern, self.home) for pattern, _ in with_what_takes_them_back(listed))
            case _ if not any(map(_is_a_template, wish.walk())):
                yield from self._wanted(term, wish)


def _first_pattern(listed: tuple[str, ...]) -> str:
    pattern, _ = with_what_takes_them_back(listed)[0]
    return pattern


def _is_a_template(piece: Piece) -> bool:
    return isinstance(piece, Apply) and piece.function == "template"


def _unwrapped(term: Term) -> Term:
    while isinstance(term, Apply) and term.function in _PASSED_THROUGH:
        term = term.arguments[0]
    return term


def _first_text(tries: list[list[Shape]], unwanted: list[Shape]) -> str:
    """By the first of these sets of shapes that has one. It is only a draft, so in the end anything will do."""
    for avoided in (unwanted, []):
        for wanted in tries:
            with suppress(TooHardError, re.error):
                if (text := text_that_fits(wanted, avoided)) is not None:
                    return text
    return "a"
