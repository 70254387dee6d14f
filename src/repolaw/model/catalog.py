"""Finds the row that describes a command."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from repolaw.model.commands import HOLE, spelt
from repolaw.model.options import Options, parse_options
from repolaw.model.programs import UNKNOWN_PROGRAM, Row

ANY_WORDS = "**"
_MOST_SUBCOMMAND_WORDS = 6
_MOST_EARLY_WORDS = 8
_INSTALLED = r"(^|/)(\.?bin|sbin|Scripts)/[^/]*$"


class Program(NamedTuple):
    name: str  # the one that its rows have
    arguments: list[str]  # after that name
    head: Row  # the row without a subcommand
    rows: Sequence[Row]


class Found(NamedTuple):
    row: Row
    options: Options


def is_pattern(word: str) -> bool:
    return "*" in word or "]" in word


def _fits(word: str, wanted: str) -> bool:
    if not is_pattern(wanted):
        return word in wanted.split("|")
    return any(word == each or (is_pattern(each) and fnmatchcase(word, each)) for each in wanted.split("|"))


class Catalog:
    def __init__(self, shipped: Callable[[str], Iterable[Row]], own: Sequence[Row] = ()) -> None:
        """`shipped` gives the rows of one program. A team's own come later, and so win."""
        self._shipped = shipped
        self._own = own
        self._rows = cache(self._rows_of)
        self._head = cache(self._head_of)

    def _rows_of(self, name: str) -> list[Row]:
        return [*self._shipped(name), *(row for row in self._own if _fits(name, row.command[0]))]

    def _head_of(self, name: str) -> Row:
        """What a later row leaves unsaid about the program stays as an earlier one said it."""
        head = UNKNOWN_PROGRAM
        for row in self._rows(name):
            if len(row.command) == 1 and not row.is_conditional:
                said = {key: value for key, value in row._asdict().items() if value}
                head = head._replace(**said)._replace(before=f"{head.before} {row.before}")
        return head

    def is_own_script(self, path: str) -> bool:
        """Whether a row describes the repository's script of this name."""
        return any(row.in_repository for row in self._rows(os.path.basename(path)))

    def program(self, words: Sequence[str]) -> Program:
        written, *arguments = words
        name = os.path.basename(written)
        is_script = "/" in written and not re.search(_INSTALLED, written)
        if HOLE in name or (is_script and not self.is_own_script(written)):
            return Program(written, arguments, UNKNOWN_PROGRAM, ())
        rows = self._rows(name)
        if like := self._head(name).like:
            name, *subcommand = like.split()
            arguments = [*subcommand, *arguments]
            rows = [*self._rows(name), *(row for row in rows if not row.like and not subcommand)]
        return Program(name, arguments, self._head(name), rows)


def look_up(program: Program, variables: Sequence[str] = ()) -> Found:
    """The row with the most words. Of several, one with a condition, and then the last. A variable is `A=b`."""
    text = spelt("\n".join([" ".join([program.name, *program.arguments]), *variables]))
    guessed = _options_with_a_value(program)
    for row in sorted(program.rows, key=_rank)[::-1]:
        options = _options(program, row, guessed)
        if options is None or (row.with_options and not options.has(row.with_options)):
            continue
        if re.search(row.matching, text, re.M) and not (row.unless and re.search(row.unless, text, re.M)):
            return Found(row, options)
    return Found(UNKNOWN_PROGRAM, parse_options(program.arguments))


def rows_for(program: Program, variables: Sequence[str]) -> list[Found]:
    """The shipped row that describes a command, and the team's own. There are none for a command that is not known."""
    found = []
    if own := [row for row in program.rows if row.is_own]:
        spellings = with_and_without_implied(program, program.arguments)
        tried = [look_up(program._replace(rows=own, arguments=each), variables) for each in spellings]
        found.append(max(tried, key=lambda each: _rank(each.row)))
    if not any(each.row.replaces for each in found):
        found.insert(0, look_up(program._replace(rows=[row for row in program.rows if not row.is_own]), variables))
    return [each for each in found if each.row is not UNKNOWN_PROGRAM]


def with_and_without_implied(program: Program, arguments: list[str]) -> Iterator[list[str]]:
    """`pnpm build` is `pnpm run build`, but `pnpm run install` is not `pnpm install`."""
    yield arguments
    implied = program.head.implied
    early, first, rest = next_subcommand(arguments, program.head.before)
    if not implied or first is None:
        return
    script = [*(rest if first == implied else [first, *rest]), *early]
    shipped = [row for row in program.rows if not row.is_own]
    if script and len(look_up(program._replace(arguments=script, rows=shipped)).row.command) < 2:
        yield script
        yield [implied, *script]


def _rank(row: Row) -> tuple[int, bool]:
    return len(row.command) - row.command.count(ANY_WORDS), row.is_conditional


def _options(program: Program, row: Row, guessed: str) -> Options | None:
    """What follows the row's words, and the options among them. None if the command has other words."""
    _, *wanted = row.command
    head = program.head
    if wanted and head.goals:
        options = parse_options(program.arguments, head.takes_values, head.attached)
        is_named = any(_fits(goal, wanted[0]) for goal in goals_in(options))
        return options if is_named else None

    before = head.before
    split = _split(wanted, program.arguments, before, _MOST_SUBCOMMAND_WORDS)
    if split is None and guessed:
        before = f"{before} {guessed}"
        split = _split(wanted, program.arguments, before, _MOST_SUBCOMMAND_WORDS)
    if split is None:
        return None
    early, rest = split
    leading = row.leading or "command" in row.roles
    options = parse_options(_without_pairs(rest, row.paired), row.takes_values, row.attached, leading=leading)
    return options._replace(given=parse_options(early, before).given + options.given)


def _options_with_a_value(program: Program) -> str:
    """A long option that no row lists may have one, unless the word after it is a subcommand of some row."""
    pairs = [pair for pair in pairwise(program.arguments[:_MOST_EARLY_WORDS]) if re.fullmatch(r"--\w[\w-]*", pair[0])]
    if not pairs:
        return ""
    known = {program.head.implied, *(name for row in program.rows for word in row.command for name in word.split("|"))}
    return " ".join(option for option, word in pairs if word not in known and not word.startswith("-"))


def _split(wanted: Sequence[str], words: list[str], before: str, most: int) -> tuple[list[str], list[str]] | None:
    """The options that stand before each wanted word, and what is left after the last."""
    if not wanted:
        return [], words
    early, word, rest = next_subcommand(words, before)
    if word is None or not most:
        return None
    if wanted[0] == ANY_WORDS:
        if split := _split(wanted[1:], words, before, most):
            return split
        follows = rest and not rest[0].startswith("-")  # a word after an unknown option may be its value
        split = _split(wanted, rest, before, most - 1) if follows else None
    elif _fits(word, wanted[0]):
        split = _split(wanted[1:], rest, before, most - 1)
    else:
        return None
    if split is None:
        return None
    later, left = split
    return [*early, *later], left


def next_subcommand(words: list[str], before: str) -> tuple[list[str], str | None, list[str]]:
    """The options up to the next plain word, that word, and the rest. `+nightly` is an option too."""
    operands = parse_options(words, before, leading=True).operands
    while operands and re.fullmatch(r"\+\w[\w.-]*", operands[0]):
        operands = parse_options(operands[1:], before, leading=True).operands
    if not operands:
        return words, None, []
    return words[: -len(operands)], operands[0], operands[1:]


def goals_in(options: Options) -> list[str]:
    """Gradle's `:lib:test` is also `test`."""
    goals = [word for word in options.operands if not re.match(r"\w+=|\d+$", word)]  # as in `-j 4`
    return goals + [goal.rpartition(":")[2] for goal in goals if goal.startswith(":")]


def _without_pairs(words: list[str], paired: str) -> list[str]:
    kept = list(words)
    if names := paired.split():
        for index in reversed(range(len(words))):
            if words[index] in names:
                del kept[index : index + 3]
    return kept


def is_dry(program: Program, found: Found) -> bool:
    """`--dry-run=none` is a real run."""
    names = found.row.dry
    if not program.head.drops_options and len(found.row.command) > 1:
        names += f" {program.head.dry}"
    return any(value.lower() not in ("none", "false") for value in found.options.values(names))
