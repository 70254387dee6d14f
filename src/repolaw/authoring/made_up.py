"""Made-up actions: one for each case that some rules can tell apart by name."""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, product

from repolaw.model import samples
from repolaw.model.actions import KINDS, OWN_KIND, Action
from repolaw.model.conditions import Comparison, Constant, Term, Variable, lookups
from repolaw.model.rules import Policy, Rule

_MOST_NAMES = 120
_MOST_FLAGS = 5
_MOST_READS = 4  # names are made for two patterns at a time, which seldom fit more conditions than this
# Facts about a name that no sample is made to fit.
_OPAQUE = {"matches", "text", "lower", "length", "path.name", "path.folder"}
_OPAQUE |= {"file.is_test", "file.language", "imports.standard"}


def texts(term: Term) -> list[str]:
    if isinstance(term, Variable):
        return []
    return list(term[0]) if isinstance(term[0], tuple) else [str(term[0])]


def _compared(item: object) -> Iterator[str]:
    if isinstance(item, Comparison):
        yield from (str(side.value) for side in (item.left, item.right) if isinstance(side, Constant))
    elif isinstance(item, tuple):
        for part in item:
            yield from _compared(part)


def _words(policy: Policy, nodes: tuple[object, ...]) -> tuple[list[str], list[str]]:
    """The path patterns in these conditions, and their other constants."""
    paths, others = [], list(_compared(nodes))
    for lookup in lookups(nodes):
        if group := policy.groups.get(lookup.fact):
            paths += [text for member in group.members for text in member.patterns]
        elif table := policy.tables.get(lookup.fact):
            others += [str(cell) for row in table.rows[:10] for cell in row]
        else:
            (paths if lookup.fact == "path.matches" else others).extend(t for a in lookup.arguments for t in texts(a))
    return (
        [text for text in dict.fromkeys(paths) if text[0] != "!"],
        [text for text in dict.fromkeys(others) if len(text) < 80 and "\\" not in text],
    )


def actions(policy: Policy, rules: Sequence[Rule], kinds: Sequence[str]) -> tuple[list[Action], bool]:
    """The actions, and whether they cover every case that matters."""
    nodes = tuple(step.node for rule in rules for step in rule.steps)
    patterns, words = _words(policy, nodes)
    paths = [name for pair in combinations_with_replacement(patterns, 2) for name in samples.matching(*pair)]
    globs = combinations([word for word in words if set(word) & set("*?[")], 2)
    names = ["q", *(name for pair in (*((word, word) for word in words), *globs) for name in samples.named(*pair))]
    by_shape = {"path": [*paths, "q.py", "pkg:q", *names], "ref": [*(f"origin/{name}" for name in names), *names]}
    asked = {str(each.arguments[0][0]) for each in lookups(nodes) if each.fact in ("is", "instructed")}
    reads = [fact for rule in rules for fact, subject in rule.reads if subject in ("target", "file")]
    made, complete = [], _OPAQUE.isdisjoint(reads) and len(reads) <= _MOST_READS
    for kind in kinds:
        targets = list(dict.fromkeys(by_shape.get(KINDS.get(kind, OWN_KIND).target, names)))
        flags = sorted(asked & {*KINDS[kind].flags, "allow", "never"} if kind in KINDS else asked)
        complete &= len(targets) <= _MOST_NAMES and len(flags) <= _MOST_FLAGS
        targets, flags = targets[:_MOST_NAMES], flags[:_MOST_FLAGS]
        files = targets if kind in ("import", "add-dependency") else [""]
        chosen = [each for size in range(len(flags) + 1) for each in combinations(flags, size)]
        made += [
            Action(kind, target, on, file) for target, on, file in product(targets, chosen, files) if target != file
        ]
    return made, complete
