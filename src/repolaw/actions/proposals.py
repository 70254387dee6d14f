"""Effects to actions under one root. Each is applied in memory, so that the next one sees its result."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from repolaw.actions import dependencies, files
from repolaw.actions.effects import Effect, names_of
from repolaw.actions.tree import ActionTree
from repolaw.facts.context import FactContext
from repolaw.model import limits
from repolaw.model.actions import Action, NamedKind
from repolaw.model.errors import DeferredError, UndecidedError
from repolaw.model.targets import UNKNOWN, Target, is_within
from repolaw.repo.changes import Change
from repolaw.repo.snapshots import Content, Edited, Snapshot, relative

_UNSEEN = DeferredError("what a command writes is judged at the end of the turn, or at the commit")


class _Named(NamedTuple):
    """An effect, and its path as the policy names it."""

    effect: Effect
    name: str
    below: "list[_Named] | None" = None  # for a folder that is deleted or copied: the same effect on its files


def plain_action(effect: Effect, target: str) -> Action:
    return Action(NamedKind(effect.kind), target, effect.flags)


class Proposal:
    def __init__(self, start: Snapshot) -> None:
        self.start = start
        self.root = start.root
        self.edits: dict[str, Content] = {}
        self.origins: dict[str, str] = {}  # for a file that was moved here, where it came from
        self._gone: dict[str, Content] = {}  # what the present call has deleted, which a move still reads

    @property
    def now(self) -> Snapshot:
        if self.edits:
            return Edited(self.start, dict(self.edits))
        return self.start

    def read(self, path: str) -> bytes | None:
        """Outside the root, only what this proposal itself wrote is known."""
        name = self._real_name(path)
        edit = self._gone.get(name, self.edits.get(name, self.start))
        snapshot = Edited(self.start, {name: edit})
        if not Target.parse(name).is_outside:
            return snapshot.read(name)
        if name not in self.edits:
            raise _UNSEEN
        return snapshot.raw(name)

    def actions(self, context: FactContext, effects: Sequence[Effect]) -> list[ActionTree]:
        """The effects of one call on files. They are judged together, as one change."""
        self._gone = {}
        named = []
        for effect in effects:
            for name in names_of(self.root, effect):
                named.append(_Named(effect, name, self._below(context, effect, name)))
        if touched := self._apply_all(named):
            context = context.after(Change.to_paths(self.start, self.now, touched, dict(self.origins)))
        deleting = files.with_deleted_files(context)
        trees = []
        for each in named:
            own = deleting if each.effect.kind == "delete" else context
            trees.append(self._tree(context, each).in_context(own))
        return trees

    def dependency(self, effect: Effect) -> list[ActionTree]:
        """Installing what the manifest already declares adds nothing."""
        manifest = ""
        if isinstance(effect.detail, str):
            manifest = relative(self.root, effect.detail)
        if Target.parse(manifest).is_outside:
            return []
        if dependencies.is_declared(self.start, manifest, Target.parse(effect.target).name):
            return []
        return [ActionTree(Action("add-dependency", effect.target, file=manifest))]

    def _real_name(self, path: str) -> str:
        return relative(self.root, os.path.realpath(path))

    def _apply_all(self, named: list[_Named]) -> list[str]:
        """Returns the files that were written or deleted."""
        touched = []
        for each in named:
            if each.below is not None:
                touched += self._apply_all(each.below)
            elif each.effect.kind in ("write", "delete") and each.name != UNKNOWN and "folder" not in each.effect.flags:
                self._apply(each.effect, each.name)
                touched.append(each.name)
        return touched

    def _apply(self, effect: Effect, name: str) -> None:
        if effect.kind == "delete":
            self._gone.setdefault(name, self.edits.get(name, self.start))
            self.edits[name] = None
            return
        self.edits[name] = self._content(effect)
        if effect.source and (origin := self._real_name(effect.source)) in self._gone:
            self.origins[name] = origin

    def _content(self, effect: Effect) -> Content:
        content = effect.content
        try:
            if isinstance(content, str):
                content = self.read(content)
            elif callable(content):
                content = content(self.read)
        except UndecidedError as error:
            return error
        if content is None:
            return _UNSEEN
        return content

    def _tree(self, context: FactContext, named: _Named) -> ActionTree:
        effect, name, below = named
        if below is not None:
            action = plain_action(effect, name)._replace(flags=_folder_flags(effect, below))
            return ActionTree(action, tuple(self._tree(context, each) for each in below))
        if effect.kind == "write" and name != UNKNOWN and "folder" not in effect.flags:
            return files.write(context, name, effect.flags)
        return ActionTree(plain_action(effect, name))

    def _below(self, context: FactContext, effect: Effect, name: str) -> list[_Named] | None:
        """For a folder that is deleted, copied or written into, the same effect on its files. None for a file."""
        folder = self._folder_of(effect, name)
        if folder is None:
            return None
        if effect.kind == "write" and "folder" not in effect.flags and effect.only is None:
            return []
        if not Target.parse(folder).is_outside:
            return self._on_each_file(context, effect, name, os.path.join(self.root, folder))
        if is_within(self.root, folder):  # a folder above the root takes the whole root with it
            return self._on_each_file(context, effect, name, self.root)
        if Target.parse(name).is_outside:
            return []
        return self._on_each_file(context, effect, name, folder)

    def _folder_of(self, effect: Effect, name: str) -> str | None:
        """The folder whose files an effect reaches: its target, or for a copy its source."""
        if effect.kind == "delete":
            if name == UNKNOWN or (effect.only is None and os.path.islink(effect.target)):
                return None
            folder = name
        elif effect.kind == "write":
            source = effect.content if "folder" in effect.flags else effect.target
            if not isinstance(source, str) or source == UNKNOWN:
                return None
            folder = relative(self.root, source)
        else:
            return None
        if self.now.is_folder(folder):
            return folder
        return None

    def _on_each_file(self, context: FactContext, effect: Effect, name: str, top: str) -> list[_Named]:
        from repolaw.actions.folders import files_below

        single = Effect(effect.kind, UNKNOWN, tuple(flag for flag in effect.flags if flag != "folder"))
        tops = [top] if effect.only is None else effect.only
        found: list[_Named] = []
        for path in files_below(context.view, self.edits, tops):
            if len(found) >= limits.FILES_PER_FOLDER:
                return [*found, _Named(single, UNKNOWN)]
            each = single._replace(target=path)
            if "folder" in effect.flags:
                copy = os.path.join(self.root, name, os.path.relpath(path, top))
                each = single._replace(target=copy, content=path)
            found.append(_Named(each, relative(self.root, each.target)))
        return found


def _folder_flags(effect: Effect, below: list[_Named]) -> tuple[str, ...]:
    flags = [*effect.flags, "folder"]
    if effect.kind == "delete" and effect.only is not None:
        flags.append("partial")
    elif effect.kind == "delete" and below:
        flags.append("expanded")
    return tuple(dict.fromkeys(flags))
