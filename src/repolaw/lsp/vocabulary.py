"""The words that a policy's files can use, each with what it means."""

from typing import NamedTuple

from repolaw.authoring import template_listing
from repolaw.model.facts import Fact
from repolaw.model.rules import Policy
from repolaw.queries.policies import PolicyFiles

Meanings = dict[str, str]


class Vocabulary(NamedTuple):
    facts: dict[str, Fact]  # the built-in ones, and the groups, orders and tables
    groups: list[str]
    kinds: tuple[str, ...]  # the team's own
    rules: Meanings
    templates: Meanings
    parameters: dict[str, Meanings]  # by template


def vocabulary_of(policy: Policy, files: PolicyFiles) -> Vocabulary:
    templates = template_listing.available(files)
    parameters = {}
    for template in templates:
        parameters[template.name] = {name: each.about for name, each in template.parameters.items()}
    return Vocabulary(
        facts=policy.facts,
        groups=list(policy.groups),
        kinds=policy.kinds,
        rules={rule.id: rule.message for rule in policy.rules},
        templates={template.name: template.about for template in templates},
        parameters=parameters,
    )
