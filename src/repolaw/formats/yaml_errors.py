"""The real cause of a YAML error. The parser says where it stumbled, which is seldom what the writer did wrong."""

import re

import yaml

from repolaw.model.errors import Place, Problem

_NO_BREAK = r"[ -]*(\w+:)?\xa0"
_CONFLICT = r"(?m)^(<{7}|>{7})( |$)"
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
    (_NO_BREAK, "there is a no-break space on this line; type an ordinary one"),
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
    if not (marker := re.search(_CONFLICT, text)):
        return None
    place = Place(file, text.count("\n", 0, marker.start()) + 1)
    return Problem(place, "this file has an unresolved merge conflict", "resolve it, and remove git's conflict markers")


def explain(file: str, lines: list[str], error: yaml.MarkedYAMLError) -> Problem:
    number = _line_of(lines, error)
    hints: tuple[tuple[str, str], ...] = _ANYWHERE
    if "flow" in (error.context or ""):
        hints = _IN_BRACKETS + _ANYWHERE
    hint = next((hint for regex, hint in hints if re.search(regex, lines[number])), "check the indentation")
    return Problem(Place(file, number + 1), f"this is not valid YAML: {error.problem}", hint)


def _line_of(lines: list[str], error: yaml.MarkedYAMLError) -> int:
    mark = error.problem_mark or error.context_mark
    if error.context_mark and re.search("flow|quoted|simple key", error.context or ""):
        mark = error.context_mark
    number = min(mark.line if mark else 0, len(lines) - 1)
    # YAML reads a no-break space as part of a word, and stumbles only on a later line.
    for index, line in enumerate(lines[: number + 2]):
        if re.match(_NO_BREAK, line):
            return index
    # In a list that runs over several lines, the slip may be below the opening bracket.
    stumbled = min(error.problem_mark.line if error.problem_mark else number, len(lines) - 1)
    if "flow" in (error.context or "") and any(re.search(regex, lines[stumbled]) for regex, _ in _IN_BRACKETS):
        return stumbled
    return number
