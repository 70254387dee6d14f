"""Groups and path patterns to ASP. They are loaded in bulk before grounding starts, so they need no question."""

import zlib

from repolaw.model.conditions import (
    Constant,
    Lookup,
    Variable,
)
from repolaw.model.rules import Policy, Rule
from repolaw.model.targets import PACKAGE_PREFIX
from repolaw.solve import terms
from repolaw.solve.program import behind_gap, by_names, by_unread_package
from repolaw.solve.steps import ACTION, MORE, SURE, VAGUE, Output, State, Way, plain_term, variable
from repolaw.solve.terms import ANYTHING, UNKNOWN, Term, atom, comparison, negation

_TOLD_APART = atom("told_apart", ACTION)


def meets_gaps(rule: Rule) -> bool:
    """Whether it is tried on the actions that stand for files or imports that were not seen."""
    return "keep" in rule.kinds or "import" in rule.kinds


class Memberships:
    """Those that one rule asks about."""

    def __init__(self, policy: Policy, rule: Rule, output: Output) -> None:
        self.policy = policy
        self.rule = rule
        self.output = output
        self.loaded: dict[str, Lookup] = {}  # by predicate

    def ways(self, lookup: Lookup, state: State, *, negated: bool) -> list[Way] | None:
        """None if the path or the member is known only while grounding, so that the fact has to be asked for."""
        subject = lookup.arguments[0]
        member = self._member(lookup, state)
        if member is None or not isinstance(subject, Variable) or subject.name not in ("target", "file"):
            return None
        predicate = self.load(lookup)
        if not negated:
            return self._inside(lookup, predicate, subject.name, member, state)
        if isinstance(member, Variable):
            return self._outside(lookup, predicate, subject.name, ANYTHING)
        return self._outside(lookup, predicate, subject.name, plain_term(member))

    def _member(self, lookup: Lookup, state: State) -> Variable | Constant | None:
        """What a bulk predicate's second argument is to be. None if that is known only while grounding."""
        if len(lookup.arguments) == 1:
            return Constant("")
        _, second = lookup.arguments
        if lookup.fact not in self.policy.groups:
            return Constant("") if isinstance(second, Constant) else None
        if isinstance(second, Constant) or (isinstance(second, Variable) and second.name not in state.bound):
            return second
        return None

    def load(self, lookup: Lookup) -> str:
        """The predicate is named for what it holds, so that all rules share it."""
        name = "pattern"
        if lookup.fact in self.policy.groups:
            name = "group"
            lookup = Lookup(lookup.fact, ())
        identity = repr((lookup.fact, lookup.arguments[1:])).encode(errors="backslashreplace")
        predicate = f"{name}_{zlib.crc32(identity):08x}{zlib.adler32(identity):08x}"
        self.loaded[predicate] = lookup
        return predicate

    def _outside(self, lookup: Lookup, predicate: str, subject: str, member: Term) -> list[Way]:
        path = variable(subject)
        outside = [negation(atom(predicate, path, member)), comparison(path, "!=", UNKNOWN)]
        others = [Way(VAGUE, [comparison(path, "=", UNKNOWN)])]
        if self.goes_by_names(lookup):
            outside.append(negation(_TOLD_APART))
            others.append(Way(SURE, [_TOLD_APART, negation(atom(by_names(predicate), ACTION, member))]))
        if not self._picks_by_package(lookup):
            return [Way(SURE, outside), *others]
        unread = by_unread_package(predicate)
        return [
            Way(SURE, [*outside, negation(atom(unread, path, member, ANYTHING))]),
            Way(MORE, [*outside, atom(unread, path, member, MORE)]),
            *others,
        ]

    def _inside(
        self, lookup: Lookup, predicate: str, subject: str, wanted: Variable | Constant, state: State
    ) -> list[Way]:
        path = variable(subject)
        member = plain_term(wanted)
        inside = atom(predicate, path, member)
        unknown = [comparison(path, "=", UNKNOWN)]
        if isinstance(wanted, Variable):
            unknown.append(comparison(member, "=", UNKNOWN))
        elif state.is_every_action:
            # clingo starts a join from the atom with the most constants. Without these zeros it would go
            # through every action for every rule, and not through the few paths that match.
            few = atom(self.output.new_predicate("paths"), path, 0, 0, 0, 0, 0)
            self.output.derive(few, inside)
            inside = few

        ways = [Way(SURE, [inside])]
        if self.goes_by_names(lookup):
            ways = [Way(SURE, [inside, negation(_TOLD_APART)]), Way(SURE, [atom(by_names(predicate), ACTION, member)])]
        if self._picks_by_package(lookup):
            ways.append(Way(MORE, [atom(by_unread_package(predicate), path, member, MORE)]))
        if not meets_gaps(self.rule):
            return [*ways, Way(VAGUE, unknown)]
        return [
            *ways,
            Way(VAGUE, [*unknown, negation(atom("gap", ACTION, ANYTHING))]),
            Way(MORE, [atom(behind_gap(predicate), ACTION, terms.symbol(subject), member, MORE)]),
        ]

    def _picks_by_package(self, lookup: Lookup) -> bool:
        """Whether a group or a pattern picks the file that is acted on by a `pkg:` name."""
        return self.rule.kinds != ("import",) and self._may_name_a_package(lookup)

    def goes_by_names(self, lookup: Lookup) -> bool:
        """Whether the names that an import takes can bear on it."""
        fact = self.policy.facts[lookup.fact]
        if "import" not in self.rule.kinds or fact.reads != "name":
            return fact.told == "import"
        return lookup.arguments[0] == Variable("target") and self._may_name_a_package(lookup)

    def _may_name_a_package(self, lookup: Lookup) -> bool:
        if lookup.fact in self.policy.groups:
            return any(PACKAGE_PREFIX in pattern for pattern in self.policy.groups[lookup.fact].patterns)
        _, pattern = lookup.arguments
        return not isinstance(pattern, Constant) or PACKAGE_PREFIX in str(pattern.value)
