"""The code in Vue, Svelte, Astro and MDX files: their scripts, and the expressions in their markup."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

from repolaw.languages import literals

_ATTRIBUTES = r"""(?:[^<>"']++|"[^"]*+"|'[^']*+')*+"""
_ELEMENT = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(?P<tag>script|style|docs|template(?= src)|(?:pre|code)(?=[^<>]*\s(?:v-pre|is:raw)))(?=[\s>])"
    rf"(?P<attributes>{_ATTRIBUTES})(?:(?<=/)>|>(?P<code>(?:[^<]++|<(?!/(?P=tag)\s*>))*+)(?:</(?P=tag)\s*>)?)",
    re.DOTALL,
)
_SOURCE = re.compile(r"""\ssrc\s*=\s*["'](?!/|\w+:)(?P<path>[^"'\n]+)["']""")
_STYLE_IMPORT = re.compile(r"""@(?:import|use|forward)\s+(?:url\()?["'](?P<path>(?:\.\.?|~~?|@|\$lib)/[^"'\n]+)["']""")
_NOT_CODE = r"""\btype\s*=\s*["']?(?!module|text/partytown|[\w/]*(?:java|type)script)\w"""
_HAS_JSX = r"""\blang\s*=\s*["']?[jt]sx"""

# Astro's fences need no line of their own, and the second may be missing. Dashes within a literal are no fence.
_BEFORE_ASTRO_FENCE = r"(?:[^<{-]++|<!--.*?-->|<!\w[^>]*+>|-(?!--))*+"
_SCRIPT_LITERAL = (
    rf"//[^\n]*+|{literals.BLOCK_COMMENT}"
    r"""|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`(?:[^`\\]++|\\.)*+`"""
    r"|[(=,:] *+/(?![/*])(?:[^/\[\\\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\]?)*+/?"  # a regular expression
)
_PLAIN_SCRIPT = r"""[^-/"'`\\(=,:\n]++"""
_ASTRO_FENCE = r"(?<=\n)[ \t]*+---|---(?=[ \t]*+(?:[\n<]|\Z))"
_ASTRO_FRONT_MATTER = (
    rf"(?s){_BEFORE_ASTRO_FENCE}---"
    rf"(?P<code>(?:(?!{_ASTRO_FENCE})(?:{_PLAIN_SCRIPT}|{_SCRIPT_LITERAL}|\\.|.))*+)(?:{_ASTRO_FENCE})?"
)

_VUE_EXPRESSION = (
    r"\{\{(?P<text>(?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\}"
    r"""|(?P<name>(?:v-|:|@)(?:(?<=\s.)|(?<=\sv-))[^\s=<>]*+)\s*=\s*(?:"(?P<double>[^"]*+)"|'(?P<single>[^']*+)')"""
)
_VUE_LOOP = r"(?s).*?\s(?:in|of)\s"
_SVELTE_KEYWORD = re.compile(r"\s*(?:[#:@]\w+(?:\s+if\b)?|(?P<closes>/\w+\s*\Z))?")
_SVELTE_BINDINGS = {"#each": r"(?s)\sas\s(?!.*\sas\s)", "#await": r"\s(?:then|catch)\b", "#snippet": ""}

_MDX_FRONT_MATTER = re.compile(r"(?s)(?:\s|<!--.*?-->)*+---[ \t]*\n.*?^---", re.MULTILINE)
_MDX_VERBATIM = r"(?ms)^[ \t]*(`{3,}|~{3,}).*?(?:^[ \t]*\1|\Z)|(`(?<!``)`*+)(?:[^`\n]++|`++)*?\2(?!`)|\\[{}]"
_MDX_STATEMENTS = re.compile(r"(?ms)^(?:import|export)[ {*].*?(?=\n\n(?![ \t]++\S|[)}\]])|\Z)")

# The forms that make a statement of a piece.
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
    markup: str  # the text, with all but the markup blank
    has_jsx: bool = False


def code_of(text: str, component: Component, is_wanted: Callable[[str], bool]) -> str:
    """One program, with each piece on its own lines. Of the markup it has only what is wanted."""
    scripts = sorted(piece for piece in component.pieces if piece.form in (_SCRIPT, _SCRIPT_FILE))
    parts = []
    position = 0
    for start, end, form in sorted(component.pieces):
        code = text[start:end]
        if start < position or not (form in (_SCRIPT, _SCRIPT_FILE) or is_wanted(code)):
            continue
        if form == _EXPRESSION:
            code = _expression(text, component.markup, start, end, scripts)
        parts += ["\n" * text.count("\n", position, start), form % code, ";"]
        position = end
    return "".join(parts)


def _expression(text: str, markup: str, start: int, end: int, scripts: list[Piece]) -> str:
    """In Astro it may hold scripts. Each becomes a function, which can stand wherever an element can."""
    parts = []
    first = bisect_left(scripts, (start,))
    after_last = bisect_left(scripts, (end,))
    for script in scripts[first:after_last]:
        code = script.form % text[script.start : script.end]
        parts += [markup[start : script.start], "<>{() => {", code, "}}</>"]
        start = script.end
    return "".join([*parts, markup[start:end]])


def vue(text: str) -> Component:
    component = _elements(text)
    markup = component.markup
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
    component = _elements(text)
    markup = component.markup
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
    if front_matter := re.match(_ASTRO_FRONT_MATTER, text):
        pieces.append(Piece(*front_matter.span("code"), _SCRIPT))
        text = _blank(front_matter) + text[front_matter.end() :]
    component = _elements(text)
    pieces += [Piece(start, end) for start, end in _braces(component.markup)]
    return component._replace(pieces=[*pieces, *component.pieces], has_jsx=True)


def mdx(text: str) -> Component:
    if front_matter := _MDX_FRONT_MATTER.match(text):
        text = _blank(front_matter) + text[front_matter.end() :]
    prose = re.sub(_MDX_VERBATIM, _blank, text)
    pieces = [Piece(*found.span(), _SCRIPT) for found in _MDX_STATEMENTS.finditer(prose)]
    markup = _MDX_STATEMENTS.sub(_blank, prose)
    pieces += [Piece(start, end) for start, end in _braces(markup)]
    return Component(pieces, text, has_jsx=True)


def _elements(text: str) -> Component:
    """The scripts, and the files that they and the styles bring in."""
    pieces = []
    has_jsx = False
    for element in _ELEMENT.finditer(text):
        tag, attributes = element["tag"], element["attributes"]
        if tag not in ("script", "style", "template") or (tag == "script" and re.search(_NOT_CODE, attributes)):
            continue
        files = list(_SOURCE.finditer(text, *element.span("attributes")))
        if tag == "style" and element["code"]:
            files += _STYLE_IMPORT.finditer(text, *element.span("code"))
        pieces += [Piece(*file.span("path"), _SCRIPT_FILE) for file in files]
        if tag == "script" and element["code"]:
            has_jsx = has_jsx or re.search(_HAS_JSX, attributes) is not None
            pieces.append(Piece(*element.span("code"), _SCRIPT))
    return Component(pieces, _ELEMENT.sub(_blank, text), has_jsx)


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


def _blank(found: re.Match[str]) -> str:
    return literals.blank(found[0])
