"""Runs clingo."""

from collections.abc import Iterable
from typing import Any

from repolaw.model import shipped
from repolaw.solve import terms

Atoms = dict[str, list[Any]]  # the arguments of each shown atom, by its predicate

# Proving that no answer is better can take minutes, so a search settles for the best after so many dead ends.
_OPTIONS = ("--warn=no-atom-undefined", "--opt-strategy=bb,hier", "--solve-limit=3000")


def warm_up() -> None:
    """Load clingo now, for a caller that is waiting anyway."""
    import clingo  # noqa: F401


def program_text(engine_files: Iterable[str], lines: Iterable[str]) -> str:
    fixed = [shipped.read(f"engine/{name}") for name in engine_files]
    return "\n".join([*fixed, *lines, ""])


def solve(text: str, questions: object = None) -> Atoms:
    """The one answer set of a program that has no choices. clingo calls the methods of `questions` for `@name`."""
    atoms = search(text, questions)
    if atoms is None:
        raise RuntimeError("the program has no answer set")
    return atoms


def search(text: str, questions: object = None) -> Atoms | None:
    """The best answer set of a program that has choices, or None if there is none."""
    answer = _last_answer(text, questions)
    if answer is None:
        return None
    atoms: Atoms = {}
    for predicate, *arguments in terms.decode(answer):
        atoms.setdefault(predicate, []).append(arguments)
    return atoms


def _last_answer(text: str, questions: object) -> str | None:
    """A message from clingo means that it dropped a term, so that no answer can be trusted."""
    import clingo

    messages: list[str] = []
    control = clingo.Control(_OPTIONS, logger=lambda _, message: messages.append(message))
    try:
        control.add(text)
        control.ground([("base", [])], questions)
    except RuntimeError as error:
        raise RuntimeError(f"{error}: {' '.join(messages)}") from error
    answers: list[str] = []
    result = control.solve(on_model=lambda model: answers.append(str(model)))
    if messages or result.unknown:
        raise RuntimeError(f"clingo gave no sound answer: {' '.join(messages)}")
    if not answers:
        return None
    return answers[-1]
