"""The real cause of a YAML error. The parser says where it stumbled, which is seldom what the writer did wrong."""

import re

import yaml

from repolaw.model.errors import Place, Problem

_LONGEST_LINE_FOR_A_HINT = 1_000
_NO_BREAK_SPACE = r"[ -]*(\w+:)?\xa0"
_CONFLICT_MARKER = r"(?m)^(<{7}|>{7})( |$)"
# For these errors, the line where the value began says more than the line where the parser stopped.
_UNCLOSED_CONTEXT = "flow|quoted|simple key"
_ONE_A_LINE = "write the list one item a line, each after `- `"

# What the line looks like, and the way out. The first that fits is given.
_IN_BRACKETS = (
    (r"""(["'])[\w.]+\([^"']*\1[^\s,\]}]""", "a quote inside this value ends it early; use the other kind inside"),
    (
        r"""(^|[\[:,])\s*[\w. ]+\([^()"']*,\s*["']""",
        f"between brackets, a comma and a quote end a value; {_ONE_A_LINE}",
    ),
    (r",\s*,", "there are two commas in a row; remove one"),
    (r"""[\[,]\s*("[^"]*"|'[^']*')\s+["'\w]""", "a comma is missing between two items"),
    (r"""^[^"]*("[^"]*"[^"]*)*"[^"]*$""", "a quote is not closed"),
)
_ANYWHERE = (
    (r"^```", "remove the Markdown fence"),
    (_NO_BREAK_SPACE, "there is a no-break space on this line; type an ordinary one"),
    (r"^ *\t", "indent with spaces, not tabs"),
    (r"\w\(.*: |=~.*: ", "YAML splits at `: `. Write `name=value` and `:\\s`, or put the condition under `>-`"),
    (r'"[^"]*\\[^"]*"', "a backslash is an escape between double quotes; use single quotes"),
    (r"^[ -]*\w+: [^\[{\"']*:(\s|$)", "YAML takes the second colon for a key; put this value in quotes"),
    (r"(^\s*-|[:,\[])\s*[*!@`%&]|\[.*[{\[]|: .*: ", "put this value in quotes"),
    (r"^\s*(- )?[\"'].*[\"']\s*\S", "a value that starts with a quote must end there; put it under `>-`"),
    (r"^[^'\"]*\[[^'\"]*('[^']*'[^']*)*'[^']*$", "a quote is not closed"),
    (r"\[[^\]]*$", "close the `[`, and put a comma between the items"),
)


def conflict(file: str, text: str) -> Problem | None:
    marker = re.search(_CONFLICT_MARKER, text)
    if not marker:
        return None
    place = Place(file, text.count("\n", 0, marker.start()) + 1)
    return Problem(place, "this file has an unresolved merge conflict", "resolve it, and remove git's conflict markers")


def control_character(file: str, text: str, error: yaml.reader.ReaderError) -> Problem:
    # The error's own position counts bytes with one loader and characters with the other.
    before, _, _ = text.partition(chr(error.character))
    place = Place(file, before.count("\n") + 1)
    return Problem(place, "there is a control character here", "save it as UTF-8")


def explain(file: str, lines: list[str], error: yaml.MarkedYAMLError) -> Problem:
    index = _index_of_faulty_line(lines, error)
    hints: tuple[tuple[str, str], ...] = _ANYWHERE
    if _is_in_brackets(error):
        hints = _IN_BRACKETS + _ANYWHERE
    hint = _first_hint(lines[index], hints) or "check the indentation"
    return Problem(Place(file, index + 1), f"this is not valid YAML: {error.problem}", hint)


def _is_in_brackets(error: yaml.MarkedYAMLError) -> bool:
    return "flow" in (error.context or "")


def _first_hint(line: str, hints: tuple[tuple[str, str], ...]) -> str | None:
    for pattern, hint in hints:
        if re.search(pattern, line[:_LONGEST_LINE_FOR_A_HINT]):
            return hint
    return None


def _index_of_faulty_line(lines: list[str], error: yaml.MarkedYAMLError) -> int:
    last = len(lines) - 1
    reported = min(_index_of_reported_line(error), last)

    # YAML reads a no-break space as part of a word, and stumbles only on a later line.
    for index, line in enumerate(lines[: reported + 2]):
        if re.match(_NO_BREAK_SPACE, line):
            return index

    # In a list that runs over several lines, the slip may be below the opening bracket.
    if _is_in_brackets(error) and error.problem_mark:
        stumbled = min(error.problem_mark.line, last)
        if _first_hint(lines[stumbled], _IN_BRACKETS):
            return stumbled
    return reported


def _index_of_reported_line(error: yaml.MarkedYAMLError) -> int:
    if error.context_mark and re.search(_UNCLOSED_CONTEXT, error.context or ""):
        return error.context_mark.line
    if mark := error.problem_mark or error.context_mark:
        return mark.line
    return 0
