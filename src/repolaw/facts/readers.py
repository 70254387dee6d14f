"""What each fact can read. It names one of these readers under `can_read`, and any other file is a gap.

So a new language or format is undecided until someone teaches a reader about it.
"""

import posixpath
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from repolaw.facts.gaps import package_gap
from repolaw.facts.scanning import family_of
from repolaw.facts.scene import View
from repolaw.formats import data
from repolaw.model import patterns
from repolaw.model.errors import DeferredError, GapError, UndecidedError
from repolaw.model.languages import described, family_by_name, grammar_of, is_importable_code, language_of, sort_of

# What a look at a file shows, where its name is not one that the reader knows:
# it can be read after all; nothing in it could match; files of its sort have nothing of the kind; or it is a gap.
Look = Literal["readable", "nothing", "other sort", "gap"]


class Reader(NamedTuple):
    """Each function takes a path, and the fact's code pattern if it has one."""

    knows: Callable[[str, str], bool]  # by the name alone
    look: Callable[[View, str, str], Look]
    gap: Callable[[str], GapError]
    follows_links: bool = True


def _knows_text(path: str, pattern: str) -> bool:
    return sort_of(path) != "binary"


def _look_at_text(view: View, path: str, pattern: str) -> Look:
    return "other sort" if view.text(path) is None and view.snapshot.exists(path) else "readable"


def _text_gap(path: str) -> GapError:
    return GapError(f"{described(path)} are binary, and have no text", "go by the name or the size")


def _knows_syntax(path: str, pattern: str) -> bool:
    from repolaw.languages import code_patterns

    grammar = grammar_of(path)
    return bool(grammar) and code_patterns.reading(pattern, grammar) is not None


def _look_at_syntax(view: View, path: str, pattern: str) -> Look:
    from repolaw.languages import code_patterns

    is_template = sort_of(posixpath.splitext(path)[0]) == "code"  # as `setup.py.in` is
    is_code = is_template or sort_of(path) in ("code", "unknown")
    try:
        text = view.text(path)
    except UndecidedError:
        if is_code:
            raise
        return "other sort"
    if not text or not code_patterns.could_match(pattern, text):
        return "nothing"
    if code_patterns.has_words(pattern):
        return "gap" if is_code else "other sort"
    # A pattern of node kinds is written for one grammar, and nothing in another file speaks for a match.
    return "gap" if sort_of(path) == "code" and not grammar_of(path) else "other sort"


def _syntax_gap(path: str) -> GapError:
    if grammar_of(path):
        return GapError(f"the code pattern is not valid {language_of(path)}", "narrow `target` to its own language")
    return GapError(f"there is no grammar for {described(path)}", "use `text.matches` for these files")


def _knows_data(path: str, pattern: str) -> bool:
    return bool(data.format_of(path))


def _look_at_data(view: View, path: str, pattern: str) -> Look:
    """Data hides under many names, as in `.clang-format` and `values.yaml.example`, so the file is tried."""
    if not view.snapshot.exists(path):
        return "nothing"
    if sort_of(path) == "binary" or (sort_of(path) == "code" and language_of(path)):
        return "other sort"
    try:
        view.documents(path)
    except DeferredError:
        raise
    except UndecidedError:
        view.unread.pop(path, None)
    else:
        return "readable"
    is_data = sort_of(path) in ("data", "unknown") or family_by_name(path) == "terraform"
    return "gap" if is_data or data.is_template(path) else "other sort"


def _data_gap(path: str) -> GapError:
    return GapError(f"the data of {described(path)} is not read", "use `text.matches` for these files")


def _knows_module(path: str, pattern: str) -> bool:
    return bool(family_of(path)) or path.startswith("pkg:") or path.endswith("/")


def _look_at_module(view: View, path: str, pattern: str) -> Look:
    return "gap" if is_importable_code(path) else "nothing"


def _readable(view: View, path: str, pattern: str) -> Look:
    return "readable"


READERS = {
    "any file": Reader(lambda path, pattern: True, _readable, _text_gap, follows_links=False),
    "text": Reader(_knows_text, _look_at_text, _text_gap),
    "syntax": Reader(_knows_syntax, _look_at_syntax, _syntax_gap),
    "data": Reader(_knows_data, _look_at_data, _data_gap),
    "modules": Reader(_knows_module, _look_at_module, package_gap, follows_links=False),
    # The graph has a gap for each file that no scanner reads, and knows where that gap could lead.
    "imports": Reader(_knows_module, _readable, package_gap, follows_links=False),
}


def admits(view: View, reader: Reader, path: str, pattern: str, picked_by: Sequence[str]) -> bool:
    """Whether a fact should look into this file. False if there is nothing in it to find. Raises for a gap.

    A README in a folder of code is no gap for a rule about code. It is one if the rule names its sort, as by `*.md`.
    """
    if reader.knows(path, pattern):
        return True
    if path.startswith("pkg:") or view.snapshot.is_submodule(path):
        return False
    look = reader.look(view, path, pattern)
    if look == "gap" or (look == "other sort" and _names_its_sort(picked_by, path)):
        gap = reader.gap(path)
        view.unread[path] = str(gap)
        raise gap
    return look == "readable"


def _names_its_sort(picked_by: Sequence[str], path: str) -> bool:
    """Whether a pattern matches the file, and would not under any other name."""
    other = posixpath.join(posixpath.dirname(path), "\0.\0")
    choices = (choice for text in picked_by for choice in patterns.alternatives(text))
    return any(patterns.winner([each], [path]) and not patterns.winner([each], [other]) for each in choices)


def reads_any(view: View, reader: Reader, pattern: str) -> bool:
    """Whether the reader knows one of the files that are judged."""

    def look() -> bool:
        return any(reader.knows(path, pattern) and view.judges(path) for path in view.snapshot.files)

    return view.keep(("reads any", reader, pattern), look)
