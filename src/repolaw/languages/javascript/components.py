"""The code in Vue, Svelte, Astro and MDX files: their scripts, and the expressions in their markup."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

_ATTRIBUTES = r"""(?:[^>"']++|"[^"]*+"|'[^']*+')*+"""
_ELEMENT = re.compile(
    r"<!--.*?(?:-->|\Z)"
    rf"|<(?P<tag>script|style)(?=[\s>])(?P<attributes>{_ATTRIBUTES})(?:(?<=/)>|>(?P<code>(?:[^<]++|<(?!/(?P=tag)\s*>))*+))",
    re.DOTALL,
)
_SOURCE = re.compile(r"""\ssrc\s*=\s*["'](?!/|\w+:)(?P<path>[^"'\n]+)["']""")
_NOT_CODE = r"""\btype\s*=\s*["']?(?!module|[\w/]*(?:java|type)script)\w"""
_HAS_JSX = r"""\blang\s*=\s*["']?[jt]sx"""
_FRONT_MATTER = re.compile(r"(?s)\s*---[ \t]*\n(?P<code>.*?)^---", re.MULTILINE)

_VUE_EXPRESSION = (
    r"\{\{(?P<text>(?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\}"
    r"""|(?P<name>(?:v-|:|@)(?:(?<=\s.)|(?<=\sv-))[^\s=<>]*+)\s*=\s*(?:"(?P<double>[^"]*+)"|'(?P<single>[^']*+)')"""
)
_VUE_LOOP = r"(?s).*?\s(?:in|of)\s"
_SVELTE_KEYWORD = re.compile(r"\s*(?:[#:@]\w+(?:\s+if\b)?|(?P<closes>/\w+\s*\Z))?")
_SVELTE_BINDINGS = {"#each": r"\sas\s", "#await": r"\s(?:then|catch)\b", "#snippet": ""}

_MDX_VERBATIM = r"(?ms)^[ \t]*(`{3,}|~{3,}).*?(?:^[ \t]*\1|\Z)|(`+)[^\n]*?\2|\\[{}]"
_MDX_STATEMENTS = re.compile(r"(?ms)^(?:import|export)[ {*].*?(?=\n\n(?![ \t)}\]])|\Z)")


_SCRIPT = "%s"
_SCRIPT_FILE = 'import "%s"'
_HANDLER = "{%s}"
_EXPRESSION = "[%s]"


class Piece(NamedTuple):
    start: int
    end: int
    form: str = _EXPRESSION  # how to make a statement of it


class Component(NamedTuple):
    pieces: list[Piece]
    has_jsx: bool = False


def code_of(text: str, component: Component, is_wanted: Callable[[str], bool]) -> str:
    """One program, with each piece on its own lines. Of the markup it has only what is wanted."""
    parts = []
    position = 0
    for start, end, form in sorted(component.pieces):
        code = text[start:end]
        if form in (_SCRIPT, _SCRIPT_FILE) or is_wanted(code):
            parts += ["\n" * text.count("\n", position, start), form % code, ";"]
            position = end
    return "".join(parts)


def vue(text: str) -> Component:
    component, markup = _elements(text)
    for found in re.finditer(_VUE_EXPRESSION, markup):
        start, end = found.span(found.lastindex or 0)
        name = found["name"] or ""
        if name == "v-for" and (variables := re.match(_VUE_LOOP, markup[start:end])):
            start += variables.end()
        if name.startswith(("@", "v-on:")):
            component.pieces.append(Piece(start, end, _HANDLER))
        elif not name.startswith("v-slot"):
            component.pieces.append(Piece(start, end))
    return component


def svelte(text: str) -> Component:
    component, markup = _elements(text)
    for start, end in _braces(markup):
        keyword = _SVELTE_KEYWORD.match(markup, start, end)
        if not keyword or keyword["closes"]:
            continue
        bindings = _SVELTE_BINDINGS.get(keyword[0].strip())
        if bindings is not None and (found := re.compile(bindings).search(markup, keyword.end(), end)):
            end = found.start()
        component.pieces.append(Piece(keyword.end(), end))
    return component


def astro(text: str) -> Component:
    pieces = []
    if front_matter := _FRONT_MATTER.match(text):
        pieces.append(Piece(*front_matter.span("code"), _SCRIPT))
        text = _blank(front_matter) + text[front_matter.end() :]
    component, markup = _elements(text)
    expressions = [Piece(start, end) for start, end in _braces(markup)]
    scripts = [piece for piece in component.pieces if not _lies_in(piece, expressions)]
    return component._replace(pieces=[*pieces, *scripts, *expressions], has_jsx=True)


def mdx(text: str) -> Component:
    if front_matter := _FRONT_MATTER.match(text):
        text = _blank(front_matter) + text[front_matter.end() :]
    prose = re.sub(_MDX_VERBATIM, _blank, text)
    pieces = []
    for found in _MDX_STATEMENTS.finditer(prose):
        end = text.find("\n", found.start() + len(found[0].rstrip()))
        pieces.append(Piece(found.start(), len(text) if end < 0 else end, _SCRIPT))
    pieces += [Piece(start, end) for start, end in _braces(_MDX_STATEMENTS.sub(_blank, prose))]
    return Component(pieces, has_jsx=True)


def _elements(text: str) -> tuple[Component, str]:
    """The scripts, and the markup without them, its styles and its comments."""
    pieces = []
    has_jsx = False
    for element in _ELEMENT.finditer(text):
        attributes = element["attributes"]
        if element["tag"] != "script" or re.search(_NOT_CODE, attributes):
            continue
        has_jsx = has_jsx or re.search(_HAS_JSX, attributes) is not None
        if element["code"]:
            pieces.append(Piece(*element.span("code"), _SCRIPT))
        if source := _SOURCE.search(text, *element.span("attributes")):
            pieces.append(Piece(*source.span("path"), _SCRIPT_FILE))
    return Component(pieces, has_jsx), _ELEMENT.sub(_blank, text)


def _braces(markup: str) -> Iterator[tuple[int, int]]:
    """What lies within each outermost pair. One that is never closed runs to the end."""
    depth = start = 0
    for brace in re.finditer(r"""[{}]|"[{}]"|'[{}]'""", markup):
        if brace[0] == "{":
            depth += 1
            if depth == 1:
                start = brace.end()
        elif brace[0] == "}" and depth:
            depth -= 1
            if not depth:
                yield start, brace.start()
    if depth:
        yield start, len(markup)


def _lies_in(piece: Piece, others: list[Piece]) -> bool:
    return any(other.start <= piece.start < other.end for other in others)


def _blank(found: re.Match[str]) -> str:
    """Of the same length, so that what follows keeps its place."""
    return " " * len(found[0])
