"""A rule's parsed conditions to nodes: names looked up, macros expanded, arguments and types checked."""

from typing import NamedTuple

from repolaw.model import limits
from repolaw.model.conditions import (
    OWN_WORDS,
    AnyOf,
    Arithmetic,
    Comparison,
    Constant,
    Count,
    Expression,
    Lookup,
    Node,
    Not,
    Step,
    Template,
    Term,
    Variable,
)
from repolaw.model.errors import suggest
from repolaw.policy import terms
from repolaw.policy.check_context import CheckContext, InertError, Macro, Names, Scope, variables_in
from repolaw.policy.fields import Fields
from repolaw.policy.syntax import COMPARISONS, ConditionError, Tree
from repolaw.policy.written import Written


class Checked(NamedTuple):
    steps: list[Step]
    types: dict[str, str]  # of the variables whose type is known
    needs: tuple[str, ...]  # the groups and tables that a pack's rule is waiting for


def check(
    fields: Fields,
    names: Names,
    conditions: list[Written],
    *,
    kinds: tuple[str, ...],
    syntax: dict[str, str],
    mentions: str,
) -> Checked:
    """`mentions` is all the text of the rule that may use a variable."""
    context = CheckContext(fields, names, kinds, syntax, variables_in(mentions))
    steps = []
    needs = []
    for written in conditions:
        context.place = written.place
        context.expanding = []
        context.prefix = ""
        try:
            nodes = _condition(context, written.tree, {})
        except ConditionError as error:
            fields.refuse(context.place, error.message, error.help)
        except InertError as missing:
            needs.append(str(missing))
        else:
            steps += [Step(node, written.text, written.place.line) for node in nodes]
    context.types.check()
    return Checked(steps, context.types.known, tuple(dict.fromkeys(needs)))


def _condition(context: CheckContext, tree: Tree, scope: Scope) -> tuple[Node, ...]:
    """The nodes that must all hold."""
    context.conditions_seen += 1
    if context.conditions_seen > limits.CONDITIONS_PER_RULE:
        raise ConditionError(f"the rule expands to over {limits.CONDITIONS_PER_RULE} conditions", "split it")
    if tree.kind == "and":
        nodes: list[Node] = []
        for child in tree.children:
            nodes += _condition(context, child, scope)
        return tuple(nodes)
    if tree.kind == "or":
        branches = [_condition(context, child, scope) for child in tree.children]
        return (AnyOf(tuple(branches)),)
    if tree.kind == "not":
        [negated] = tree.children
        return (Not(_condition(context, negated, scope)),)
    if tree.kind == "=~":
        return _regex_search(context, tree, scope)
    if tree.kind in COMPARISONS:
        return _comparison(context, tree, scope)
    if tree.kind == "-":  # probably the dash of a list item that is indented too far
        raise _not_a_condition(tree, "write one condition an item, each at the same indentation")
    if not tree.is_name:
        raise _not_a_condition(tree, "compare it")
    if tree.text in context.names.macros:
        return _macro_call(context, tree, scope)
    return _fact_call(context, tree, scope)


def _not_a_condition(tree: Tree, hint: str) -> ConditionError:
    return ConditionError(f"`{tree.text}` gives a value, and a condition is needed here", hint)


def _fact_call(context: CheckContext, tree: Tree, scope: Scope) -> tuple[Node, ...]:
    fact = context.names.fact(tree.text)
    if fact.valued and len(tree.children) < len(fact.parameters):
        raise _not_a_condition(tree, "compare it")
    if fact.told == "import" and context.kinds != ("import",):
        hint = 'write `forbid: import`, or use `imports(target, "pkg:MODULE.NAME")`'
        raise ConditionError(f"`{fact.name}` is about one import, so the rule must be about `import` alone", hint)
    before: list[Node] = []
    lookup = terms.lookup(context, fact, tree.children, scope, before)
    return (*before, lookup)


def _regex_search(context: CheckContext, tree: Tree, scope: Scope) -> tuple[Node, ...]:
    subject, _ = tree.children
    if subject.kind == "word" and subject.text not in OWN_WORDS:
        context.names.fact(subject.text)  # raises for a misspelt fact, which would otherwise be searched as text
    return _condition(context, Tree("call", "matches", tree.children), scope)


def _comparison(context: CheckContext, tree: Tree, scope: Scope) -> tuple[Node, ...]:
    left, right = tree.children
    if tree.kind in ("==", "!="):
        for side, other in ((left, right), (right, left)):
            if other.kind == "list":
                return _condition(context, _with_each(tree, side, other), scope)
            if other.text.lower() in ("true", "false") and _is_condition(context.names, side):
                return _truth_test(context, side, tree.kind, other.text.lower(), scope)
    before: list[Node] = []
    left_value = _expression(context, left, scope, before)
    right_value = _expression(context, right, scope, before)
    if isinstance(left_value, Constant) and isinstance(right_value, Constant):
        _refuse_bare_words(context.names, tree.children)
    constant = None
    if isinstance(right_value, Constant):
        constant = right.text
    elif isinstance(left_value, Constant):
        constant = left.text
    comparison = Comparison(tree.kind, left_value, right_value)
    context.types.check_later(comparison, constant, context.place)
    return (*before, comparison)


def _with_each(comparison: Tree, side: Tree, items: Tree) -> Tree:
    """`X == [a, b]` is `X == a or X == b`, and `X != [a, b]` is `X != a and X != b`."""
    each = tuple(comparison._replace(children=(side, item)) for item in items.children)
    if comparison.kind == "==" and len(each) > 1:
        return Tree("or", "or", each)
    return Tree("and", "and", each)


def _is_condition(names: Names, tree: Tree) -> bool:
    if not tree.is_name:
        return False
    if tree.text in names.macros:
        return True
    fact = names.facts.get(tree.text)
    if fact is None or fact.valued:
        return False
    return bool(tree.children) or not fact.parameters


def _truth_test(context: CheckContext, condition: Tree, operator: str, truth: str, scope: Scope) -> tuple[Node, ...]:
    """`pr.draft == false` is `not pr.draft`."""
    body = _condition(context, condition, scope)
    if (operator, truth) in (("==", "true"), ("!=", "false")):
        return body
    return (Not(body),)


def _refuse_bare_words(names: Names, sides: tuple[Tree, ...]) -> None:
    """Of two constants that are compared, one without quotes was meant as a fact or a variable."""
    for side in sides:
        if side.kind == "word":
            hint = suggest(side.text, [*names.facts, *OWN_WORDS], "a variable starts with a capital letter")
            raise ConditionError(f"`{side.text}` is not a known fact, so this compares two constants", hint)


def _expression(context: CheckContext, tree: Tree, scope: Scope, before: list[Node]) -> Expression:
    """One side of a comparison. The lookups that find its values are added to `before`."""
    if tree.kind in ("+", "-", "*"):
        left, right = tree.children
        return Arithmetic(
            tree.kind,
            _expression(context, left, scope, before),
            _expression(context, right, scope, before),
        )
    if tree.kind == "count":
        return _count(context, tree, scope)
    term = terms.term(context, tree, scope, before)
    is_from_the_root = isinstance(term, Variable) and term.name in OWN_WORDS
    if isinstance(term, Template) or (is_from_the_root and context.fields.origin.team):  # a team has its own paths
        filled = context.helper()
        before.append(Lookup("text", (term, filled)))
        return filled
    return term


def _count(context: CheckContext, tree: Tree, scope: Scope) -> Count:
    body, *counted = tree.children
    prefix = context.new_prefix()
    own = {variable.text: Variable(prefix + variable.text) for variable in counted}
    names = tuple(variable.name for variable in own.values())
    return Count(names, _condition(context, body, {**scope, **own}))


def _macro_call(context: CheckContext, call: Tree, scope: Scope) -> tuple[Node, ...]:
    name = call.text
    if name in context.expanding or len(context.expanding) > limits.NESTING // 2:
        cycle = " → ".join([*context.expanding, name])
        raise ConditionError(f"`define` has a cycle, or is nested too deeply: {cycle}", "a macro cannot use itself")
    before: list[Node] = []
    arguments = [terms.term(context, child, scope, before) for child in call.children]

    caller_place = context.place
    caller_names = (context.prefix, context.syntax, context.mentioned)
    branches = []
    for macro in context.names.macros[name]:
        if len(arguments) != len(macro.parameters):
            message = f"`{name}` takes {len(macro.parameters)} arguments, not {len(arguments)}"
            raise ConditionError(message, f"write `{name}({', '.join(macro.parameters)})`")
        context.expanding.append(name)
        branches.append(_macro_body(context, macro, arguments))
        context.expanding.pop()
        context.place = caller_place
    context.prefix, context.syntax, context.mentioned = caller_names

    if len(branches) == 1:
        return (*before, *branches[0])
    return (*before, AnyOf(tuple(branches)))


def _macro_body(context: CheckContext, macro: Macro, arguments: list[Term]) -> tuple[Node, ...]:
    body_text = " ".join(written.text for written in macro.body)
    context.prefix = context.new_prefix()
    context.syntax = macro.syntax
    context.mentioned = {*macro.parameters, *variables_in(body_text)}
    scope = dict(zip(macro.parameters, arguments, strict=True))
    nodes: list[Node] = []
    for written in macro.body:
        context.place = written.place
        nodes += _condition(context, written.tree, scope)
    return tuple(nodes)
