"""What code imports, calls and defines, by name."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from repolaw.facts import symbols
from repolaw.facts.code_search import syntax_errors, unparsed_places
from repolaw.facts.collectors.change import change_in
from repolaw.facts.context import FactContext
from repolaw.facts.rows import Hit, Unread
from repolaw.facts.searching import too_many_matches
from repolaw.languages.code_patterns import without_strings
from repolaw.languages.registry import language_of
from repolaw.languages.statements import OWN_MODULE, dotted
from repolaw.languages.trees import column_of, line_of
from repolaw.model import limits, patterns
from repolaw.model.actions import Action
from repolaw.model.errors import UndecidedError
from repolaw.model.rulings import Excerpt
from repolaw.model.targets import Target

if TYPE_CHECKING:
    from repolaw.languages.language import Language
    from repolaw.languages.symbols import Definition, Meaning, Symbols

Found = Iterator[Hit | Unread | UndecidedError]

_ALIAS = r"(?<!\w)(\w++)\s+as\s+(\w+)"
_DECLARING_WORD = r"\b(fn|struct|enum|union|trait|type|const|static|macro_rules)\b"


def imports_name(context: FactContext, action: Action) -> list[Hit]:
    names = action.names or context.view.graph.names_used(action.file, action.target, action.line)
    return [Hit((name,), action.file, action.line, name) for name in names]


def imports_full_name(context: FactContext, action: Action) -> list[Hit]:
    target = Target.parse(action.target)
    modules = [target.text] if target.is_package else context.view.graph.package_names(target)
    names = [Target.parse(module).name for module in modules]
    if action.names:
        names = [f"{module}.{name}" for module in names for name in action.names]
    return [Hit((name,), action.file, action.line, name) for name in names]


class _Sought:
    """The names that a rule asks about. It asks about all if it gives none."""

    def __init__(self, globs: tuple[str, ...]) -> None:
        self.globs = globs
        self.words = symbols.last_words(globs or ["*"])

    def may_be_in(self, code: str) -> bool:
        return symbols.holds_one_of(self.words, code)

    def may_be_called_in(self, code: str) -> bool:
        code = without_strings(code)
        return self.may_be_in(code) and re.search(r"\w\s*[(<!:]", code) is not None

    def may_be_defined_in(self, macro: str) -> bool:
        return self.may_be_in(macro) and re.search(_DECLARING_WORD, without_strings(macro)) is not None

    def first_of(self, spellings: Iterable[str]) -> str | None:
        return next((name for name in spellings if not self.globs or patterns.matches_name(self.globs, name)), None)


def code_calls(context: FactContext, path: str, globs: tuple[str, ...] = ()) -> Found:
    sought = _Sought(globs)
    text = context.view.text(path)
    language = language_of(path)
    if not text or not sought.may_be_in(text) or not language.reads_imports:
        return
    resolver = context.view.graph.resolver(language)
    sought.words |= {alias for name, alias in re.findall(_ALIAS, text) if sought.may_be_in(name)}
    code = symbols.symbols_of(path, text, sought.may_be_called_in)
    for binding in code.imports:
        if binding.meaning and sought.may_be_in(dotted(binding.meaning.module, *binding.meaning.rest)):
            sought.words.add(binding.name)
    hits = []
    for written, node in code.calls:
        if not sought.may_be_in(".".join(written)):
            continue
        meanings = list(code.meanings(written, node))
        names = symbols.full_names(resolver, path, meanings)
        spellings = [spelling for name in names for spelling in language.spellings(name)]
        if any(_is_known_as(language, written[0], meaning) for meaning in meanings):
            spellings.append(".".join(written))
        if len(written) > 1:
            spellings.append(f"*.{written[-1]}")
        if name := sought.first_of(spellings):
            excerpt = Excerpt(code.callee(node), column_of(node))
            hits.append(Hit((name,), path, line_of(node), name, excerpt=excerpt))
    yield from _bounded(hits)
    yield from _hiding_places(code, path, sought, sought.may_be_called_in)


def _is_known_as(language: Language, name: str, meaning: Meaning) -> bool:
    """A rule may write an import as the code does, as in `np.load`. But `ujson` is never `json`."""
    if meaning.module in ("", OWN_MODULE):
        return False
    return meaning.module == name or not language.provides(name)


def code_defines(context: FactContext, path: str, globs: tuple[str, ...] = ()) -> Found:
    sought = _Sought(globs)
    if code := _symbols(path, context.view.text(path), sought):
        yield from _bounded([_hit(path, name, each) for name, each in _definitions(code, sought)])
        yield from _hiding_places(code, path, sought, sought.may_be_defined_in)


def change_alters(context: FactContext, path: str, globs: tuple[str, ...] = ()) -> Found:
    change = change_in(context)
    if not change.touches(path) or path in change.renamed.values():
        return
    sought = _Sought(globs)
    old_path = change.old_name(path)
    before = _symbols(old_path, context.before.text(old_path), sought)
    after = _symbols(path, context.view.on(change.after).text(path), sought)
    old = _by_full_name(before, sought)
    new = _by_full_name(after, sought)
    for full_name in dict.fromkeys([*new, *old]):
        old_texts = sorted(each.text for _, each in old.get(full_name, ()))
        new_texts = sorted(each.text for _, each in new.get(full_name, ()))
        if old_texts == new_texts:
            continue
        name, definition = (new.get(full_name) or old[full_name])[0]
        hit = _hit(path, name, definition)
        if full_name not in new:  # its line is gone
            hit = hit._replace(line=0)
        yield hit
    for code in filter(None, (before, after)):
        yield from _hiding_places(code, path, sought, sought.may_be_defined_in)


def _symbols(path: str, text: str | None, sought: _Sought) -> Symbols | None:
    if not text or not sought.may_be_in(text) or not language_of(path).reads_imports:
        return None
    return symbols.symbols_of(path, text, sought.may_be_defined_in)


def _definitions(code: Symbols, sought: _Sought) -> Iterator[tuple[str, Definition]]:
    for definition in code.definitions:
        spellings = (definition.name, definition.full_name, definition.full_name.replace(".", "::"))
        if name := sought.first_of(spellings):
            yield name, definition


def _by_full_name(code: Symbols | None, sought: _Sought) -> dict[str, list[tuple[str, Definition]]]:
    """Overloads have one name."""
    found: dict[str, list[tuple[str, Definition]]] = {}
    if code:
        for name, definition in _definitions(code, sought):
            found.setdefault(definition.full_name, []).append((name, definition))
    return found


def _hit(path: str, name: str, definition: Definition) -> Hit:
    return Hit((name,), path, definition.line, definition.full_name)


def _hiding_places(code: Symbols, path: str, sought: _Sought, may_be_in_macro: Callable[[str], bool]) -> Found:
    yield from unparsed_places(code.parsed, path, may_be_in_macro)
    yield from syntax_errors(code.parsed, path, sought.may_be_in if all(sought.words) else None)


def _bounded(hits: list[Hit]) -> Found:
    yield from hits[: limits.MATCHES_PER_FILE]
    if len(hits) > limits.MATCHES_PER_FILE:
        yield too_many_matches()
