"""The facts that a rule may name: those of `facts/`, and one for each of the team's groups and tables."""

from functools import cache
from typing import Any

import yaml

from repolaw.formats.nodes import LOADER
from repolaw.model import shipped
from repolaw.model.languages import LANGUAGES
from repolaw.model.rules import Fact, Group, Parameter, Table

_OF_CONTENT = ("the content", "the change", "the syntax tree", "the imports", "import chains", "import cycles")


def _parameter(name: str, declared: str | dict[str, Any], given: bool) -> Parameter:
    if declared == "language":
        return Parameter(name, "text", given, None, tuple(LANGUAGES))
    if isinstance(declared, str):
        return Parameter(name, declared, given)
    return Parameter(name, declared["type"], given, declared.get("default"), tuple(declared.get("choices", ())))


def _fact(module: str, name: str, entry: dict[str, Any]) -> Fact:
    parameters = [_parameter(key, declared, True) for key, declared in entry.get("given", {}).items()]
    parameters += [_parameter(key, declared, False) for key, declared in entry.get("finds", {}).items()]
    if "value" in entry:
        parameters.append(_parameter("value", entry["value"], False))
    notes = (entry.get("undecided", ""), entry.get("note", ""), module, entry.get("can_read", ""))
    if entry["scope"] in _OF_CONTENT and "given" in entry and "can_read" not in entry:
        raise ValueError(f"facts/{module}.yaml: `{name}` reads files, and does not say which it can read")
    return Fact(name, tuple(parameters), entry["says"], entry["scope"], "value" in entry, "located" in entry, *notes)


def _plain(node: Any) -> Any:
    """PyYAML's own constructor would take three times as long, at every run that has no cache."""
    if isinstance(node, yaml.MappingNode):
        return {key.value: _plain(value) for key, value in node.value}
    return list(map(_plain, node.value)) if isinstance(node, yaml.SequenceNode) else node.value


@cache
def by_topic() -> dict[str, list[Fact]]:
    files = {name[:-5]: _plain(yaml.compose(shipped.read(f"facts/{name}"), LOADER)) for name in shipped.names("facts")}
    return {file["about"]: [_fact(name, *pair) for pair in file["facts"].items()] for name, file in files.items()}


def built_in() -> dict[str, Fact]:
    return {fact.name: fact for facts in by_topic().values() for fact in facts}


def of_group(name: str, group: Group) -> Fact:
    path = Parameter("path", "path", True)
    if not group.named:
        return Fact(name, (path,), f"${{path}} is in the group {name}", "the name")
    members = tuple(member.name for member in group.members if member.name)
    member = Parameter("member", "text" if members else "any", False, None, members)
    return Fact(name, (path, member), f"${{path}} is in the {name} ${{member}}", "the name")


def of_table(name: str, table: Table, choices: tuple[str, ...] = ()) -> Fact:
    width = len(table.rows[0]) if table.rows else 2 if choices or name == "member" else 1
    cells = [f"cell{number}" for number in range(1, width + 1)]
    parameters = tuple(Parameter(cell, "person" if name == "member" else "any", False, None, choices) for cell in cells)
    if choices:
        return Fact(name, parameters, f"${{cell1}} comes before ${{cell2}} in {name}", "the decisions")
    return Fact(name, parameters, f"{name} lists " + ", ".join(f"${{{cell}}}" for cell in cells), "the decisions")
