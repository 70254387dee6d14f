"""Perception rules: which dimensions an action lowers, and what to say about it."""

import re

from repolaw.formats.nodes import Node, Pairs
from repolaw.model.rules import Rule
from repolaw.policy import keys
from repolaw.policy.fields import Fields, Mapping
from repolaw.policy.rule_reader import RuleReader

_MODE_NAME = r"\bM[1-8]\b"


def read(reader: RuleReader, node: Pairs) -> Rule:
    fields = reader.fields
    entry = fields.mapping(node, keys.PERCEPTION)
    details = {
        "say": _read_saying(fields, entry, "say"),
        "say_zh": _read_saying(fields, entry, "say_zh"),
        "lower": _read_lowered(fields, entry.get("lower")),
    }
    kinds, implied = reader.kinds_or_types(entry.get("action"))
    rule = Rule(reader.rule_id(entry.get("id")), "lower", kinds, node.place, details=details)
    wording = [entry.get("say"), entry.get("say_zh")]
    return reader.completed(rule, entry, wording=wording, first_conditions=implied)


def _read_saying(fields: Fields, entry: Mapping, key: str) -> str:
    text = fields.prose(entry.get(key), f"`{key}`")
    questions = text.count("?") + text.count("？")
    if mode := re.search(_MODE_NAME, text):
        fields.refuse(entry[key].place, f"a rule cannot name the mode `{mode[0]}`", "say the risk in plain words")
    elif questions > 2:
        fields.refuse(entry[key].place, f"`{key}` asks more than two questions", "keep the two that matter")
    return text


def _read_lowered(fields: Fields, node: Node | None) -> dict[str, int]:
    if node is not None and not node:
        fields.refuse(node.place, "`lower` names no dimension", "write something like `lower: {csq: 0.5}`")
    lowered = {}
    for dimension, value in fields.mapping(node, keys.LOWER).items():
        lowered[str(dimension)] = fields.number(value, f"`{dimension}`", default=1, scale=10_000)
    return lowered
