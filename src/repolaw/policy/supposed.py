"""Facts that are supplied from outside, by `--fact` or by an example."""

from typing import NamedTuple

from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import Fact
from repolaw.model.values import Value, as_value, parse_date, parse_duration


class Supposition(NamedTuple):
    fact: str
    values: tuple[Value, ...]
    holds: bool


def parse(text: str, facts: dict[str, Fact]) -> Supposition:
    """`pr.label(urgent)`, `not pr.draft` or `pr.age == 3d`."""
    from repolaw.policy import syntax

    def refuse(message: str, help: str) -> RepolawError:
        return RepolawError(f"the fact `{text}`: {message}", help)

    try:
        tree = syntax.parse(text)
    except syntax.ConditionError as error:
        raise refuse(error.message, error.help) from None
    if not (holds := tree.kind != "not"):
        tree = tree.children[0]
    if tree.kind == "==":
        tree, value = tree.children
        if value.kind == "word" and value.text in ("true", "false"):
            holds = holds == (value.text == "true")
        else:
            tree = tree._replace(children=(*tree.children, value))
    fact = facts.get(tree.text)
    if fact is None or fact.scope == "the action":
        raise refuse(
            f"`{tree.text}` is not a fact that can be supplied", suggest(tree.text, facts, "see `repolaw facts`")
        )
    words = [(child.children[0] if child.kind == "named" else child).text for child in tree.children]
    if not sum(parameter.default is None for parameter in fact.parameters) <= len(words) <= len(fact.parameters):
        raise refuse(
            "the number of arguments is wrong", f"write `{fact.name}({', '.join(p.name for p in fact.parameters)})`"
        )
    values = []
    for parameter, word in zip(fact.parameters, words, strict=False):
        read = {"date": parse_date, "duration": parse_duration}.get(parameter.type, as_value)(word)
        if read is None or (parameter.type == "number" and isinstance(read, str)):
            raise refuse(f"`{word}` is not a {parameter.type}", "a number is `3`, a duration `3d`, a date `2027-06-30`")
        if parameter.choices and word not in parameter.choices:
            raise refuse(f"`{word}` is not a known {parameter.name}", suggest(word, parameter.choices))
        values.append(read.replace("\\n", "\n") if isinstance(read, str) else read)
    values += ["" for parameter in fact.parameters[len(words) :] if not parameter.given]
    return Supposition(fact.name, tuple(values), holds)
