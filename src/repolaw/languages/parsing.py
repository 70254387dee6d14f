"""A file's code as syntax trees, with what a component or a macro holds brought into view."""

from collections.abc import Callable

from repolaw.languages import trees
from repolaw.languages.registry import language_of
from repolaw.languages.trees import Parsed
from repolaw.model.errors import GapError, UndecidedError

_MACRO_DEPTH = 8


def parse_file(path: str, text: str, is_wanted: Callable[[str], bool]) -> Parsed:
    """`is_wanted` is asked about the expressions in markup and the arguments of macros, to save parsing them all."""
    language = language_of(path)
    code, grammar = language.code_in(path, text, is_wanted)
    if grammar is None:  # no reader has checked this file if the fact was supplied for another
        raise GapError(f"there is no grammar for {path}", unread=path)
    if trees.too_large(code):
        raise UndecidedError("it is too large to parse, or minified", unread=path)
    parsed = Parsed(code, grammar, [trees.parse(code, grammar.name)], set(), [])
    for _ in range(_MACRO_DEPTH):
        opened = language.opened(parsed.roots[-1], code, is_wanted)
        if not opened or not opened.spans:
            break
        code = opened.code
        parsed.roots.append(trees.parse(code, grammar.name))
        parsed.stand_ins.update(opened.spans)
        parsed.unparsed.extend(opened.unparsed)
    return parsed
