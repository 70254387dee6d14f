"""Consequence rules, perception rules and library entries, and the settings that go with them."""

import re
from typing import Any

from repolaw.formats import nodes
from repolaw.model import shipped
from repolaw.model.actions import FINDING_KINDS, KINDS, RUN_FLAGS
from repolaw.model.rules import DIMENSIONS, LIBRARY_AGENTS, LIBRARY_TYPES, Rule
from repolaw.policy import written
from repolaw.policy.fields import Fields, Mapping
from repolaw.policy.rule_reader import COMMON_KEYS, CONDITION_KEYS, RuleReader

# The other names that an action's type may have: the kinds that each stands for, and a condition on them.
TYPES = {
    "fs.delete": ("delete", "not is(moved)"),
    "fs.overwrite": ("write", "not is(new)"),
    "fs.read": ("read", ""),
    "process.kill": ("kill", ""),
    "service.change": ("service", ""),
    "package.install": ("install", ""),
    "network.egress": ("send push publish", ""),
    "api.spend": ("purchase", ""),
    "exec.uninspectable": ("run", "is(opaque)"),
    "exec.generic": ("run", ""),
    **{flag: ("run", f"is({flag})") for flag in RUN_FLAGS},
}
_LEVELS = ("low", "medium", "high")
_WORDING = ("life", "technical", "life_zh", "technical_zh", "evidence")
_CONSEQUENCE = ("id", "action", "interest", "consequence", "disclosure")
_CLEARANCE = ("audience_clearance_check", "default_allowed_tiers", "default_restricted_tiers", "attachment_policy")


def read(reader: RuleReader, node: nodes.Pairs) -> Rule | None:
    """The keys tell the family."""
    for key in ("mode", "modes"):
        if key in node:
            hint = "a rule can only `lower` a dimension; the mode follows from the vector"
            reader.fields.refuse(node[nodes.Text(key)].place, "a rule cannot name a `mode`", hint)
            return None
    if "rule_id" in node or "applies_to" in node:
        return _entry(reader, node)
    if node.keys() & {"consequence", "interest", "disclosure", "state_predicates"}:
        return _consequence(_live(reader), node)
    return _perception(_live(reader), node) if node.keys() & {"lower", "say"} else reader.verdict_rule(node)


def _live(reader: RuleReader) -> RuleReader:
    """These rules are about the disk as it is, and not as the action would leave it."""
    facts = reader.names.facts | {"path.exists": reader.names.facts["path.on_disk"]}
    return RuleReader(reader.fields, reader.names._replace(facts=facts), reader.pack)


def _kinds(reader: RuleReader, node: nodes.Node | None) -> tuple[tuple[str, ...], tuple[written.Written, ...]]:
    if node is None:
        return tuple(kind for kind in (*KINDS, *reader.names.kinds) if kind not in FINDING_KINDS), ()
    if not reader.fields.items(node):
        reader.fields.refuse(node.place, "no kind of action is named", "name one, such as `delete`")
    names = reader.fields.choices(node, "kind of action", (*KINDS, *reader.names.kinds, *TYPES))
    meant = [
        (kind, condition)
        for name in names
        for kinds, condition in [TYPES.get(name, (name, ""))]
        for kind in kinds.split()
    ]
    texts = [" and ".join(filter(None, [f"kind({kind})" * (len(meant) > 1), condition])) for kind, condition in meant]
    ways = (
        [each for text in texts for each in written.parsed(reader.fields, text, node.place)]
        if any(c for _, c in meant)
        else []
    )
    return tuple(dict.fromkeys(kind for kind, _ in meant)), tuple(written.joined("or", ways))


def _consequence(reader: RuleReader, node: nodes.Pairs) -> Rule:
    fields = reader.fields
    keys = (*_CONSEQUENCE, "state_predicates", "non_obviousness", "options", "evidence", *CONDITION_KEYS, *COMMON_KEYS)
    entry = fields.mapping(node, "a consequence", keys, _CONSEQUENCE)
    action = fields.mapping(entry.get("action"), "`action`", ("type", "target_kind"), ["type"])
    interest = fields.mapping(entry.get("interest"), "`interest`", ("dimension", "item"), ["dimension"])
    needed = ("severity", "recoverability", "confidence")
    cost = fields.mapping(entry.get("consequence"), "`consequence`", ("type", *needed), needed)
    wording = fields.mapping(entry.get("disclosure"), "`disclosure`", _WORDING, _WORDING[:2])
    wording.pop("evidence", None)
    options = [
        fields.mapping(each, "an option", ("id", "loss", "loss_zh"), ["id"])
        for each in fields.items(entry.get("options"))
    ]
    details: dict[str, Any] = {
        "dimension": fields.text(interest.get("dimension"), "`dimension`"),
        **{key: fields.choice(cost.get(key), key, _LEVELS, "low") for key in needed[:2]},
        "confidence": fields.number(cost.get("confidence"), "`confidence`", 0),
        "non_obviousness": fields.number(entry.get("non_obviousness"), "`non_obviousness`", 0.5),
        "options": [{str(key): fields.prose(value, f"`{key}`") for key, value in each.items()} for each in options],
        **{str(key): fields.prose(value, f"`{key}`") for key, value in wording.items()},
    }
    kinds, implied = _kinds(reader, action.get("type"))
    stated = entry.get("state_predicates")
    predicates = written.conditions(fields, stated, "state_predicates") if fields.items(stated) else []
    rule = Rule(reader.id(entry.get("id")), "warn", kinds, node.place, details=details)
    return reader.completed(
        rule, entry, [*wording.values(), *(each.get("loss") for each in options)], (*implied, *predicates)
    )


def _perception(reader: RuleReader, node: nodes.Pairs) -> Rule:
    fields = reader.fields
    keys = ("id", "lower", "action", "say", "say_zh", *CONDITION_KEYS, *COMMON_KEYS)
    entry = fields.mapping(node, "a perception rule", keys, ["id", "lower"])
    lowered = fields.mapping(entry.get("lower"), "`lower`", DIMENSIONS)
    details: dict[str, Any] = {key: fields.prose(entry.get(key), f"`{key}`") for key in ("say", "say_zh")}
    for key, text in details.items():
        if named := re.search(r"\bM[1-8]\b", text):
            fields.refuse(entry[key].place, f"a rule cannot name the mode `{named[0]}`", "say the risk in plain words")
        elif len(re.findall("[?？]", text)) > 2:
            fields.refuse(entry[key].place, f"`{key}` asks more than two questions", "keep the two that matter")
    if "lower" in entry and not entry["lower"]:
        fields.refuse(entry["lower"].place, "`lower` names no dimension", "write, for one, `lower: {csq: 0.5}`")
    details["lower"] = {
        str(name): fields.number(value, f"`{name}`", 1, scale=10_000) for name, value in lowered.items()
    }
    kinds, implied = _kinds(reader, entry.get("action"))
    rule = Rule(reader.id(entry.get("id")), "lower", kinds, node.place, details=details)
    return reader.completed(rule, entry, [entry.get("say"), entry.get("say_zh")], implied)


def _entry(reader: RuleReader, node: nodes.Pairs) -> Rule:
    fields = reader.fields
    needed = ("rule_id", "type", "domain", "applies_to", "action")
    keys = (*needed, "name", "conditions", "confidence_framework", "disclosure_policy", "when", "unless", *COMMON_KEYS)
    entry = fields.mapping(node, "a library entry", keys, needed)
    applies = fields.mapping(entry.get("applies_to"), "`applies_to`", ("agent", "triggers"), ("agent", "triggers"))
    clearance = fields.mapping(entry.get("disclosure_policy"), "`disclosure_policy`", _CLEARANCE)

    def listed(mapping: Mapping, key: str) -> list[str]:
        """YAML makes a mapping of prose that has `: ` in it."""
        items = [
            [f"{k}: {v}" for k, v in i.items()] if isinstance(i, nodes.Pairs) else [i]
            for i in fields.items(mapping.get(key))
        ]
        return [" ".join(str(text).split()) for each in items for text in each if text]

    if not re.fullmatch(r"[a-z][a-z0-9_]*", id := fields.text(entry.get("rule_id"), "`rule_id`", "x")):
        fields.refuse(entry["rule_id"].place, f"`{id}` is not in snake_case", "use lower case, digits and `_`")
    if "triggers" in applies and not listed(applies, "triggers"):
        fields.refuse(applies["triggers"].place, "there are no triggers, so nothing would find this entry", "add one")
    details = {
        "name": fields.prose(entry.get("name"), "`name`"),
        "type": fields.choice(entry.get("type"), "type", LIBRARY_TYPES),
        "domain": fields.text(entry.get("domain"), "`domain`"),
        "agent": fields.choice(applies.get("agent"), "agent", LIBRARY_AGENTS),
        "triggers": listed(applies, "triggers"),
        "conditions": listed(entry, "conditions"),
        "clearance": fields.choice(clearance.get(_CLEARANCE[0]), "check", ("required", "not_required")) == "required",
        "allowed": listed(clearance, _CLEARANCE[1]),
        "restricted": listed(clearance, _CLEARANCE[2]),
        **{
            key: nodes.plain(entry[key]) if key in entry else None
            for key in ("action", "confidence_framework", "disclosure_policy")
        },
    }
    return reader.completed(Rule(id, "answer", ("consult",), node.place, details=details), entry, [])


def settings(fields: Fields, top: Mapping) -> dict[str, Any]:
    selection = fields.mapping(top.get("consequences"), "`consequences`", ("k", "min_relevance"))
    weights, tiers = {}, {}
    for name, node in fields.mapping(top.get("interests"), "`interests`").items():
        given = (
            {"weight": node}
            if isinstance(node, nodes.Text)
            else fields.mapping(node, "an interest", ("weight", "tier"))
        )
        if "weight" in given:
            weights[str(name)] = fields.number(given["weight"], "`weight`", 0.5, most=10)
        if "tier" in given:
            tiers[str(name)] = fields.choice(given["tier"], "tier", ("1", "1-2", "2", "2-3", "3"), "2")
            fixed = re.search(rf'[(;] ?"{re.escape(name)}", "([\d-]+)"', shipped.read("engine/consequences.lp"))
            if fixed and fixed[1] != tiers[name]:
                fields.refuse(
                    node.place, f"`{name}` has the tier {fixed[1]}, which cannot be changed", "give a weight only"
                )
    return {
        "k": fields.number(selection.get("k"), "`k`", 2, most=1000, scale=1),
        "min_relevance": fields.number(selection.get("min_relevance"), "`min_relevance`", 0.1, most=11, scale=10_000),
        "weights": weights,
        "tiers": tiers,
        "roots": list(map(str, fields.texts(top.get("roots"), "`roots`"))),
        "language": fields.choice(top.get("language"), "language", ("en", "zh"), "en"),
        "stakes": fields.choice(top.get("stakes"), "stakes", ("throwaway", "product"), "product"),
    }
