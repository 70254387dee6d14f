"""The differences between two policies that no formula holds. Each stands in the way of a proof, or gets a note."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property

from repolaw.analysis.automata import TooHardError
from repolaw.analysis.effects import Side
from repolaw.analysis.formulas import TARGET, And, Exists, Formula, Or, Within
from repolaw.analysis.shapes import list_lies_within
from repolaw.facts.naming import package_patterns
from repolaw.languages.registry import language_of
from repolaw.model import patterns
from repolaw.model.comparisons import Obstacle
from repolaw.model.conditions import Variable, lookups
from repolaw.model.errors import Place
from repolaw.model.rules import PROGRAMS, PROJECT, VERBS, Policy, Rule

_OWN_NAMES = (Variable("target"), Variable("file"))
_PROVENANCE = ("rationale", "declared_by", "last_reviewed")
_OTHER_PACKAGES = "the `pkg:` patterns have changed, and they decide how an import is split by its names"
_FEWER_PATTERNS = "it sees a file that git ignores only if some pattern names it, and a pattern is gone"
_WIDER_IGNORE = "`ignore` is wider, and accepts the gaps in the files that it reads"


class BlindSpots:
    def __init__(self, old: Side, new: Side) -> None:
        self.old = old.policy
        self.new = new.policy
        self._new_side = new

    def obstacles(self) -> list[Obstacle]:
        return [*self._in_what_is_seen(), *self._in_other_families()]

    def _in_what_is_seen(self) -> Iterator[Obstacle]:
        """These change which actions a command or a file comes to."""
        if self.old.programs != self.new.programs:
            yield Obstacle("", "what programs do, which decides the actions of a command", Place(PROGRAMS))
        if self.old.aliases != self.new.aliases:
            yield Obstacle("", "`aliases`, which decide where imports lead", Place(PROJECT))
        packages_differ = set(package_patterns(self.old)) != set(package_patterns(self.new))
        for rule in self.new.rules_in_force():
            if not rule.decides or rule.is_shipped:
                continue
            if packages_differ and any(fact.told == "import" for fact in self.new.facts_read_by(rule)):
                yield Obstacle(rule.id, _OTHER_PACKAGES, rule.place)
            if self._may_miss_ignored_files(rule):
                yield Obstacle(rule.id, _FEWER_PATTERNS, rule.place)
            if _reads_many_files(rule, self.new) and self._ignores_more:
                yield Obstacle(rule.id, _WIDER_IGNORE, rule.place)

    def _may_miss_ignored_files(self, rule: Rule) -> bool:
        """A write or a delete of a file that git ignores is judged only if some pattern in the policy names it."""
        kinds = [kind for kind in rule.kinds if kind in ("write", "delete")]
        if not kinds or not self._names_fewer_files:
            return False
        try:
            conditions = [self._new_side.effect(rule, kind).condition for kind in kinds]
        except TooHardError:
            return True
        return not rule.patterns or not all(map(self._is_for_named_files, conditions))

    def _is_for_named_files(self, formula: Formula) -> bool:
        """Whether it holds only of a target that some pattern in the new policy names."""
        match formula:
            case And(parts):
                return any(map(self._is_for_named_files, parts))
            case Or(parts):
                return all(map(self._is_for_named_files, parts))
            case Exists(_, body):
                return self._is_for_named_files(body)
            case Within(path, listed) if path == TARGET:
                return self._lies_within(listed, self._named_now)
        return False

    @cached_property
    def _named_now(self) -> list[str]:
        return patterns.positive_choices(self.new.named_patterns())

    @cached_property
    def _names_fewer_files(self) -> bool:
        return not self._lies_within(self.old.named_patterns(), self.new.named_patterns())

    @cached_property
    def _ignores_more(self) -> bool:
        return not self._lies_within(self.new.ignore, self.old.ignore)

    def _lies_within(self, narrow: Sequence[str], wide: Sequence[str]) -> bool:
        if not any(pattern.startswith("!") for pattern in (*narrow, *wide)):
            narrow = [pattern for pattern in narrow if pattern not in wide]
        return list_lies_within("path", narrow, wide, self._new_side.context.view.home)

    def _in_other_families(self) -> Iterator[Obstacle]:
        """A consequence or a perception rule can only make the hook ask more, so a new one is no obstacle."""
        old, new = _other_families(self.old), _other_families(self.new)
        for id, rule in (old | new).items():
            is_harmless = id not in old and rule.verb != "answer"
            if not is_harmless and _gist(old.get(id), self.old) != _gist(new.get(id), self.new):
                yield Obstacle(id, "it gives no verdict, and modes and the library are not compared", rule.place)
        if old and {**self.old.settings, "language": ""} != {**self.new.settings, "language": ""}:
            yield Obstacle("", "the settings of consequences and modes", Place(PROJECT))

    def notes(self) -> Iterator[str]:
        before = {rule.id: rule for rule in self.old.rules_in_force()}
        for rule in self.new.rules_in_force():
            reads_files = "import" in rule.kinds or any(fact.can_read for fact in self.new.facts_read_by(rule))
            if rule.id not in before or not reads_files or rule.verb not in ("forbid", "ask"):
                continue
            if before[rule.id].picks and not rule.picks:
                yield f"{rule.id} no longer picks its files out, so a gap in one is now counted and does not fail"
            elif any(fact.can_read not in (None, "text", "any-file") for fact in self.new.facts_read_by(rule)):
                for ending in sorted(_other_sorts(before[rule.id]) - _other_sorts(rule)):
                    yield f"{rule.id} no longer names {ending} files, so one that it cannot read is no gap"


def _reads_many_files(rule: Rule, policy: Policy) -> bool:
    """By a pattern, a variable or a chain of imports, and not only the action's own."""
    for lookup in lookups(tuple(step.node for step in rule.steps)):
        fact = policy.facts[lookup.fact]
        if fact.follows_imports or (fact.can_read and lookup.arguments[0] not in _OWN_NAMES):
            return True
    return False


def _other_families(policy: Policy) -> dict[str, Rule]:
    return {rule.id: rule for rule in policy.rules_in_force() if rule.verb not in VERBS}


def _other_sorts(rule: Rule) -> set[str]:
    """The endings in its patterns that are not those of code."""
    endings = (posixpath.splitext(choice)[1] for choice in patterns.positive_choices(rule.patterns))
    return {ending for ending in endings if ending and language_of(f"a{ending}").sort != "code"}


def _gist(rule: Rule | None, policy: Policy) -> object:
    """All that the rule does, without where it is written or why."""
    if rule is None:
        return None
    details = {key: value for key, value in rule.details.items() if key not in _PROVENANCE}
    groups = []
    tables = []
    for name in rule.fact_names:
        if name in policy.groups:
            groups.append([(member.name, member.patterns) for member in policy.groups[name].members])
        if name in policy.tables:
            tables.append(policy.tables[name].rows)
    exceptions = [each._replace(place=Place(""), reason="") for each in policy.exceptions if each.rule == rule.id]
    return rule.kinds, rule.status, repr([step.node for step in rule.steps]), details, groups, tables, exceptions
