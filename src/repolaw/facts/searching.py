"""Runs a rule's regular expression over some text, within the limits."""

import re
from collections.abc import Iterator
from itertools import islice

from repolaw.facts.rows import Hit
from repolaw.facts.view import View
from repolaw.model import limits
from repolaw.model.errors import UndecidedError
from repolaw.model.rulings import Excerpt
from repolaw.model.values import as_value
from repolaw.store.reads import note_unrepeatable
from repolaw.system.deadlines import deadline

Matches = Iterator[Hit | UndecidedError]


def search(view: View, regex: str, text: str, path: str = "", lines: set[int] | None = None) -> Matches:
    """Each match, or each that touches one of `lines`. A regular expression that ran out of time is not tried again."""
    too_slow: set[str] = view.once("slow regular expressions", set)
    reason = f"the regular expression `{regex}` ran for over {limits.REGEX_SECONDS:g} seconds"
    if regex in too_slow:
        raise UndecidedError(reason)
    try:
        compiled = re.compile(regex, re.MULTILINE)
    except re.error as error:
        raise UndecidedError(f"`{regex}` is not a regular expression: {error}") from None
    try:
        with deadline(limits.REGEX_SECONDS, reason):
            hits = _hits(compiled, text, path)
            if lines is not None:
                hits = (hit for hit in hits if _touches(hit, lines))
            found = list(islice(hits, limits.MATCHES_PER_FILE + 1))
    except UndecidedError:
        too_slow.add(regex)
        note_unrepeatable(view.snapshot)
        raise
    yield from found[: limits.MATCHES_PER_FILE]
    if len(found) > limits.MATCHES_PER_FILE:
        yield too_many_matches()


def too_many_matches() -> UndecidedError:
    return UndecidedError(f"there are more than {limits.MATCHES_PER_FILE} matches")


def _touches(hit: Hit, lines: set[int]) -> bool:
    last = hit.line + hit.text.count("\n")
    return not lines.isdisjoint(range(hit.line, last + 1))


def _hits(regex: re.Pattern[str], text: str, path: str) -> Iterator[Hit]:
    line = 1
    counted_to = 0
    for found in regex.finditer(text):
        start = found.start()
        if unindented := found[0].lstrip():
            start = found.end() - len(unindented)
        line += text.count("\n", counted_to, start)
        counted_to = start
        groups = {name: as_value(value) for name, value in found.groupdict("").items()}
        excerpt = Excerpt(found[0].strip(), column=start - text.rfind("\n", 0, start) - 1)
        yield Hit((), path, line, excerpt.text, groups, excerpt=excerpt)
