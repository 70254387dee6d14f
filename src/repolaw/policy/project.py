"""`project.yaml`: the team's decisions."""

import re
from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

from repolaw.formats.nodes import Node, Pairs, Text
from repolaw.model import patterns
from repolaw.model.actions import KINDS
from repolaw.model.errors import Place, suggest
from repolaw.model.facts import Fact
from repolaw.model.rules import Group, Member, Table
from repolaw.model.values import Value, as_value
from repolaw.policy import keys, vocabulary
from repolaw.policy.check_context import NO_CHOICE
from repolaw.policy.fields import Fields, Mapping

_RESERVED = ("target", "file", "count", "not", "and", "or", "where", "any", "all")
_FACT_NAME = r"[a-z](?:[\w.]|-(?=\w))*"
_NOT_FROM_THE_ROOT = r"^/|(^|/)\.\.(/|$)|\\"
_KIND_NAME = r"[a-z][\w.-]*"


class Project(NamedTuple):
    top: Mapping  # as written, for the sections that are read after the rules
    packs: tuple[str, ...]
    facts: dict[str, Fact]  # those built in, and one for each group, order and table
    groups: dict[str, Group]
    tables: dict[str, Table]
    places: dict[str, Place]  # where each group, order and table is declared
    ignore: tuple[str, ...]
    kinds: tuple[str, ...]


def read_project(fields: Fields, documents: list[Node], built_in: dict[str, Fact]) -> Project:
    top = _merge_documents(fields, documents)
    fields.version(top.get("version"))
    used_packs = fields.choices(top.get("use"), keys.PACK)
    facts = dict(built_in)
    groups: dict[str, Group] = {}
    tables: dict[str, Table] = {}
    places: dict[str, Place] = {}

    def declarations(key: str, shape: keys.Shape) -> Iterator[tuple[str, Node]]:
        """The entries of a section whose names are still free."""
        for name, node in fields.mapping(top.get(key), shape).items():
            assert isinstance(name, Text)
            if is_free_name(fields, name, facts):
                places[str(name)] = name.place
                yield str(name), node

    for name, node in declarations("groups", keys.GROUPS):
        groups[name] = _read_group(fields, name, node)
        facts[name] = vocabulary.group_fact(name, groups[name])
    for name, node in declarations("orders", keys.ORDERS):
        tables[name], choices = _read_order(fields, name, node, groups)
        facts[name] = vocabulary.order_fact(name, choices)
    for name, node in declarations("tables", keys.TABLES):
        tables[name] = _read_table(fields, name, node)
        facts[name] = vocabulary.table_fact(name, tables[name])
    return Project(
        top=top,
        packs=tuple(dict.fromkeys(("base", *used_packs))),
        facts=facts,
        groups=groups,
        tables=tables,
        places=places,
        ignore=fields.path_patterns(top.get("ignore"), "`ignore`"),
        kinds=_read_kinds(fields, top.get("actions")),
    )


def is_free_name(fields: Fields, name: Text, facts: dict[str, Fact]) -> bool:
    """Whether a new fact may have this name. If not, the name is refused."""
    if not re.fullmatch(_FACT_NAME, name):
        fields.refuse(name.place, f"`{name}` cannot be the name of a fact", "use lower case, digits and `_`")
        return False
    if (name in facts and not facts[name].since) or name in _RESERVED:
        fields.refuse(name.place, f"the name `{name}` is taken", "choose another")
        return False
    return True


def _merge_documents(fields: Fields, documents: list[Node]) -> Mapping:
    top: Mapping = {}
    for document in documents:
        for key, value in fields.mapping(document, keys.PROJECT).items():
            first = top.setdefault(key, value)
            if first is not value:
                fields.refuse(value.place, f"the key `{key}` is in an earlier document too", "keep one of them")
    return top


def _read_kinds(fields: Fields, node: Node | None) -> tuple[str, ...]:
    kinds = []
    for kind in fields.texts(node, "`actions`"):
        is_taken = kind in KINDS or kind == "consult"
        if is_taken or not re.fullmatch(_KIND_NAME, kind):
            fields.refuse(kind.place, f"`{kind}` cannot be a new kind of action", "choose a new lower-case word")
        else:
            kinds.append(str(kind))
    return tuple(kinds)


def read_aliases(fields: Fields, node: Node | None) -> dict[str, tuple[str, ...]]:
    aliases = {}
    for alias, value in fields.mapping(node, keys.ALIASES).items():
        places = fields.texts(value, f"the alias `{alias}`")
        if not alias.strip("/") or re.match(r"\.\.?(/|$)", alias) or alias.count("*") > 1:
            fields.refuse(
                value.place, f"`{alias}` cannot be an alias", 'write how the imports start, as in `"~/": app/`'
            )
        elif not places:
            fields.refuse(value.place, f"the alias `{alias}` leads nowhere", "give a path from the root, or `pkg:NAME`")
        for place in places:
            if re.search(_NOT_FROM_THE_ROOT, place) or ("*" in place and "*" not in alias):
                fields.refuse(
                    place.place, f"`{place}` is no path from the root", "write it as in `app/` or `src/db.ts`"
                )
        aliases[str(alias)] = tuple(map(str, places))
    return aliases


def _read_group(fields: Fields, name: str, node: Node) -> Group:
    if isinstance(node, Pairs):
        members = [_read_member(fields, name, str(key), value) for key, value in node.items()]
        return Group(tuple(members), named=True)
    member = _read_member(fields, name, "", node)
    including = [text for text in member.patterns if not text.startswith("!")]
    capturing = [text for text in including if patterns.captures(text)]
    if capturing and len(capturing) < len(including):
        message = f"only some patterns of the group `{name}` capture a name"
        fields.refuse(node.place, message, "give each a `{name}`, or name the members in a mapping")
    return Group((member,), named=bool(capturing))


def _read_member(fields: Fields, group: str, name: str, node: Node) -> Member:
    if node == "":
        fields.refuse(node.place, f"`{name or group}` has no patterns", "list some, or write `[]`")
    return Member(name, fields.path_patterns(node, f"the group `{group}`"), node.place)


def _read_order(fields: Fields, name: str, node: Node, groups: dict[str, Group]) -> tuple[Table, tuple[str, ...]]:
    """A row for each item and each item of a later level, and the words that a rule may ask the order about."""
    levels = [fields.texts(level, f"the order `{name}`") for level in fields.items(node)]
    items = [item for level in levels for item in level]
    ordered_groups = _groups_ordered_by(name, items, groups)
    members = []
    for group in ordered_groups:
        members += _member_names(groups[group])
    seen = set()
    for item in items:
        if members and item not in members:
            message = f"`{item}` is not a member of the group `{ordered_groups[0]}`"
            fields.refuse(item.place, message, suggest(item, members))
        elif item in seen:
            fields.refuse(item.place, f"`{item}` is in the order `{name}` twice", "keep one")
        seen.add(item)
    words = tuple(dict.fromkeys(map(str, [*items, *members])))
    return Table(_order_rows(levels), node.place), words or NO_CHOICE


def _member_names(group: Group) -> list[str]:
    return [member.name for member in group.members if member.name]


def _groups_ordered_by(order: str, items: list[Text], groups: dict[str, Group]) -> list[str]:
    """The order `layer_above` is of the group `layer`. Failing such a name, it is of the groups that hold its items."""
    members = {name: set(_member_names(group)) for name, group in groups.items()}
    namesakes = [name for name in groups if members[name] and order.startswith(f"{name}_")]
    if namesakes:
        return namesakes
    return [name for name in groups if members[name].intersection(items)]


def _order_rows(levels: list[list[Text]]) -> tuple[tuple[Value, ...], ...]:
    rows = []
    for earlier, later in combinations(levels, 2):
        for first, second in product(earlier, later):
            rows.append(_row([first, second]))
    return tuple(rows)


def _row(cells: list[Text]) -> tuple[Value, ...]:
    return tuple(as_value(str(cell)) for cell in cells)


def _read_table(fields: Fields, name: str, node: Node) -> Table:
    if isinstance(node, Pairs):
        fields.refuse(node.place, f"the table `{name}` must be a list of rows", "write `[[a, b], [a, c]]`")
        return Table((), node.place)
    rows: list[tuple[Value, ...]] = []
    for row in fields.items(node):
        cells = _read_cells(fields, name, row)
        if isinstance(row, Pairs):  # refused already, as a cell that is not text
            continue
        if rows and len(cells) != len(rows[0]):
            message = f"this row of `{name}` has {len(cells)} cells, and the first has {len(rows[0])}"
            fields.refuse(row.place, message, "give every row the same number")
        elif cells:
            rows.append(_row(cells))
    return Table(tuple(rows), node.place)


def _read_cells(fields: Fields, table: str, row: Node) -> list[Text]:
    if isinstance(row, Text):  # one cell, even if it is empty
        return [row]
    return fields.texts(row, f"the table `{table}`")
