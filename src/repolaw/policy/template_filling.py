"""A template with values in the place of its parameters.

What it makes stands at the lines of the rule that uses the template, so that messages point at what the team wrote.
"""

import re
from collections.abc import Callable
from itertools import product

from repolaw.formats.nodes import Items, Node, Pairs, Text, items_at, pairs_at, text_at
from repolaw.model.errors import Place
from repolaw.model.values import PLACEHOLDER, either, fill_placeholders
from repolaw.policy import syntax
from repolaw.policy.fields import Mapping
from repolaw.policy.syntax import Tree
from repolaw.policy.template_values import Values
from repolaw.policy.templates import Template
from repolaw.policy.written import Written

_PROSE_KEYS = ("message", "remedy", "rationale")
_NUMBER_DURATION_OR_DATE = r"[0-9]+[mhdw]?|[0-9]{4}-[0-9]{2}-[0-9]{2}"
_STRING_OR_PLACEHOLDER = rf"{syntax.QUOTED}|\$\{{\w+\}}"


class Filler:
    """A key, an item or a condition that names an optional parameter is dropped if that is left out."""

    def __init__(self, template: Template, values: dict[str, Values], place: Place) -> None:
        self.template = template
        self.values = values
        self.place = place

    def keys(self) -> Mapping:
        filled = {}
        for key, node in self.template.body.items():
            fill = self._as_prose if key in _PROSE_KEYS else self._for_each_value
            if found := self._node(node, fill):
                filled[key] = found
        return filled

    def conditions(self) -> list[Written]:
        found = []
        for tree, text, _ in self.template.conditions:
            if not self._lacks_a_value(text):
                shown = re.sub(_STRING_OR_PLACEHOLDER, self._shown, text)
                found.append(Written(self._tree(tree), shown, self._place_of(text)))
        return found

    def _named_in(self, text: str) -> list[str]:
        return [name for name in dict.fromkeys(PLACEHOLDER.findall(text)) if name in self.template.parameters]

    def _lacks_a_value(self, text: str) -> bool:
        return any(name not in self.values for name in self._named_in(text))

    def _place_of(self, text: str) -> Place:
        if names := self._named_in(text):
            return self.values[names[0]].meant[0].place
        return self.place

    def _copies(self, text: str) -> list[Text]:
        """The text once for each value."""
        names = self._named_in(text)
        unchanged = {name: f"${{{name}}}" for name in PLACEHOLDER.findall(text)}
        copies = []
        for chosen in product(*(self.values[name].meant for name in names)):
            filled = fill_placeholders(text, unchanged | dict(zip(names, chosen, strict=True)))
            copies.append(text_at(filled, chosen[0].place if chosen else self.place))
        return copies

    def _node(self, node: Node, fill: Callable[[Text], Node]) -> Node | None:
        if isinstance(node, Pairs):
            children = {str(key): self._node(value, fill) for key, value in node.items()}
            return pairs_at({key: child for key, child in children.items() if child is not None}, self.place)
        if isinstance(node, Text):
            return None if self._lacks_a_value(node) else fill(node)
        items: list[Node] = []
        for item in node:
            child = self._node(item, fill)
            if isinstance(item, Text) and isinstance(child, Items):
                items += child
            elif child is not None:
                items.append(child)
        return items_at(items, self.place)

    def _for_each_value(self, text: Text) -> Node:
        first, *others = self._copies(text)
        if others:
            return items_at([first, *others], first.place)
        first.style = text.style
        return first

    def _as_prose(self, text: Text) -> Node:
        words = {name: f"${{{name}}}" for name in PLACEHOLDER.findall(text)}
        words |= {name: _in_words(self.values[name].written) for name in self._named_in(text)}
        return text_at(fill_placeholders(text, words), self.place)

    def _tree(self, tree: Tree) -> Tree:
        if tree.kind in ("parameter", "string") and self._named_in(tree.text):
            constants = [_constant(text, tree) for text in self._copies(tree.text)]
            return constants[0] if len(constants) == 1 else syntax.list_of(constants)
        return tree._replace(children=tuple(map(self._tree, tree.children)))

    def _shown(self, found: re.Match[str]) -> str:
        if not self._named_in(found[0]):
            return found[0]
        return syntax.spelt(self._tree(syntax.parse(found[0])))


def _constant(text: str, written: Tree) -> Tree:
    if written.kind == "parameter" and re.fullmatch(_NUMBER_DURATION_OR_DATE, text):
        return syntax.parse(text)
    return Tree("string", str(text))


def _in_words(values: list[Text]) -> str:
    names = [" ".join(value.split()).replace("${", "$ {") for value in values]
    wanted = [f"`{name}`" for name in names if not name.startswith("!")]
    others = [f"`{name.removeprefix('!')}`" for name in names if name.startswith("!")]
    if others:
        return f"{either(wanted or ['any file'])} (but not {either(others)})"
    return either(wanted)
