"""A rule's exceptions, indexed so that a path is tried only against those that could name it."""

from collections.abc import Sequence

from repolaw.facts.view import View
from repolaw.model import pattern_keys
from repolaw.model.rules import Exemption, Policy
from repolaw.model.targets import PACKAGE_PREFIX, UNKNOWN, Target
from repolaw.model.values import now

Numbered = tuple[int, Exemption]  # after its place in the policy


class Exceptions:
    def __init__(self, view: View, numbered: Sequence[Numbered]) -> None:
        self.view = view
        self.numbered = numbered
        self._by_file: dict[str, list[Numbered]] = {}
        self._by_target: dict[str, list[Numbered]] = {}  # those that name no file
        for each in numbered:
            _, exception = each
            index = self._by_file if exception.file else self._by_target
            for key in pattern_keys.of_patterns(exception.file or exception.target):
                index.setdefault(key, []).append(each)
        self._by_package = any(key.startswith(PACKAGE_PREFIX) for key in (*self._by_file, *self._by_target))

    def near(self, file: str, target: str | None, full_names: Sequence[str] = ()) -> list[Numbered]:
        """All that may name the file and the target. A target that is no path is given as None."""
        found = self._under(self._by_file, file)
        if target is None:
            found += [each for listed in self._by_target.values() for each in listed]
        else:
            found += self._under(self._by_target, target, *full_names)
        return sorted(dict(found).items())

    def _under(self, index: dict[str, list[Numbered]], path: str, *more: str) -> list[Numbered]:
        if not index:
            return []
        names = [path, *more]
        if path and not Target.parse(path).is_unknown:
            names += [name for each in self.view.spellings(path, by_package=self._by_package) for name in each]
        return [each for key in pattern_keys.of_names(names) for each in index.get(key, ())]

    def cover(self, file: str, target: str, full_names: Sequence[str] = ()) -> bool:
        """Whether one of them covers an import."""
        near = self.near(file, target, full_names)
        return any(covers_import(self.view, each, file, target, full_names) for _, each in near)


def covers_import(view: View, exception: Exemption, file: str, target: str, full_names: Sequence[str] = ()) -> bool:
    """A gap is an import of `?`."""
    if exception.file and not view.matches(file, exception.file):
        return False
    if target == UNKNOWN:
        return not exception.target
    if exception.only_gaps:
        return False
    return not exception.target or bool(view.matches(target, exception.target, full_names))


def exceptions_to(rule: str, policy: Policy, view: View) -> Exceptions | None:
    """Those in force, or None if it has none. A way out is tried under a policy with more than the view's."""
    key = ("exceptions", tuple(policy.exceptions[len(view.policy.exceptions) :]))
    return view.once(key, lambda: _by_rule(policy, view)).get(rule)


def _by_rule(policy: Policy, view: View) -> dict[str, Exceptions]:
    found: dict[str, list[Numbered]] = {}
    for number, exception in enumerate(policy.exceptions):
        if not exception.expired(now()):
            found.setdefault(exception.rule, []).append((number, exception))
    return {rule: Exceptions(view, numbered) for rule, numbered in found.items()}
