"""Keys for looking patterns up: a pattern can match a name only if the two have a key in common."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, takewhile

from repolaw.model.patterns import positive_choices
from repolaw.model.targets import PACKAGE_PREFIX

ANY = ""  # every name has this key
AT_ANY_DEPTH = "*/"  # starts the key for one segment. Other keys are leading segments of a path, or of a package

_is_plain_segment = partial(re.fullmatch, r"(?a)[\w.@+ -]+")
_is_plain_word = partial(re.fullmatch, r"(?a)[\w@-]+")


def of_patterns(patterns: Sequence[str]) -> set[str]:
    return set(map(_of_pattern, positive_choices(patterns))) or {ANY}


def _of_pattern(text: str) -> str:
    if text.startswith(PACKAGE_PREFIX):
        words = list(takewhile(_is_plain_word, _words(text)))
        if not words:
            return ANY
        return PACKAGE_PREFIX + "/".join(words)
    if text.startswith("//") or text == ".":
        return ANY
    if "/" not in text and _is_plain_segment(text):
        return AT_ANY_DEPTH + text
    segments = [segment for segment in text.split("/") if segment not in ("", ".")]
    return "/".join(takewhile(_is_plain_segment, segments))


def of_names(names: Iterable[str]) -> set[str]:
    return {ANY, *(key for name in names for key in _of_name(unicodedata.normalize("NFC", name)))}


def _of_name(name: str) -> Iterator[str]:
    if name.startswith(PACKAGE_PREFIX):
        yield from (PACKAGE_PREFIX + start for start in _starts(_words(name)))
    else:
        segments = name.removeprefix("./").split("/")
        yield from _starts(segments)
        yield from (AT_ANY_DEPTH + segment for segment in segments)


def _words(package: str) -> list[str]:
    return re.split("[/.]|::", package.removeprefix(PACKAGE_PREFIX))


def _starts(segments: list[str]) -> Iterator[str]:
    return accumulate(segments, lambda start, segment: f"{start}/{segment}")
