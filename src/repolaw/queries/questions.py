"""A question as it is typed to `why` or `check`, to an action."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from repolaw.actions import files
from repolaw.facts.scene import Scene
from repolaw.model.actions import KINDS, OWN_KIND, UNKNOWN, Action
from repolaw.model.errors import RepolawError, suggest
from repolaw.repo.changes import Change
from repolaw.repo.snapshots import Edited, relative


class Question(NamedTuple):
    kind: str
    target: str = ""
    file: str = ""
    content: bytes | None = None
    flags: tuple[str, ...] = ()
    folder: str = ""  # what its paths are relative to; the root if empty


class UnknownError(Exception):
    """The question is outside the domain, which must never look like a gap in the rules."""

    def __init__(self, action: Action, reason: str, help: str) -> None:
        self.action = action
        self.help = f"{reason}; {help}" if help else reason


def located(scene: Scene, path: str, folder: str = "") -> str:
    """Tried from `folder`, then from the root, so that a path copied from a report works anywhere."""
    if path.startswith("pkg:") or path == UNKNOWN:
        return path
    root = scene.snapshot.root
    choices = []
    for start in (folder or root, root):
        full = os.path.abspath(os.path.join(start, os.path.expanduser(path)))
        inside = relative(root, full)
        real = os.path.join(os.path.realpath(os.path.dirname(full)), os.path.basename(full))
        choices.append(relative(root, real) if inside.startswith("/") else inside)
    return next(filter(scene.snapshot.exists, choices), choices[0])


def existing(scene: Scene, action: Action, path: str) -> str:
    if path != UNKNOWN and not path.startswith("pkg:") and not scene.snapshot.exists(path):
        name = path.rpartition("/")[2]
        files = [each for each in scene.snapshot.files if each.endswith(name)] or list(scene.snapshot.files)[:5000]
        otherwise = "give --content to ask about a new file" * (action.kind == "write") or "check the spelling"
        raise UnknownError(action, f"{path} does not exist", suggest(path, files, otherwise))
    return path


def implied(flags: Sequence[str]) -> tuple[str, ...]:
    """A push with a lease is forced too."""
    return tuple(dict.fromkeys([*flags, *["forced"] * ("with-lease" in flags)]))


def check_flags(kind: str, flags: Sequence[str]) -> None:
    for flag in flags if kind in KINDS else ():
        if flag not in KINDS[kind].flags:
            raise RepolawError(f"`{flag}` is not a flag of {kind}", suggest(flag, KINDS[kind].flags, ""))


def action_of(scene: Scene, question: Question) -> Action:
    kind, target = "shell" if question.kind == "run" else question.kind, question.target
    flags = implied(question.flags)
    action = Action(kind, target, flags, question.file)
    if kind not in (kinds := (*KINDS, *scene.policy.kinds)):
        raise UnknownError(action, f"`{kind}` is not a kind of action", suggest(kind, kinds))
    check_flags(kind, flags)
    if question.content is not None and kind not in ("write", "keep"):
        raise RepolawError(f"--content means nothing to {kind}", "it goes with `write` and `keep`")
    if kind == "repo":
        return files.REPO
    if not target and kind not in ("commit", "finish"):
        raise RepolawError(
            f"`{kind}` needs a target", f"write `repolaw why {kind} {'FILE ' * (kind == 'import')}TARGET`"
        )
    if kind == "shell":
        from repolaw.actions import commands
        from repolaw.actions.shell.line import follow

        return commands.shell(scene, follow(target, question.folder or scene.snapshot.root))
    if kind == "finish":
        from repolaw.session import turns

        return turns.finish(scene)
    if kind == "add-dependency":
        return action._replace(target=target if target == UNKNOWN else "pkg:" + target.removeprefix("pkg:"))
    if KINDS.get(kind, OWN_KIND).target != "path" or (kind == "discard" and "stash" in target):
        return action
    action = action._replace(target=located(scene, target, question.folder))
    if action.target == UNKNOWN and kind != "import":
        return action._replace(flags=(*flags, *["direct"] * ("direct" in KINDS[kind].flags)))
    if question.content is None:
        existing(scene, action, action.target)
    return _import(scene, action, question) if kind == "import" else _on_file(scene, action, question.content)


def _import(scene: Scene, action: Action, question: Question) -> Action:
    if not question.file:
        raise RepolawError("`import` needs the importer too", "write `repolaw why import FILE TARGET`")
    file = existing(scene, action, located(scene, question.file, question.folder))
    target = action.target + "/" * scene.snapshot.is_folder(action.target)
    if scene.snapshot.is_file(package := f"{target}__init__.py") and target.endswith("/"):
        target = package
    real = next((found for found in scene.view.graph.of(file) if found.target == target), None)
    return Action("import", target, action.flags or (real.flags if real else ()), file, real.line if real else 0)


def _on_file(scene: Scene, action: Action, content: bytes | None) -> Action:
    kind, path, snapshot = action.kind, action.target, scene.snapshot
    if kind in ("write", "keep") and snapshot.is_folder(path):
        raise UnknownError(action, f"{path} is a folder", "name a file, or run `repolaw check` on the folder")
    if kind == "discard":
        return action
    if kind != "keep":
        action = action._replace(flags=(*action.flags, "direct"))
    if kind == "keep":
        view = scene.view if content is None else scene.view.on(Edited(snapshot, {path: content}))
        return files.keep(view, path)._replace(scene=scene._replace(view=view))
    if kind == "write" and content is None:
        scene = scene.after(Change.of(snapshot, snapshot, [path]))
        return files.write(scene, path, action.flags)._replace(scene=scene)
    from repolaw.actions.effects import Effect
    from repolaw.actions.proposals import Proposal

    # The hook's own way. A link is judged under two names, and here the second is a part of the first.
    effect = Effect(kind, os.path.join(snapshot.root, path), action.flags, content)
    first, *others = Proposal(scene).actions(scene, [effect])
    return first._replace(parts=(*first.parts, *others))
