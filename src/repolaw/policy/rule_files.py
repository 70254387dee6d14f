"""The rule files of the root, the packs and the teams, to checked rules."""

from __future__ import annotations

from typing import TYPE_CHECKING

from repolaw.formats.nodes import Node, Pairs, Text
from repolaw.model import shipped
from repolaw.model.rules import PROJECT, Rule
from repolaw.policy import consequences, keys, library_entries, macros, perceptions, unread_names, verdict_rules
from repolaw.policy.check_context import Names
from repolaw.policy.fields import Fields, Mapping
from repolaw.policy.origins import Origin
from repolaw.policy.project import Project
from repolaw.policy.rule_reader import RuleReader
from repolaw.policy.sources import ENDINGS

if TYPE_CHECKING:
    from repolaw.policy.template_uses import Offered

# The keys that tell a rule's family. A rule with none of them gives a verdict.
_LIBRARY_KEYS = {"rule_id", "applies_to"}
_CONSEQUENCE_KEYS = {"consequence", "interest", "disclosure", "state_predicates"}
_PERCEPTION_KEYS = {"lower", "say"}


Files = dict[str, bytes]


def shipped_files(*packs: str) -> Files:
    """By what they are called in messages."""
    return {f"packs/{pack}.yaml": shipped.read(f"rules/{pack}.yaml").encode() for pack in packs}


def rule_files_of(origin: Origin, files: Files) -> Files:
    return {path: content for path, content in files.items() if _is_a_rule_file(origin, path)}


def _is_a_rule_file(origin: Origin, path: str) -> bool:
    """A pack's copy also holds the documents that it quotes."""
    return path.startswith(origin.rule_folders) and path.lower().endswith(ENDINGS)


class RuleFiles:
    def __init__(self, fields: Fields, root: Project, kinds: tuple[str, ...]) -> None:
        self.fields = fields
        self.root = root
        self.kinds = kinds
        self._offered: dict[str, Offered] = {}  # the templates of the packs and of the root, by what others call them
        self._shipped: dict[str, tuple[list[Pairs], dict[str, str]]] = {}

    def read_all(self, projects: list[Project], by_origin: dict[Origin, Files]) -> list[Rule]:
        """The packs come first, as the root and the teams may use their templates."""
        rules = self._read_shipped(self.root)
        for project in sorted(projects, key=lambda project: not project.origin.pack):
            with self.fields.reading(project.origin):
                if not project.origin.is_root:
                    rules += [rule for rule in self._read_shipped(project) if self._needs_own_copy(project, rule)]
                files = rule_files_of(project.origin, by_origin[project.origin])
                rules += self._read(project, *_read_entries(self.fields, files), pack=project.origin.pack)
        return rules

    def _read_shipped(self, project: Project) -> list[Rule]:
        rules = []
        for pack in project.packs:
            if pack not in self._shipped:
                self._shipped[pack] = _read_entries(self.fields, shipped_files(pack))
            with self.fields.patterns_unlisted():
                rules += self._read(project, *self._shipped[pack], pack=pack)
        if project.origin.is_root:
            return [rule._replace(is_shipped=True) for rule in rules]
        return [rule._replace(examples=(), pack=project.origin.pack or rule.pack) for rule in rules]

    def _needs_own_copy(self, project: Project, rule: Rule) -> bool:
        """For a shipped pack that a team or a shared pack uses. Where the root has the same rule, one is enough."""
        prefix = project.origin.prefix
        id = rule.id.removeprefix(prefix)
        if id not in self._shipped_ids_at_the_root() or any(
            name.startswith(prefix) for name in unread_names.names_read(rule)
        ):
            return True
        adjustment = _adjustments(self.root).get(id, {})
        if "overridable" in adjustment:  # then it is the root's rule that a team lifts
            return False
        return "verb" in adjustment or "status" in adjustment or id in _ids_lifted(project)

    def _shipped_ids_at_the_root(self) -> list[Node | None]:
        ids = []
        for pack in self.root.packs:
            entries, _ = self._shipped[pack]
            ids += [entry.get(Text("id")) for entry in entries]
        return ids

    def _read(self, project: Project, entries: list[Pairs], expected: dict[str, str], pack: str) -> list[Rule]:
        """These entries share their macros with each other, and with no others."""
        fields = self.fields
        if not fields.unreadable.isdisjoint((PROJECT, project.origin.project_file)):
            return []  # every use of a group would now be a second, misleading error

        names = Names(facts=project.facts, groups=project.groups, macros={}, kinds=self.kinds, expected=expected)
        definitions = [entry for entry in entries if "define" in entry]
        names = macros.with_macros(fields, names, definitions, pack)
        own_ignore = () if project.origin.is_root else project.ignore  # the root's is for every rule
        reader = RuleReader(fields, names, pack, own_ignore)
        read_use = None
        if any(entry.keys() & {"like", "template"} for entry in entries):
            from repolaw.policy import template_uses  # most policies have none, and need not load it

            read_use = template_uses.prepare(reader, entries, self._offered)
        rules = []
        for entry in entries:
            if "define" in entry or "template" in entry:
                continue
            if read_use and "like" in entry:
                rules.append(read_use(entry))
            else:
                rules.append(_read_rule(reader, entry))
        return [rule for rule in rules if rule]


def _adjustments(project: Project) -> dict[str, Mapping]:
    """These are read again, with their mistakes told, once every rule is known."""
    entries = Fields().mapping(project.top.get("adjust"), keys.ADJUST)
    return {id: Fields().mapping(node, keys.ADJUSTMENT) for id, node in entries.items()}


def _ids_lifted(project: Project) -> list[Node | str | None]:
    exceptions = [Fields().mapping(node, keys.EXCEPTION) for node in Fields().items(project.top.get("exceptions"))]
    return [
        *_adjustments(project),
        *(each.get("rule") for each in exceptions),
        *Fields().items(project.top.get("waivable")),
    ]


def template_entries(origin: Origin, files: Files) -> list[Pairs]:
    """In the rule files of a policy that loads."""
    entries, _ = _read_entries(Fields(), rule_files_of(origin, files))
    return [entry for entry in entries if "template" in entry]


def _read_entries(fields: Fields, files: dict[str, bytes]) -> tuple[list[Pairs], dict[str, str]]:
    """With the names that the files `expect`."""
    entries: list[Pairs] = []
    expected: dict[str, str] = {}
    for path, content in files.items():
        for document in fields.documents(path, content):
            listed, expects = _split_header(fields, document)
            entries += _entries(fields, listed)
            expected |= expects
    return entries, expected


def _split_header(fields: Fields, document: Node) -> tuple[Node, dict[str, str]]:
    """The list of rules, and the names that the file `expects`. A document may also be the bare list."""
    if not (isinstance(document, Pairs) and "rules" in document):
        return document, {}
    top = fields.mapping(document, keys.RULE_FILE)
    fields.version(top.get("version"))
    expects = fields.mapping(top.get("expects"), keys.EXPECTS)
    return top["rules"], {str(name): str(description) for name, description in expects.items()}


def _entries(fields: Fields, listed: Node) -> list[Pairs]:
    entries = []
    for entry in fields.items(listed):
        if isinstance(entry, Pairs):
            entries.append(entry)
        else:
            fields.refuse(entry.place, "this is not a rule", "start a rule with `- id: …`")
    return entries


def _read_rule(reader: RuleReader, node: Pairs) -> Rule | None:
    for key in ("mode", "modes"):
        if key in node:
            hint = "a rule can only `lower` a dimension; the mode follows from the vector"
            reader.fields.refuse(node[Text(key)].place, "a rule cannot name a `mode`", hint)
            return None
    if node.keys() & _LIBRARY_KEYS:
        return library_entries.read(reader, node)
    if node.keys() & _CONSEQUENCE_KEYS:
        return consequences.read(_about_the_disk(reader), node)
    if node.keys() & _PERCEPTION_KEYS:
        return perceptions.read(_about_the_disk(reader), node)
    return verdict_rules.read(reader, node)


def _about_the_disk(reader: RuleReader) -> RuleReader:
    """A reader for rules that are about the disk as it is, and not as the action would leave it."""
    names = reader.names
    facts = names.facts | {"path.exists": names.facts["path.on_disk"]}
    return reader.knowing(names._replace(facts=facts))
