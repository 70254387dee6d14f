"""What a fact reads of the policy, beside its arguments. Two policies ask the same thing only if this is the same."""

from collections.abc import Hashable

from repolaw.model.facts import Fact
from repolaw.model.rules import Policy, Rule
from repolaw.model.values import now


def setting_of(fact: Fact, rule: Rule, policy: Policy) -> Hashable:
    setting: list[Hashable] = []
    for name in _tables_read_by(fact):
        if name in policy.tables:
            setting.append(frozenset(policy.tables[name].rows))
    if fact.reads == "machine" or fact.from_caller:
        setting += [tuple(policy.settings["roots"]), policy.settings["stakes"]]
    if fact.told == "standing":
        setting.append(policy.reads_owners_as_they_stand(rule))
    if fact.follows_imports:
        setting.append(rule.chains)
    if rule.paths_from and _finds_a_place(fact):
        setting.append(rule.paths_from)
    return tuple(setting) or None


def cuts_of(fact: Fact, rule: Rule, policy: Policy) -> frozenset[Hashable]:
    """The exceptions that cut its chains of imports."""
    if not fact.follows_imports:
        return frozenset()
    exceptions = (each for each in policy.exceptions if each.rule == rule.id and not each.expired(now()))
    return frozenset((each.file, each.target, each.until, each.only_gaps) for each in exceptions)


def _tables_read_by(fact: Fact) -> list[str]:
    names = []
    takes_an_owner = any(each.given and each.type in ("path", "person") for each in fact.parameters)
    if fact.reads == "owners" or (fact.reads == "pull-request" and takes_an_owner):
        names.append("member")
    if fact.name == "policy.is_owned_by":
        names.append("policy_owner")
    return names


def _finds_a_place(fact: Fact) -> bool:
    if not fact.parameters:
        return False
    last = fact.parameters[-1]
    return last.is_a_place and not last.given
