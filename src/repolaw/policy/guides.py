"""What `project.yaml` says of the team's guides: which files they are, and which directives are left to people."""

from repolaw.formats.nodes import Node
from repolaw.model.rules import Manual
from repolaw.policy import keys, provenance
from repolaw.policy.fields import Fields
from repolaw.policy.project import Project


def read_patterns(fields: Fields, node: Node | None) -> tuple[str, ...]:
    if node is not None and not fields.items(node):
        fields.refuse(node.place, "`guides` has no patterns", "add one, or remove the key")
    with fields.patterns_unlisted():
        return fields.path_patterns(node, "`guides`")


def read_manual_of_all(fields: Fields, projects: list[Project]) -> tuple[Manual, ...]:
    """A pack's are about the guides of its own repository."""
    found: list[Manual] = []
    for project in projects:
        if not project.origin.pack:
            with fields.reading(project.origin):
                found += _read_manual(fields, project.top.get("manual"))
    return tuple(found)


def _read_manual(fields: Fields, section: Node | None) -> tuple[Manual, ...]:
    found = []
    for node in fields.items(section):
        entry = fields.mapping(node, keys.MANUAL)
        reason = fields.prose(entry.get("reason"), "the reason")
        if "reason" in entry and not reason:
            fields.refuse(entry["reason"].place, "the reason is empty", "say why no rule can decide this")
        heading = fields.prose(entry.get("section"), "`section`").lstrip("# ")
        if entry and ("quote" in entry) == bool(heading):
            fields.refuse(node.place, "a manual directive needs one of `quote` and `section`", "give just one")
        found.append(Manual(provenance.source_in(fields, entry), heading, reason, node.place))
    return tuple(found)
