"""A file, or a change to files, as actions."""

from collections.abc import Iterable

from repolaw.actions import dependencies, indirect_dependencies
from repolaw.actions.tree import ActionTree
from repolaw.facts.context import FactContext
from repolaw.facts.resolved import Import
from repolaw.facts.view import View
from repolaw.languages.registry import manifest_reader, scanner_of
from repolaw.model import progress
from repolaw.model.actions import Action
from repolaw.model.doubts import Doubt, Weight
from repolaw.model.targets import UNKNOWN
from repolaw.repo.changes import Change
from repolaw.repo.snapshots import Edited

REPO = ActionTree(Action("repo", "."))


def keep(view: View, path: str) -> ActionTree:
    """The file as it stands, with each of its imports as a part."""
    actions = parts(view, path, imports_of(view, path))
    return ActionTree(Action("keep", path), tuple(map(ActionTree, actions)))


def imports_of(view: View, path: str) -> list[Import]:
    if scanner_of(path):
        return view.graph.own(path).imports
    return []


def parts(view: View, path: str, imports: Iterable[Import]) -> list[Action]:
    """These imports of a file, and then what it may hold unseen, as actions with the target `?`."""
    found = [each.action(path) for each in imports]
    if view.snapshot.is_submodule(path):
        found.append(Action("keep", UNKNOWN, file=path))
    gaps = []
    if view.speaks_of("import"):
        gaps = view.graph.own(path).gaps
    elif scanner_of(path):
        gaps = [gap for gap in view.graph.own(path).gaps if gap.cause == "unread"]
    if gaps:
        found += dict.fromkeys(Action("import", UNKNOWN, gap.flags, path, gap.line) for gap in gaps)
    return found


def keeps(view: View, paths: Iterable[str]) -> list[ActionTree]:
    judged = [path for path in paths if view.judges(path)]
    view.graph.scan(judged)
    return [keep(view, path) for path in progress.through("Resolving imports", judged)]


def read_imports(view: View, paths: list[str]) -> None:
    """So that every gap in these files is reported, whether or not a rule could meet it."""
    view.graph.scan(paths)
    is_wanted = view.speaks_of("import")
    for path in progress.through("Resolving imports", paths):
        if is_wanted or scanner_of(path):
            view.graph.own(path)


def write(context: FactContext, path: str, flags: tuple[str, ...] = ()) -> ActionTree:
    """`context` holds the new content."""
    change = context.change
    parts = []
    if context.view.judges(path):
        parts.append(keep(context.view, path))
        if change and (manifest_reader(path, context.snapshot) or "add-dependency" in context.kinds_in_play):
            parts += dependencies.added(change, path)
            parts += indirect_dependencies.added(context, path)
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
