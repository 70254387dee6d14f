"""Names, text and time."""

import os
import re
from collections.abc import Iterator
from itertools import islice

from repolaw.facts.scene import Hit, Scene
from repolaw.model import limits, patterns, values
from repolaw.model.errors import UndecidedError
from repolaw.model.values import Value


def search(
    scene: Scene, regex: str, text: str, path: str = "", lines: set[int] | None = None
) -> Iterator[Hit | UndecidedError]:
    """Each match, or each that touches one of `lines`. A regular expression that ran out of time is not tried again."""
    slow: set[str] = scene.view.keep("slow", set)
    reason = f"the regular expression `{regex}` ran for over {limits.REGEX_SECONDS:g} seconds"
    if regex in slow:
        raise UndecidedError(reason)
    try:
        compiled = re.compile(regex, re.MULTILINE)
    except re.error as error:
        raise UndecidedError(f"`{regex}` is not a regular expression: {error}") from None
    slow.add(regex)
    with limits.deadline(limits.REGEX_SECONDS, reason):
        hits = _hits(compiled, text, path)
        if lines is not None:
            hits = (hit for hit in hits if not lines.isdisjoint(range(hit.line, hit.line + hit.text.count("\n") + 1)))
        found = list(islice(hits, limits.MATCHES_PER_FILE + 1))
    slow.remove(regex)
    yield from found[: limits.MATCHES_PER_FILE]
    if len(found) > limits.MATCHES_PER_FILE:
        yield UndecidedError(f"there are more than {limits.MATCHES_PER_FILE} matches")


def _hits(regex: re.Pattern[str], text: str, path: str) -> Iterator[Hit]:
    line, counted = 1, 0
    for found in regex.finditer(text):
        start = found.end() - len(found[0].lstrip()) if found[0].strip() else found.start()
        line, counted = line + text.count("\n", counted, start), start
        groups = {name: values.as_value(value) for name, value in found.groupdict("").items()}
        yield Hit((), path, line, found[0].strip(), groups)


def name_matches(scene: Scene, name: str, glob: tuple[str, ...]) -> bool:
    return patterns.matches_name(glob, name)


def ref_matches(scene: Scene, ref: str, glob: tuple[str, ...]) -> bool:
    return patterns.matches_ref(glob, ref)


def matches(scene: Scene, text: Value, regex: str) -> Iterator[Hit | UndecidedError]:
    return search(scene, regex, str(text))


def text(scene: Scene, text: Value) -> Value:
    return text


def lower(scene: Scene, text: Value) -> str:
    return str(text).lower()


def length(scene: Scene, text: Value) -> int:
    return len(str(text))


def date(scene: Scene, text: Value) -> int:
    if (minutes := values.parse_date(str(text))) is None:
        raise UndecidedError(f"`{text}` is not a date")
    return minutes


def duration(scene: Scene, text: Value) -> int:
    if (minutes := values.parse_duration(str(text))) is None:
        raise UndecidedError(f"`{text}` is not a duration such as `2d`")
    return minutes


def now(scene: Scene) -> int:
    return values.now()


def env_is_set(scene: Scene, name: str) -> bool:
    return not scene.closed and bool(os.environ.get(name))
