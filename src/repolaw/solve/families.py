"""The numbers of consequence, perception and library rules, as facts for the engine."""

from repolaw.model.rules import Policy, Rule
from repolaw.solve.terms import quote


def declarations(rule: Rule) -> list[str]:
    id, details = quote(rule.id), rule.details
    if rule.verb == "warn":
        numbers = ", ".join(
            str(details[key]) for key in ("severity", "recoverability", "confidence", "non_obviousness")
        )
        return [f"consequence({id}, {quote(details['dimension'])}, {numbers})."]
    if rule.verb == "lower":
        return [f"lowers({id}, {quote(name)}, {value})." for name, value in details["lower"].items()]
    if rule.verb != "answer":
        return []
    return [
        f"entry({id}, {quote(details['domain'].casefold())}, {details.get('declared_date', 0)}).",
        *(f"serves({id}, {key}, {quote(details[key])})." for key in ("type", "agent")),
        *(f"condition({id}, {quote(prose)})." for prose in details["conditions"]),
        *(
            f"audience({id}, {key}, {quote(tier.casefold())})."
            for key in ("allowed", "restricted")
            for tier in details[key]
        ),
        *[f"checks_clearance({id})."] * details["clearance"],
    ]


def interests(policy: Policy) -> list[str]:
    settings = policy.settings
    return [
        f"selection({settings['k']}, {settings['min_relevance']}).",
        *(f"team_weight({quote(name)}, {weight})." for name, weight in settings["weights"].items()),
        *(f"team_tier({quote(name)}, {quote(tier)})." for name, tier in settings["tiers"].items()),
    ]
