"""Effects to actions under one root. Each is applied in memory, so that the next one sees its result."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from repolaw.actions import dependencies, files
from repolaw.actions.effects import Effect
from repolaw.facts.scene import Scene
from repolaw.model import limits, patterns
from repolaw.model.actions import UNKNOWN, Action
from repolaw.model.errors import DeferredError, UndecidedError
from repolaw.model.locations import BUILD_OUTPUT, TOOL_FOLDERS
from repolaw.repo.changes import Change
from repolaw.repo.snapshots import Content, Edited, Snapshot, relative

ON_PATHS = ("write", "delete", "read", "discard")
_UNSEEN = DeferredError("what a command writes is judged at the end of the turn, or at the commit")


def names_of(root: str, effect: Effect) -> list[str]:
    """A link is judged under its own name and under the name of what it leads to."""
    path = effect.target
    if path == UNKNOWN:
        return [path]
    beside = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    written, *real = (
        relative(root, each) for each in (path, beside, *[os.path.realpath(path)] * (effect.kind != "delete"))
    )
    is_elsewhere = written.startswith("/") and not real[0].startswith("/")  # it came in through a link to the root
    return list(dict.fromkeys([*[written] * (not is_elsewhere), *real]))


class Proposal:
    def __init__(self, scene: Scene) -> None:
        self.start = scene.snapshot
        self.root = scene.snapshot.root
        self.edits: dict[str, Content] = {}
        self.origins: dict[str, str] = {}  # for a file that was moved here, where it came from
        self.gone: dict[str, Content] = {}

    @property
    def now(self) -> Snapshot:
        return Edited(self.start, dict(self.edits)) if self.edits else self.start

    def read(self, path: str) -> bytes | None:
        """Outside the root, only what this proposal itself wrote is known."""
        name = relative(self.root, os.path.realpath(path))
        if name.startswith("/") and name not in self.edits:
            raise _UNSEEN
        edit = self.gone.get(name, self.edits.get(name, self.start))
        snapshot = Edited(self.start, {name: edit})
        return snapshot.raw(name) if name.startswith("/") else snapshot.read(name)

    def _content(self, effect: Effect) -> Content:
        try:
            if isinstance(effect.content, str):
                return _UNSEEN if (copied := self.read(effect.content)) is None else copied
            if callable(effect.content):
                return effect.content(self.read)
            return _UNSEEN if effect.content is None else effect.content
        except UndecidedError as error:
            return error

    def actions(self, scene: Scene, effects: Sequence[Effect]) -> list[Action]:
        """The effects of one call on files. They are judged together, as one change."""
        self.gone = {}
        planned = [
            (each, name, self._below(scene, each, name)) for each in effects for name in names_of(self.root, each)
        ]
        touched = []
        singles = [pair for each, path, below in planned for pair in ([(each, path)] if below is None else below)]
        for effect, name in singles:
            if effect.kind in ("write", "delete") and name != UNKNOWN and "folder" not in effect.flags:
                content = self._content(effect) if effect.kind == "write" else None
                if effect.kind == "delete":
                    self.gone.setdefault(name, self.edits.get(name, self.start))
                elif effect.source and (origin := relative(self.root, os.path.realpath(effect.source))) in self.gone:
                    self.origins[name] = origin
                self.edits[name] = content
                touched.append(name)
        if touched:
            change = Change.of(self.start, self.now, touched)
            change.renamed.update({new: old for new, old in self.origins.items() if new in change.written})
            scene = scene.after(change)
        scenes = {"delete": files.for_deletions(scene)}
        return [self._action(scene, *entry)._replace(scene=scenes.get(entry[0].kind, scene)) for entry in planned]

    def _action(self, scene: Scene, effect: Effect, name: str, below: list[tuple[Effect, str]] | None = None) -> Action:
        if below is not None:
            how = ("partial",) if effect.only is not None else ("expanded",) if below else ()
            flags = (*effect.flags, "folder", *how * (effect.kind == "delete"))
            return Action(
                effect.kind,
                name,
                tuple(dict.fromkeys(flags)),
                parts=tuple(self._action(scene, *pair) for pair in below),
            )
        if effect.kind != "write" or name == UNKNOWN or "folder" in effect.flags:
            return Action(effect.kind, name, effect.flags)
        if isinstance(self.edits.get(name), DeferredError) and scene.view.judges(name):
            scene.view.later[name] = str(self.edits[name])
        return files.write(scene, name, effect.flags)

    def _below(self, scene: Scene, effect: Effect, name: str) -> list[tuple[Effect, str]] | None:
        """For a folder that is deleted or copied, the same effect on the files in it. None for a file."""
        source = effect.content if effect.kind == "write" and "folder" in effect.flags else effect.target
        if effect.kind not in ("write", "delete") or not isinstance(source, str) or source == UNKNOWN:
            return None
        inside = relative(self.root, source) if effect.kind == "write" else name
        if not self.now.is_folder(inside) or (
            effect.only is None and effect.kind == "delete" and os.path.islink(source)
        ):
            return None
        if effect.kind == "write" and "folder" not in effect.flags and effect.only is None:
            return []
        top = os.path.join(self.root, inside)
        if inside.startswith("/") and (self.root + "/").startswith(inside.rstrip("/") + "/"):
            top = self.root  # a folder above the root takes the whole root with it
        elif inside.startswith("/") and name.startswith("/"):
            return []
        flags = tuple(flag for flag in effect.flags if flag != "folder")
        found: list[tuple[Effect, str]] = []
        for path in self._guarded(scene, effect.only if effect.only is not None else [top]):
            if len(found) >= limits.FILES_PER_FOLDER:
                return [*found, (Effect(effect.kind, UNKNOWN, flags), UNKNOWN)]
            copied = "folder" in effect.flags
            goal = os.path.join(self.root, name, os.path.relpath(path, top)) if copied else path
            found.append((Effect(effect.kind, goal, flags, path if copied else None), relative(self.root, goal)))
        return found

    def _guarded(self, scene: Scene, tops: list[str]) -> Iterator[str]:
        """The files below. Ignored build output is left out unless the policy names it, and so are tools' folders."""
        named = scene.policy.named_patterns()
        for top in map(os.path.normpath, tops):
            made = (os.path.join(self.root, path) for path, edit in self.edits.items() if edit is not None)
            yield from (path for path in made if path.startswith(top + "/") and not os.path.lexists(path))
            todo = [(top, False)]
            while todo:
                path, is_output = todo.pop()
                name = relative(self.root, path)
                if os.path.isdir(path) and not os.path.islink(path):
                    is_tool = bool(re.search(TOOL_FOLDERS, name + "/"))
                    is_output = is_output or (
                        bool(is_tool or re.search(BUILD_OUTPUT, name + "/")) and scene.view.ignores(name)
                    )
                    if not (is_tool and is_output) and not name.endswith((".git/objects", ".git/logs")):
                        with suppress(OSError):
                            todo += [
                                (os.path.join(path, each), is_output) for each in sorted(os.listdir(path), reverse=True)
                            ]
                elif self.edits.get(name, b"") is not None and (not is_output or patterns.winner(named, [name])):
                    yield path

    def dependency(self, effect: Effect) -> list[Action]:
        """Installing what the manifest already declares adds nothing."""
        manifest = relative(self.root, effect.detail) if isinstance(effect.detail, str) else ""
        if manifest.startswith("/"):
            return []
        with suppress(UndecidedError):
            known = dependencies.declared(self.start, manifest) if manifest else set()
            name = effect.target.removeprefix("pkg:")
            if name in known or (manifest.endswith("go.mod") and any(name.startswith(each + "/") for each in known)):
                return []
        return [Action("add-dependency", effect.target, file=manifest)]
