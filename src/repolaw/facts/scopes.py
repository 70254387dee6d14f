"""The rules that can bear on a path, by its name and its marks. This is a listing, and decides nothing."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from repolaw.facts import registry
from repolaw.facts.context import FactContext
from repolaw.facts.view import View
from repolaw.model import patterns
from repolaw.model.actions import KINDS_WITH_A_FILE, target_shape
from repolaw.model.conditions import AnyOf, Constant, Lookup, Node, Not, Variable, as_patterns, lookups
from repolaw.model.errors import UndecidedError
from repolaw.model.rules import VERBS, Rule
from repolaw.policy.scopes import MARKS


class RuleForPath(NamedTuple):
    rule: Rule
    kinds: list[str]
    is_its_own: bool  # it picks the path out, and is not about every file


class _Fit(NamedTuple):
    can_hold: bool
    picks: bool = False


def rules_for(view: View, path: str, rules: Iterable[Rule]) -> list[RuleForPath]:
    """The path's own rules come first."""
    found = []
    for rule in rules:
        if not rule.in_force or rule.verb not in VERBS or rule.is_unconditional_default:
            continue
        if _is_excepted(view, rule, path):
            continue
        fits = {kind: _ActionOnPath(view, path, kind).all_of(rule.scope) for kind in _kinds_on(view, rule, path)}
        if kinds := [kind for kind, fit in fits.items() if fit.can_hold]:
            found.append(RuleForPath(rule, kinds, any(fits[kind].picks for kind in kinds)))
    return sorted(found, key=lambda each: (not each.is_its_own, each.rule.pack == "base", bool(each.rule.pack)))


def _kinds_on(view: View, rule: Rule, path: str) -> list[str]:
    from repolaw.languages.registry import language_of, manifest_reader

    kinds = [str(kind) for kind in rule.kinds if target_shape(kind) == "path"]
    impossible: set[str] = set()
    if view.is_under_ignore(path):
        impossible.update(("keep", *KINDS_WITH_A_FILE))
    if language_of(path).sort != "code":
        impossible.add("import")
    if not manifest_reader(path):
        impossible.add("add-dependency")
    return [kind for kind in kinds if kind not in impossible]


def _is_excepted(view: View, rule: Rule, path: str) -> bool:
    whole = (each for each in view.policy.exceptions if each.rule == rule.id and not each.target and not each.until)
    return rule.strength != "strict" and any(each.file and view.matches(path, each.file) for each in whole)


class _ActionOnPath(NamedTuple):
    view: View
    path: str
    kind: str

    def all_of(self, nodes: Iterable[Node]) -> _Fit:
        picks = False
        for fit in map(self._one, nodes):
            if not fit.can_hold:
                return fit
            picks = picks or fit.picks
        return _Fit(True, picks)

    def _one(self, node: Node) -> _Fit:
        if isinstance(node, AnyOf):
            holding = [fit for fit in map(self.all_of, node.branches) if fit.can_hold]
            return _Fit(bool(holding), any(fit.picks for fit in holding))
        if isinstance(node, Not):
            is_known = all(map(self._is_about_the_path, lookups(node)))
            return _Fit(not is_known or not self.all_of(node.body).can_hold)
        assert isinstance(node, Lookup)
        if node.fact == "kind":
            return _Fit(self.kind in as_patterns(node.constant(-1)))
        if not self._is_about_the_path(node):
            return _Fit(True)
        holds = self._names_it(node)
        return _Fit(holds, holds)

    def _is_about_the_path(self, lookup: Lookup) -> bool:
        return self.kind not in KINDS_WITH_A_FILE or lookup.arguments[0] != Variable("target")

    def _names_it(self, lookup: Lookup) -> bool:
        if lookup.fact == "path.matches":
            return self.view.matches(self.path, as_patterns(lookup.constant(1))) is not None
        if lookup.fact in MARKS:
            has_mark = registry.collector(self.view.policy.facts[lookup.fact])
            with suppress(UndecidedError):
                return bool(has_mark(FactContext(self.view, "why"), self.path))
            return False
        members = self.view.members(lookup.fact, self.path)
        named = [each for each in lookup.arguments[1:] if isinstance(each, Constant)]
        return any(all(patterns.matches_name(as_patterns(each.value), member) for each in named) for member in members)
