"""The numbers of consequence, perception and library rules, as facts for the engine."""

from repolaw.model.rules import Policy, Rule


def declarations(rule: Rule, policy: Policy) -> list[str]:
    return []
