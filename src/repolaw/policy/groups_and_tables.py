"""The entries under `groups`, `orders` and `tables`. An order is read as a table."""

from itertools import combinations, product

from repolaw.formats.nodes import Node, Pairs, Text
from repolaw.model import patterns
from repolaw.model.errors import suggest
from repolaw.model.rules import Group, Member, Table
from repolaw.model.values import Value, as_value
from repolaw.policy.check_context import NO_CHOICE
from repolaw.policy.fields import Fields


def read_group(fields: Fields, name: str, node: Node) -> Group:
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


def read_order(fields: Fields, name: str, node: Node, groups: dict[str, Group]) -> tuple[Table, tuple[str, ...]]:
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


def read_table(fields: Fields, name: str, node: Node) -> Table:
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
