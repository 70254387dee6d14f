"""YAML as text, lists and mappings that know their line. No type is guessed: `no` and `010` stay as written."""

import re
from collections.abc import Iterator

import yaml

from repolaw.formats import yaml_errors
from repolaw.model import limits
from repolaw.model.errors import Place, PolicyError, Problem
from repolaw.model.values import decode, encoding_of

LOADER: type = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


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


def plain(node: Node) -> object:
    """The same data in ordinary types, with the spellings of numbers and truth that JSON shares."""
    if isinstance(node, Pairs):
        return {str(key): plain(value) for key, value in node.items()}
    if isinstance(node, Items):
        return [plain(item) for item in node]
    if not node.style and re.fullmatch(r"true|false|null|-?(0|[1-9]\d{0,17})(\.\d*[1-9]|\.0)?", node):
        import json

        return json.loads(node)
    return str(node)


def documents(file: str, data: bytes, *, foreign: bool = False) -> list[Node]:
    """Every document in a file but the empty ones. Other people's files may have tags and repeated keys."""
    try:
        text = decode(data, "strict")
    except UnicodeDecodeError as error:
        place = Place(file, data.count(b"\n", 0, error.start) + 1)
        raise PolicyError([Problem(place, f"this is not {encoding_of(data)} text", "save it as UTF-8")]) from None
    if conflict := yaml_errors.conflict(file, text):
        raise PolicyError([conflict])
    builder = _Builder(file, text.split("\n"), foreign)
    try:
        found = list(builder.build(yaml.parse(text, LOADER)))
    except yaml.MarkedYAMLError as error:
        builder.problems.append(yaml_errors.explain(file, builder.lines, error))
    except yaml.reader.ReaderError as error:  # its position counts bytes with one loader and characters with the other
        line = text.partition(chr(error.character))[0].count("\n") + 1
        builder.problems.append(Problem(Place(file, line), "there is a control character here", "save it as UTF-8"))
    if builder.problems:
        raise PolicyError(builder.problems)
    return [node for node in found if node != ""]


class _Builder:
    def __init__(self, file: str, lines: list[str], foreign: bool) -> None:
        self.file = file
        self.lines = lines
        self.foreign = foreign
        self.problems: list[Problem] = []
        self.anchors: dict[str, tuple[Node, int, int]] = {}
        self.size = 0
        self.deepest = 0

    def build(self, events: Iterator[yaml.Event]) -> Iterator[Node]:
        for event in events:
            if isinstance(event, yaml.NodeEvent):
                yield self.node(event, events, 0)

    def node(self, event: yaml.Event, events: Iterator[yaml.Event], depth: int) -> Node:
        assert isinstance(event, yaml.NodeEvent)
        assert event.start_mark
        place = Place(self.file, event.start_mark.line + 1)
        size, deepest, self.deepest = self.size, self.deepest, depth
        self.size += 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                self.problems.append(Problem(place, f"YAML reads `*{event.anchor}` as an alias", "put it in quotes"))
            node, weight, height = self.anchors.get(event.anchor or "", (text_at("", place), 0, 0))
            self.size += weight
            self.deepest += height
        if self.deepest > limits.NESTING or self.size > limits.YAML_NODES:
            message = f"this is nested over {limits.NESTING} deep, or expands to over {limits.YAML_NODES} values"
            raise PolicyError([Problem(place, message, "write it more plainly")])
        if not isinstance(event, yaml.AliasEvent):
            if (tag := getattr(event, "tag", None)) and not self.foreign:
                hint = "write `not` to negate a condition" if tag == "!" else "put the value in quotes"
                self.problems.append(Problem(place, f"YAML reads `{tag}` as a tag, and drops it", hint))
            node = self.scalar(event) if isinstance(event, yaml.ScalarEvent) else self.collection(event, events, depth)
            node.place = place
            if event.anchor:
                self.anchors[event.anchor] = (node, self.size - size, self.deepest - depth)
        self.deepest = max(self.deepest, deepest)
        return node

    def scalar(self, event: yaml.ScalarEvent) -> Text:
        node = Text(event.value)
        node.style = event.style or ""
        end = event.end_mark
        if not node.style and end and end.line < len(self.lines):
            rest = self.lines[end.line][end.column :].lstrip()
            node.comment = rest if rest.startswith("#") else ""
        return node

    def collection(self, start: yaml.Event, events: Iterator[yaml.Event], depth: int) -> Items | Pairs:
        children = Items()
        while not isinstance(event := next(events), yaml.CollectionEndEvent):
            children.append(self.node(event, events, depth + 1))
        if isinstance(start, yaml.SequenceStartEvent):
            children.flow = bool(start.flow_style)
            return children
        pairs, merged = Pairs(), Pairs()
        pairs.flow = bool(getattr(start, "flow_style", False))
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, Text):
                self.problems.append(Problem(key.place, "a key must be text", "put this value in quotes"))
            elif key == "<<" and not key.style:
                for other in reversed(value) if isinstance(value, Items) else [value]:
                    merged.update(other if isinstance(other, Pairs) else {key: other})
            elif key in pairs and not self.foreign:
                first = next(other for other in pairs if other == key).place.line
                hint = "keep one of them; if a new rule starts here, put `- ` before each rule"
                self.problems.append(Problem(key.place, f"the key `{key}` is already on line {first}", hint))
            else:
                pairs[key] = value
        pairs.update({key: value for key, value in merged.items() if key not in pairs})
        return pairs
