"""What each fact can read. It names one of these readers under `can_read`, and any other file is a gap.

So a new language or format is undecided until someone teaches a reader about it.
"""

import posixpath
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from repolaw.facts.gaps import package_gap
from repolaw.facts.rows import Rows, Unread
from repolaw.facts.view import View
from repolaw.languages import registry
from repolaw.languages.registry import described, language_of
from repolaw.model import patterns
from repolaw.model.errors import DeferredError, GapError, UndecidedError
from repolaw.model.facts import CanRead
from repolaw.model.targets import Target, is_within

# What a look at a file shows, where its name is not one that the reader knows:
# it can be read after all; nothing in it could match; files of its sort have nothing of the kind; or it is a gap.
Look = Literal["readable", "nothing", "other sort", "gap"]


class Reader:
    """The reader of any file. Each method takes a path, and the code pattern or the name that the fact looks for."""

    follows_links = False

    def knows(self, path: str, pattern: str) -> bool:
        """By the name alone."""
        return True

    def look(self, view: View, path: str, pattern: str) -> Look:
        return "readable"

    def minds_unreadable(self, path: str) -> bool:
        """Whether it is a gap if even a look at this file fails."""
        return True

    def gap(self, path: str) -> GapError:
        raise NotImplementedError


class _TextReader(Reader):
    follows_links = True

    def knows(self, path: str, pattern: str) -> bool:
        return language_of(path).sort != "binary"

    def look(self, view: View, path: str, pattern: str) -> Look:
        if view.text(path) is None and view.snapshot.exists(path):
            return "other sort"
        return "readable"

    def gap(self, path: str) -> GapError:
        return GapError(
            f"{described(path)} are binary, and have no text", "match these files by their name or size instead"
        )


class _SyntaxReader(Reader):
    follows_links = True

    def knows(self, path: str, pattern: str) -> bool:
        from repolaw.languages import code_patterns

        grammar = language_of(path).grammar_for(path)
        return grammar is not None and code_patterns.reading(pattern, grammar) is not None

    def look(self, view: View, path: str, pattern: str) -> Look:
        from repolaw.languages import code_patterns

        text = view.text(path)
        if not text or not code_patterns.could_match(pattern, text):
            return "nothing"
        if code_patterns.has_words(pattern):
            is_gap = _may_be_code(path)
        else:  # a pattern of node kinds is written for one grammar, and nothing in another file speaks for a match
            language = language_of(path)
            is_gap = language.sort == "code" and not language.grammar
        return "gap" if is_gap else "other sort"

    def minds_unreadable(self, path: str) -> bool:
        return _may_be_code(path)

    def gap(self, path: str) -> GapError:
        language = language_of(path)
        if language.grammar:
            return GapError(f"the code pattern is not valid {language.name}", "narrow `target` to its own language")
        return GapError(f"there is no grammar for {described(path)}", "use `text.matches` for these files")


def _may_be_code(path: str) -> bool:
    stem, _ = posixpath.splitext(path)  # `setup.py.in` is a template of code
    return language_of(stem).sort == "code" or language_of(path).sort in ("code", "unknown")


class _DataReader(Reader):
    follows_links = True

    def knows(self, path: str, pattern: str) -> bool:
        from repolaw.formats import data

        return bool(data.format_of(path))

    def look(self, view: View, path: str, pattern: str) -> Look:
        """Data hides under many names, as in `.clang-format` and `values.yaml.example`, so the file is tried."""
        from repolaw.formats import data

        if not view.snapshot.exists(path):
            return "nothing"
        language = language_of(path)
        if language.sort == "binary" or (language.sort == "code" and language.name):
            return "other sort"
        try:
            view.documents(path)
        except DeferredError:
            raise
        except UndecidedError:
            if language.sort in ("data", "unknown") or language.holds_data or data.is_template(path):
                return "gap"
            return "other sort"
        return "readable"

    def gap(self, path: str) -> GapError:
        return GapError(f"the data of {described(path)} is not read", "use `text.matches` for these files")


class _ImportsReader(Reader):
    """It takes any file: the graph has a gap for each that no scanner reads, and knows where that gap could lead."""

    def knows(self, path: str, pattern: str) -> bool:
        target = Target.parse(path)
        return target.is_package or target.is_folder or registry.scanner_of(path) is not None


class _ModulesReader(_ImportsReader):
    def look(self, view: View, path: str, pattern: str) -> Look:
        if registry.is_importable_code(path):
            return "gap"
        return "nothing"

    def gap(self, path: str) -> GapError:
        return package_gap(path)


class _NamesReader(Reader):
    follows_links = True

    def knows(self, path: str, pattern: str) -> bool:
        return registry.scanner_of(path) is not None

    def look(self, view: View, path: str, pattern: str) -> Look:
        """`pattern` is the name that is sought, if the rule writes it out."""
        from repolaw.facts import symbols

        text = view.text(path)
        may_hold = partial(symbols.holds_one_of, symbols.last_words([pattern or "*"]))
        if not text or not may_hold(text):
            return "nothing"
        if registry.is_importable_code(path) or (pattern and _may_be_code(path)):
            return "gap"
        if _has_a_script(path, text, may_hold):
            return "gap"
        return "other sort"

    def minds_unreadable(self, path: str) -> bool:
        return _may_be_code(path)

    def gap(self, path: str) -> GapError:
        hint = "use `code.matches` or `text.matches` for these files"
        return GapError(f"the names in {described(path)} are not read", hint)


def _has_a_script(path: str, text: str, may_hold: Callable[[str], bool]) -> bool:
    """A page is prose, but for its scripts."""
    from repolaw.facts.code_search import unparsed_places
    from repolaw.languages.parsing import parse_file

    grammar = language_of(path).grammar_for(path)
    if grammar is None or grammar.unparsed is None:
        return False
    return any(unparsed_places(parse_file(path, text, may_hold), path, may_hold))


READERS: dict[CanRead, Reader] = {
    "any-file": Reader(),
    "text": _TextReader(),
    "syntax": _SyntaxReader(),
    "data": _DataReader(),
    "modules": _ModulesReader(),
    "imports": _ImportsReader(),
    "names": _NamesReader(),
}


def refusal(view: View, reader: Reader, path: str, pattern: str, picked_by: Sequence[str]) -> Rows | None:
    """None if a fact should look into this file. Otherwise what it gives instead: no rows, and a doubt for a gap.

    A README in a folder of code is no gap for a rule about code. It is one if the rule names its sort, as by `*.md`.
    """
    if reader.knows(path, pattern):
        return None
    rows = Rows()
    if Target.parse(path).is_package or view.snapshot.is_submodule(path):
        return rows
    try:
        look = reader.look(view, path, pattern)
    except UndecidedError as error:
        if reader.minds_unreadable(path):
            rows.add_error(error, path)
            return rows
        if error.unread:
            rows.unread.append(Unread(path, str(error)))
        look = "other sort"
    if look == "readable":
        return None
    if look == "gap" or (look == "other sort" and _names_its_sort(view, picked_by, path)):
        rows.add_error(reader.gap(path).in_reading(path), path)
    return rows


def _names_its_sort(view: View, picked_by: Sequence[str], path: str) -> bool:
    """Whether a pattern matches the file, and would not under any other name."""
    other = posixpath.join(posixpath.dirname(path), "\0.\0")
    for choice in patterns.positive_choices(picked_by):
        if patterns.winner([choice], [path], view.home) and not patterns.winner([choice], [other], view.home):
            return True
    return False


def reads_any(view: View, reader: Reader, pattern: str, folder: str) -> bool:
    """Whether the reader knows one of the files that are judged, in a team's folder or with none named anywhere."""

    def look() -> bool:
        paths = (path for path in view.snapshot.files if not folder or is_within(path, folder))
        return any(reader.knows(path, pattern) and view.judges(path) for path in paths)

    return view.once(("reads any", reader, pattern, folder), look)
