"""Rules and decisions that load, and can never do what they seem to. `rules lint` fails for them, and `check` tells."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from repolaw.model.actions import FINDING_KINDS, KINDS, OWN_KIND
from repolaw.model.conditions import Comparison, Constant, Node, Variable, lookups
from repolaw.model.errors import Place
from repolaw.model.rules import VERBS, Fact, Fault, Rule
from repolaw.policy import stages
from repolaw.policy.syntax import Tree
from repolaw.policy.written import Written

_IN_TEXT = r"\$\{([A-Z]\w*)\}|\(\?P<([A-Z]\w*)>|\$([A-Z][A-Z0-9_]*)"
_GLOB = (r"\*", "`==` takes no pattern; use `path.matches`")
_FROM_THE_ROOT = (r"^\./(?!pkg:|\?$)|//|\\|/\.\.?(/|$)", "a path is written from the root, with single `/` and no `./`")
# For each thing that holds a path: what no path of that kind looks like, and why.
_IMPOSSIBLE = {
    "path.folder": (
        (r"./$", "a folder has no closing slash here"),
        (r"^$", "the root is `.`"),
        _GLOB,
        _FROM_THE_ROOT,
    ),
    "path.name": ((r"/", "a name is the last segment, and has no slash"), _GLOB),
    "target": (_GLOB, _FROM_THE_ROOT),
    "file": ((r"./$", "a file's path has no closing slash; use `path.matches` for a folder"), _GLOB, _FROM_THE_ROOT),
}
_GIVES = {
    "path.folder": "path.folder",
    "path.name": "path.name",
    **dict.fromkeys(("changed", "change.adds", "change.deletes"), "file"),
}
_BARE_PACKAGE = (r"^[\w@-]+$", "a package is written with `pkg:` before it")
_OUTSIDE = (r"^/", "a path is written from the root, with no slash before it")


# The same slips, as a regular expression would spell them.
_REGEX_FROM_THE_ROOT = (r"^\^\\\.\\?/(?![?*{])", "a path is written from the root, with no `./`")
_REGEX_OUTSIDE = (r"^\^\\?/(?![?*{])", _OUTSIDE[1])
_REGEX_CLOSING_SLASH = (r"/\$$", "it has no closing slash here")


def lone_variables(rule: str, conditions: Sequence[Written], elsewhere: str) -> Iterator[Fault]:
    """A variable that is used once matches anything. `elsewhere` is the other text that may use one."""
    uses = sum((_uses(condition.tree) for condition in conditions), _in_text(elsewhere))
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


def _in_text(text: str) -> Counter[str]:
    return Counter("".join(groups) for groups in re.findall(_IN_TEXT, text))


def _uses(tree: Tree) -> Counter[str]:
    """Only one alternative holds at a time, so uses in two of them do not add up."""
    if tree.kind == "variable":
        return Counter([tree.text])
    if tree.kind == "string":
        return _in_text(tree.text)
    found: Counter[str] = Counter()
    for child in tree.children:
        found = found | _uses(child) if tree.kind == "or" else found + _uses(child)
    return found


def of_rule(rule: Rule, facts: dict[str, Fact]) -> Iterator[Fault]:
    yield from _impossible_paths(rule)
    is_built_in = all(kind in KINDS for kind in rule.kinds)
    if rule.verb in VERBS and rule.in_force and is_built_in and not stages.enforced_at(rule, facts):
        names = sorted({f"`{name}`" for name, _ in rule.reads if facts[name].scope in stages.SOMETIMES_KNOWN})
        needed = " and ".join(names) or "its conditions"
        message = f"it is enforced nowhere: no stage that judges `{'` or `'.join(rule.kinds)}` can meet {needed}"
        yield Fault(rule.place, "unenforced", rule.id, message)


def _comparisons(item: object) -> Iterator[Comparison]:
    if isinstance(item, Comparison) and item.operator in ("==", "!="):
        yield item
    if isinstance(item, tuple):
        for part in item:
            yield from _comparisons(part)


def _impossible_paths(rule: Rule) -> Iterator[Fault]:
    holders = _path_holders(rule)
    for step in rule.steps:
        place = Place(rule.place.file, step.line)
        for holder, value in _compared(step.node, holders):
            if isinstance(value, Constant) and (why := _why_not(rule, holder, str(value.value))):
                yield Fault(place, "impossible-path", rule.id, f'no path can be equal to "{value.value}": {why}')
        for holder, regex in _searched(step.node, holders):
            if why := _why_no_match(rule, holder, regex):
                yield Fault(place, "impossible-path", rule.id, f"no path can match '{regex}': {why}")


def _searched(node: Node, holders: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each thing that holds a path, and the regular expression that `=~` looks for in it."""
    for lookup in lookups(node):
        if lookup.fact == "matches":
            subject, regex = lookup.arguments
            if isinstance(subject, Variable) and subject.name in holders and isinstance(regex, Constant):
                yield holders[subject.name], str(regex.value)


def _compared(node: Node, holders: dict[str, str]) -> Iterator[tuple[str, object]]:
    """Each thing that holds a path, and what it is compared with."""
    for comparison in _comparisons(node):
        for one, other in ((comparison.left, comparison.right), (comparison.right, comparison.left)):
            if isinstance(one, Variable) and one.name in holders:
                yield holders[one.name], other
    for lookup in lookups(node):
        if lookup.fact in ("path.folder", "path.name"):
            yield lookup.fact, lookup.arguments[-1]


def _path_holders(rule: Rule) -> dict[str, str]:
    """The variables that hold a path, each with its key in `_IMPOSSIBLE`."""
    nodes = tuple(step.node for step in rule.steps)
    holders = {"file": "file"}
    if all(KINDS.get(kind, OWN_KIND).target == "path" for kind in rule.kinds):
        holders["target"] = "target" if "import" in rule.kinds else "file"  # a Go package has a closing slash
    for lookup in lookups(nodes):
        if lookup.fact in _GIVES and isinstance(last := lookup.arguments[-1], Variable):
            holders[last.name] = _GIVES[lookup.fact]
    for each in _comparisons(nodes):
        if each.operator == "==" and isinstance(each.left, Variable) and isinstance(each.right, Variable):
            holder = holders.get(each.left.name) or holders.get(each.right.name)
            if holder:
                holders = {each.left.name: holder, each.right.name: holder} | holders
    return holders


def _why_not(rule: Rule, holder: str, text: str) -> str:
    slips: tuple[tuple[str, str], ...] = _IMPOSSIBLE[holder]
    if _stays_inside(rule):
        slips = (*slips, _OUTSIDE)
    if holder == "target" and rule.kinds == ("import",):
        slips = (*slips, _BARE_PACKAGE)
    return next((why for regex, why in slips if re.search(regex, text)), "")


def _why_no_match(rule: Rule, holder: str, regex: str) -> str:
    if "|" in regex:
        return ""
    slips = [_REGEX_FROM_THE_ROOT]
    if _stays_inside(rule):
        slips.append(_REGEX_OUTSIDE)
    if holder != "target":
        slips.append(_REGEX_CLOSING_SLASH)
    return next((why for slip, why in slips if re.search(slip, regex)), "")


def _stays_inside(rule: Rule) -> bool:
    """Whether the rule meets only paths of the repository. An agent can write outside the root."""
    return set(rule.kinds) <= set(FINDING_KINDS)
