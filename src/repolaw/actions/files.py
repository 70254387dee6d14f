"""A file, or a change to files, as actions."""

from collections.abc import Iterable

from repolaw.actions import dependencies
from repolaw.actions.tree import ActionTree
from repolaw.facts.context import FactContext
from repolaw.facts.view import View
from repolaw.languages.registry import manifest_reader, scanner_of
from repolaw.model import progress
from repolaw.model.actions import Action
from repolaw.model.doubts import Doubt, Weight
from repolaw.model.rules import Policy
from repolaw.model.targets import UNKNOWN
from repolaw.repo.changes import Change
from repolaw.repo.snapshots import Edited

REPO = ActionTree(Action("repo", "."))
_DEFAULT_RULE = "allowed-by-default"


def keep(view: View, path: str) -> ActionTree:
    """The file as it stands, with each of its imports as a part."""
    parts = [Action("import", each.target, each.flags, path, each.line) for each in view.graph.imports(path)]
    parts += _unseen(view, path)
    return ActionTree(Action("keep", path), tuple(map(ActionTree, parts)))


def _unseen(view: View, path: str) -> list[Action]:
    """What a file may hold beyond that, as actions with the target `?`. Those that no rule could meet are spared."""
    found = []
    if view.snapshot.is_submodule(path):
        found.append(Action("keep", UNKNOWN, file=path))
    gaps = []
    if view.speaks_of("import"):
        gaps = view.graph.gaps(path)
    elif scanner_of(path):
        gaps = [gap for gap in view.graph.gaps(path) if gap.cause == "unread"]
    found += dict.fromkeys(Action("import", UNKNOWN, gap.flags, path, gap.line) for gap in gaps)
    return found


def keeps(view: View, paths: Iterable[str]) -> list[ActionTree]:
    judged = [path for path in paths if view.judges(path)]
    view.graph.scan(judged)
    return [keep(view, path) for path in progress.through("Resolving imports", judged)]


def keeps_without_imports(view: View, paths: Iterable[str]) -> list[ActionTree]:
    found = []
    for path in filter(view.judges, paths):
        if view.snapshot.is_submodule(path):
            found.append(keep(view, path))
        else:
            found.append(ActionTree(Action("keep", path)))
    return found


def meets_imports_only_in_chains(policy: Policy) -> bool:
    """Then no import need be an action, and only the files that a chain passes through are read."""
    if not any(rule.id == _DEFAULT_RULE and rule.status == "active" for rule in policy.rules):
        return False
    rules = [rule for rule in policy.rules_in_force() if rule.id != _DEFAULT_RULE]
    if any("import" in rule.kinds for rule in rules):
        return False
    return any(fact.reads == "import-chains" for rule in rules for fact in policy.facts_read_by(rule))


def write(context: FactContext, path: str, flags: tuple[str, ...] = ()) -> ActionTree:
    """`context` holds the new content."""
    change = context.change
    parts = []
    if context.view.judges(path):
        parts.append(keep(context.view, path))
        if change and (manifest_reader(path) or "add-dependency" in context.kinds_in_play):
            parts += dependencies.added(change, path)
    if change and change.written.get(path):
        flags = (*flags, "new")
    tree = ActionTree(Action("write", path, flags), tuple(parts))
    if deferral := context.view.deferral(path):
        return tree._replace(unseen=Doubt(str(deferral), Weight.LATER, path))
    return tree


def with_deleted_files(context: FactContext) -> FactContext:
    """A rule about deleting a file must be able to read that file."""
    change = context.change
    if not change or not change.deleted:
        return context
    return context.on(Edited(context.snapshot, dict.fromkeys(change.deleted, change.before)))


def edits(context: FactContext, change: Change) -> list[ActionTree]:
    """What a diff does."""
    context.view.graph.scan(filter(context.view.judges, change.written))
    found = [write(context, path) for path in change.written]
    deleting = with_deleted_files(context)
    found += [ActionTree(Action("delete", path), context=deleting) for path in change.deleted]
    return sorted(found, key=lambda tree: tree.action.target)
