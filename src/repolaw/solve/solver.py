"""Runs clingo."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from repolaw.model import shipped
from repolaw.solve import terms

if TYPE_CHECKING:
    import clingo

Atoms = dict[str, list[Any]]  # the arguments of each shown atom, by its predicate

# Proving that no answer is better can take minutes, so a search settles for the best after so many dead ends.
_OPTIONS = ("--warn=no-atom-undefined", "--opt-strategy=bb,hier", "--solve-limit=3000")


def warm_up() -> None:
    """Load clingo now, for a caller that is waiting anyway."""
    import clingo  # noqa: F401


class Source(NamedTuple):
    """A program: texts that are the same from one question to the next, and the lines of this one."""

    fixed: list[str]
    lines: str

    def __str__(self) -> str:
        return "\n".join([*self.fixed, self.lines])


class _Solver:
    """One use of clingo."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        import clingo

        messages: list[str] = []
        self.messages = messages
        self.control = clingo.Control(_OPTIONS, logger=lambda _, message: messages.append(message))
        self.parts = {text: f"part{number}" for number, text in enumerate(texts)}
        for text, name in self.parts.items():
            self.control.add(name, [], text)
        if self.parts:
            self.control.ground([])  # it rewrites what has been added

    def last_answer(self, source: Source, questions: object) -> str | None:
        parts = ["base", *(self.parts[text] for text in source.fixed if text in self.parts)]
        try:
            self.control.add("\n".join([*(text for text in source.fixed if text not in self.parts), source.lines]))
            self.control.ground([(name, []) for name in parts], questions)
        except RuntimeError as error:
            raise RuntimeError(f"{error}: {' '.join(self.messages)}") from error
        return self.best_answer()

    def best_answer(self) -> str | None:
        """A message from clingo means that it dropped a term, so that no answer can be trusted."""
        answers: list[str] = []
        result = self.control.solve(on_model=lambda model: answers.append(_as_one_term(model)))
        if self.messages:
            raise RuntimeError(f"clingo gave no usable answer: {' '.join(self.messages)}")
        if result.unknown:
            raise GaveUpError("clingo gave no usable answer: it met its limit")
        if not answers:
            return None
        return answers[-1]


def _as_one_term(model: "clingo.Model") -> str:
    """Printing one tuple is several times quicker than printing each atom."""
    import clingo

    return str(clingo.Tuple_(list(model.symbols(shown=True))))


_prepared: list[_Solver] = []
_spent: list[_Solver] = []  # taking one apart costs time, which a process that is about to end need not spend


def prepare(sources: Iterable[Source]) -> None:
    """Parse each now, for one pass to come. That pass still grounds only the texts that it names."""
    _spent.clear()
    _prepared[:] = [_Solver(source.fixed) for source in sources]


@cache
def _engine_file(name: str) -> str:
    return shipped.read(f"engine/{name}")


def assemble(engine_files: Iterable[str], lines: Iterable[str], rules: Iterable[str] = ()) -> Source:
    return Source([*map(_engine_file, engine_files), *rules], "\n".join([*lines, ""]))


def _solver_for(source: Source) -> _Solver:
    """`#show` holds for a whole program, so a prepared solver serves only one that starts as its own does."""
    for solver in _prepared:
        if source.fixed[0] == next(iter(solver.parts)) and all(text in solver.parts for text in source.fixed):
            _prepared.remove(solver)
            _spent.append(solver)
            return solver
    return _Solver()


def solve(source: Source, questions: object = None) -> Atoms:
    """The one answer set of a program that has no choices. clingo calls the methods of `questions` for `@name`."""
    atoms = search(source, questions)
    if atoms is None:
        raise RuntimeError("the program has no answer set")
    return atoms


def search(source: Source, questions: object = None) -> Atoms | None:
    """The best answer set of a program that has choices, or None if there is none."""
    answer = _solver_for(source).last_answer(source, questions)
    if answer is None:
        return None
    return _atoms(answer)


class GaveUpError(RuntimeError):
    """clingo met its limit before it found an answer, or that there is none."""


class Search:
    """A program with choices that is grounded once, and solved again as constraints are added."""

    def __init__(self, source: Source) -> None:
        self._solver = _Solver()
        self._parts = 0
        self.add([str(source)])

    def add(self, lines: Iterable[str]) -> None:
        self._parts += 1
        self._solver.control.add(f"part{self._parts}", [], "\n".join(lines))
        self._solver.control.ground([(f"part{self._parts}", [])])

    def best(self) -> Atoms | None:
        answer = self._solver.best_answer()
        return None if answer is None else _atoms(answer)


def _atoms(answer: str) -> Atoms:
    atoms: Atoms = {}
    [shown] = terms.decode(answer)
    for predicate, *arguments in shown:
        atoms.setdefault(predicate, []).append(arguments)
    return atoms
