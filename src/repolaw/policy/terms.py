"""The values in a condition, and the calls of facts that take and give them.

A value such as `file.lines(target)` has to be looked up before it is used. Such lookups are added to the list `before`.
"""

import re

from repolaw.model import limits
from repolaw.model.conditions import OWN_WORDS, Constant, Lookup, Node, Template, Term, Variable
from repolaw.model.facts import Fact, Parameter
from repolaw.model.values import PLACEHOLDER, as_value, parse_date, parse_duration
from repolaw.policy import arguments, parameters
from repolaw.policy.check_context import CheckContext, Names, Scope
from repolaw.policy.parameters import term_text
from repolaw.policy.syntax import ConditionError, Tree

_CAPITALISED_WITH_HYPHENS = r"[A-Z]\w*(-\w+)+"
_FACT_PREFIXES = ("pr.", "commit.", "change.", "git.")  # a word that starts so is never read as text
_PLAIN_BRACE = "\0"  # stands for the `{` of a `${name}` that is no variable, while the others are filled in
_NAME_EACH = "take one item at a time: `Item == […]`, and then use `Item`"
_DIGITS_READ = 12  # enough to tell that a number is over the limit


def term(context: CheckContext, tree: Tree, scope: Scope, before: list[Node]) -> Term:
    if tree.kind == "variable" or (tree.kind == "word" and tree.text in OWN_WORDS):
        return context.variable(tree.text, scope)
    if tree.kind == "string":
        return _string(context, tree.text, scope)
    if tree.kind in ("number", "duration", "date"):
        return _literal(tree)
    if tree.kind == "list":
        raise ConditionError(f"the list `{tree.text}` cannot be used here", _NAME_EACH)
    if tree.kind == "parameter":
        hint = "put it in quotes, or write `target`"
        raise ConditionError(f"`{tree.text}` is how a template names its parameter", hint)
    typed = _hyphenated(tree)
    if re.fullmatch(_CAPITALISED_WITH_HYPHENS, typed):
        message = f"`{typed}` starts with a capital letter, so it is read as a variable and a subtraction"
        raise ConditionError(message, f'put it in quotes: `"{typed}"`; name a real sum first: `N == …`')
    if not tree.is_name:
        raise ConditionError(f"`{tree.text}` cannot be used inside an argument", "name it first: `N == …`")
    if tree.kind == "word" and not _means_a_fact(context.names, tree.text):
        return Constant(as_value(tree.text))

    fact = context.names.fact(tree.text)
    if not fact.valued:
        raise ConditionError(f"`{tree.text}` is true or false, and has no value", "use it as a condition")
    value = context.helper()
    finds_value = lookup(context, fact, tree.children, scope, before, value)
    before.append(finds_value)
    return value


def _hyphenated(tree: Tree) -> str:
    """What was typed, if a word such as `Signed-off-by` was parsed as a subtraction."""
    if tree.kind == "-":
        return "-".join(map(_hyphenated, tree.children))
    return tree.text


def _means_a_fact(names: Names, word: str) -> bool:
    """Whether a word without brackets is a fact, such as `pr.age`, and not text."""
    fact = names.facts.get(word)
    if fact and fact.valued and len(fact.parameters) == 1:
        return True
    return word.startswith(_FACT_PREFIXES)


def _literal(tree: Tree) -> Constant:
    hint = "check it"
    if tree.kind == "duration":
        value = parse_duration(tree.text)
    elif tree.kind == "date":
        value = parse_date(tree.text)
    elif tree.text.startswith("0") and len(tree.text) > 1:  # `007` is text
        return Constant(tree.text)
    else:
        value = int(tree.text[:_DIGITS_READ])
        hint = f"a number is at most {limits.NUMBER}; put an id in quotes"
    if value is None or abs(value) > limits.NUMBER:
        raise ConditionError(f"`{tree.text}` is not a {tree.kind} that repolaw can use", hint)
    return Constant(value, tree.kind)


def _string(context: CheckContext, text: str, scope: Scope) -> Term:
    variables: list[str] = []

    def fill(placeholder: re.Match[str]) -> str:
        name = placeholder[1]
        if not (name[0].isupper() or name in OWN_WORDS):
            return placeholder[0].replace("{", _PLAIN_BRACE)
        meant = context.variable(name, scope)
        if isinstance(meant, Variable):
            variables.append(meant.name)
            return placeholder[0]
        if isinstance(meant, Template):
            variables.extend(meant.names)
        return term_text(meant)

    filled = PLACEHOLDER.sub(fill, text)
    if not variables:
        return Constant(as_value(filled.replace(_PLAIN_BRACE, "{")))
    if _PLAIN_BRACE in filled:
        raise ConditionError(f"`{text}` has a placeholder that is not a variable", "capitalise it")
    return Template(filled, tuple(variables))


def lookup(
    context: CheckContext,
    fact: Fact,
    trees: tuple[Tree, ...],
    scope: Scope,
    before: list[Node],
    value: Variable | None = None,
) -> Lookup:
    """A call of a fact. `value` takes the fact's value, which is then not among the written arguments."""
    given: list[Term] = []
    captured: list[str] = []
    for parameter, tree in parameters.arrange(context.names, fact, trees, without_value=value is not None):
        if tree is None:
            argument = _default(context, parameter)
        elif tree.kind == "list" and parameter.takes_patterns:
            argument = _patterns(context, fact, parameter, tree)
        else:
            argument = term(context, tree, scope, before)
            argument = parameters.checked_argument(context, fact, parameter, argument, given)
        captured += _captured_names(context, parameter, argument)
        given.append(argument)
    if value is not None:
        given.append(value)
    for parameter, argument in zip(fact.parameters, given, strict=True):
        if isinstance(argument, Variable):
            context.types.learn(argument.name, parameter, fact.name)
    captures = tuple((name, _capturing_variable(context, name, scope)) for name in captured)
    return Lookup(fact.name, tuple(given), captures)


def _patterns(context: CheckContext, fact: Fact, parameter: Parameter, tree: Tree) -> Constant:
    """A list of patterns, of which the last that matches wins."""
    texts = tuple(child.text for child in tree.children)
    if all(text.startswith("!") for text in texts):
        raise ConditionError(f"`{tree.text}` only excludes with `!`, so it matches nothing", 'put `"*"` first')
    meant = []
    for text in texts:
        if PLACEHOLDER.search(text):
            raise ConditionError(f"`{text}` has a variable, and a list holds only constants", "join them with `or`")
        meant.append(term_text(parameters.checked_argument(context, fact, parameter, Constant(text), [])))
    return Constant(tuple(meant))


def _default(context: CheckContext, parameter: Parameter) -> Term:
    default = parameter.default or ""
    if default == "_":
        return context.helper()
    return Constant(parse_duration(default) or default)


def _captured_names(context: CheckContext, parameter: Parameter, argument: Term) -> list[str]:
    if parameter.type == "regex" and not isinstance(argument, Variable):
        return arguments.regex_groups(term_text(argument))
    if parameter.type == "code":
        metavariables = arguments.metavariables(term_text(argument))
        return [name for name in metavariables if name in context.mentioned]
    return []


def _capturing_variable(context: CheckContext, name: str, scope: Scope) -> str:
    variable = context.variable(name, scope)
    if not isinstance(variable, Variable):
        raise ConditionError(f"`{name}` is captured, and cannot be given a constant", "rename the group")
    return variable.name
