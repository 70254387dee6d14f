"""What only the caller or the team can know. The first three are false unless `--fact` supplies them."""

from repolaw.facts.context import FactContext


def request_unclear(context: FactContext) -> bool:
    return False


def request_foreign(context: FactContext) -> bool:
    return False


def price(context: FactContext) -> bool:
    return False


def stakes(context: FactContext) -> str:
    return context.policy.settings["stakes"]
