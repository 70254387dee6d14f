"""YAML as text, lists and mappings that know their line. No type is guessed: `no` and `010` stay as written."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import yaml

from repolaw.formats import yaml_errors
from repolaw.model import limits
from repolaw.model.errors import Place, PolicyError, Problem
from repolaw.model.values import decode, encoding_of

LOADER: type = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_JSON_LITERAL = r"true|false|null|-?(0|[1-9]\d{0,17})(\.\d*[1-9]|\.0)?"


class Text(str):
    place: Place
    style: str = ""  # empty if plain, else the quote or `|` or `>`
    comment: str = ""  # what followed ` #` on its line


class Items(list["Node"]):
    place: Place
    flow: bool = False  # written between brackets


class Pairs(dict[Text, "Node"]):
    place: Place
    flow: bool = False  # written between braces


Node = Text | Items | Pairs


def text_at(value: str, place: Place) -> Text:
    node = Text(value)
    node.place = place
    return node


def items_at(children: Iterable["Node"], place: Place) -> Items:
    node = Items(children)
    node.place = place
    return node


def pairs_at(children: Mapping[str, "Node"], place: Place) -> Pairs:
    node = Pairs({text_at(key, place): value for key, value in children.items()})
    node.place = place
    return node


def plain(node: Node) -> object:
    """The same data in ordinary types, with numbers, booleans and null where they are spelt as in JSON."""
    if isinstance(node, Pairs):
        return {str(key): plain(value) for key, value in node.items()}
    if isinstance(node, Items):
        return [plain(item) for item in node]
    if not node.style and re.fullmatch(_JSON_LITERAL, node):
        import json

        return json.loads(node)
    return str(node)


def documents(file: str, data: bytes, *, foreign: bool = False) -> list[Node]:
    """Every document in a file but the empty ones. Other people's files may have tags and repeated keys."""
    text = _decode_strictly(file, data)
    if conflict := yaml_errors.conflict(file, text):
        raise PolicyError([conflict])

    lines = text.split("\n")
    builder = _Builder(file, lines, yaml.parse(text, LOADER), foreign=foreign)
    try:
        found = builder.documents()
    except yaml.MarkedYAMLError as error:
        builder.problems.append(yaml_errors.explain(file, lines, error))
    except yaml.reader.ReaderError as error:
        builder.problems.append(yaml_errors.control_character(file, text, error))
    if builder.problems:
        raise PolicyError(builder.problems)
    return [node for node in found if node != ""]


def _decode_strictly(file: str, data: bytes) -> str:
    try:
        return decode(data, "strict")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        problem = Problem(Place(file, line), f"this is not {encoding_of(data)} text", "save it as UTF-8")
        raise PolicyError([problem]) from None


class _Anchor(NamedTuple):
    node: Node
    size: int  # how many values an alias of it expands to
    height: int  # how many levels of nesting an alias of it adds


class _Builder:
    """Makes nodes of the parser's events, and refuses a file that is too deep or too large once aliases expand."""

    def __init__(self, file: str, lines: list[str], events: Iterator[yaml.Event], *, foreign: bool) -> None:
        self.file = file
        self.lines = lines
        self.events = events
        self.foreign = foreign
        self.problems: list[Problem] = []
        self.anchors: dict[str, _Anchor] = {}
        self.size = 0  # the values so far
        self.deepest = 0  # the greatest depth reached within the node that is being built

    def documents(self) -> list[Node]:
        return [self.node(event, depth=0) for event in self.events if isinstance(event, yaml.NodeEvent)]

    def node(self, event: yaml.Event, depth: int) -> Node:
        assert isinstance(event, yaml.NodeEvent)
        assert event.start_mark
        place = Place(self.file, event.start_mark.line + 1)
        size_before = self.size
        deepest_before = self.deepest
        self.size += 1
        self.deepest = depth

        if isinstance(event, yaml.AliasEvent):
            node = self.alias(event, place)
            self.check_limits(place)
        else:
            self.check_limits(place)
            self.check_tag(event, place)
            node = self.content(event, depth)
            node.place = place
            if event.anchor:
                self.anchors[event.anchor] = _Anchor(node, size=self.size - size_before, height=self.deepest - depth)

        self.deepest = max(self.deepest, deepest_before)
        return node

    def check_limits(self, place: Place) -> None:
        if self.deepest > limits.NESTING or self.size > limits.YAML_NODES:
            message = f"this is nested over {limits.NESTING} deep, or expands to over {limits.YAML_NODES} values"
            raise PolicyError([Problem(place, message, "split the file, or use fewer aliases and levels")])

    def check_tag(self, event: yaml.NodeEvent, place: Place) -> None:
        tag = getattr(event, "tag", None)
        if not tag or self.foreign:
            return
        hint = "put the value in quotes"
        if tag == "!":
            hint = "write `not` to negate a condition"
        self.problems.append(Problem(place, f"YAML reads `{tag}` as a tag, and drops it", hint))

    def alias(self, event: yaml.AliasEvent, place: Place) -> Node:
        anchor = self.anchors.get(event.anchor or "")
        if anchor is None:
            self.problems.append(Problem(place, f"YAML reads `*{event.anchor}` as an alias", "put it in quotes"))
            return text_at("", place)
        self.size += anchor.size
        self.deepest += anchor.height
        return anchor.node

    def content(self, event: yaml.NodeEvent, depth: int) -> Node:
        if isinstance(event, yaml.ScalarEvent):
            return self.scalar(event)
        return self.collection(event, depth)

    def scalar(self, event: yaml.ScalarEvent) -> Text:
        node = Text(event.value)
        node.style = event.style or ""
        end = event.end_mark
        if not node.style and end and end.line < len(self.lines):
            line = self.lines[end.line]
            rest = line[end.column :].lstrip()
            if rest.startswith("#"):
                node.comment = rest
        return node

    def collection(self, start: yaml.Event, depth: int) -> Items | Pairs:
        children = Items()
        for event in self.events:
            if isinstance(event, yaml.CollectionEndEvent):
                break
            children.append(self.node(event, depth + 1))

        collection: Items | Pairs = children
        if not isinstance(start, yaml.SequenceStartEvent):
            collection = self.mapping(keys=children[::2], values=children[1::2])
        collection.flow = bool(getattr(start, "flow_style", False))
        return collection

    def mapping(self, keys: list[Node], values: list[Node]) -> Pairs:
        pairs = Pairs()
        merged = Pairs()
        for key, value in zip(keys, values, strict=True):
            if not isinstance(key, Text):
                self.problems.append(Problem(key.place, "a key must be text", "put this value in quotes"))
            elif key == "<<" and not key.style:
                _merge(merged, key, value)
            elif key in pairs and not self.foreign:
                self.problems.append(_repeated_key(key, pairs))
            else:
                pairs[key] = value
        for key, value in merged.items():
            pairs.setdefault(key, value)
        return pairs


def _merge(merged: Pairs, key: Text, value: Node) -> None:
    """Adds what a `<<` key brings in. Of several mappings the first wins; any other value stays under `<<`."""
    sources = [value]
    if isinstance(value, Items):
        sources = value
    for source in reversed(sources):
        if isinstance(source, Pairs):
            merged.update(source)
        else:
            merged[key] = source


def _repeated_key(key: Text, pairs: Pairs) -> Problem:
    first = next(other for other in pairs if other == key)
    hint = "keep one of them; if a new rule starts here, put `- ` before each rule"
    return Problem(key.place, f"the key `{key}` is already on line {first.place.line}", hint)
