"""What is wrong with a policy, as remarks in its own files."""

import re
from collections.abc import Callable

from repolaw.lsp import spans
from repolaw.lsp.remarks import Link, Remark, Span
from repolaw.model.errors import Place, Problem
from repolaw.model.rules import PROJECT, Fault
from repolaw.report.items import safe

TextOf = Callable[[str], str | None]  # None for what is no file of the repository, such as a shipped pack


def of_problem(problem: Problem, text_of: TextOf) -> Remark:
    message = safe(problem.message)
    if problem.help:
        message += f"\nhelp: {safe(problem.help)}"
    if text_of(problem.place.file) is None:
        message = f"{problem.place}: {message}"
    path, span = _located(problem.place, problem.message, text_of)
    return Remark(path, span, "error", message)


def of_fault(fault: Fault, text_of: TextOf) -> Remark:
    message = safe(fault.message)
    if fault.witness:
        message += f"\nfor example: {safe(fault.witness)}"
    path, span = _located(fault.place, fault.message, text_of)
    return Remark(path, span, "warning", message, fault.rule)


def notice(path: str, text: str, problem: Problem, *, has_earlier_version: bool) -> Remark:
    """For a file that the broken policy should have judged."""
    result = "This file is not checked"
    if has_earlier_version:
        result = "This file is checked by its last version that did"
    message = f"The policy does not load. {result}.\n{problem.place}: {safe(problem.message)}"
    span = spans.whole_line(spans.lines_of(text), 0)
    return Remark(path, span, "warning", message, links=(Link(problem.place, safe(problem.message)),))


def _located(place: Place, message: str, text_of: TextOf) -> tuple[str, Span]:
    """A message has the word at fault between backticks."""
    if text_of(place.file) is None:
        place = Place(PROJECT)
    lines = spans.lines_of(text_of(place.file) or "")
    return place.file, spans.of_words(lines, place.line, re.findall(r"`([^`]+)`", message))
