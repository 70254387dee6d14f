"""Every built-in fact: its declaration in the YAML files of `facts/`, and its function in `collectors/`."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, get_args

from repolaw.languages.registry import NAMES as LANGUAGE_NAMES
from repolaw.model import shipped
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.facts import CanRead, Fact, Known, Parameter, ParameterType, Reads, Told

Declaration = dict[str, Any]

_WORDS = {"reads": get_args(Reads), "known": get_args(Known), "can_read": get_args(CanRead), "told": get_args(Told)}
_TRUTHS = ("located", "takes_folders", "from_caller", "is_guess")
_TEXTS = ("says", "note", "undecided", "consults", "since", "grows_with")
_PARAMETERS = ("given", "finds", "value")

# What only some stages have, and what is in a file. A fact that reads one of them must say more.
_NOT_ALWAYS_THERE: tuple[Reads, ...] = ("change", "commit", "pull-request", "journal", "command")
_INSIDE_FILES: tuple[Reads, ...] = (
    *("content", "old-content", "marks", "packages", "change", "syntax-tree", "names"),
    *("imports", "import-chains", "import-cycles"),
)


def built_in() -> dict[str, Fact]:
    return {fact.name: fact for facts in by_topic().values() for fact in facts}


@cache
def by_topic() -> dict[str, list[Fact]]:
    topics = {}
    for file in shipped.names("facts"):
        top = _parse(shipped.read(f"facts/{file}"))
        module = file.removesuffix(".yaml")
        topics[top["about"]] = [declare(module, name, entry) for name, entry in top["facts"].items()]
    return topics


def collector(fact: Fact) -> Callable[..., Any]:
    """`file.lines`, declared in `facts/files.yaml`, is `file_lines` in `collectors/files.py`."""
    module = _module(fact.module)
    name = fact.name.replace(".", "_")
    function: Callable[..., Any] | None = getattr(module, name, None)
    if function is None:
        raise RepolawError(f"the fact `{fact.name}` has no collector", f"write `{name}` in {module.__name__}")
    return function


@cache
def _module(topic: str) -> ModuleType:
    return import_module(f"repolaw.facts.collectors.{topic}")


def declare(module: str, name: str, entry: Declaration) -> Fact:
    try:
        properties = _properties(entry)
        parameters = _parameters(entry)
    except RepolawError as error:
        raise RepolawError(f"facts/{module}.yaml: `{name}`: {error.message}", error.help) from None
    return Fact(name, parameters, valued="value" in entry, module=module, **properties)


def _properties(entry: Declaration) -> dict[str, Any]:
    properties = {}
    for key, value in entry.items():
        _require_one_of(key, (*_WORDS, *_TRUTHS, *_TEXTS, *_PARAMETERS), "property of a fact")
        if key in _WORDS:
            properties[key] = _require_one_of(value, _WORDS[key], f"value of `{key}`")
        elif key in _TRUTHS:
            properties[key] = _require_one_of(value, ("true", "false"), f"value of `{key}`") == "true"
        elif key in _TEXTS:
            properties[key] = value
    for key in _required_keys(entry):
        if key not in entry:
            raise RepolawError(f"it has no `{key}`", "facts/action.yaml lists the properties")
    return properties


def _required_keys(entry: Declaration) -> list[str]:
    keys = ["says", "reads"]
    if entry.get("reads") in _NOT_ALWAYS_THERE:
        keys.append("known")
    if entry.get("reads") in _INSIDE_FILES and "given" in entry:
        keys.append("can_read")
    if entry.get("reads") == "machine":
        keys.append("consults")
    return keys


def _parameters(entry: Declaration) -> tuple[Parameter, ...]:
    parameters = [_parameter(name, each, given=True) for name, each in entry.get("given", {}).items()]
    parameters += [_parameter(name, each, given=False) for name, each in entry.get("finds", {}).items()]
    if "value" in entry:
        parameters.append(_parameter("value", entry["value"], given=False))
    return tuple(parameters)


def _parameter(name: str, declared: str | Declaration, *, given: bool) -> Parameter:
    if declared == "language":
        return Parameter(name, "text", given, choices=LANGUAGE_NAMES)
    if isinstance(declared, str):
        declared = {"type": declared}
    for key in declared:
        _require_one_of(key, ("type", "default", "choices", "from_root"), "property of a parameter")
    _require_one_of(declared.get("type", ""), get_args(ParameterType), "type")
    choices = tuple(declared.get("choices", ()))
    from_root = declared.get("from_root") == "true"
    return Parameter(name, declared["type"], given, declared.get("default"), choices, from_root)


def _require_one_of(word: object, choices: Collection[str], what: str) -> object:
    if word not in choices:
        raise RepolawError(f"`{word}` is not a {what}", suggest(str(word), choices))
    return word


def _parse(text: str) -> Any:
    """PyYAML's own constructor would take three times as long, at every run that has no cache."""
    import yaml

    from repolaw.formats.nodes import LOADER

    def plain(node: Any) -> Any:
        if isinstance(node, yaml.MappingNode):
            return {key.value: plain(value) for key, value in node.value}
        if isinstance(node, yaml.SequenceNode):
            return list(map(plain, node.value))
        return node.value

    return plain(yaml.compose(text, LOADER))
