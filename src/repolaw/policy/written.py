"""The conditions under `when` or `unless`, in each shape that YAML can leave them."""

import re
from typing import Literal, NamedTuple

from repolaw.formats.nodes import Items, Node, Pairs, Text
from repolaw.model.errors import Place
from repolaw.policy.fields import Fields
from repolaw.policy.syntax import QUOTED, ConditionError, Tree, parse

_Connective = Literal["and", "or"]
_CONNECTIVES: dict[str, _Connective] = {"any": "or", "all": "and"}


class Written(NamedTuple):
    tree: Tree
    text: str
    place: Place


class _Unparsed(NamedTuple):
    text: str
    place: Place


def conditions(fields: Fields, node: Node | None, key: str) -> list[Written]:
    if node is None:
        return []
    earlier_problems = len(fields.problems)
    found = _from_node(fields, node)
    if not found and len(fields.problems) == earlier_problems:
        fields.refuse(node.place, f"`{key}` has no conditions", "add one, or remove the key")
    return found


def negated(written: Written) -> Written:
    tree = Tree("not", "not", (written.tree,))
    if written.tree.is_name:
        return Written(tree, f"not {written.text}", written.place)
    return Written(tree, f"not ({written.text})", written.place)


def joined(operator: _Connective, parts: list[Written]) -> list[Written]:
    """The parts as one condition, or none if there are none."""
    if len(parts) < 2:
        return parts
    tree = Tree(operator, operator, tuple(part.tree for part in parts))
    text = f" {operator} ".join(map(_as_operand, parts))
    return [Written(tree, text, parts[0].place)]


def _as_operand(written: Written) -> str:
    if written.tree.kind in ("and", "or"):
        return f"({written.text})"
    return written.text


def parsed(fields: Fields, text: str, place: Place) -> list[Written]:
    """The condition, or none if it is refused."""
    try:
        return [Written(parse(text), text.strip(), place)]
    except ConditionError as error:
        fields.refuse(place, error.message, error.help)
        return []


def _from_node(fields: Fields, node: Node) -> list[Written]:
    if isinstance(node, Text) and node.style == "|":
        return _from_block(fields, node)
    return _from_list(fields, node)


def _from_block(fields: Fields, block: Text) -> list[Written]:
    found = []
    for lines in _grouped_lines(block):
        alternatives = []
        for line in lines:
            if line.text != "any:":
                alternatives += parsed(fields, line.text, line.place)
        last = lines[-1]
        if last.text == "any:":
            fields.refuse(last.place, "`any` has no conditions", "indent the alternatives below it")
        found += joined("or", alternatives)
    return found


def _grouped_lines(block: Text) -> list[list[_Unparsed]]:
    """Each line by itself, but `any:` together with the lines that are indented below it."""
    groups: list[list[_Unparsed]] = []
    indent_of_any = None
    for number, line in enumerate(block.split("\n"), block.place.line + 1):
        text = line.strip().removeprefix("- ")
        if not text or text.startswith("#"):
            continue
        indent = len(line) - len(line.lstrip())
        if indent_of_any is None or indent <= indent_of_any:
            groups.append([])
            indent_of_any = None
            if text == "any:":
                indent_of_any = indent
        groups[-1].append(_Unparsed(text, Place(block.place.file, number)))
    return groups


def _from_list(fields: Fields, node: Node) -> list[Written]:
    """Between brackets, YAML splits `[layer(file, a)]` at its comma. The pieces are put together again here."""
    splits_at_commas = isinstance(node, Items) and node.flow
    found: list[Written] = []
    unfinished: _Unparsed | None = None
    for item in fields.items(node):
        if isinstance(item, Items):
            found += joined("and", _from_list(fields, item))
            continue
        if isinstance(item, Pairs) and len(item) == 1 and item.keys() & _CONNECTIVES.keys():
            [(word, parts)] = item.items()
            found += joined(_CONNECTIVES[word], conditions(fields, parts, word))
            continue
        text = _condition_text(item)
        if text is None:
            fields.refuse(item.place, "this is not a condition", "write one condition an item, or `any:` above a list")
            continue
        if unfinished and splits_at_commas:
            unfinished = _continued(unfinished, item, text)
        else:
            found += _parsed_if_any(fields, unfinished)
            unfinished = _Unparsed(text, item.place)
        if not _has_open_bracket(unfinished.text):
            found += parsed(fields, unfinished.text, unfinished.place)
            unfinished = None
    return found + _parsed_if_any(fields, unfinished)


def _parsed_if_any(fields: Fields, unparsed: _Unparsed | None) -> list[Written]:
    if unparsed is None:
        return []
    return parsed(fields, unparsed.text, unparsed.place)


def _continued(start: _Unparsed, item: Text | Pairs, text: str) -> _Unparsed:
    if isinstance(item, Text):  # put back the quotes that YAML took off, if it had any
        text = f"{item.style}{text}{item.style}"
    return _Unparsed(f"{start.text}, {text}", start.place)


def _has_open_bracket(text: str) -> bool:
    """False inside an open quote: YAML drops the spaces round a comma, so that text could not be put back as it was."""
    bare = re.sub(QUOTED, "", text)
    if "'" in bare or '"' in bare:
        return False
    return bare.count("(") > bare.count(")")


def _condition_text(item: Text | Pairs) -> str | None:
    """YAML makes a mapping of `backup.exists(target, max_age: 7d)`."""
    if isinstance(item, Text):
        return str(item)
    if len(item) == 1:
        [(key, value)] = item.items()
        if isinstance(value, Text) and not value.style:
            return f"{key}: {value}"
    return None
