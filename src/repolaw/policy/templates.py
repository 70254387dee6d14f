"""Templates, which are rules with parameters: the team's own, and those in `rules/templates/`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repolaw.formats.nodes import Items, Node, Pairs, Text, text_at
from repolaw.model import shipped
from repolaw.model.errors import Place, suggest
from repolaw.model.values import PLACEHOLDER
from repolaw.policy import examples, keys, rule_reader
from repolaw.policy.fields import Fields, Mapping
from repolaw.policy.rule_reader import OWN_PLACEHOLDERS
from repolaw.policy.written import Written

_FOLDER = "rules/templates"
_NAME = r"\w[\w./-]*"
_PARAMETER_NAME = r"[a-z]\w*"
_READ_APART = ("template", "about", "parameters", "examples", "when", "unless")


class Parameter(NamedTuple):
    name: str
    type: keys.ParameterType
    about: str
    example: Node | None
    default: Node | None
    is_optional: bool
    means: Mapping  # short words for values, such as `commit` for `git commit`

    @property
    def is_required(self) -> bool:
        return not self.is_optional and self.default is None


class Template(NamedTuple):
    name: str
    about: str
    parameters: dict[str, Parameter]
    conditions: list[Written]
    body: Mapping  # the other keys of a rule
    examples: Node | None  # they are about the rule that the parameters' own examples make
    place: Place
    is_shipped: bool = False
    is_faulty: bool = False  # a rule that is like it would only repeat its errors

    @property
    def sample(self) -> Mapping | None:
        """The `with` that the parameters' examples make, unless a required one has none."""
        parameters = self.parameters.values()
        if any(each.is_required and each.example is None for each in parameters):
            return None
        return {each.name: each.example for each in parameters if each.example is not None}


def shipped_names() -> list[str]:
    return [file.removesuffix(".yaml") for file in shipped.names(_FOLDER)]


def find(fields: Fields, declared: dict[str, Template], name: str) -> Template | None:
    """The team's own comes first, so that a new release cannot take its name."""
    if name in declared:
        return declared[name]
    if name not in shipped_names():
        return None
    [node] = fields.documents(f"templates/{name}.yaml", shipped.read(f"{_FOLDER}/{name}.yaml").encode())
    return _read(fields, node)._replace(is_shipped=True)


def read_all(fields: Fields, entries: list[Pairs]) -> dict[str, Template]:
    found: dict[str, Template] = {}
    for entry in entries:
        template = _read(fields, entry)
        first = found.setdefault(template.name, template)
        if first is not template:
            fields.refuse(entry.place, f"the template `{first.name}` is already at {first.place}", "rename one")
    return found


def _read(fields: Fields, node: Node) -> Template:
    earlier_problems = len(fields.problems)
    entry = fields.mapping(node, keys.TEMPLATE)
    name = fields.text(entry["template"], "`template`")
    if not re.fullmatch(_NAME, name):
        fields.refuse(node.place, f"`{name}` cannot be a template's name", "use letters, digits, `-` and `_`")
    parameters = {}
    for key, value in fields.mapping(entry.get("parameters"), keys.PARAMETERS).items():
        parameters[str(key)] = _read_parameter(fields, str(key), value)
    template = Template(
        name=name,
        about=fields.prose(entry.get("about"), "`about`"),
        parameters=parameters,
        conditions=rule_reader.conditions(fields, entry),
        body={key: value for key, value in entry.items() if key not in _READ_APART},
        examples=entry.get("examples"),
        place=node.place,
    )
    if len(fields.problems) == earlier_problems:
        _check_placeholders(fields, template)
    examples.read(fields, template.examples)  # to refuse what is wrong with them
    if template.examples is not None and template.sample is None:
        hint = "give each required parameter an `example`"
        fields.refuse(
            template.examples.place, f"the examples of `{name}` cannot be run, as there is no rule to run them on", hint
        )
    return template._replace(is_faulty=len(fields.problems) > earlier_problems)


def _read_parameter(fields: Fields, name: str, node: Node) -> Parameter:
    if not re.fullmatch(_PARAMETER_NAME, name) or name in OWN_PLACEHOLDERS:
        hint = f"choose a lower-case word other than {', '.join(OWN_PLACEHOLDERS)}"
        fields.refuse(node.place, f"`{name}` cannot be the name of a parameter", hint)
    entry = fields.mapping(node, keys.PARAMETER)
    return Parameter(
        name=name,
        type=fields.choice(entry.get("type"), keys.PARAMETER_TYPE) or "text",
        about=fields.prose(entry.get("about"), "`about`"),
        example=entry.get("example"),
        default=entry.get("default"),
        is_optional=fields.truth(entry.get("optional"), "optional"),
        means=fields.mapping(entry.get("means"), keys.MEANS),
    )


def _check_placeholders(fields: Fields, template: Template) -> None:
    """A misspelt parameter would stay in a pattern as it is, and match nothing."""
    texts = [text_at(condition.text, condition.place) for condition in template.conditions]
    texts += [text for node in template.body.values() for text in _texts_in(node)]
    used = set()
    for text in texts:
        for name in PLACEHOLDER.findall(text):
            used.add(name)
            if name[0].islower() and name not in (*template.parameters, *OWN_PLACEHOLDERS):
                hint = suggest(name, template.parameters, "declare it under `parameters`")
                fields.refuse(text.place, f"`{name}` is not a parameter of `{template.name}`", hint)
    for name in template.parameters:
        if name not in used:
            message = f"the template `{template.name}` does not use its parameter `{name}`"
            fields.refuse(template.place, message, f"write `${{{name}}}` where it belongs, or remove it")


def _texts_in(node: Node) -> Iterator[Text]:
    if isinstance(node, Text):
        yield node
    elif isinstance(node, Items):
        for item in node:
            yield from _texts_in(item)
    else:
        for value in node.values():
            yield from _texts_in(value)
