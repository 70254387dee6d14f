"""Consequence rules: what an action would cost, and how to say so."""

from typing import Any

from repolaw.formats.nodes import Node, Pairs
from repolaw.model.rules import Rule
from repolaw.policy import keys, written
from repolaw.policy.fields import Fields, Mapping
from repolaw.policy.rule_reader import RuleReader
from repolaw.policy.written import Written


def read(reader: RuleReader, node: Pairs) -> Rule:
    fields = reader.fields
    entry = fields.mapping(node, keys.CONSEQUENCE)
    action = fields.mapping(entry.get("action"), keys.ACTION)
    disclosure = fields.mapping(entry.get("disclosure"), keys.DISCLOSURE)
    disclosure.pop("evidence", None)
    options = [fields.mapping(option, keys.OPTION) for option in fields.items(entry.get("options"))]
    details = {
        **_read_cost(fields, entry),
        "options": [_as_prose(fields, option) for option in options],
        **_as_prose(fields, disclosure),
    }
    kinds, implied = reader.kinds_or_types(action.get("type"))
    predicates = _read_predicates(fields, entry.get("state_predicates"))
    losses = [option.get("loss") for option in options]
    rule = Rule(reader.rule_id(entry.get("id")), "warn", kinds, node.place, details=details)
    return reader.completed(
        rule,
        entry,
        wording=[*disclosure.values(), *losses],
        first_conditions=[*implied, *predicates],
    )


def _read_cost(fields: Fields, entry: Mapping) -> dict[str, Any]:
    interest = fields.mapping(entry.get("interest"), keys.INTEREST_AT_STAKE)
    cost = fields.mapping(entry.get("consequence"), keys.COST)
    return {
        "dimension": fields.text(interest.get("dimension"), "`dimension`"),
        "severity": fields.choice(cost.get("severity"), keys.SEVERITY) or "low",
        "recoverability": fields.choice(cost.get("recoverability"), keys.RECOVERABILITY) or "low",
        "confidence": fields.number(cost.get("confidence"), "`confidence`", default=0),
        "non_obviousness": fields.number(entry.get("non_obviousness"), "`non_obviousness`", default=0.5),
    }


def _as_prose(fields: Fields, mapping: Mapping) -> dict[str, str]:
    return {str(key): fields.prose(value, f"`{key}`") for key, value in mapping.items()}


def _read_predicates(fields: Fields, node: Node | None) -> list[Written]:
    """Unlike `when`, this list may be empty."""
    if not fields.items(node):
        return []
    return written.conditions(fields, node, "state_predicates")
