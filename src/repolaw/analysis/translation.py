"""A rule's conditions, for one kind of action, to a formula. Groups, orders and tables are spelt out in it."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import count

from repolaw.analysis import comparisons, paths
from repolaw.analysis.automata import TooHardError
from repolaw.analysis.formulas import (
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
    Size,
    Term,
    Var,
    all_of,
    any_of,
    exists,
    in_standard_names,
    negated,
    truth,
)
from repolaw.analysis.shapes import choices_of
from repolaw.facts.answers import Answers
from repolaw.facts.context import FactContext
from repolaw.facts.fitting import Argument, Bindings, arguments_of, comparable
from repolaw.model import conditions, limits
from repolaw.model.actions import FINDING_KINDS, KINDS, Kind
from repolaw.model.conditions import WHERE, AnyOf, Comparison, Lookup, Node, Not, as_patterns, binds, variables
from repolaw.model.facts import Fact, Parameter
from repolaw.model.rules import Rule
from repolaw.model.targets import PACKAGE_PREFIX
from repolaw.model.values import Value, as_value, now
from repolaw.policy.scopes import MARKS

Known = dict[str, Term]  # what each of the rule's variables stands for
Way = tuple[Formula, Known]  # one way in which a condition holds, and what is known after it

CAPTURED_MEMBER = "the group that captures"
_PLAIN_TYPES = ("text", "number", "duration", "date")  # those whose values are equal only if they are spelt alike


class Translator:
    def __init__(self, context: FactContext, rule: Rule, kind: Kind) -> None:
        self.context = context
        self.policy = context.policy
        self.rule = rule
        self.kind = kind
        self._answers = Answers(self.policy)
        self._numbers = count(1)
        self._counted: dict[str, Var] = {}  # such a variable is never replaced by its value
        self._nodes_left = limits.FORMULA_NODES

    def formula(self) -> Formula:
        """Raises TooHardError if the rule's tables and alternatives multiply beyond the limit."""
        file = paths.own_file(self.kind)
        return self._closed([step.node for step in self.rule.steps], {"target": TARGET, "file": file})

    def _closed(self, nodes: Sequence[Node], known: Known) -> Formula:
        """The variables that these conditions bind are theirs alone."""
        body = self._all(nodes, known)
        return exists(self._local(body, known), body)

    def _local(self, formula: Formula, known: Known) -> frozenset[Var]:
        return formula.free.difference(self._counted.values(), *(term.free for term in known.values()))

    def _all(self, nodes: Sequence[Node], known: Known) -> Formula:
        """Where the ways of one condition give a later one different values, the rest is spelt out for each."""
        parts: list[Formula] = []
        for index, node in enumerate(nodes):
            rest = nodes[index + 1 :]
            wanted = variables(tuple(rest))
            by_outcome: dict[tuple[tuple[str, Term], ...], list[Formula]] = {}
            for formula, after in self._ways(node, known):
                new = {name: term for name, term in after.items() if name in wanted and name not in known}
                closed = exists(self._local(formula, known | new), formula)
                by_outcome.setdefault(tuple(sorted(new.items())), []).append(closed)
            if len(by_outcome) != 1:
                branches = ([any_of(ways), self._all(rest, known | dict(new))] for new, ways in by_outcome.items())
                return all_of([*parts, any_of(map(all_of, branches))])
            [(bound, ways)] = by_outcome.items()
            parts.append(any_of(ways))
            known = known | dict(bound)
        return all_of(parts)

    def _ways(self, node: Node, known: Known) -> Iterator[Way]:
        self._nodes_left -= 1
        if self._nodes_left < 0:
            raise TooHardError
        if isinstance(node, Not):
            yield negated(self._closed(node.body, known)), known
        elif isinstance(node, AnyOf):
            for branch in node.branches:
                for formula, after in self._ways_of_all(branch, known):
                    shared = {name: term for name, term in after.items() if name in known or name in binds(node)}
                    yield exists(self._local(formula, shared), formula), shared
        elif isinstance(node, Comparison):
            yield self._comparison(node, known)
        else:
            yield from self._lookup(node, known)

    def _ways_of_all(self, nodes: Sequence[Node], known: Known) -> Iterator[Way]:
        if not nodes:
            yield TRUE, known
            return
        for first, after in self._ways(nodes[0], known):
            yield from ((all_of([first, rest]), last) for rest, last in self._ways_of_all(nodes[1:], after))

    # Values

    def _equal(self, written: conditions.Term, value: Term, known: Known) -> Way:
        """A variable that has no value yet takes this one."""
        if isinstance(written, conditions.Variable) and written.name not in known:
            if counted := self._counted.get(written.name):
                return Compare("==", counted, value), known | {written.name: counted}
            return TRUE, known | {written.name: value}
        return comparisons.compared("==", self._term(written, known), value), known

    def _term(self, written: conditions.Expression | conditions.Template, known: Known) -> Term:
        if isinstance(written, conditions.Variable):
            return known[written.name]
        if isinstance(written, conditions.Constant):
            return Patterns(written.value) if isinstance(written.value, tuple) else Const(written.value)
        if isinstance(written, conditions.Template):
            return Apply("template", (Const(written.text), *(known[name] for name in written.names)))
        if isinstance(written, conditions.Arithmetic):
            return comparisons.calculated(written.operator, *(self._term(side, known) for side in written[1:]))
        counted = {name: Var("count", next(self._numbers)) for name in written.counted}
        self._counted |= counted
        return in_standard_names(Size(tuple(counted.values()), self._closed(written.body, known)))

    def _comparison(self, node: Comparison, known: Known) -> Way:
        sign, left, right = node
        if left == conditions.Variable(WHERE):
            return TRUE, known
        if sign == "==" and isinstance(left, conditions.Variable):
            value = self._term(right, known)
            is_equal, after = self._equal(left, value, known)
            is_worked_out = isinstance(value, Size | Apply) and not isinstance(right, conditions.Variable)
            if is_worked_out and left.name not in known:  # a count or a sum may be in doubt, though nothing uses it
                is_equal = all_of([HasValue(value), is_equal])
            return is_equal, after
        return comparisons.compared(sign, self._term(left, known), self._term(right, known)), known

    # Facts

    def _lookup(self, lookup: Lookup, known: Known) -> Iterator[Way]:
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
        given = tuple(
            term for term, parameter in zip(lookup.arguments, fact.parameters, strict=True) if parameter.given
        )
        constants = _constants(known)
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
            part, known = self._equal(conditions.Variable(name), Const(value), known)
            parts.append(part)
        return all_of(parts), known

    def _rows(self, fact: Fact, lookup: Lookup, known: Known) -> Iterator[Way]:
        for row in self.policy.tables[fact.name].rows:
            parts = []
            after = known
            for parameter, written, cell in zip(fact.parameters, lookup.arguments, row, strict=True):
                if isinstance(written, conditions.Variable) and written.name not in after:
                    part, after = self._equal(written, Const(cell), after)
                else:
                    part = self._is_the_cell(parameter, self._term(written, after), cell)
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
        [path], known = self._arguments(fact._replace(parameters=fact.parameters[:1]), lookup.arguments[:1], known)
        for index, member in enumerate(group.members):
            inside = paths.within(self.kind, path, member.patterns, [each.patterns for each in group.members[:index]])
            if not group.named:
                yield inside, known
            elif member.name:
                is_named, after = self._equal(lookup.arguments[1], Const(as_value(member.name)), known)
                yield all_of([inside, is_named]), after
            else:
                [name], after = self._arguments(
                    fact._replace(parameters=fact.parameters[1:]), lookup.arguments[1:], known
                )
                yield all_of([inside, Holds(CAPTURED_MEMBER, (path, Patterns(member.patterns), name))]), after

    def _fact(self, fact: Fact, lookup: Lookup, known: Known) -> Way:
        setting = self._setting(fact)
        if self._has_one_value(fact, lookup):
            given, after = self._arguments(fact._replace(parameters=fact.parameters[:-1]), lookup.arguments[:-1], known)
            written = lookup.arguments[-1]
            is_unbound = isinstance(written, conditions.Variable) and written.name not in after
            if is_unbound or (fact.parameters[-1].type in _PLAIN_TYPES and not setting):
                value = Apply(fact.name, given, setting)
                is_equal, after = self._equal(written, value, after)
                return all_of([HasValue(value), is_equal]), after

        arguments, known = self._arguments(fact, lookup.arguments, known)
        if fact.name == "path.matches" and isinstance(arguments[1], Patterns):
            return paths.within(self.kind, arguments[0], arguments[1].listed), known
        captures = []
        for group, name in lookup.captures:
            if self._is_used_again(name):
                known = {name: self._new_variable(name, group)} | known
                captures.append((group, known[name]))
        spellings = _with_each_pattern(fact, arguments)
        formula = any_of(Holds(fact.name, each, tuple(captures), setting, self._cuts(fact)) for each in spellings)
        if marked := self.policy.groups.get(MARKS.get(fact.name, "")):
            listed = (paths.within(self.kind, arguments[0], member.patterns) for member in marked.members)
            formula = any_of([formula, *listed])
        return formula, known

    def _has_one_value(self, fact: Fact, lookup: Lookup) -> bool:
        """A merge has a subject for each of its commits, and a pattern a size for each of its files."""
        paths = [
            term
            for each, term in zip(fact.parameters, lookup.arguments, strict=True)
            if each.given and each.type == "path"
        ]
        is_of_one_file = all(isinstance(term, conditions.Variable) for term in paths)
        return fact.valued and is_of_one_file and (fact.reads != "commit" or self.kind == "commit")

    def _is_used_again(self, name: str) -> bool:
        """Or only a message shows it."""
        return name in self._counted or sum(_mentions(step.node, name) for step in self.rule.steps) > 1

    def _new_variable(self, name: str, bound_by: str) -> Var:
        return self._counted.get(name) or Var(bound_by, next(self._numbers))

    def _arguments(
        self, fact: Fact, written: Sequence[conditions.Term], known: Known
    ) -> tuple[tuple[Term, ...], Known]:
        found = []
        for parameter, term in zip(fact.parameters, written, strict=True):
            if isinstance(term, conditions.Variable) and term.name not in known:
                known = known | {term.name: self._new_variable(term.name, f"{fact.name} {parameter.name}")}
            found.append(self._argument(fact, parameter, term, known))
        return tuple(found), known

    def _argument(self, fact: Fact, parameter: Parameter, written: conditions.Term, known: Known) -> Term:
        """What is written in the place of a path or a name is a pattern, and what a variable holds there is not."""
        constants = _constants(known)
        if not constants.keys() >= variables(written):
            term = self._term(written, known)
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
            members = self.policy.groups[str(argument.term.value)].members
            return Apply(
                "group", tuple(term for each in members for term in (Const(each.name), Patterns(each.patterns)))
            )
        if parameter.takes_patterns or parameter.type == "path":
            return Patterns(as_patterns(argument.term.value))
        return self._term(argument.term, known)

    def _setting(self, fact: Fact) -> Hashable:
        """What a fact reads of the policy, beside its arguments."""
        policy = self.policy
        setting: list[Hashable] = []
        takes_an_owner = any(each.given and each.type in ("path", "person") for each in fact.parameters)
        if fact.reads == "owners" or (fact.reads == "pull-request" and takes_an_owner):
            setting += [frozenset(policy.tables[name].rows) for name in ("member",) if name in policy.tables]
        if fact.name == "policy.is_owned_by":
            setting += [frozenset(policy.tables[name].rows) for name in ("policy_owner",) if name in policy.tables]
        if fact.reads == "machine" or fact.from_caller:
            setting += [tuple(policy.settings["roots"]), policy.settings["stakes"]]
        if fact.told == "standing":  # these decide whether owners are read from before a change, or after it
            is_about_approval = any(each.reads in ("pull-request", "actor") for each in policy.facts_read_by(self.rule))
            setting.append(set(self.rule.kinds) <= set(FINDING_KINDS) and not is_about_approval)
        if fact.follows_imports:
            setting.append(self.rule.chains)
        if self.rule.paths_from and any(each.is_a_place and not each.given for each in fact.parameters[-1:]):
            setting.append(self.rule.paths_from)
        return tuple(setting) or None

    def _cuts(self, fact: Fact) -> frozenset[Hashable]:
        if not fact.follows_imports:
            return frozenset()
        exceptions = (each for each in self.policy.exceptions if each.rule == self.rule.id and not each.expired(now()))
        return frozenset((each.file, each.target, each.until, each.only_gaps) for each in exceptions)


def _constants(known: Known) -> Bindings:
    return {name: term.value for name, term in known.items() if isinstance(term, Const)}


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
