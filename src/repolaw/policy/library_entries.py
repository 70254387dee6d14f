"""Library entries: the rules that answer `consult`."""

import re

from repolaw.formats.nodes import Node, Pairs, plain
from repolaw.model.rules import Rule
from repolaw.policy import keys
from repolaw.policy.fields import Fields, Mapping
from repolaw.policy.rule_reader import RuleReader

_SNAKE_CASE = r"[a-z][a-z0-9_]*"


def read(reader: RuleReader, node: Pairs) -> Rule:
    fields = reader.fields
    entry = fields.mapping(node, keys.LIBRARY_ENTRY)
    applies_to = fields.mapping(entry.get("applies_to"), keys.APPLIES_TO)
    disclosure = fields.mapping(entry.get("disclosure_policy"), keys.DISCLOSURE_POLICY)
    clearance = fields.choice(disclosure.get("audience_clearance_check"), keys.CLEARANCE_CHECK)
    details = {
        "name": fields.prose(entry.get("name"), "`name`"),
        "type": fields.choice(entry.get("type"), keys.LIBRARY_TYPE),
        "domain": fields.text(entry.get("domain"), "`domain`"),
        "agent": fields.choice(applies_to.get("agent"), keys.LIBRARY_AGENT),
        "triggers": _read_triggers(fields, applies_to.get("triggers")),
        "conditions": _phrases(fields, entry.get("conditions")),
        "clearance": clearance == "required",
        "allowed": _phrases(fields, disclosure.get("default_allowed_tiers")),
        "restricted": _phrases(fields, disclosure.get("default_restricted_tiers")),
        "action": _as_written(entry, "action"),
        "confidence_framework": _as_written(entry, "confidence_framework"),
        "disclosure_policy": _as_written(entry, "disclosure_policy"),
    }
    rule = Rule(_read_id(fields, entry), "answer", ("consult",), node.place, details=details)
    return reader.completed(rule, entry)


def _read_id(fields: Fields, entry: Mapping) -> str:
    # The stand-in is in snake_case, so that an id which is missing or not text is refused only once.
    rule_id = fields.text(entry.get("rule_id"), "`rule_id`", default="x")
    if not re.fullmatch(_SNAKE_CASE, rule_id):
        fields.refuse(entry["rule_id"].place, f"`{rule_id}` is not in snake_case", "use lower case, digits and `_`")
    return rule_id


def _read_triggers(fields: Fields, node: Node | None) -> list[str]:
    triggers = _phrases(fields, node)
    if node is not None and not triggers:
        fields.refuse(node.place, "there are no triggers, so nothing would find this entry", "add one")
    return triggers


def _phrases(fields: Fields, node: Node | None) -> list[str]:
    """Each item as one line of text."""
    texts = []
    for item in fields.items(node):
        if isinstance(item, Pairs):  # YAML makes a mapping of prose that has `: ` in it
            texts += [f"{key}: {value}" for key, value in item.items()]
        elif item:
            texts.append(str(item))
    return [" ".join(text.split()) for text in texts]


def _as_written(entry: Mapping, key: str) -> object:
    if key not in entry:
        return None
    return plain(entry[key])
