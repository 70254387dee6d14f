"""One fact in a rule's conditions, to the ways in which it holds. Groups, orders and tables are spelt out."""

from collections.abc import Iterable, Iterator

from repolaw.analysis import paths
from repolaw.analysis.bindings import Known, Variables, Way, constants_in, plain_term
from repolaw.analysis.formulas import (
    CAPTURED_MEMBER,
    FILE,
    TARGET,
    TRUE,
    Apply,
    Compare,
    Const,
    Formula,
    HasValue,
    Holds,
    Patterns,
    Term,
    all_of,
    any_of,
    truth,
)
from repolaw.analysis.settings import cuts_of, setting_of
from repolaw.analysis.shapes import choices_of
from repolaw.facts.answers import Answers
from repolaw.facts.context import FactContext
from repolaw.facts.fitting import Argument, Bindings, arguments_of, comparable
from repolaw.model import conditions
from repolaw.model.actions import KINDS, Kind
from repolaw.model.conditions import Lookup, as_patterns, variables
from repolaw.model.facts import Fact, Parameter
from repolaw.model.rules import Group, Rule
from repolaw.model.targets import PACKAGE_PREFIX
from repolaw.model.values import Value, as_value
from repolaw.policy.scopes import MARKS

_PLAIN_TYPES = ("text", "number", "duration", "date")  # those whose values are equal only if they are spelt alike


class LookupTranslator:
    def __init__(self, context: FactContext, rule: Rule, kind: Kind, variables: Variables) -> None:
        self.context = context
        self.policy = context.policy
        self.rule = rule
        self.kind = kind
        self.variables = variables
        self._answers = Answers(self.policy)

    def ways(self, lookup: Lookup, known: Known) -> Iterator[Way]:
        fact = self.policy.facts[lookup.fact]
        if fact.reads == "action":
            yield self._about_the_action(lookup), known
        elif (answered := self._from_constants(fact, lookup, known)) is not None:
            yield from answered
        elif fact.name in self.policy.tables:
            yield from self._rows(fact, lookup, known)
        elif fact.name in self.policy.groups:
            yield from self._members(fact, lookup, known)
        else:
            yield self._fact(fact, lookup, known)

    def _about_the_action(self, lookup: Lookup) -> Formula:
        if lookup.fact == "always":
            return TRUE
        word = str(lookup.constant(0))
        if lookup.fact == "kind":
            return truth(word == self.kind)
        if lookup.fact == "is" and self.kind in KINDS and word not in KINDS[self.kind].flags:
            return truth(False)
        return Holds(lookup.fact, (Const(word),))

    def _from_constants(self, fact: Fact, lookup: Lookup, known: Known) -> list[Way] | None:
        """A fact that goes by its arguments or a table alone is simply asked, once those are constants."""
        if fact.reads != "arguments" and fact.name not in self.policy.tables:
            return None
        given = tuple(term for parameter, term in _paired(fact, lookup) if parameter.given)
        constants = constants_in(known)
        if not constants.keys() >= variables(given) | (variables(lookup) & known.keys()):
            return None
        if any(parameter.type == "path" for parameter in fact.parameters):  # a constant there lists files
            return None
        matches, doubts = self._answers.answer(lookup, constants, self.context, self.rule)
        if doubts:
            return None
        return [self._with_values(bindings, known) for bindings, _ in matches]

    def _with_values(self, values: Bindings, known: Known) -> Way:
        parts = []
        for name, value in values.items():
            part, known = self.variables.equal(conditions.Variable(name), Const(value), known)
            parts.append(part)
        return all_of(parts), known

    def _rows(self, fact: Fact, lookup: Lookup, known: Known) -> Iterator[Way]:
        for row in self.policy.tables[fact.name].rows:
            parts = []
            after = known
            for parameter, written, cell in zip(fact.parameters, lookup.arguments, row, strict=True):
                if isinstance(written, conditions.Variable) and written.name not in after:
                    part, after = self.variables.equal(written, Const(cell), after)
                else:
                    part = self._is_the_cell(parameter, plain_term(written, after), cell)
                parts.append(part)
            yield all_of(parts), after

    def _is_the_cell(self, parameter: Parameter, term: Term, cell: Value) -> Formula:
        """A login or a package has several spellings."""
        plain = comparable(parameter, cell)
        assert isinstance(plain, str | int)
        if isinstance(term, Const):
            return truth(comparable(parameter, term.value) == plain)
        if parameter.type == "person" or str(cell).startswith(PACKAGE_PREFIX) or self.rule.paths_from:
            term = Apply("spelt plainly", (term,), (parameter.type, self.rule.paths_from))
        return Compare("==", term, Const(plain))

    def _members(self, fact: Fact, lookup: Lookup, known: Known) -> Iterator[Way]:
        group = self.policy.groups[fact.name]
        for_the_path, *for_the_member = _paired(fact, lookup)
        [path], known = self._arguments(fact, [for_the_path], known)
        for index, member in enumerate(group.members):
            inside = paths.within(self.kind, path, member.patterns, [each.patterns for each in group.members[:index]])
            if not group.named:
                yield inside, known
            elif member.name:
                is_named, after = self.variables.equal(lookup.arguments[1], Const(as_value(member.name)), known)
                yield all_of([inside, is_named]), after
            else:
                [name], after = self._arguments(fact, for_the_member, known)
                yield all_of([inside, Holds(CAPTURED_MEMBER, (path, Patterns(member.patterns), name))]), after

    def _fact(self, fact: Fact, lookup: Lookup, known: Known) -> Way:
        setting = setting_of(fact, self.rule, self.policy)
        if self._has_one_value(fact, lookup):
            *inputs, (result, written) = _paired(fact, lookup)
            given, after = self._arguments(fact, inputs, known)
            is_unbound = isinstance(written, conditions.Variable) and written.name not in after
            if is_unbound or (result.type in _PLAIN_TYPES and not setting):
                value = Apply(fact.name, given, setting)
                is_equal, after = self.variables.equal(written, value, after)
                return all_of([HasValue(value), is_equal]), after

        arguments, known = self._arguments(fact, _paired(fact, lookup), known)
        if fact.name == "path.matches" and isinstance(arguments[1], Patterns):
            return paths.within(self.kind, arguments[0], arguments[1].listed), known
        captures = []
        for group, name in lookup.captures:
            if self._is_used_again(name):
                known = {name: self.variables.new(name, group)} | known
                captures.append((group, known[name]))
        cuts = cuts_of(fact, self.rule, self.policy)
        spellings = _with_each_pattern(fact, arguments)
        formula = any_of(Holds(fact.name, each, tuple(captures), setting, cuts) for each in spellings)
        if marked := self.policy.groups.get(MARKS.get(fact.name, "")):
            listed = (paths.within(self.kind, arguments[0], member.patterns) for member in marked.members)
            formula = any_of([formula, *listed])
        return formula, known

    def _has_one_value(self, fact: Fact, lookup: Lookup) -> bool:
        """A merge has a subject for each of its commits, and a pattern a size for each of its files."""
        files = [term for parameter, term in _paired(fact, lookup) if parameter.given and parameter.type == "path"]
        is_of_one_file = all(isinstance(term, conditions.Variable) for term in files)
        return fact.valued and is_of_one_file and (fact.reads != "commit" or self.kind == "commit")

    def _is_used_again(self, name: str) -> bool:
        """False for a variable that only a message shows."""
        return name in self.variables.counted or sum(_mentions(step.node, name) for step in self.rule.steps) > 1

    def _arguments(
        self, fact: Fact, pairs: Iterable[tuple[Parameter, conditions.Term]], known: Known
    ) -> tuple[tuple[Term, ...], Known]:
        found = []
        for parameter, term in pairs:
            if isinstance(term, conditions.Variable) and term.name not in known:
                known = known | {term.name: self.variables.new(term.name, f"{fact.name} {parameter.name}")}
            found.append(self._argument(fact, parameter, term, known))
        return tuple(found), known

    def _argument(self, fact: Fact, parameter: Parameter, written: conditions.Term, known: Known) -> Term:
        """What is written in the place of a path or a name is a pattern, and what a variable holds there is not."""
        constants = constants_in(known)
        if not constants.keys() >= variables(written):
            term = plain_term(written, known)
            is_from_the_root = term in (TARGET, FILE)
            is_moved = parameter.is_a_place != is_from_the_root or parameter.type == "pattern"
            if isinstance(written, conditions.Template) or (self.rule.paths_from and is_moved):
                return Apply("as an argument", (term,), (parameter.type, self.rule.paths_from))
            return term

        alone = Lookup(fact.name, (written,))
        [argument] = arguments_of(fact._replace(parameters=(parameter,)), alone, constants, self.rule)
        if isinstance(argument.term, conditions.Variable):
            return _held(argument, argument.value_of(argument.term.name, constants))
        if parameter.type == "group":
            return _spelt_out(self.policy.groups[str(argument.term.value)])
        if parameter.takes_patterns or parameter.type == "path":
            return Patterns(as_patterns(argument.term.value))
        return plain_term(argument.term, known)


def _paired(fact: Fact, lookup: Lookup) -> list[tuple[Parameter, conditions.Term]]:
    return list(zip(fact.parameters, lookup.arguments, strict=True))


def _spelt_out(group: Group) -> Term:
    """Each member's name, and then its patterns."""
    terms: list[Term] = []
    for member in group.members:
        terms += [Const(member.name), Patterns(member.patterns)]
    return Apply("group", tuple(terms))


def _held(argument: Argument, value: Value) -> Term:
    if argument.parameter.given and argument.parameter.takes_patterns:
        return Patterns(as_patterns(value))
    return Const(value)


def _mentions(item: object, name: str) -> int:
    if isinstance(item, Lookup):
        return _mentions(item.arguments, name) + sum(variable == name for _, variable in item.captures)
    if isinstance(item, conditions.Variable | conditions.Template):
        return name in variables(item)
    if isinstance(item, tuple):
        return sum(_mentions(part, name) for part in item)
    return 0


def grows_with(fact: Fact, parameter: Parameter) -> bool:
    """Whether the fact holds with a wider pattern in this place wherever it does with a narrower one."""
    return parameter.name == fact.grows_with or (not parameter.given and parameter.takes_patterns)


def _with_each_pattern(fact: Fact, arguments: tuple[Term, ...]) -> list[tuple[Term, ...]]:
    """A fact about a list of patterns holds if it does about one of them, unless one takes a match back."""
    for index, (parameter, argument) in enumerate(zip(fact.parameters, arguments, strict=True)):
        if isinstance(argument, Patterns) and grows_with(fact, parameter) and parameter.type != "words":
            choices = choices_of(argument.listed)
            if not any(takes_back for takes_back, _ in choices):
                return [(*arguments[:index], Patterns((each,)), *arguments[index + 1 :]) for _, each in choices]
    return [arguments]
