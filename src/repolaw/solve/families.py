"""The numbers of consequence, perception and library rules, as facts for the engine."""

from collections.abc import Iterator

from repolaw.model.rules import Policy, Rule
from repolaw.solve.terms import fact, symbol


def declarations(rule: Rule) -> Iterator[str]:
    details = rule.details
    if rule.verb == "warn":
        loss = (symbol(details["severity"]), symbol(details["recoverability"]))
        weights = (details["confidence"], details["non_obviousness"])
        yield fact("consequence", rule.id, details["dimension"], *loss, *weights)
    elif rule.verb == "lower":
        for dimension, value in details["lower"].items():
            yield fact("lowers", rule.id, dimension, value)
    elif rule.verb == "answer":
        yield from _library_entry(rule)


def _library_entry(rule: Rule) -> Iterator[str]:
    details = rule.details
    yield fact("entry", rule.id, details["domain"].casefold(), details.get("declared_date", 0))
    for key in ("type", "agent"):
        yield fact("serves", rule.id, symbol(key), details[key])
    for prose in details["conditions"]:
        yield fact("condition", rule.id, prose)
    for key in ("allowed", "restricted"):
        for tier in details[key]:
            yield fact("audience", rule.id, symbol(key), tier.casefold())
    if details["clearance"]:
        yield fact("checks_clearance", rule.id)


def interests(policy: Policy) -> Iterator[str]:
    settings = policy.settings
    yield fact("selection", settings["k"], settings["min_relevance"])
    for dimension, weight in settings["weights"].items():
        yield fact("team_weight", dimension, weight)
    for dimension, tier in settings["tiers"].items():
        yield fact("team_tier", dimension, tier)
