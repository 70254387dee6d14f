"""Answers a rule's question about one fact: runs its collector once for each set of arguments, and fits the rows."""

from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple

from repolaw.facts import readers, registry
from repolaw.facts.context import FactContext
from repolaw.facts.exceptions import exceptions_to
from repolaw.facts.fitting import Argument, Bindings, arguments_of, bindings_for, fitting, values_for
from repolaw.facts.gaps import package_gap
from repolaw.facts.rows import Hit, Rows, Unread
from repolaw.facts.view import View
from repolaw.model.actions import Action
from repolaw.model.conditions import Constant, Lookup, Template, Variable, as_patterns, is_about_own_file
from repolaw.model.doubts import Doubt, Weight
from repolaw.model.errors import UndecidedError
from repolaw.model.facts import LIVE, SOURCES, CanRead, Fact, Reads
from repolaw.model.rules import Policy, Rule
from repolaw.model.values import Value, as_value
from repolaw.repo.git import GitError
from repolaw.store.reads import for_the_sake_of, note_unrepeatable

Given = tuple[Any, ...]

# An example has none of these, so what it does not supply of them is false.
_BEYOND_AN_EXAMPLE: tuple[Reads, ...] = ("pull-request", "journal", "git", "machine")


class Answer(NamedTuple):
    matches: list[tuple[Bindings, Hit]]  # each way in which the fact holds or may hold
    doubts: list[Doubt]  # why there may be more


class _Asking:
    """What is the same each time that a rule asks for one of its facts."""

    def __init__(self, lookup: Lookup, rule: Rule, context: FactContext) -> None:
        self.lookup = lookup
        self.rule = rule
        self.context = context
        fact = self.fact = context.policy.facts[lookup.fact]
        self.is_local = "own file" in SOURCES[fact.reads] and is_about_own_file(lookup, rule.kinds)
        self.code_pattern = _code_pattern(fact, lookup)
        self.reader = None
        if fact.can_read and not any(each.fact == fact.name for each in context.supplied):
            self.reader = readers.READERS[fact.can_read]
        self.picked_by = rule.patterns
        if self.reader and isinstance(lookup.arguments[0], Constant):
            self.picked_by = as_patterns(lookup.constant(0))
        self._arguments: tuple[list[Argument], list[Argument], Given] | None = None

    def arguments(self, known: Bindings) -> tuple[list[Argument], list[Argument], Given]:
        """Those that are given, those that are sought, and what the collector is told beside."""
        if self._arguments:
            return self._arguments
        arguments = arguments_of(self.fact, self.lookup, known, self.rule)
        given = [each for each in arguments if each.parameter.given]
        sought = arguments[len(given) :]
        found = (given, sought, _told(self.fact, self.rule, self.context, sought))
        if not any(isinstance(term, Template) for term in self.lookup.arguments):
            self._arguments = found
        return found


class Answers:
    """The facts that one evaluation has asked for."""

    def __init__(self, policy: Policy) -> None:
        self.facts = policy.facts
        self._rows: dict[object, Rows] = {}
        self._asked: set[str] = set()
        self._unread: dict[View, dict[str, str]] = {}
        self._askings: dict[tuple[int, str, int], _Asking] = {}  # each holds the lookup and the context of its key

    def consulted(self) -> list[str]:
        """The live state that was looked at."""
        return sorted({self.facts[name].consults for name in self._asked} - {""})

    def unread(self, view: View) -> dict[str, str]:
        """The files that a fact or the import graph could not read in full, and why."""
        return view.graph.unread() | self._unread.get(view, {})

    def forget(self) -> bool:
        """Drop the rows so far. Returns whether one of them told of a file that was not read in full."""
        had_unread = bool(self._unread)
        self._rows.clear()
        self._unread.clear()
        return had_unread

    def answer(
        self, lookup: Lookup, known: Bindings, context: FactContext, rule: Rule, action: Action | None = None
    ) -> Answer:
        """The action is needed by the facts that go by the names that an import takes."""
        key = (id(lookup), rule.id, id(context))
        if key not in self._askings:
            self._askings[key] = _Asking(lookup, rule, context)
        asking = self._askings[key]
        fact = asking.fact
        given, sought, told = asking.arguments(known)
        told += _told_each_time(fact, lookup, known, action)
        free = _free_variables(given, known)
        names_many_files = bool(free) or (bool(given) and isinstance(given[0].term, Constant))
        if fact.reads in LIVE:
            note_unrepeatable(context.snapshot)

        answer = Answer([], [])
        for values in product(*[values_for(each, fact, known, context) for each in given]):
            if asking.is_local:
                with for_the_sake_of(context.snapshot, values[:1]):
                    rows = self._rows_if_readable(asking, values, told)
            else:
                rows = self._rows_if_readable(asking, values, told)
            for doubt in rows.doubts:
                if not (names_many_files and _is_ignored(context, doubt)):
                    answer.doubts.append(doubt)
            if not rows.hits:
                continue
            chosen = {name: given[index].for_the_rule(as_value(values[index])) for index, name in free.items()}
            for hit in fitting(rows, sought, known | chosen, context.view, is_of_the_whole=not given):
                bindings = bindings_for(hit, lookup, sought, known, chosen)
                if bindings is not None:
                    answer.matches.append((bindings, hit))
        return answer

    def reads_something(self, rule: Rule, lookups: Iterable[Lookup], context: FactContext) -> bool:
        """Whether the repository has a file that each of a rule's facts can read."""
        needed: set[tuple[CanRead, str]] = set()
        for lookup in lookups:
            fact = self.facts[lookup.fact]
            if fact.can_read:
                needed.add((fact.can_read, _code_pattern(fact, lookup)))
        if rule.kinds == ("import",):
            needed.add(("imports", ""))
        view = context.view
        return all(readers.reads_any(view, readers.READERS[name], pattern, rule.paths_from) for name, pattern in needed)

    def _rows_if_readable(self, asking: _Asking, given: Given, told: Given) -> Rows:
        """No collector is handed a file that its reader does not admit."""
        context = asking.context
        if reader := asking.reader:
            path = given[0]
            if reader.follows_links and not asking.rule.picks and context.view.is_link_to_a_file(path):
                return Rows()  # the rule meets that file under its own name
            if refusal := readers.refusal(context.view, reader, path, asking.code_pattern, asking.picked_by):
                self._note_unread(context.view, refusal.unread)
                return refusal
        return self.rows(asking.fact, given, context, told)

    def rows(self, fact: Fact, given: Given, context: FactContext, told: Given = ()) -> Rows:
        key = (fact.name, id(context), given, told, context.snapshot.own)  # a shared read must be made, to be noted
        if key not in self._rows:
            rows = self._rows[key] = self._supplied_and_collected(fact, given, context, told)
            self._note_unread(context.view, rows.unread)
        return self._rows[key]

    def _note_unread(self, view: View, notes: list[Unread]) -> None:
        for note in notes:
            reasons = self._unread.setdefault(view, {})
            if not note.is_minor or not (note.path in reasons or view.graph.fault_of(note.path)):
                reasons[note.path] = note.reason

    def _supplied_and_collected(self, fact: Fact, given: Given, context: FactContext, told: Given) -> Rows:
        if not context.supplied and not context.is_example:
            self._asked.add(fact.name)
            return _collect(fact, (*given, *told), context)
        supplied = [each for each in context.supplied if each.fact == fact.name and _is_about(each.values, given)]
        has_one_row = fact.valued or len(given) == len(fact.parameters)
        if supplied and (has_one_row or context.is_example):
            rows = Rows()
        else:
            self._asked.add(fact.name)
            rows = _collect(fact, (*given, *told), context)
        if supplied:
            stated = [(each.values[len(given) :], each.holds) for each in supplied]
            collected = [hit for hit in rows.hits if all(values != hit.values for values, _ in stated)]
            rows.hits = [Hit(values) for values, holds in stated if holds] + collected
        if context.is_example and fact.reads in _BEYOND_AN_EXAMPLE and not fact.valued:
            rows.doubts = []
        return rows


def _collect(fact: Fact, arguments: Given, context: FactContext) -> Rows:
    """Run a collector, and sort what it gives."""
    rows = Rows()
    path = arguments[0] if fact.can_read else ""
    try:
        for row in _run(fact, arguments, context):
            if isinstance(row, UndecidedError):
                rows.add_error(row, path)
            elif isinstance(row, Doubt):
                rows.doubts.append(row)
            elif isinstance(row, Unread):
                rows.unread.append(row)
            else:
                rows.hits.append(_as_hit(row))
    except UndecidedError as error:
        rows.add_error(error, path)
    except GitError as error:
        rows.doubts.append(Doubt(error.message, Weight.FIRM, path, error.help))
    return rows


def _run(fact: Fact, arguments: Given, context: FactContext) -> Iterable[Any]:
    if fact.name in context.policy.tables:
        return context.policy.tables[fact.name].rows
    if fact.name in context.policy.groups:
        return _memberships(context, fact.name, *arguments)
    result = registry.collector(fact)(context, *arguments)
    if result is None or result is False:
        return []
    if result is True:
        return [Hit()]
    if isinstance(result, str | int):
        return [result]
    rows: Iterable[Any] = result
    return rows


def _as_hit(row: Hit | tuple[Value, ...] | Value) -> Hit:
    if isinstance(row, Hit):
        if row.values:
            return row._replace(values=tuple(map(as_value, row.values)))
        return row
    if isinstance(row, tuple):
        values: tuple[Any, ...] = row
        return Hit(tuple(map(as_value, values)))
    return Hit((as_value(row),))


def _memberships(context: FactContext, name: str, path: str, full_names: tuple[str, ...] = ()) -> list[Hit]:
    group = context.policy.groups[name]
    hits = [Hit((member,)) for member in context.view.members(name, path, full_names)]
    for _, member in context.view.gap_reach.packages(group.members, [path]):
        hits.append(Hit((member,), doubts=(package_gap(path).doubt(path),)))
    if group.named:
        return hits
    return [hit._replace(values=()) for hit in hits]


def _told(fact: Fact, rule: Rule, context: FactContext, sought: list[Argument]) -> Given:
    """What a few collectors need to know of the rule that asks."""
    if fact.told == "exceptions":
        return (exceptions_to(rule.id, context.policy, context.view), rule.chains)
    if fact.told in ("pattern", "sought") and isinstance(sought[0].term, Constant):
        return (as_patterns(sought[0].term.value),)
    if fact.told == "standing":
        return (context.policy.reads_owners_as_they_stand(rule),)
    return ()


def _told_each_time(fact: Fact, lookup: Lookup, known: Bindings, action: Action | None) -> Given:
    if fact.told == "import":
        return (action,)
    if fact.told == "sought":
        last = lookup.arguments[-1]
        if isinstance(last, Variable) and last.name in known:
            return ((str(known[last.name]),),)
    if action and action.full_names and fact.reads == "name" and lookup.arguments[0] == Variable("target"):
        return (action.full_names,)
    return ()


def _free_variables(given: list[Argument], known: Bindings) -> dict[int, str]:
    """By their places. Each is a path, and stands for every file."""
    free = {}
    for index, (_, term, _) in enumerate(given):
        if isinstance(term, Variable) and term.name not in known:
            free[index] = term.name
    return free


def _code_pattern(fact: Fact, lookup: Lookup) -> str:
    for index, parameter in enumerate(fact.parameters):
        if parameter.type == "code":
            return str(lookup.constant(index))
    if fact.told == "sought" and isinstance(lookup.arguments[-1], Constant):
        return str(lookup.constant(-1))
    return ""


def _is_ignored(context: FactContext, doubt: Doubt) -> bool:
    """`ignore` accepts a gap in one of the many files that a pattern or a variable stands for."""
    if not doubt.path or doubt.weight not in (Weight.FIRM, Weight.GAP):
        return False
    return context.view.is_under_ignore(doubt.path)


def _is_about(supplied: tuple[Value, ...], given: Given) -> bool:
    return all(as_patterns(one) == as_patterns(other) for one, other in zip(supplied, given, strict=False))
