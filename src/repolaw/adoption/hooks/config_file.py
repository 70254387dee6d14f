"""Another tool's YAML or TOML file, edited as text so that its comments and layout stay."""

import json
import textwrap
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import yaml

from repolaw.formats import nodes
from repolaw.model import limits
from repolaw.model.errors import PolicyError, RepolawError
from repolaw.system.files import write_whole

Keys = Sequence[str | int]
Leaf = tuple[tuple[str, ...], str]

FIX_THE_FILE = "nothing was changed; fix the file"
_BYTE_ORDER_MARK = "\ufeff"


class MisfitError(Exception):
    """The file is written in a way that this edit would not keep whole."""


class ConfigFile:
    """An edit is made only if reading the result back shows that nothing else has changed."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._is_toml = path.endswith(".toml")
        try:
            with open(path, encoding="utf-8", newline="") as file:
                self._saved = self._text = file.read()
            self.data = self._parse(self._text)
        except UnicodeDecodeError:
            raise RepolawError(f"{path} is not UTF-8 text", "nothing was changed; save it as UTF-8") from None
        except (ValueError, yaml.YAMLError) as error:
            raise RepolawError(f"{path} cannot be read: {error}", FIX_THE_FILE) from None

    def _parse(self, text: str) -> dict[str, Any]:
        data = _parse_toml(text) if self._is_toml else _parse_yaml(self.path, text)
        if not isinstance(data, dict):
            raise ValueError("it does not hold keys and values")
        return data

    def lines_for(self, keys: Sequence[str], value: object) -> str:
        """How this file would spell the value at these keys. A list stands for items to add to the one there."""
        if self._is_toml:
            return _toml_tables(keys, value)
        if self.path.endswith(".json"):
            return json.dumps(_nested(keys, value), indent=2) + "\n"
        return _yaml_lines(keys, value)

    def add(self, keys: Sequence[str], value: object) -> None:
        text = self._text
        if text and not text.endswith("\n"):
            text += self._line_ends("\n")
        if self._is_toml:
            text += self._line_ends("\n" + _toml_tables(keys, value))
        else:
            line, indent, missing = _yaml_place(text, keys)
            lines = text.split("\n")
            added = self._line_ends(textwrap.indent(_yaml_lines(missing, value), " " * indent))
            lines.insert(line, added.removesuffix("\n"))
            text = "\n".join(lines)
        expected = Counter(_leaves(self.data)) + Counter(_leaves(_nested(keys, value)))
        self._accept(text, expected)

    def remove(self, keys: Keys, value: object) -> None:
        """Also the keys above it that hold nothing else. The last key may be the number of an item."""
        names = [key for key in keys if isinstance(key, str)]
        if self._is_toml:
            as_added = [value] if isinstance(keys[-1], int) else value
            text = self._text.replace(self._line_ends("\n" + _toml_tables(names, as_added)), "", 1)
        else:
            first, end = _yaml_span(self._text, keys)
            lines = self._text.split("\n")
            text = "\n".join([*lines[:first], *lines[end:]])
        expected = Counter(_leaves(self.data)) - Counter(_leaves(_nested(names, value)))
        self._accept(text, expected)

    def _line_ends(self, text: str) -> str:
        if "\r\n" in self._saved:
            return text.replace("\n", "\r\n")
        return text

    def _accept(self, text: str, expected: Counter[Leaf]) -> None:
        try:
            data = self._parse(text)
        except (ValueError, yaml.YAMLError):
            raise MisfitError from None
        if Counter(_leaves(data)) != expected:
            raise MisfitError
        self._text = text
        self.data = data

    def save(self) -> bool:
        """False if there was no edit."""
        if self._text == self._saved:
            return False
        write_whole(self.path, self._text.encode())
        self._saved = self._text
        return True


def _parse_toml(text: str) -> object:
    with suppress(RecursionError):
        data = tomllib.loads(text.removeprefix(_BYTE_ORDER_MARK))
        if _depth(data) <= limits.NESTING:
            return data
    raise ValueError(f"it is nested over {limits.NESTING} deep")


def _depth(value: object) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return 1 + max(map(_depth, value), default=0)
    return 0


def _parse_yaml(path: str, text: str) -> object:
    try:
        nodes.documents(path, text.encode(), foreign=True)  # for its limits on depth and on what aliases expand to
    except PolicyError as error:
        problem = error.problems[0]
        raise ValueError(f"line {problem.place.line}: {problem.message}") from None
    try:
        return yaml.safe_load(text) or {}
    except (LookupError, AttributeError):
        raise ValueError("a value is not of the type that its `!!` tag names") from None


def _nested(keys: Sequence[str], value: object) -> object:
    for key in reversed(keys):
        value = {key: value}
    return value


def _leaves(value: object, keys: tuple[str, ...] = ()) -> Iterator[Leaf]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, (*keys, key))
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, keys)
    elif value is not None:
        yield keys, repr(value)


def _toml_tables(keys: Sequence[str], value: Any) -> str:
    name = ".".join(keys)
    if isinstance(value, list):
        return "\n".join(f"[[{name}]]\n{_toml_body(keys, item)}" for item in value)
    return f"[{name}]\n{_toml_body(keys, value)}"


def _toml_body(keys: Sequence[str], table: dict[str, Any]) -> str:
    text = ""
    for key, value in table.items():
        if isinstance(value, list) and all(isinstance(item, dict) for item in value):
            text += "\n" + _toml_tables([*keys, key], value)
        else:
            text += f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
    return text


class _Indenting(yaml.SafeDumper):
    """Indents the items of a list, as most people do."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


def _yaml_lines(keys: Sequence[str], value: object) -> str:
    return yaml.dump(_nested(keys, value), Dumper=_Indenting, sort_keys=False, allow_unicode=True, width=1_000)


def _child(node: yaml.Node, key: str | int) -> tuple[yaml.Node, yaml.Node] | None:
    """The node that starts an entry, and its value."""
    if isinstance(node, yaml.SequenceNode) and isinstance(key, int):
        return node.value[key], node.value[key]
    if isinstance(node, yaml.MappingNode):
        return next(((name, value) for name, value in node.value if name.value == key), None)
    return None


def _yaml_place(text: str, keys: Sequence[str]) -> tuple[int, int, Sequence[str]]:
    """The line to insert before, the indent, and the keys that are not there yet."""
    node = yaml.compose(text, yaml.SafeLoader)
    if node is None:
        return text.count("\n"), 0, keys
    while keys and (child := _child(node, keys[0])):
        name, node = child
        keys = keys[1:]
        if isinstance(node, yaml.ScalarNode):
            return name.start_mark.line + 1, name.start_mark.column + 2, keys
    if not isinstance(node, yaml.CollectionNode) or node.flow_style:
        raise MisfitError
    return _line_after(text, node), node.start_mark.column, keys


def _yaml_span(text: str, keys: Keys) -> tuple[int, int]:
    node = yaml.compose(text, yaml.SafeLoader)
    span = None
    for key in keys:
        if node is None or not (child := _child(node, key)):
            raise MisfitError
        start, value = child
        if span is None or len(node.value) > 1 or isinstance(key, int):
            span = start.start_mark.line, _line_after(text, value)
        node = value
    assert span is not None
    return span


def _last_value(node: yaml.Node) -> yaml.Node:
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        if isinstance(node, yaml.MappingNode):
            _, node = node.value[-1]
        else:
            node = node.value[-1]
    return node


def _line_after(text: str, node: yaml.Node) -> int:
    """A block ends where the next thing starts, so the blank lines and comments before that are not its own."""
    lines = text.split("\n")
    end: int = min(node.end_mark.line, len(lines))  # YAML also counts a lone CR
    last_own_line = _last_value(node).end_mark.line
    while end > last_own_line and _is_blank_or_a_comment(lines[end - 1]):
        end -= 1
    return end


def _is_blank_or_a_comment(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith("#")
