"""The dependencies that a manifest declares, and those that a change adds."""

import re
from contextlib import suppress

from repolaw.actions.tree import ActionTree
from repolaw.languages.registry import manifest_reader, unread_manifest_owner
from repolaw.model.actions import Action
from repolaw.model.doubts import Doubt, Weight
from repolaw.model.errors import DeferredError, UndecidedError
from repolaw.model.targets import UNKNOWN, Target
from repolaw.model.values import decode
from repolaw.repo.changes import Change
from repolaw.repo.snapshots import Snapshot


def declared(snapshot: Snapshot, path: str) -> set[str]:
    """Nothing, for a file that is no manifest that can be read."""
    if language := manifest_reader(path):
        return set(filter(None, language.dependencies(snapshot, path)))
    return set()


def is_declared(snapshot: Snapshot, manifest: str, package: str) -> bool:
    language = manifest_reader(manifest)
    with suppress(UndecidedError):
        return language is not None and any(language.is_part_of(package, each) for each in declared(snapshot, manifest))
    return False


def added(change: Change, path: str) -> list[ActionTree]:
    if not manifest_reader(path):
        if _may_gain_unread(change, path):
            return [_anything(path, "the dependencies in this kind of manifest are not read")]
        return []
    before: set[str] = set()
    with suppress(UndecidedError):
        before = declared(change.before, change.old_name(path))
    try:
        names = sorted(declared(change.after, path) - before)
    except DeferredError:
        return []
    except UndecidedError as error:
        return [_anything(path, str(error))]
    lines = decode(change.after.read(path) or b"").split("\n")
    actions = [Action("add-dependency", Target.package(name).text, (), path, _line_of(name, lines)) for name in names]
    return list(map(ActionTree, actions))


def _anything(manifest: str, reason: str) -> ActionTree:
    """A manifest that cannot be read may have gained anything."""
    return ActionTree(Action("add-dependency", UNKNOWN, file=manifest), unseen=Doubt(reason, Weight.FIRM, manifest))


def _may_gain_unread(change: Change, path: str) -> bool:
    """A manifest that has no reader may have gained a dependency on any line that it gains."""
    language = unread_manifest_owner(path)
    if language is None:
        return False
    with suppress(UndecidedError):
        text = change.after.text(path) or ""
        return bool(change.lines(path).added) and language.may_declare_dependencies(path, text)
    return True


def _line_of(name: str, lines: list[str]) -> int:
    any_separators = re.escape(name).replace(r"\-", "[-_.]")
    spelling = re.compile(rf"(?<![\w-]){any_separators}(?![\w-])", re.IGNORECASE)
    for number, line in enumerate(lines, 1):
        if spelling.search(line):
            return number
    return 0
