"""A JSON Schema for the YAML files, made from the keys that the loader takes. The loader checks more."""

from collections.abc import Iterable
from typing import Any

from repolaw.model import shipped
from repolaw.model.actions import KINDS
from repolaw.model.rules import DIMENSIONS, LIBRARY_AGENTS, LIBRARY_TYPES, STATUSES, VERBS
from repolaw.policy import baseline, examples, families, project, rule_reader

Schema = dict[str, Any]


def _object(keys: Iterable[str], required: Iterable[str] = (), **known: Schema) -> Schema:
    properties = {key: known.get(key, {}) for key in (*keys, *known)}
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def _enum(choices: Iterable[str]) -> Schema:
    return {"enum": list(choices)}


def _some(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def _map(value: Schema) -> Schema:
    return {"type": "object", "additionalProperties": value}


def schema() -> Schema:
    source, level = _object(("file", "quote", "url")), _enum(("low", "medium", "high"))
    kinds = _some({"type": "string", "examples": [*KINDS]})
    example = _object(examples.KEYS, ["action"], **{key: _enum(each) for key, each in examples.CHOICES.items()})
    common = {"status": _enum(STATUSES), "source": source, "examples": _some(example)}
    shared = (*rule_reader.CONDITION_KEYS, *rule_reader.COMMON_KEYS)
    verdict = _object(
        rule_reader.KEYS,
        ["id"],
        **common,
        **dict.fromkeys(VERBS, kinds),
        strength=_enum(("strict", "defeasible", "default")),
    )
    rules = [
        verdict | {"oneOf": [{"required": [verb]} for verb in VERBS]},
        _object(("define", "when", "unless", "syntax", "rationale"), ["define"]),
        _object(
            (*shared, "id", "state_predicates", "non_obviousness", "options", "evidence"),
            ["id", "action", "interest", "consequence", "disclosure"],
            **common,
            action=_object(
                ["target_kind"], ["type"], type=_some({"type": "string", "examples": [*families.TYPES, *KINDS]})
            ),
            interest=_object(("dimension", "item"), ["dimension"]),
            consequence=_object(("type", "confidence"), severity=level, recoverability=level),
            disclosure=_object(("life", "technical", "life_zh", "technical_zh", "evidence"), ["life", "technical"]),
        ),
        _object((*shared, "id", "say", "say_zh"), ["id", "lower"], **common, action=kinds, lower=_object(DIMENSIONS)),
        _object(
            (*shared, "rule_id", "name", "domain", "conditions", "action", "confidence_framework", "disclosure_policy"),
            ["rule_id", "type", "domain", "applies_to", "action"],
            **common,
            type=_enum(LIBRARY_TYPES),
            applies_to=_object(["triggers"], agent=_enum(LIBRARY_AGENTS)),
        ),
    ]
    decisions = _object(
        (*project.KEYS, *project.SETTINGS),
        use=_some(_enum(name.removesuffix(".yaml") for name in shipped.names("rules"))),
        exceptions=_some(_object(project.EXCEPTION_KEYS, ["rule", "reason"], only=_enum(["gaps"]))),
        adjust=_map(_object((), verb=_enum(VERBS), status=_enum(STATUSES), source=source)),
        interests=_map({}),
        consequences=_object(("k", "min_relevance")),
        language=_enum(("en", "zh")),
        stakes=_enum(("throwaway", "product")),
    )
    rule = {"$ref": "#/definitions/rule"}
    findings = _object(["version"], ["version", "findings"], findings=_map(_some(_object(baseline.KEYS))))
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "repolaw: project.yaml, baseline.yaml or a rule file",
        "definitions": {"rule": {"anyOf": rules}},
        "anyOf": [
            decisions,
            _some(rule),
            _object(("version", "expects"), ["rules"], rules=_some(rule)),
            findings,
            {"type": "null"},
        ],
    }
