"""What each fact can read. It names one of these readers under `can_read`, and any other file is a gap.

So a new language or format is undecided until someone teaches a reader about it.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from repolaw.extract.scanning import family_of
from repolaw.extract.scene import View
from repolaw.model import patterns
from repolaw.model.errors import GapError, UndecidedError
from repolaw.model.languages import described, family_by_name, grammar_of, language_of, sort_of

_SOURCES = "Python, Go, TypeScript or JavaScript"
_DATA = ("yaml", "json", "toml", "markdown")
_HOLDS_DATA = r"(?i)\.(ya?ml|json|toml)\.[^/]*$|\.lock$"  # as in `values.yaml.tmpl`


class Reader(NamedTuple):
    """`wanted` is the fact's other argument, such as its code pattern."""

    what: str  # the files that it reads, for a message
    reads: Callable[[str, str], bool]  # (path, wanted): by the name alone
    has_none: Callable[[View, str, str], bool]  # (view, path, wanted): there is nothing of the kind in this file
    check: Callable[[View, str, str], None]  # (view, path, wanted): raises for any other file that it cannot read
    follows_links: bool = True


def _never(view: View, path: str, wanted: str) -> bool:
    return False


def _left_to_the_fact(view: View, path: str, wanted: str) -> None:
    """The fact tries the file, and says itself what it missed."""


def _is_binary(view: View, path: str, wanted: str) -> bool:
    with suppress(UndecidedError):
        return view.text(path) is None and view.snapshot.exists(path)
    return False


def _reads_syntax(path: str, pattern: str) -> bool:
    from repolaw.extract import code_patterns

    grammar = grammar_of(path)
    return bool(grammar) and code_patterns.reading(pattern, grammar) is not None


def _may_match(view: View, path: str, pattern: str) -> bool:
    from repolaw.extract import code_patterns

    text = view.text(path)
    return text is not None and all(word in text for word in code_patterns.words(pattern))


def _has_no_such_code(view: View, path: str, pattern: str) -> bool:
    from repolaw.extract import code_patterns

    if sort_of(path) not in ("code", "unknown"):
        return True
    return bool(grammar_of(path)) and not (code_patterns.words(pattern) and _may_match(view, path, pattern))


def _check_syntax(view: View, path: str, pattern: str) -> None:
    if not _may_match(view, path, pattern):
        return
    if grammar_of(path):
        raise GapError(f"the code pattern is not valid {language_of(path)}", "narrow `target` to its own language")
    raise GapError(f"there is no grammar for {described(path)}", "use `text.matches` for these files")


def _has_no_data(view: View, path: str, query: str) -> bool:
    is_data = sort_of(path) in ("data", "unknown") or family_by_name(path) == "terraform"
    return not is_data and not re.search(_HOLDS_DATA, path)


def _check_data(view: View, path: str, query: str) -> None:
    """A file whose name tells nothing is tried as YAML, as `.clang-format` and `OWNERS` are."""
    if sort_of(path) != "unknown" and not re.search(_HOLDS_DATA, path) and view.snapshot.exists(path):
        raise GapError(f"the data of {described(path)} is not read", "use `text.matches` for these files")


def _check_module(view: View, path: str, wanted: str) -> None:
    if sort_of(path) == "code" and family_by_name(path):
        raise GapError(f"the packages of {described(path)} are not read", "go by the path instead")


def _is_module(path: str, wanted: str) -> bool:
    return bool(family_of(path)) or path.startswith("pkg:") or path.endswith("/")


READERS = {
    "any file": Reader("any file", lambda path, wanted: True, _never, _left_to_the_fact, follows_links=False),
    "text": Reader("text", lambda path, wanted: sort_of(path) != "binary", _is_binary, _left_to_the_fact),
    "syntax": Reader("code that the pattern is valid in", _reads_syntax, _has_no_such_code, _check_syntax),
    "data": Reader(
        "YAML, JSON, TOML or front matter", lambda path, query: language_of(path) in _DATA, _has_no_data, _check_data
    ),
    "imports": Reader(_SOURCES, _is_module, _never, _left_to_the_fact, follows_links=False),
    "modules": Reader(_SOURCES, _is_module, _never, _check_module, follows_links=False),
}


def admits(view: View, reader: Reader, path: str, wanted: str, picked_by: Sequence[str]) -> bool:
    """Whether a fact should look into this file. False if there is nothing in it to find. Raises for a gap.

    A README in a folder of code is no gap. It is one if the pattern that picked it out matches nothing better.
    """
    if reader.reads(path, wanted):
        return True
    if path.startswith("pkg:") or view.snapshot.is_submodule(path):
        return False
    try:
        if not reader.has_none(view, path, wanted):
            reader.check(view, path, wanted)
            return True
        pattern = view.matches(path, picked_by) if picked_by else None
        if pattern and not reads_any(view, reader, wanted, pattern[0]):
            raise GapError(f"`{pattern[0]}` matches no file that is {reader.what}", "change the pattern, or the fact")
    except GapError as error:
        view.unread[path] = str(error)
        raise
    return False


def reads_any(view: View, reader: Reader, wanted: str, pattern: str = "*") -> bool:
    """Whether the reader can read one of the judged files that a pattern matches."""

    def look() -> bool:
        matching = (path for path in view.snapshot.files if patterns.winner([pattern], [path]))
        return any(reader.reads(path, wanted) and view.judges(path) for path in matching)

    return view.keep(("reads any", reader, wanted, pattern), look)
