"""What a policy does to one kind of action: when each rule takes part, with all that may excuse it."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from repolaw.analysis import paths
from repolaw.analysis.formulas import (
    FALSE,
    TARGET,
    TODAY,
    TRUE,
    UNKNOWN_TARGET,
    Compare,
    Const,
    Excused,
    Formula,
    Holds,
    Patterns,
    all_of,
    any_of,
    negated,
)
from repolaw.analysis.translation import Translator
from repolaw.facts.context import FactContext
from repolaw.model import team_paths
from repolaw.model.actions import FINDING_KINDS, IN_A_DIFF, KINDS_WITH_A_FILE, Kind, target_shape
from repolaw.model.conditions import Lookup, Variable, lookups, variables
from repolaw.model.facts import Fact
from repolaw.model.rules import FOLDER, Exemption, Policy, Rule
from repolaw.model.values import MINUTES, now
from repolaw.policy.scopes import TARGET_MATCHERS

_PARTS_OF_A_FILE = ("keep", *KINDS_WITH_A_FILE)

Entries = frozenset[tuple[str, str, str, int]]  # of a baseline: the path, target, text and count


class Effect(NamedTuple):
    rule: Rule
    condition: Formula  # it holds, and nothing excuses it
    accepts_gaps: Formula  # where an exception covers what cannot be told

    @property
    def standing(self) -> Hashable:
        """How it fares against other rules."""
        rule = self.rule
        return rule.verb, rule.strength, frozenset(rule.overrides), rule.depth

    @property
    def meaning(self) -> Hashable:
        """All that a verdict goes by."""
        return self.standing, self.condition, self.accepts_gaps


class Side:
    """One of the two policies. `other` is the one that it is compared with."""

    def __init__(self, context: FactContext, other: Policy) -> None:
        self.context = context
        self.policy = context.policy
        self.other = other

    def rules_on(self, kind: Kind) -> list[Rule]:
        rules = self.policy.rules_in_force()
        return [rule for rule in rules if kind in rule.kinds and rule.decides]

    def passed_over(self, kind: Kind) -> Formula:
        """When the action is not even judged."""
        if kind not in _PARTS_OF_A_FILE:
            return FALSE
        return any_of(paths.within(kind, paths.own_file(kind), each) for each in ([f"{FOLDER}/"], self.policy.ignore))

    def effect(self, rule: Rule, kind: Kind) -> Effect:
        holds = Translator(self.context, rule, kind).formula()
        if rule.verb == "permit" or rule.strength == "strict":
            return Effect(rule, holds, FALSE)
        matches = _Matches(rule, kind, holds, self.policy.facts)
        exceptions = [each for each in self._exceptions.get(rule.id, ()) if not each.expired(now())]
        excuses = [
            matches.excepted([each for each in exceptions if not each.only_gaps]),
            matches.baselined(self._baseline.get(rule.id, frozenset()), self._other_baseline.get(rule.id, frozenset())),
            *self._waivers_and_approvals(matches),
        ]
        accepts_gaps = matches.excepted([each for each in exceptions if each.only_gaps])
        return Effect(rule, all_of([holds, negated(any_of(excuses))]), accepts_gaps)

    def _waivers_and_approvals(self, matches: "_Matches") -> Iterator[Formula]:
        rule = matches.rule
        for each in self.policy.waivable:
            if each.rule == rule.id:
                yield matches.waived(each.folder)
        if rule.verb == "ask" and matches.kind in (*IN_A_DIFF, "merge") and matches.may_have_a_path:
            people = self.policy.tables.get("member")
            yield matches.approved(frozenset(people.rows if people else ()))

    @cached_property
    def _exceptions(self) -> dict[str, list[Exemption]]:
        found: dict[str, list[Exemption]] = {}
        for exception in self.policy.exceptions:
            found.setdefault(exception.rule, []).append(exception)
        return found

    @cached_property
    def _baseline(self) -> dict[str, Entries]:
        return _entries_by_rule(self.policy, self.other)

    @cached_property
    def _other_baseline(self) -> dict[str, Entries]:
        return _entries_by_rule(self.other, self.policy)


def _entries_by_rule(policy: Policy, other: Policy) -> dict[str, Entries]:
    """An entry is also listed with the other policy's count, if that is lower, so a higher count gives a superset."""
    found: dict[str, set[tuple[str, str, str, int]]] = {}
    theirs = other.baselined()
    for finding, count in policy.baselined().items():
        counts = {count, min(count, theirs[finding])} - {0}
        found.setdefault(finding.rule, set()).update((finding.path, finding.target, finding.text, n) for n in counts)
    return {rule: frozenset(entries) for rule, entries in found.items()}


class _Matches:
    """The matches of one rule on one action. An excuse goes by where a match lies, which may be in another file."""

    def __init__(self, rule: Rule, kind: Kind, holds: Formula, facts: Mapping[str, Fact]) -> None:
        self.rule = rule
        self.kind = kind
        self.holds = holds
        self.lookups = tuple(lookups(tuple(step.node for step in rule.steps)))
        self.located = [each for each in self.lookups if each.located]
        self.could_lie_otherwise = any(facts[each.fact].located and not each.located for each in self.lookups)
        self.may_have_a_path = target_shape(kind) == "path" or kind == "repo" or bool(self.located)
        self.lie_in_own_file = target_shape(kind) == "path" and all(map(self._is_in_own_file, self.located))

    def _is_in_own_file(self, lookup: Lookup) -> bool:
        own = [Variable("file")]
        if paths.own_file(self.kind) == TARGET:
            own.append(Variable("target"))
        return lookup.fact in ("imports.name", "imports.full_name") or lookup.arguments[0] in own

    @property
    def _as_written(self) -> Hashable:
        """A formula does not say which fact gives a match its place, or which variables give it its text."""
        return self.holds, self.lookups

    @property
    def _identity(self) -> Hashable:
        """What gives the matches their places, text and number. There is one for each value that a message shows."""
        if not self.lie_in_own_file or any(lookup.captures for lookup in self.located):
            return self._as_written
        places = tuple((each.fact, each.arguments[1:]) for each in self.located)
        shown = {name for name, _ in self.rule.shown}
        return places, frozenset(each.fact for each in self.lookups if variables(each) & shown)

    def excepted(self, exceptions: list[Exemption]) -> Formula:
        plain = []
        elsewhere = set()
        for each in exceptions:
            goes_by_the_place = bool(each.file) or (self.kind == "repo" and bool(each.target))
            if self.lie_in_own_file or not goes_by_the_place:
                plain.append(all_of([self._names(each), _lasts(each)]))
            elif self.may_have_a_path:
                elsewhere.add((each.file, each.target, each.until))
        if elsewhere:
            plain.append(Excused("exception", "", self._as_written, frozenset(elsewhere)))
        return any_of(plain)

    def _names(self, exception: Exemption) -> Formula:
        parts = []
        if exception.file:
            parts.append(paths.within(self.kind, paths.own_file(self.kind), exception.file))
        if exception.target and target_shape(self.kind) == "path":
            parts.append(paths.within(self.kind, TARGET, exception.target))
        elif exception.target:
            fact = TARGET_MATCHERS[target_shape(self.kind)]
            setting = "by an exception" if fact == "ref.matches" else None  # which a push of every ref does not match
            parts.append(Holds(fact, (TARGET, Patterns(exception.target)), setting=setting))
        if exception.target or (exception.file and paths.own_file(self.kind) == TARGET):
            parts.insert(0, negated(UNKNOWN_TARGET))
        return all_of(parts)

    def baselined(self, own: Entries, others: Entries) -> Formula:
        """The entries that only this policy has count for their own files alone."""
        if self.kind not in FINDING_KINDS:
            return FALSE
        ways: list[Formula] = []
        if own & others:
            ways.append(Excused("baseline", self.rule.id, self._identity, own & others))
        if own - others:
            at_their_files: Formula = TRUE
            files = sorted({path for path, *_ in own - others})
            if self.lie_in_own_file and all(files):  # an entry with no path is for all of a rule's gaps
                at_their_files = any_of(Compare("==", paths.own_file(self.kind), Const(path)) for path in files)
            ways.append(all_of([at_their_files, Excused("baseline", self.rule.id, self._identity, own)]))
        return any_of(ways)

    def approved(self, people: frozenset[Hashable]) -> Formula:
        """It takes the owners of the files where the matches lie. Rules whose matches lie alike share one atom."""
        if self.lie_in_own_file:
            return Excused("approval", "", "in its own file", people)
        if self.could_lie_otherwise:
            return Excused("approval", "", self._as_written, people)
        return Excused("approval", "", "in another file", people)

    def waived(self, folder: str) -> Formula:
        if not self.may_have_a_path or (self.kind not in FINDING_KINDS and not self.located):
            return FALSE
        if not self.lie_in_own_file:
            return Excused("waiver", self.rule.id, (self._identity, folder), frozenset())
        waived = Excused("waiver", self.rule.id, self._identity, frozenset())
        if not folder:
            return waived
        return all_of([paths.within(self.kind, paths.own_file(self.kind), [team_paths.everything_in(folder)]), waived])


def _lasts(exception: Exemption) -> Formula:
    if exception.until is None:
        return TRUE
    return Compare("<", TODAY, Const(exception.until + MINUTES["d"]))
