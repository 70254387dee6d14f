"""XML as data. An attribute is a child whose name starts with `@`, and a prefix stays as it is written."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from repolaw.model import limits
from repolaw.model.errors import UndecidedError

if TYPE_CHECKING:
    from xml.parsers.expat import XMLParserType


class Element:
    """Unlike a mapping, it may have several children of one name."""

    def __init__(self, text: str = "", line: int = 0) -> None:
        self.text = text
        self.line = line
        self.children: list[tuple[str, Element]] = []

    def named(self, name: str) -> list[Element]:
        """The `@` may be left out, unless an element has the same name."""
        found = [child for tag, child in self.children if tag == name]
        return found or [child for tag, child in self.children if tag == f"@{name}"]

    def text_at(self, name: str) -> str:
        """That of the first child of this name, or the empty text."""
        if children := self.named(name):
            return children[0].text
        return ""

    def descendants(self) -> Iterator[tuple[str, Element]]:
        found = list(self.children)
        for tag, child in found:  # the list is its own queue
            found += child.children
            yield tag, child


def documents(content: bytes) -> list[Element]:
    """The document, whose one child is the top element, unless the file is empty. No other file is read."""
    if not content.strip():
        return []
    from xml.parsers import expat

    builder = _Builder(expat.ParserCreate())
    try:
        builder.parser.Parse(content, True)
    except (expat.ExpatError, LookupError) as error:
        raise UndecidedError(f"it is not valid XML: {error}") from None
    return [builder.document]


class _Builder:
    def __init__(self, parser: XMLParserType) -> None:
        self.document = Element()
        self.open: list[tuple[Element, list[str]]] = [(self.document, [])]
        self.nodes = 0
        self.parser = parser
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.nodes += 1 + len(attributes)
        if self.nodes > limits.YAML_NODES:
            raise UndecidedError(f"it has more than {limits.YAML_NODES:,} values")
        element = Element(line=self.parser.CurrentLineNumber)
        element.children = [(f"@{name}", Element(value, element.line)) for name, value in attributes.items()]
        parent, _ = self.open[-1]
        parent.children.append((tag, element))
        self.open.append((element, []))

    def _text(self, text: str) -> None:
        _, texts = self.open[-1]
        texts.append(text)

    def _end(self, tag: str) -> None:
        element, texts = self.open.pop()
        element.text = "".join(texts).strip()
