"""A Markdown document as its statements: the sentences of its paragraphs and list items, and the rows of its tables."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from repolaw.model import limits
from repolaw.model.errors import UndecidedError

CODE_SPAN = r"(?<!`)(?P<ticks>`+)(?!`)(?:[^\n]|\n(?!\s*\n)){1,2000}?(?<!`)(?P=ticks)(?!`)"

_FRONT_MATTER = r"\A---[ \t]*\n(?:[\w-]+:.*\n)(?:.*\n)*?---[ \t]*$"
_ONLY_TAGS = r"^[ \t]*(?:</?(?:details|summary|div|p|br|img|a|ul|ol|table|tr|[a-z]+[_-][\w-]+)\b[^<>\n]*>[ \t]*)+$"
_HTML_HEADING = r"^[ \t]*<(summary|h[1-6])\b.*</\1>[ \t]*$"
_FENCED = r"^[ \t>]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?:.*\n)*?[ \t>]*(?P=fence)"
_HIDDEN = r"<!--(?s:(?!<!--).)*?-->|<(?P<tag>pre|script|style)\b(?s:(?!<(?P=tag)\b).)*?</(?P=tag)>"
_HIDDEN_OUTSIDE_CODE = rf"{_FENCED}|{CODE_SPAN}|(?P<hidden>{_HIDDEN})"
_RST_UNDERLINE = r"^([~^\"'+*#])\1{2,}[ \t]*$"
_RST_CODE = r"(?<=::\n)\n(?:[ \t].*\n|\n)*"
_RST_NOTE = r"^\.\. (?:note|warning|important|admonition|caution|tip)::.*\n(?:[ \t].*\n|\n)*"
_RST_DIRECTIVE = r"^\.\. .*\n(?:[ \t].*\n|\n)*"
_MARKER = r"\A(?:\[[ xX]\]\s+|\[![A-Z]+\]\s*)"  # of a task, or of GitHub's alerts
_CLOSING_COLON = r"[:：][*_]*$"

_LINK = r"\[[^\[\]]*\]\([^()\n]*\)"
_ABBREVIATION = r"\b(?:e\.g|i\.e|vs|cf|incl|approx|resp|Mr|Dr|No)\.|\.\.\.|(?:^|(?<=\s))\d+\."
_FULL_STOP = r"""[.!?][)"'’”*_]*(?:\s+(?=[^a-z\s(])|\n(?!\())|[。！？][*_]*\s*"""
_SENTENCE_END = rf"{_FULL_STOP}|\n(?=\*\*[^*\n]+(?::\*\*|\*\*:))"  # a bold label also starts one
_BETWEEN_SENTENCES = rf"{CODE_SPAN}|{_LINK}|{_ABBREVIATION}|(?P<end>{_SENTENCE_END})"


class Statement(NamedTuple):
    line: int
    text: str  # as it is written, on one line
    headings: tuple[str, ...] = ()  # of its section and those around it, the outermost first
    lead_in: str = ""  # for an item of a list: the sentence before the list, if that ends in a colon
    is_item: bool = False  # it opens an item of a list


def statements(text: str, *, is_rst: bool = False) -> list[Statement]:
    """reStructuredText's paragraphs and lists are Markdown's, once its titles and directives are out of the way."""
    text = text.replace("\r\n", "\n").replace("\r", " ") + "\n"
    if is_rst:
        text = _rst_as_markdown(text)
    text = re.sub(_HIDDEN_OUTSIDE_CODE, _without_hidden, text, flags=re.MULTILINE)
    for markup in (_FRONT_MATTER, _HTML_HEADING, _ONLY_TAGS):
        text = re.sub(markup, _blank_lines, text, flags=re.MULTILINE)
    # Without HTML, as guides for agents put their Markdown between tags such as <rules>.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": limits.NESTING})
    parser.enable("table").disable("inline")
    tokens = parser.parse(text)
    if any(token.level >= limits.NESTING - 1 for token in tokens):  # the parser would drop the rest
        raise UndecidedError("its lists or quotations are nested too deeply")
    reader = _Reader()
    reader.read(SyntaxTreeNode(tokens), lead_in="")
    return reader.found


def _blank_lines(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _without_hidden(found: re.Match[str]) -> str:
    if found["hidden"]:
        return _blank_lines(found)
    return found[0]


def _rst_as_markdown(text: str) -> str:
    text = re.sub(_RST_UNDERLINE, "---", text, flags=re.MULTILINE)
    text = re.sub(_RST_NOTE, _note_as_paragraphs, text, flags=re.MULTILINE)
    text = re.sub(_RST_DIRECTIVE, _blank_lines, text, flags=re.MULTILINE)
    return re.sub(_RST_CODE, _blank_lines, text)


def _note_as_paragraphs(note: re.Match[str]) -> str:
    _, _, body = note[0].partition("::")
    return re.sub(r"^ {1,4}", "", body, flags=re.MULTILINE)


class _Reader:
    def __init__(self) -> None:
        self.found: list[Statement] = []
        self.by_level: dict[str, str] = {}  # the headings around this place, by their tags `h1` to `h6`

    @property
    def headings(self) -> tuple[str, ...]:
        return tuple(self.by_level.values())

    def read(self, node: SyntaxTreeNode, lead_in: str) -> None:
        for child in node.children:
            if child.type == "heading":
                self.by_level = {tag: text for tag, text in self.by_level.items() if tag < child.tag}
                self.by_level[child.tag] = child.children[0].content
            elif child.type == "paragraph":
                self.found += self._paragraph(child, lead_in)
            elif child.type == "tr" and node.type == "tbody":
                self.found.append(self._row(child))
            elif child.type in ("bullet_list", "ordered_list"):
                self.read(child, self._lead_in_of(child))
            else:
                self.read(child, lead_in)

    def _lead_in_of(self, items: SyntaxTreeNode) -> str:
        before = items.previous_sibling
        if not before or before.type != "paragraph" or not self.found:
            return ""
        sentence = self.found[-1].text
        if re.search(_CLOSING_COLON, sentence):
            return sentence
        return ""

    def _paragraph(self, node: SyntaxTreeNode, lead_in: str) -> Iterator[Statement]:
        assert node.map
        assert node.parent
        line = node.map[0] + 1
        is_item = node.parent.type == "list_item" and node.previous_sibling is None
        if not is_item:
            lead_in = ""
        for piece in _sentences(node.children[0].content):
            text = " ".join(re.sub(_MARKER, "", piece).split())
            if re.search(r"[^\W_]", text):
                yield Statement(line, text, self.headings, lead_in, is_item)
                lead_in = ""
                is_item = False
            line += piece.count("\n")

    def _row(self, node: SyntaxTreeNode) -> Statement:
        assert node.map
        line = node.map[0] + 1
        cells = [cell.children[0].content for cell in node.children]
        return Statement(line, " | ".join(filter(None, cells)), self.headings)


def _sentences(text: str) -> Iterator[str]:
    """Each with the white space that follows it."""
    start = 0
    for found in re.finditer(_BETWEEN_SENTENCES, text):
        if found["end"]:
            yield text[start : found.end()]
            start = found.end()
    yield text[start:]
