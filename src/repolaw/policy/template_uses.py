"""A rule that is `like` a template: its conditions are added to the template's, and its other keys take their place."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from repolaw.formats.nodes import Node, Pairs, Text, items_at, pairs_at, text_at
from repolaw.model import team_paths
from repolaw.model.errors import Place, suggest
from repolaw.model.rules import VERBS, Rule
from repolaw.model.targets import PACKAGE_PREFIX
from repolaw.model.values import PLACEHOLDER
from repolaw.policy import keys, provenance, template_values, templates, verdict_rules
from repolaw.policy.check_context import Names
from repolaw.policy.fields import Fields, Mapping
from repolaw.policy.origins import Origin
from repolaw.policy.rule_reader import RuleReader
from repolaw.policy.template_filling import Filler
from repolaw.policy.template_values import Values
from repolaw.policy.templates import Template


class Offered(NamedTuple):
    """A template of a pack or of the root, which others may use."""

    template: Template
    names: Names  # what its conditions may name
    origin: Origin


def prepare(reader: RuleReader, entries: list[Pairs], offered: dict[str, Offered]) -> Callable[[Pairs], Rule | None]:
    """Reads the templates among the entries, and returns what reads a rule that is like one. Adds to `offered`."""
    declared = templates.read_all(reader.fields, [entry for entry in entries if "template" in entry])
    _check_unused(reader, declared, entries)
    origin = reader.fields.origin
    if not origin.team:
        for name, template in declared.items():
            offered[origin.prefix + name] = Offered(template, reader.names, origin)
    return partial(_read, reader, declared, offered)


def _read(reader: RuleReader, declared: dict[str, Template], offered: dict[str, Offered], node: Pairs) -> Rule | None:
    fields = reader.fields
    entry = fields.mapping(node, keys.TEMPLATE_USE)
    name = fields.text(entry["like"], "`like`")
    if name in offered and name not in declared:
        return _instance_of_offered(reader, offered[name], entry, node.place)
    template = templates.find(fields, declared, name)
    if template is None:
        hint = suggest(name, [*declared, *offered, *templates.shipped_names()])
        fields.refuse(entry["like"].place, f"there is no template `{name}`", hint)
        return None
    return _instance(reader, template, entry, node.place)


def _instance_of_offered(reader: RuleReader, offered: Offered, entry: Mapping, place: Place) -> Rule | None:
    """A document that the template itself quotes lies where the template does."""
    template = offered.template
    rule = _instance(reader.knowing(_joined(reader.names, offered)), template, entry, place)
    if rule is None or "source" in entry:
        return rule
    with reader.fields.reading(offered.origin):
        return rule._replace(**provenance.sources(reader.fields, template.body.get("source")))


def _joined(own: Names, offered: Offered) -> Names:
    """The template's macros and its pack's own groups and tables, beside those of the rule that is like it."""
    theirs = offered.names
    facts = {name: fact for name, fact in theirs.facts.items() if "/" in fact.name}
    return own._replace(
        facts=own.facts | facts,
        groups=own.groups | {name: group for name, group in theirs.groups.items() if name in facts},
        macros=own.macros | theirs.macros,
    )


def _check_unused(reader: RuleReader, declared: dict[str, Template], entries: list[Pairs]) -> None:
    """A template that no rule is like yet is checked with the examples of its parameters."""
    used = [entry.get(Text("like")) for entry in entries]
    for template in declared.values():
        if template.name not in used and template.sample is not None:
            place = template.place
            entry: Mapping = {"id": text_at(template.name, place), "with": pairs_at(template.sample, place)}
            with reader.fields.patterns_unlisted():
                _instance(reader, template, entry, place)


def _instance(reader: RuleReader, template: Template, entry: Mapping, place: Place) -> Rule | None:
    fields = reader.fields
    earlier_problems = len(fields.problems)
    earlier_patterns = len(fields.patterns)
    values = _read_values(fields, template, entry.get("with"), place)
    if template.is_faulty or len(fields.problems) > earlier_problems:
        id = fields.origin.prefix + fields.text(entry.get("id"), "`id`")
        return Rule(id, "forbid", (), place, team=fields.origin.team, pack=reader.pack)  # so that it can still be named
    filler = Filler(template, values, place)
    _refuse_a_lost_target(fields, template, values, entry)
    merged = pairs_at(_overlaid(fields, filler.keys(), entry), place)
    rule = verdict_rules.read(reader, merged, filler.conditions())

    fields.patterns[earlier_patterns:] = _to_be_listed(fields.patterns[earlier_patterns:], fields.origin.team)
    if not template.is_shipped and template.place != place:
        for index, problem in enumerate(fields.problems[earlier_problems:], earlier_problems):
            message = f"{problem.message} (the template is at {template.place})"
            fields.problems[index] = problem._replace(message=message)
    return rule


def _read_values(fields: Fields, template: Template, node: Node | None, place: Place) -> dict[str, Values]:
    given = fields.mapping(node, keys.WITH)
    unknown = [name for name in given if name not in template.parameters]
    for name in unknown:
        hint = suggest(name, template.parameters)
        if given[name] == "":
            hint += "; between braces, put several values in `[ ]`"
        fields.refuse(given[name].place, f"`{name}` is not a parameter of `{template.name}`", hint)
    values = {}
    for name, parameter in template.parameters.items():
        if name in given:
            values[name] = template_values.read(fields, parameter, given[name])
        elif parameter.default is not None:
            default = [text_at(text, place) for text in fields.texts(parameter.default, "`default`")]
            values[name] = template_values.read(fields, parameter, items_at(default, place))
        elif parameter.is_required and not unknown:
            hint = f"add it under `with`; `repolaw rules templates {template.name}` shows how"
            fields.refuse(place, f"the template `{template.name}` needs `{name}`", hint)
    return values


def _refuse_a_lost_target(fields: Fields, template: Template, values: dict[str, Values], entry: Mapping) -> None:
    """A rule's own `target` replaces the template's, and with it the values that were to go there."""
    if "target" not in entry:
        return
    in_target = PLACEHOLDER.findall(" ".join(fields.texts(template.body.get("target"), "`target`")))
    for name in values.keys() & in_target:
        message = f"`target` would replace `{name}`, which the template `{template.name}` uses as its target"
        fields.refuse(
            entry["target"].place, message, f"remove it; `repolaw rules templates {template.name}` lists the parameters"
        )


def _overlaid(fields: Fields, filled: Mapping, entry: Mapping) -> Mapping:
    if any(verb in entry for verb in VERBS):
        filled = {key: value for key, value in filled.items() if key not in VERBS}
    merged = filled | {key: value for key, value in entry.items() if key not in ("like", "with", "verb")}
    if chosen := fields.choice(entry.get("verb"), keys.VERB):
        for verb in [verb for verb in VERBS if verb in merged]:
            merged[chosen] = merged.pop(verb)
    return merged


def _to_be_listed(patterns: list[tuple[str, Place]], team: str) -> list[tuple[str, Place]]:
    """Each once. What may be a package or a path is no mistake if it matches no file."""
    places = dict(reversed(patterns))
    packages = [text.removeprefix(PACKAGE_PREFIX) for text in places if text.startswith(PACKAGE_PREFIX)]
    as_paths = {team_paths.pattern_from_root(team, name) for name in packages}
    return [(text, place) for text, place in reversed(places.items()) if text not in as_paths]
