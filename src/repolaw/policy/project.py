"""`project.yaml`: the team's decisions."""

import re
from itertools import combinations, product

from repolaw.formats.nodes import Items, Node, Pairs, Text
from repolaw.model import patterns, shipped
from repolaw.model.actions import KINDS
from repolaw.model.errors import Place, suggest
from repolaw.model.rules import Fact, Group, Member, Table
from repolaw.model.values import as_value
from repolaw.policy import vocabulary
from repolaw.policy.fields import Fields

KEYS = ("version", "use", "groups", "orders", "tables", "exceptions", "adjust", "actions", "ignore")
SETTINGS = ("roots", "interests", "consequences", "language", "stakes")
EXCEPTION_KEYS = ("rule", "file", "target", "reason", "until", "only")
_RESERVED = ("target", "file", "count", "not", "and", "or", "where", "any", "all")


class Project:
    def __init__(self, fields: Fields, documents: list[Node]) -> None:
        self.fields = fields
        self.top: dict[str, Node] = {}
        for document in documents:
            for key, value in fields.mapping(document, "project.yaml", (*KEYS, *SETTINGS)).items():
                if self.top.setdefault(key, value) is not value:
                    fields.refuse(value.place, f"the key `{key}` is in an earlier document too", "keep one of them")
        fields.version(self.top.get("version"))
        packs = [name.removesuffix(".yaml") for name in shipped.names("rules")]
        self.packs = tuple(dict.fromkeys(("base", *fields.choices(self.top.get("use"), "pack", packs))))
        self.facts: dict[str, Fact] = vocabulary.built_in()
        self.groups: dict[str, Group] = {}
        self.tables: dict[str, Table] = {}
        self.places: dict[str, Place] = {}  # where each group, order and table is declared
        for section, read in (("groups", self._group), ("orders", self._order), ("tables", self._table)):
            for name, node in fields.mapping(self.top.get(section), f"`{section}`").items():
                assert isinstance(name, Text)
                if self.is_free(name):
                    self.facts[str(name)] = read(str(name), node)
                    self.places[str(name)] = name.place
        self.ignore = fields.path_patterns(self.top.get("ignore"), "`ignore`")
        self.kinds = tuple(str(kind) for kind in fields.texts(self.top.get("actions"), "`actions`") if self._kind(kind))

    def is_free(self, name: Text) -> bool:
        if not re.fullmatch(r"[a-z](?:[\w.]|-(?=\w))*", name):
            self.fields.refuse(name.place, f"`{name}` cannot be the name of a fact", "use lower case, digits and `_`")
        elif name in self.facts or name in _RESERVED:
            self.fields.refuse(name.place, f"the name `{name}` is taken", "choose another")
        else:
            return True
        return False

    def _kind(self, kind: Text) -> bool:
        if not (fine := kind not in (*KINDS, "consult") and re.fullmatch(r"[a-z][\w.-]*", kind) is not None):
            self.fields.refuse(kind.place, f"`{kind}` cannot be a new kind of action", "choose a new lower-case word")
        return fine

    def _group(self, name: str, node: Node) -> Fact:
        entries = list(node.items()) if isinstance(node, Pairs) else [("", node)]
        members = tuple(
            Member(str(key), self.fields.path_patterns(value, f"the group `{name}`"), value.place)
            for key, value in entries
        )
        for member, (_, value) in zip(members, entries, strict=True):
            if value == "":
                self.fields.refuse(value.place, f"`{member.name or name}` has no patterns", "list some, or write `[]`")
        kept = [text for text in members[0].patterns if not text.startswith("!")] if members else []
        capturing = [text for text in kept if patterns.captures(text)]
        if capturing and len(capturing) < len(kept) and not isinstance(node, Pairs):
            message = f"only some patterns of the group `{name}` capture a name"
            self.fields.refuse(node.place, message, "give each a `{name}`, or name the members in a mapping")
        self.groups[name] = Group(members, isinstance(node, Pairs) or bool(capturing))
        return vocabulary.of_group(name, self.groups[name])

    def _order(self, name: str, node: Node) -> Fact:
        levels = [self.fields.texts(level, f"the order `{name}`") for level in self.fields.items(node)]
        names = [item for level in levels for item in level]
        members = {group: [m.name for m in self.groups[group].members if m.name] for group in self.groups}
        ordered = [group for group in members if members[group] and name.startswith(f"{group}_")]
        ordered = ordered or [group for group in members if set(members[group]) & set(names)]
        known = [member for group in ordered for member in members[group]]
        for index, item in enumerate(names):
            if known and item not in known:
                self.fields.refuse(
                    item.place, f"`{item}` is not a member of the group `{ordered[0]}`", suggest(item, known)
                )
            elif item in names[:index]:
                self.fields.refuse(item.place, f"`{item}` is in the order `{name}` twice", "keep one")
        rows = [(as_value(str(a)), as_value(str(b))) for pair in combinations(levels, 2) for a, b in product(*pair)]
        self.tables[name] = Table(tuple(rows), node.place)
        return vocabulary.of_table(name, self.tables[name], tuple(dict.fromkeys(map(str, [*names, *known]))) or ("",))

    def _table(self, name: str, node: Node) -> Fact:
        rows: list[tuple[str | int, ...]] = []
        if isinstance(node, Pairs):
            self.fields.refuse(node.place, f"the table `{name}` must be a list of rows", "write `[[a, b], [a, c]]`")
        for row in [] if isinstance(node, Pairs) else self.fields.items(node):
            cells = self.fields.texts(row, f"the table `{name}`") if not isinstance(row, Text) else [row]
            if rows and len(cells) != len(rows[0]) and isinstance(row, Text | Items):
                message = f"this row of `{name}` has {len(cells)} cells, and the first has {len(rows[0])}"
                self.fields.refuse(row.place, message, "give every row the same number")
            elif cells:
                rows.append(tuple(as_value(str(cell)) for cell in cells))
        self.tables[name] = Table(tuple(rows), node.place)
        return vocabulary.of_table(name, self.tables[name])
