"""The ways to write one command, so that a rule which names one of them covers the rest."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from repolaw.model import patterns
from repolaw.model.catalog import Catalog, Program, goals_in, is_dry, look_up, next_subcommand, with_and_without_implied
from repolaw.model.commands import HOLE
from repolaw.model.options import parse_options

_SUBCOMMAND_WORDS = 3
_MOST_GOALS = 50
_OPERATOR = r"[;&|<>\n]"
_WORD_OR_OPERATOR = r"""(?:'[^']*'|"[^"]*"|[^\s;&|<>])+|[;&|<>\n]"""


def fits(catalog: Catalog, wanted: Sequence[str], words: Sequence[str], as_written: Sequence[str] = ()) -> bool:
    """Each goal is matched by itself, so that `!make test` does not excuse the other goal of `make deploy test`."""
    if not words:
        return patterns.matches_command(wanted, as_written)
    program = catalog.program(words)
    plain = [as_written, words]
    names = []
    if len(program.arguments) < len(words):  # `docker-compose` has no `compose` after it
        names.append(words[0])
    if _is_the_same_program(program, words[0], wanted):
        names.append(program.name)
        plain.append([program.name, *program.arguments])
    for reading in _readings(program):
        spellings = [*plain, *([name, *arguments] for name in names for arguments in reading)]
        if patterns.matches_command(wanted, *map(known_start, spellings)):
            return True
        plain = []
    return False


def _is_the_same_program(program: Program, written: str, wanted: Sequence[str]) -> bool:
    """`pip3` is `pip`, but a rule against `python` alone, `mvn` or `docker` may be there to ask for the other one."""
    name = os.path.basename(written)
    has_subcommands = all(len(each.split()) > 1 for each in wanted if each.split()[:1] == [program.name])
    return has_subcommands and bool(re.fullmatch(rf"{re.escape(program.name)}([\d.]*|-\w+)", name))


def text_fits(catalog: Catalog, wanted: Sequence[str], text: str) -> bool:
    """For an action's target. Of a whole line, only the first command has other spellings."""
    first = takewhile(lambda word: not re.match(_OPERATOR, word), re.findall(_WORD_OR_OPERATOR, text))
    return fits(catalog, wanted, list(first), text.split())


def known_start(words: Sequence[str]) -> list[str]:
    return list(takewhile(lambda word: HOLE not in word, words))


def _readings(program: Program) -> list[list[list[str]]]:
    """For each thing that the command does, the ways to write its arguments."""
    head = program.head
    if not head.goals:
        return [list(_with_options_last(program))]
    if is_dry(program, look_up(program)):
        return [[]]
    goals = goals_in(parse_options(program.arguments, head.takes_values, head.attached))[:_MOST_GOALS]
    options = [word for word in program.arguments if re.match(r"-|\w+=", word)]
    from_each_goal = ([*goals[index:], *options] for index in range(len(goals)))
    return [list(with_and_without_implied(program, arguments)) for arguments in from_each_goal] or [[]]


def _with_options_last(program: Program) -> Iterator[list[str]]:
    head = program.head
    subcommands: list[str] = []
    options: list[str] = []
    rest = program.arguments
    aliases = {}
    for pair in head.aliases.split():
        alias, _, subcommand = pair.partition("=")
        aliases[alias] = subcommand
    for _ in range(_SUBCOMMAND_WORDS):
        early, word, rest = next_subcommand(rest, f"{head.before} {head.takes_values}")
        if word is None or "--" in early:
            return
        options += early
        subcommands.append(word)
        first, *others = subcommands
        meant = aliases.get(first, first)
        for spelling in (meant, *(alias for alias, word in aliases.items() if word == meant)):
            yield from with_and_without_implied(program, [spelling, *others, *rest, *options])
