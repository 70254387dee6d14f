"""Fits the arguments of a call to the parameters of its fact, and checks each against what the parameter takes."""

import re
from typing import NamedTuple

from repolaw.model import team_paths
from repolaw.model.actions import KINDS
from repolaw.model.conditions import Constant, Template, Term
from repolaw.model.errors import suggest
from repolaw.model.facts import Fact, Parameter
from repolaw.model.values import as_value
from repolaw.policy import arguments
from repolaw.policy.check_context import NO_CHOICE, CheckContext, InertError, Names
from repolaw.policy.syntax import ConditionError, Tree

_CONSTANT_TYPES = ("flag", "kind", "group", "code")
_NO_NAME = r"[()\s<>=]|^pkg:|^\.(?!\.?/)|^$"
_PLAIN_NAME = r"[\w-]+"


class _Allowed(NamedTuple):
    words: tuple[str, ...]  # with none, any word is allowed
    description: str


def term_text(term: Term) -> str:
    if isinstance(term, Constant):
        return str(term.value)
    if isinstance(term, Template):
        return term.text
    return term.name


def arrange(
    names: Names, fact: Fact, trees: tuple[Tree, ...], *, without_value: bool
) -> list[tuple[Parameter, Tree | None]]:
    """Each parameter with its argument, or with None where its default applies."""
    parameters = list(fact.parameters)
    if without_value:
        parameters.pop()
    parameter_names = [parameter.name for parameter in parameters]
    positional = [tree for tree in trees if tree.kind != "named"]
    given = dict(zip(parameter_names, positional, strict=False))
    for tree in trees:
        if tree.kind != "named":
            continue
        free = [name for name in parameter_names if name not in given]
        if tree.text not in free:
            raise ConditionError(f"`{fact.name}` has no further argument `{tree.text}`", suggest(tree.text, free))
        [argument] = tree.children
        given[tree.text] = argument

    required = {parameter.name for parameter in parameters if parameter.default is None}
    if len(positional) > len(parameters) or not required.issubset(given):
        if fact.name in names.expected:
            raise ConditionError(
                f"`{fact.name}` is not written as this fact expects", f"declare {names.expected[fact.name]}"
            )
        message = f"`{fact.name}` takes {len(parameters)} arguments, not {len(trees)}"
        raise ConditionError(message, f"write `{fact.name}({', '.join(parameter_names)})`")
    return [(parameter, given.get(parameter.name)) for parameter in parameters]


def checked_argument(
    context: CheckContext, fact: Fact, parameter: Parameter, argument: Term, earlier: list[Term]
) -> Term:
    """The argument as the fact takes it. `earlier` holds the arguments before it."""
    if not isinstance(argument, Constant):
        if parameter.type in _CONSTANT_TYPES or (parameter.given and parameter.choices):
            raise ConditionError(f"the {parameter.name} of `{fact.name}` must be a constant", "write it out")
        return argument
    text = str(argument.value)
    if parameter.type == "code":
        return Constant(_code_rule(text, context.syntax))
    if parameter.type in ("number", "duration", "date") and argument.type != parameter.type:
        raise ConditionError(f"the {parameter.name} of `{fact.name}` is a {parameter.type}, and `{text}` is not")
    if fact.told == "sought" and not parameter.given and re.search(_NO_NAME, text):
        hint = "write only the name, as in `time.sleep`; `code.matches` takes a piece of code"
        raise ConditionError(f"`{text}` is not a name, so `{fact.name}` would never find it", hint)
    if parameter.type in ("path", "pattern"):
        meant = context.fields.pattern(text, context.place)
        return argument if meant == text else Constant(meant)
    if parameter.from_root:
        return Constant(as_value(team_paths.from_root(context.fields.origin.team, text)))
    if parameter.type == "group" and text in context.names.expected and text not in context.names.groups:
        raise InertError(text)
    allowed = _allowed_words(context, fact, parameter, earlier)
    if allowed.words and text not in allowed.words:
        hint = suggest(text, filter(None, allowed.words))
        raise ConditionError(f"`{text}` is not {allowed.description}", hint)
    if parameter.type == "group":
        return Constant(context.names.facts[text].name)
    return argument


def _code_rule(text: str, syntax: dict[str, str]) -> str:
    """The ast-grep rule object for a pattern, or for a name under `syntax`."""
    if text in syntax:
        return syntax[text]
    if syntax and re.fullmatch(_PLAIN_NAME, text):
        raise ConditionError(f"`{text}` is not named under `syntax`", suggest(text, syntax))
    return arguments.code_pattern(text)


def _allowed_words(context: CheckContext, fact: Fact, parameter: Parameter, earlier: list[Term]) -> _Allowed:
    names = context.names
    if parameter.type == "flag" and all(kind in KINDS for kind in context.kinds):
        return _Allowed(_allowed_flags(context), f"a flag of {' or '.join(context.kinds)}")
    if parameter.type == "kind":
        return _Allowed(_allowed_kinds(context), "one of this rule's kinds")
    if parameter.type == "group":
        return _Allowed(tuple(names.groups) or NO_CHOICE, "a group")
    if parameter.name == "member":
        group = fact.name
        if group not in names.groups:  # as in `imports.reach(target, layer, domain)`
            group = term_text(earlier[-1])
        return _Allowed(_members(names.facts[group]), f"a member of the group `{group}`")
    return _Allowed(parameter.choices, f"a known {parameter.name} of `{fact.name}`")


def _allowed_kinds(context: CheckContext) -> tuple[str, ...]:
    """A macro serves rules about different kinds of action, so it may name any."""
    if context.expanding:
        return (*KINDS, *context.names.kinds)
    return context.kinds


def _allowed_flags(context: CheckContext) -> tuple[str, ...]:
    flags: list[str] = []
    for kind in _allowed_kinds(context):
        if kind in KINDS:
            flags += KINDS[kind].flags
    return tuple(flags) or NO_CHOICE


def _members(group: Fact) -> tuple[str, ...]:
    if len(group.parameters) < 2:  # a plain list of patterns
        return NO_CHOICE
    _, member = group.parameters
    return member.choices
