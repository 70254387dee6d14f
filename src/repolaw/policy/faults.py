"""Rules and decisions that load, and can never do what they seem to. `rules lint` fails for them, and `check` tells."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from repolaw.model.actions import KINDS
from repolaw.model.facts import Fact
from repolaw.model.rules import VERBS, Fault, Rule
from repolaw.policy import stages
from repolaw.policy.arguments import METAVARIABLE
from repolaw.policy.impossible_paths import impossible_paths
from repolaw.policy.syntax import Tree
from repolaw.policy.written import Written

_PLACEHOLDER = r"\$\{([A-Z]\w*)\}"
_NAMED_GROUP = r"\(\?P<([A-Z]\w*)>"
_VARIABLE_IN_TEXT = f"{_PLACEHOLDER}|{_NAMED_GROUP}|{METAVARIABLE}"


def rule_faults(rule: Rule, facts: dict[str, Fact]) -> Iterator[Fault]:
    yield from impossible_paths(rule)
    is_built_in = all(kind in KINDS for kind in rule.kinds)
    if rule.verb in VERBS and rule.in_force and is_built_in and not stages.enforced_at(rule, facts):
        yield _unenforced(rule, facts)


def _unenforced(rule: Rule, facts: dict[str, Fact]) -> Fault:
    names = {f"`{name}`" for name, _ in rule.reads if facts[name].known != "always"}
    needed = " and ".join(sorted(names)) or "its conditions"
    kinds = "` or `".join(rule.kinds)
    message = f"it is never enforced: no stage that judges `{kinds}` knows {needed}"
    return Fault(rule.place, "unenforced", rule.id, message)


def lone_variables(rule: str, conditions: Sequence[Written], elsewhere: str) -> Iterator[Fault]:
    """A variable that is used once matches anything. `elsewhere` is the other text that may use one."""
    uses = _uses_in_text(elsewhere)
    for condition in conditions:
        uses += _uses(condition.tree)
    for condition in conditions:
        for name in dict.fromkeys(_variables(condition.tree)):
            if uses[name] == 1:
                message = f'`{name}` is a variable that is used once, so it matches anything; write "{name}" or `_`'
                yield Fault(condition.place, "lone-variable", rule, message)


def _variables(tree: Tree) -> Iterator[str]:
    if tree.kind == "variable" and tree.text != "_":
        yield tree.text
    for child in tree.children:
        yield from _variables(child)


def _uses_in_text(text: str) -> Counter[str]:
    matches = re.findall(_VARIABLE_IN_TEXT, text)
    return Counter("".join(groups) for groups in matches)  # in each match, all groups but one are empty


def _uses(tree: Tree) -> Counter[str]:
    if tree.kind == "variable":
        return Counter([tree.text])
    if tree.kind == "string":
        return _uses_in_text(tree.text)
    uses: Counter[str] = Counter()
    for child in tree.children:
        if tree.kind == "or":  # only one alternative holds at a time, so uses in two of them do not add up
            uses |= _uses(child)
        else:
            uses += _uses(child)
    return uses
