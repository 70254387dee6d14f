"""`project.yaml`: the team's decisions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repolaw.formats.nodes import Node, Pairs, Text
from repolaw.model.actions import KINDS
from repolaw.model.errors import Place
from repolaw.model.facts import Fact
from repolaw.model.rules import PROJECT, Group, Table
from repolaw.policy import groups_and_tables, keys, vocabulary
from repolaw.policy.fields import Fields, Mapping
from repolaw.policy.origins import Origin

_RESERVED = ("target", "file", "count", "not", "and", "or", "where", "any", "all")
_FACT_NAME = r"[a-z](?:[\w.]|-(?=\w))*"
_NOT_FROM_THE_ROOT = r"^/|(^|/)\.\.(/|$)|\\"
_KIND_NAME = r"[a-z][\w.-]*"
_TO_THE_ROOT = f"move it to the root's {PROJECT}"
READ_BY_FACTS = ("generated", "vendored", "member")


class Project(NamedTuple):
    """The root's, a team's or a shared pack's. Their own names have their prefix, which their rules leave out."""

    origin: Origin
    top: Mapping  # as written, for the sections that are read after the rules
    packs: tuple[str, ...]  # those that come with repolaw
    facts: dict[str, Fact]  # by what its rules may call them: those built in, the root's and its own
    groups: dict[str, Group]  # likewise
    tables: dict[str, Table]  # its own
    places: dict[str, Place]  # where each of its own groups, orders and tables is declared
    ignore: tuple[str, ...]
    kinds: tuple[str, ...]
    include: tuple[Text, ...]

    @property
    def own_facts(self) -> list[Fact]:
        return [self.facts[name] for name in self.places]

    @property
    def own_groups(self) -> dict[str, Group]:
        return {name: self.groups[name] for name in self.places if name in self.groups}


def read_project(
    fields: Fields, files: dict[str, bytes], origin: Origin, built_in: dict[str, Fact], root: Project | None = None
) -> Project:
    top = merged_documents(fields, fields.documents(origin.project_file, files.get(origin.project_file, b"")))
    if root:
        top = _without_root_only_keys(fields, top, origin)
    fields.version(top.get("version"))
    facts = dict(built_in)
    groups: dict[str, Group] = {}
    tables: dict[str, Table] = {}
    places: dict[str, Place] = {}

    def declarations(key: str, shape: keys.Shape) -> Iterator[tuple[str, Node]]:
        """The entries of a section whose names are still free."""
        for name, node in fields.mapping(top.get(key), shape).items():
            assert isinstance(name, Text)
            if root and name in READ_BY_FACTS:
                message = f"only the root can declare `{name}`, because it affects every rule"
                fields.refuse(name.place, message, _TO_THE_ROOT)
            elif is_free_name(fields, name, facts):
                places[str(name)] = name.place
                yield str(name), node

    for name, node in declarations("groups", keys.GROUPS):
        groups[name] = groups_and_tables.read_group(fields, name, node)
        facts[name] = vocabulary.group_fact(name, groups[name])
    if root:
        groups = {name: group for name, group in root.groups.items() if name not in places} | groups
    for name, node in declarations("orders", keys.ORDERS):
        tables[name], choices = groups_and_tables.read_order(fields, name, node, groups)
        facts[name] = vocabulary.order_fact(name, choices)
    for name, node in declarations("tables", keys.TABLES):
        tables[name] = groups_and_tables.read_table(fields, name, node)
        facts[name] = vocabulary.table_fact(name, tables[name])
    project = Project(
        origin=origin,
        top=top,
        packs=_read_packs(fields, top.get("use"), origin),
        facts=facts,
        groups=groups,
        tables=tables,
        places=places,
        ignore=fields.path_patterns(top.get("ignore"), "`ignore`"),
        kinds=_read_kinds(fields, top.get("actions")),
        include=_read_include(fields, top.get("include")),
    )
    if root:
        return _with_prefixed_names(project, root)
    return project


def _with_prefixed_names(project: Project, root: Project) -> Project:
    """Its own names hide the root's."""
    prefix = project.origin.prefix
    facts = dict(root.facts)
    groups = {name: group for name, group in project.groups.items() if name not in project.tables}
    for name in project.places:
        facts[name] = facts[prefix + name] = project.facts[name]._replace(name=prefix + name)
        if name in groups:
            groups[prefix + name] = groups[name]
    return project._replace(
        facts=facts,
        groups=groups,
        tables={prefix + name: table for name, table in project.tables.items()},
        places={prefix + name: place for name, place in project.places.items()},
    )


def _without_root_only_keys(fields: Fields, top: Mapping, origin: Origin) -> Mapping:
    allowed = keys.TEAM_KEYS if origin.team else keys.PACK_KEYS
    for key, node in top.items():
        if key not in allowed:
            fields.refuse(node.place, f"only the root can decide `{key}`, because it affects every rule", _TO_THE_ROOT)
    return {key: node for key, node in top.items() if key in allowed}


def _read_packs(fields: Fields, section: Node | None, origin: Origin) -> tuple[str, ...]:
    """Those that come with repolaw. The root always has `base`."""
    names = ["base"] if origin.is_root else []
    for node in fields.items(section):
        if isinstance(node, Pairs):
            if not origin.is_root:
                fields.refuse(node.place, "only the root can use a shared pack", _TO_THE_ROOT)
        elif (name := fields.choice(node, keys.PACK)) and name != "base":
            names.append(name)
    return tuple(dict.fromkeys(names))


def _read_include(fields: Fields, section: Node | None) -> tuple[Text, ...]:
    with fields.patterns_unlisted():
        fields.path_patterns(section, "`include`")
    return tuple(text for text in fields.items(section) if isinstance(text, Text))


def is_free_name(fields: Fields, name: Text, facts: dict[str, Fact]) -> bool:
    """Whether a new fact may have this name. If not, the name is refused."""
    if not re.fullmatch(_FACT_NAME, name):
        fields.refuse(name.place, f"`{name}` cannot be the name of a fact", "use lower case, digits and `_`")
        return False
    if (name in facts and not facts[name].since) or name in _RESERVED:
        fields.refuse(name.place, f"the name `{name}` is taken", "choose another")
        return False
    return True


def merged_documents(fields: Fields, documents: list[Node]) -> Mapping:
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
        paths = fields.texts(value, f"the alias `{alias}`")
        if not alias.strip("/") or re.match(r"\.\.?(/|$)", alias) or alias.count("*") > 1:
            hint = 'write how the imports start, as in `"~/": app/`'
            fields.refuse(value.place, f"`{alias}` cannot be an alias", hint)
        elif not paths:
            fields.refuse(value.place, f"the alias `{alias}` leads nowhere", "give a path from the root, or `pkg:NAME`")
        for path in paths:
            if re.search(_NOT_FROM_THE_ROOT, path) or ("*" in path and "*" not in alias):
                hint = "write it as in `app/` or `src/db.ts`"
                fields.refuse(path.place, f"`{path}` is no path from the root", hint)
        aliases[str(alias)] = tuple(map(str, paths))
    return aliases
