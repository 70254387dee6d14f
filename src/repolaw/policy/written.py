"""The conditions under `when` or `unless`, in each shape that YAML can leave them."""

import re
from typing import NamedTuple

from repolaw.formats.nodes import Items, Node, Pairs, Text
from repolaw.model.errors import Place
from repolaw.policy.fields import Fields
from repolaw.policy.syntax import ConditionError, Tree, parse


class Written(NamedTuple):
    tree: Tree
    text: str
    place: Place


def conditions(fields: Fields, node: Node | None, key: str) -> list[Written]:
    if node is None:
        return []
    before = len(fields.problems)
    found = _from_block(fields, node) if isinstance(node, Text) and node.style == "|" else _from_list(fields, node)
    if not found and len(fields.problems) == before:
        fields.refuse(node.place, f"`{key}` has no conditions", "add one, or remove the key")
    return found


def negated(written: Written) -> Written:
    simple = written.tree.kind in ("call", "word")
    text = f"not {written.text}" if simple else f"not ({written.text})"
    return Written(Tree("not", "not", (written.tree,)), text, written.place)


def joined(operator: str, parts: list[Written]) -> list[Written]:
    if len(parts) < 2:
        return parts
    text = f" {operator} ".join(f"({part.text})" if part.tree.kind in ("and", "or") else part.text for part in parts)
    return [Written(Tree(operator, operator, tuple(part.tree for part in parts)), text, parts[0].place)]


def parsed(fields: Fields, text: str, place: Place) -> list[Written]:
    try:
        return [Written(parse(text), text.strip(), place)]
    except ConditionError as error:
        fields.refuse(place, error.message, error.help)
        return []


def _from_block(fields: Fields, block: Text) -> list[Written]:
    groups: list[list[Written]] = []
    any_at = None
    empty: dict[int, Place] = {}
    for number, line in enumerate(block.split("\n"), block.place.line + 1):
        indent, text = len(line) - len(line.lstrip()), line.strip().removeprefix("- ")
        if not text or text.startswith("#"):
            continue
        if any_at is None or indent <= any_at:
            groups.append([])
            any_at = indent if text == "any:" else None
        if text == "any:":
            empty[len(groups)] = Place(block.place.file, number)
        else:
            empty.pop(len(groups), None)
            groups[-1] += parsed(fields, text, Place(block.place.file, number))
    for place in empty.values():
        fields.refuse(place, "`any` has no conditions", "indent the alternatives below it")
    return [written for group in groups for written in joined("or", group)]


def _is_open(text: str) -> bool:
    """Never inside quotes: YAML drops the spaces round a comma, so the text could not be put back as it was."""
    bare = re.sub(r'"(?:[^"\\]|\\.)*"|\'(?:[^\'\\]|\\.)*\'', "", text)
    return bare.count("(") > bare.count(")") and not re.search("['\"]", bare)


def _from_list(fields: Fields, node: Node) -> list[Written]:
    found: list[Written] = []
    pending: tuple[str, Place] | None = None
    for item in fields.items(node):
        if isinstance(item, Items):
            found += joined("and", _from_list(fields, item))
        elif isinstance(item, Pairs) and len(item) == 1 and (word := next(iter(item))) in ("any", "all"):
            found += joined("or" if word == "any" else "and", conditions(fields, item[word], word))
        elif (text := _rejoined(item)) is None:
            fields.refuse(item.place, "this is not a condition", "write one condition an item, or `any:` above a list")
        elif pending and isinstance(node, Items) and node.flow:  # `[layer(file, a)]` was split at its comma
            quote = item.style if isinstance(item, Text) else ""
            pending = (f"{pending[0]}, {quote}{text}{quote}", pending[1])
        else:
            found += parsed(fields, *pending) if pending else []
            pending = (text, item.place)
        if pending and not _is_open(pending[0]):
            found += parsed(fields, *pending)
            pending = None
    return found + (parsed(fields, *pending) if pending else [])


def _rejoined(item: Text | Pairs) -> str | None:
    """YAML makes a mapping of `backup.exists(target, max_age: 7d)`."""
    if isinstance(item, Text):
        return str(item)
    if len(item) == 1:
        [(key, value)] = item.items()
        if isinstance(value, Text) and not value.style:
            return f"{key}: {value}"
    return None
