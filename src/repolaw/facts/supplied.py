"""Facts that are supplied from outside, by `--fact` or by an example."""

from repolaw.facts.context import SuppliedFact
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.facts import Fact, Parameter
from repolaw.model.values import Value, as_value, parse_date, parse_duration
from repolaw.policy import syntax


def parse(text: str, facts: dict[str, Fact]) -> SuppliedFact:
    """`pr.label(urgent)`, `not pr.draft` or `pr.age == 3d`."""
    try:
        return _from_tree(syntax.parse(text), facts)
    except (syntax.ConditionError, RepolawError) as error:
        raise RepolawError(f"the fact `{text}`: {error.message}", error.help) from None


def _from_tree(tree: syntax.Tree, facts: dict[str, Fact]) -> SuppliedFact:
    holds = tree.kind != "not"
    if not holds:
        [tree] = tree.children
    if tree.kind == "==":
        tree, value = tree.children
        if value.kind != "word" or value.text not in ("true", "false"):
            tree = tree._replace(children=(*tree.children, value))
        elif value.text == "false":
            holds = not holds
    fact = facts.get(tree.text)
    if fact is None or fact.reads == "action":
        hint = suggest(tree.text, facts, "see `repolaw facts`")
        raise RepolawError(f"`{tree.text}` is not a fact that can be supplied", hint)
    return SuppliedFact(fact.name, _values(fact, list(map(_word, tree.children))), holds)


def _word(argument: syntax.Tree) -> str:
    if argument.kind == "named":
        [argument] = argument.children
    return argument.text


def _values(fact: Fact, words: list[str]) -> tuple[Value, ...]:
    required = [parameter for parameter in fact.parameters if parameter.default is None]
    if not len(required) <= len(words) <= len(fact.parameters):
        raise RepolawError("the number of arguments is wrong", f"write `{fact.usage}`")
    values = list(map(_value, fact.parameters, words))
    values += ["" for parameter in fact.parameters[len(words) :] if not parameter.given]
    return tuple(values)


def _value(parameter: Parameter, word: str) -> Value:
    value: Value | None = as_value(word)
    if parameter.type == "date":
        value = parse_date(word)
    elif parameter.type == "duration":
        value = parse_duration(word)
    if value is None or (parameter.type == "number" and isinstance(value, str)):
        hint = "a number is `3`, a duration `3d`, a date `2027-06-30`"
        raise RepolawError(f"`{word}` is not a {parameter.type}", hint)
    if parameter.choices and word not in parameter.choices:
        raise RepolawError(f"`{word}` is not a known {parameter.name}", suggest(word, parameter.choices))
    if isinstance(value, str):
        return value.replace("\\n", "\n")
    return value
