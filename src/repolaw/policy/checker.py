"""A rule's parsed conditions to nodes: names looked up, macros expanded, arguments and types checked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repolaw.model import limits
from repolaw.model.actions import KINDS
from repolaw.model.conditions import (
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
from repolaw.model.errors import Place, suggest
from repolaw.model.rules import Fact, Group, Parameter
from repolaw.model.values import PLACEHOLDER, as_value, parse_date, parse_duration
from repolaw.policy import arguments
from repolaw.policy.fields import Fields
from repolaw.policy.syntax import COMPARISONS, ConditionError, Tree
from repolaw.policy.value_types import Types
from repolaw.policy.written import Written

_OWN_WORDS = ("target", "file")
Scope = dict[str, Term]  # what each variable stands for inside a macro or a count


class Macro(NamedTuple):
    parameters: tuple[str, ...]
    body: list[Written]
    syntax: dict[str, str]


class Names(NamedTuple):
    """Everything that a condition can name."""

    facts: dict[str, Fact]
    groups: dict[str, Group]
    macros: dict[str, list[Macro]]
    kinds: tuple[str, ...]
    expected: dict[str, str]  # in a pack: the groups and tables that the team may declare, and their shapes


class InertError(Exception):
    """A pack's rule names a group or table that the team has not declared."""


class Checker:
    def __init__(self, fields: Fields, names: Names, kinds: tuple[str, ...], syntax: dict[str, str], text: str) -> None:
        self.fields = fields
        self.names = names
        self.kinds = kinds
        self.syntax = syntax
        self.mentioned = set(re.findall(r"(?<![$\w])[A-Z]\w*", text))
        self.types = Types(fields)
        self.needs: list[str] = []
        self.place = Place("")
        self.expanding: list[str] = []
        self.prefix = ""
        self.helpers = 0
        self.size = 0

    def steps(self, conditions: list[Written]) -> list[Step]:
        found = []
        for written in conditions:
            self.place, self.expanding, self.prefix = written.place, [], ""
            try:
                found += [Step(node, written.text, written.place.line) for node in self.condition(written.tree, {})]
            except ConditionError as error:
                self.fields.refuse(self.place, error.message, error.help)
            except InertError as missing:
                self.needs.append(str(missing))
        self.types.check()
        return found

    def helper(self) -> Variable:
        self.helpers += 1
        return Variable(f"_{self.helpers}")

    def condition(self, tree: Tree, scope: Scope) -> tuple[Node, ...]:
        self.size += 1
        if self.size > limits.CONDITIONS_PER_RULE:
            raise ConditionError(f"the rule expands to over {limits.CONDITIONS_PER_RULE} conditions", "split it")
        if tree.kind == "and":
            return tuple(node for child in tree.children for node in self.condition(child, scope))
        if tree.kind == "or":
            return (AnyOf(tuple(self.condition(child, scope) for child in tree.children)),)
        if tree.kind == "not":
            return (Not(self.condition(tree.children[0], scope)),)
        if tree.kind in COMPARISONS:
            return self.comparison(tree, scope)
        if tree.kind not in ("call", "word"):
            hint = "write one condition an item, each at the same indentation" if tree.kind == "-" else "compare it"
            raise ConditionError(f"`{tree.text}` gives a value, and a condition is needed here", hint)
        if tree.text in self.names.macros:
            return self.macro(tree, scope)
        fact = self.fact(tree.text)
        written = len(fact.parameters) - 1
        if fact.valued and len(tree.children) <= written:
            raise ConditionError(f"`{tree.text}` gives a value, and a condition is needed here", "compare it")
        before: list[Node] = []
        lookup = self.lookup(fact, tree.children, scope, before)
        return (*before, lookup)

    def fact(self, name: str) -> Fact:
        if name in self.names.facts:
            return self.names.facts[name]
        if name in self.names.expected:
            raise InertError(name)
        hint = suggest(name, [*self.names.facts, *self.names.macros], "declare it under `groups` or `tables`")
        raise ConditionError(f"`{name}` is not a known fact", hint)

    def is_condition(self, tree: Tree) -> bool:
        fact = self.names.facts.get(tree.text)
        known = tree.text in self.names.macros or (fact and not fact.valued and (tree.children or not fact.parameters))
        return tree.kind in ("call", "word") and bool(known)

    def comparison(self, tree: Tree, scope: Scope) -> tuple[Node, ...]:
        left, right = tree.children
        if tree.kind == "=~":
            self.check_word(left)
            return self.condition(Tree("call", "matches", tree.children), scope)
        for fact, truth in ((left, right), (right, left)):
            if tree.kind in ("==", "!=") and truth.text.lower() in ("true", "false") and self.is_condition(fact):
                body = self.condition(fact, scope)
                return body if (truth.text.lower() == "true") == (tree.kind == "==") else (Not(body),)
        before: list[Node] = []
        one, other = self.expression(left, scope, before), self.expression(right, scope, before)
        if isinstance(one, Constant) and isinstance(other, Constant) and "word" in (left.kind, right.kind):
            word = left.text if left.kind == "word" else right.text
            hint = suggest(word, [*self.names.facts, *_OWN_WORDS], "a variable starts with a capital letter")
            raise ConditionError(f"`{word}` is not a known fact, so this compares two constants", hint)
        node = Comparison(tree.kind, one, other)
        words = [f" `{side.text}`" for side, value in ((left, one), (right, other)) if isinstance(value, Constant)]
        self.types.comparisons.append((node, "".join(words[-1:]), self.place))
        return (*before, node)

    def check_word(self, tree: Tree) -> None:
        if tree.kind == "word" and tree.text not in _OWN_WORDS:
            self.fact(tree.text)

    def expression(self, tree: Tree, scope: Scope, before: list[Node]) -> Expression:
        if tree.kind in ("+", "-", "*"):
            left, right = (self.expression(child, scope, before) for child in tree.children)
            return Arithmetic(tree.kind, left, right)
        if tree.kind == "count":
            self.helpers += 1
            own = {child.text: Variable(f"_{self.helpers}_{child.text}") for child in tree.children[1:]}
            names = tuple(variable.name for variable in own.values())
            return Count(names, self.condition(tree.children[0], {**scope, **own}))
        term = self.term(tree, scope, before)
        if isinstance(term, Template):
            before.append(Lookup("text", (term, value := self.helper())))
            return value
        return term

    def variable(self, name: str, scope: Scope) -> Term:
        if name in _OWN_WORDS:
            if name == "file" and not {"import", "add-dependency"} & set(self.kinds):
                raise ConditionError("`file` is the importer, and this rule is not about `import`", "write `target`")
            return Variable(name)
        return self.helper() if name == "_" else scope.get(name, Variable(self.prefix + name))

    def term(self, tree: Tree, scope: Scope, before: list[Node]) -> Term:
        if tree.kind == "variable" or (tree.kind == "word" and tree.text in _OWN_WORDS):
            return self.variable(tree.text, scope)
        if tree.kind == "string":
            return self.string(tree.text, scope)
        if tree.kind in ("number", "duration", "date"):
            return _literal(tree)
        if re.fullmatch(r"[A-Z]\w*(-\w+)+", word := _hyphenated(tree)):
            message = f"`{word}` starts with a capital letter, so it is read as a variable and a subtraction"
            raise ConditionError(message, f'put it in quotes: `"{word}"`; name a real sum first: `N == …`')
        if tree.kind not in ("call", "word"):
            raise ConditionError(f"`{tree.text}` cannot stand inside an argument", "name it first: `N == …`")
        fact = self.names.facts.get(tree.text)
        if tree.kind == "word" and not (fact and fact.valued and len(fact.parameters) == 1):
            family, dot, _ = tree.text.partition(".")
            if not (dot and family in ("pr", "commit", "change", "git")):
                return Constant(as_value(tree.text))
        if not (fact := self.fact(tree.text)).valued:
            raise ConditionError(f"`{tree.text}` is true or false, and has no value", "use it as a condition")
        value = self.helper()
        before.append(self.lookup(fact, tree.children, scope, before, value))
        return value

    def string(self, text: str, scope: Scope) -> Term:
        names: list[str] = []

        def fill(found: re.Match[str]) -> str:
            if not (found[1][0].isupper() or found[1] in _OWN_WORDS):
                return found[0].replace("{", "\0")
            term = self.variable(found[1], scope)
            names.extend([term.name] if isinstance(term, Variable) else getattr(term, "names", ()))
            return found[0] if isinstance(term, Variable) else str(term[0])

        filled = PLACEHOLDER.sub(fill, text)
        if names and "\0" in filled:
            raise ConditionError(f"`{text}` has a placeholder that is not a variable", "capitalise it")
        return Template(filled, tuple(names)) if names else Constant(as_value(filled.replace("\0", "{")))

    def lookup(
        self, fact: Fact, trees: tuple[Tree, ...], scope: Scope, before: list[Node], value: Variable | None = None
    ) -> Lookup:
        terms: list[Term] = []
        captured: list[str] = []
        term: Term
        for parameter, tree in self.arranged(fact, trees, value is not None):
            if tree is None:
                default = parameter.default
                term = self.helper() if default == "_" else Constant(parse_duration(default or "") or default or "")
            elif isinstance(term := self.term(tree, scope, before), Constant):
                term = self.constant(fact, parameter, term, terms)
            elif parameter.type in ("flag", "kind", "group", "code") or (parameter.given and parameter.choices):
                raise ConditionError(f"the {parameter.name} of `{fact.name}` must be a constant", "write it out")
            if parameter.type == "regex" and not isinstance(term, Variable):
                captured += arguments.regex_groups(str(term[0]))
            elif parameter.type == "code":
                captured += [name for name in arguments.metavariables(str(term[0])) if name in self.mentioned]
            terms.append(term)
        terms += [value] if value else []
        for parameter, term in zip(fact.parameters, terms, strict=True):
            if isinstance(term, Variable):
                self.types.learn(term.name, parameter, fact.name)
        captures = []
        for name in captured:
            if not isinstance(term := self.variable(name, scope), Variable):
                raise ConditionError(f"`{name}` is captured, and cannot be given a constant", "rename the group")
            captures.append((name, term.name))
        return Lookup(fact.name, tuple(terms), tuple(captures))

    def arranged(self, fact: Fact, trees: tuple[Tree, ...], valued: bool) -> Iterator[tuple[Parameter, Tree | None]]:
        parameters = fact.parameters[: len(fact.parameters) - valued]
        positional = [tree for tree in trees if tree.kind != "named"]
        given = dict(zip((parameter.name for parameter in parameters), positional, strict=False))
        for tree in trees:
            if tree.kind == "named":
                free = [parameter.name for parameter in parameters if parameter.name not in given]
                if tree.text not in free:
                    raise ConditionError(
                        f"`{fact.name}` has no further argument `{tree.text}`", suggest(tree.text, free)
                    )
                given[tree.text] = tree.children[0]
        if len(positional) > len(parameters) or any(p.name not in given and p.default is None for p in parameters):
            if fact.name in self.names.expected:
                raise ConditionError(f"`{fact.name}` has the wrong shape", f"declare {self.names.expected[fact.name]}")
            usage = f"write `{fact.name}({', '.join(parameter.name for parameter in parameters)})`"
            raise ConditionError(f"`{fact.name}` takes {len(parameters)} arguments, not {len(trees)}", usage)
        return ((parameter, given.get(parameter.name)) for parameter in parameters)

    def constant(self, fact: Fact, parameter: Parameter, term: Constant, earlier: list[Term]) -> Constant:
        text, choices, what = str(term.value), parameter.choices, f"a known {parameter.name} of `{fact.name}`"
        if parameter.type == "code":
            if text not in self.syntax and self.syntax and re.fullmatch(r"[\w-]+", text):
                raise ConditionError(f"`{text}` is not named under `syntax`", suggest(text, self.syntax))
            return Constant(self.syntax.get(text) or arguments.code_pattern(text))
        if parameter.type in ("path", "pattern"):
            self.fields.pattern(text, self.place)
        elif parameter.type in ("number", "duration", "date") and term.type != parameter.type:
            raise ConditionError(f"the {parameter.name} of `{fact.name}` is a {parameter.type}, and `{text}` is not")
        elif parameter.type == "flag" and all(kind in KINDS for kind in self.kinds):
            choices = tuple(
                flag for kind in (KINDS if self.expanding else self.kinds) for flag in KINDS[kind].flags
            ) or ("",)
            what = f"a flag of {' or '.join(self.kinds)}"
        elif parameter.type == "kind":
            choices, what = (*KINDS, *self.names.kinds) if self.expanding else self.kinds, "one of this rule's kinds"
        elif parameter.type == "group":
            if text in self.names.expected and text not in self.names.groups:
                raise InertError(text)
            choices, what = tuple(self.names.groups) or ("",), "a group"
        elif parameter.name == "member":
            group = fact.name if fact.name in self.names.groups else str(earlier[-1][0])
            members = self.names.facts[group].parameters[1:]
            choices, what = members[0].choices if members else ("",), f"a member of the group `{group}`"
        if choices and text not in choices:
            raise ConditionError(f"`{text}` is not {what}", suggest(text, filter(None, choices), ""))
        return term

    def macro(self, tree: Tree, scope: Scope) -> tuple[Node, ...]:
        if tree.text in self.expanding or len(self.expanding) > limits.NESTING // 2:
            cycle = " → ".join([*self.expanding, tree.text])
            raise ConditionError(f"`define` goes round in a cycle, or too deep: {cycle}", "a macro cannot use itself")
        before: list[Node] = []
        terms = [self.term(child, scope, before) for child in tree.children]
        outside = (self.place, self.prefix, self.syntax, self.mentioned)
        branches = []
        for macro in self.names.macros[tree.text]:
            if len(terms) != len(macro.parameters):
                self.place = outside[0]
                usage = f"write `{tree.text}({', '.join(macro.parameters)})`"
                raise ConditionError(f"`{tree.text}` takes {len(macro.parameters)} arguments, not {len(terms)}", usage)
            self.expanding.append(tree.text)
            self.prefix, self.syntax = self.helper().name + "_", macro.syntax
            self.mentioned = {
                *macro.parameters,
                *re.findall(r"(?<![$\w])[A-Z]\w*", " ".join(w.text for w in macro.body)),
            }
            nodes: list[Node] = []
            for written in macro.body:
                self.place = written.place
                nodes += self.condition(written.tree, dict(zip(macro.parameters, terms, strict=True)))
            branches.append(tuple(nodes))
            self.expanding.pop()
        self.place, self.prefix, self.syntax, self.mentioned = outside
        return (*before, *branches[0]) if len(branches) == 1 else (*before, AnyOf(tuple(branches)))


def _hyphenated(tree: Tree) -> str:
    """What was typed, if a word such as `Signed-off-by` was parsed as a subtraction."""
    if tree.kind == "-":
        return "-".join(map(_hyphenated, tree.children))
    return tree.text


def _literal(tree: Tree) -> Constant:
    if tree.kind == "number":
        if tree.text.startswith("0") and len(tree.text) > 1:
            return Constant(tree.text)
        value: int | None = int(tree.text[:12])
    else:
        value = parse_duration(tree.text) if tree.kind == "duration" else parse_date(tree.text)
    if value is None or abs(value) > limits.NUMBER:
        hint = f"a number is at most {limits.NUMBER}; put an id in quotes" if tree.kind == "number" else "check it"
        raise ConditionError(f"`{tree.text}` is not a {tree.kind} that repolaw can use", hint)
    return Constant(value, tree.kind)
