"""The simple command that an action is, or is an effect of."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from repolaw.facts.context import FactContext
from repolaw.facts.searching import Matches, search
from repolaw.model import patterns, spellings
from repolaw.model.catalog import look_up
from repolaw.model.commands import HOLE, SimpleCommand, spelt
from repolaw.model.errors import UndecidedError
from repolaw.model.options import Options
from repolaw.model.programs import Row
from repolaw.repo.snapshots import relative

_UNKNOWN_WORD = "the command has a word that cannot be known"
_FLAG_WITH_VALUE = r"\S+(?:\s+(?!\{?-)\S+)?"


def _command(context: FactContext) -> SimpleCommand:
    return context.command or SimpleCommand(())


def command_is(context: FactContext, wanted: tuple[str, ...]) -> bool:
    return _any_is(context, wanted, [_command(context).words])


def command_via(context: FactContext, wanted: tuple[str, ...]) -> bool:
    return _any_is(context, wanted, _command(context).via)


def command_pipes_into(context: FactContext, wanted: tuple[str, ...]) -> bool:
    return _any_is(context, wanted, _command(context).pipes_into)


def _any_is(context: FactContext, wanted: tuple[str, ...], commands: Iterable[Sequence[str]]) -> bool:
    """A program that cannot be known is `opaque`, which by itself stops nothing."""
    is_doubtful = False
    for words in commands:
        if spellings.fits(context.view.catalog, wanted, words):
            return True
        known = spellings.known_start(words)
        if known and len(known) < len(words):
            beginnings = [" ".join(each.split()[: len(known)]) for each in wanted]
            is_doubtful = is_doubtful or patterns.matches_command(beginnings, known)
    if is_doubtful:
        raise UndecidedError(_UNKNOWN_WORD)
    return False


def _looked_up(context: FactContext, words: Sequence[str]) -> tuple[Row, Options]:
    program = context.view.catalog.program(words)
    row, options = look_up(program)
    return row._replace(one_dash=program.head.one_dash), options


def command_has(context: FactContext) -> Iterator[str | UndecidedError]:
    words = _command(context).words
    if not words:
        return
    row, _ = _looked_up(context, words)
    arguments = iter(words[1:])
    for word in arguments:
        yield from _spellings_of_argument(word, row)
        if word == "--":
            break
    if "opaque" not in row.flags.split() and "command" not in row.roles:  # or they are another program's
        for word in arguments:
            if not word.startswith("-"):
                yield from _spellings_of_argument(word, row)


def command_has_flags(context: FactContext, alternatives: tuple[str, ...], of: tuple[str, ...]) -> bool:
    return _has_flags(context, _command(context).words, alternatives, of)


def _has_flags(context: FactContext, words: Sequence[str], alternatives: tuple[str, ...], of: tuple[str, ...]) -> bool:
    if not words:
        return False
    row, options = _looked_up(context, words)
    arguments = words[1:]
    if "command" in row.roles and options.operands:  # the rest belongs to the command that it runs
        named = [word for each in patterns.positive_choices(of) for word in each.split()[1:]]
        runs_a_named_program = patterns.matches_name(named, options.operands[0])
        if runs_a_named_program and _has_flags(context, options.operands, alternatives, of):
            return True
        arguments = arguments[: -len(options.operands)]
    elif "--" in arguments and "opaque" not in row.flags.split():  # what follows are operands
        arguments = arguments[: arguments.index("--")]
    given = set(_flags_with_values(arguments, row))
    for text in alternatives:
        wanted = re.findall(_FLAG_WITH_VALUE, text)
        if wanted and all(_is_among(flag, given) for flag in wanted):
            return True
    if any(HOLE in word and word.startswith(("-", HOLE)) for word in _not_values(arguments, row)):
        raise UndecidedError(_UNKNOWN_WORD)
    return False


def _is_among(flag: str, given: set[str]) -> bool:
    """`-rf` is also there as `-fr`, and as `-r -f`."""
    if re.fullmatch(r"-[A-Za-z]{2,}", flag) and given.issuperset(f"-{letter}" for letter in flag[1:]):
        return True
    return patterns.matches_name([re.sub(r"[\s=]+", " ", flag)], *given)


def _not_values(arguments: Sequence[str], row: Row) -> Iterator[str]:
    """The arguments but for the values of options that are known to take one, such as a commit's message."""
    valued = row.takes_values.split()
    rest = iter(arguments)
    for word in rest:
        yield word
        if word in valued or (re.fullmatch(r"-[A-Za-z]+", word) and f"-{word[-1]}" in valued):
            next(rest, None)


def _flags_with_values(arguments: Sequence[str], row: Row) -> Iterator[str]:
    """Each flag alone, and with a space and what may be its value."""
    for word in _not_values(arguments, row):
        if not word.startswith("-"):
            continue
        flags = [each for each in _spellings_of_argument(word, row) if isinstance(each, str)]
        yield from (flag.replace("=", " ") for flag in flags)
        if re.fullmatch(r"-[A-Za-z].+", word):
            yield f"{word[:2]} {word[2:]}"
        if flags and "=" not in word:
            values = [after for before, after in pairwise(arguments) if before == word]
            for value in values:
                yield f"{word} {value}"
                yield f"{flags[-1]} {value}"


def _spellings_of_argument(word: str, row: Row) -> Iterator[str | UndecidedError]:
    yield UndecidedError(_UNKNOWN_WORD) if HOLE in word else word
    option, equals, _ = word.partition("=")
    if equals and option.startswith("-") and HOLE not in option:
        yield option
    cluster = re.fullmatch(r"-([A-Za-z]+)(.*)", word, re.DOTALL)
    if cluster and not row.one_dash:
        letters, rest = cluster.groups()
        valued = f"{row.takes_values} {row.attached}".split()
        if not re.fullmatch(rf"[\d{HOLE}]*", rest):  # `-Dname=value` has `-D`, and Go's `-count=1` has no `-c`
            is_short = len(letters) == 1 or letters[0].isupper() or f"-{letters[0]}" in valued
            letters = letters[0] if is_short else ""
        for letter in letters:
            yield f"-{letter}"
            if f"-{letter}" in valued:
                break


def command_matches(context: FactContext, pattern: str) -> Matches:
    text = context.line
    if context.command:
        text = spelt(" ".join(context.command.words))
    if text is not None:
        yield from search(context.view, pattern, text)


def command_folder(context: FactContext) -> str:
    folder = _command(context).folder
    if folder is None:
        raise UndecidedError("the command's folder cannot be known")
    return relative(context.snapshot.root, os.path.realpath(folder))


def command_runs_in(context: FactContext, wanted: tuple[str, ...]) -> bool:
    if context.command is None:
        return False
    return patterns.winner(wanted, [f"{command_folder(context)}/"], context.view.home) is not None


def command_redirects(context: FactContext) -> Iterator[tuple[str, str] | UndecidedError]:
    for stream, path in _command(context).redirections:
        if path is None:
            yield UndecidedError("the command has a redirection whose file cannot be known")
        else:
            yield stream, relative(context.snapshot.root, path)


def command_fits(context: FactContext, command: str, words: tuple[str, ...]) -> bool:
    return spellings.text_fits(context.view.catalog, words, command)
