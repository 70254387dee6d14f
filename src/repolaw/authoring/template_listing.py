"""The templates that a policy can use, and the rule that each one's own examples are about."""

import json

from repolaw.formats import nodes
from repolaw.model.rules import PROJECT, RULES
from repolaw.policy import loader, rule_files, templates
from repolaw.policy.fields import Fields
from repolaw.policy.templates import Template
from repolaw.queries.policies import PolicyFiles

SAMPLE_ID = "the-template-s-sample"


def available(files: PolicyFiles) -> list[Template]:
    """The root's own first, then those of its shared packs."""
    declared = {}
    for origin, own_files in loader.files_by_origin(files).items():
        if origin.team:
            continue
        entries = rule_files.template_entries(origin, own_files)
        for name, template in templates.read_all(Fields(), entries).items():
            declared[origin.prefix + name] = template._replace(name=origin.prefix + name)
    names = dict.fromkeys([*declared, *templates.shipped_names()])
    found = [templates.find(Fields(), declared, name) for name in names]
    return [template for template in found if template]


def sample_rule(template: Template, id: str) -> dict[str, object]:
    values = {name: nodes.plain(node) for name, node in (template.sample or {}).items()}
    return {"id": id, "like": template.name, "with": values}


def policy_with_sample(files: PolicyFiles, template: Template) -> PolicyFiles:
    """A shipped template is tried without the team's rules, as a pack is."""
    if template.is_shipped:
        files = {PROJECT: b""}
    sample = json.dumps(sample_rule(template, SAMPLE_ID), ensure_ascii=False)
    return files | {f"{RULES}{SAMPLE_ID}.yaml": sample.encode()}
