"""A question as it is typed to `why` or `check`, to an action."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from repolaw.actions import files
from repolaw.actions.tree import ActionTree
from repolaw.facts.context import FactContext
from repolaw.languages.registry import WITH_IMPORTS
from repolaw.model.actions import KINDS, Action, NamedKind, target_shape
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rulings import Ruling
from repolaw.model.targets import Target, as_package
from repolaw.repo.changes import Change
from repolaw.repo.snapshots import Edited, relative

_MOST_FILES_TO_SUGGEST_FROM = 5000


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
        self.help = "; ".join(filter(None, [reason, help]))
        self.ruling = Ruling(action, "unknown", "unknown", help=self.help)


def locate(context: FactContext, path: str, folder: str = "") -> str:
    """Tried from `folder`, then from the root, so that a path copied from a report works anywhere."""
    if not Target.parse(path).is_path:
        return path
    root = context.snapshot.root
    path = context.environment.expand_user(path)
    choices = [_from_root(root, os.path.join(start, path)) for start in (folder or root, root)]
    return next(filter(context.snapshot.exists, choices), choices[0])


def _from_root(root: str, path: str) -> str:
    """The root may be reached through a link."""
    name = relative(root, path)
    if not Target.parse(name).is_outside:
        return name
    folder, last = os.path.split(os.path.normpath(path))
    return relative(root, os.path.join(os.path.realpath(folder), last))


def require_existing(context: FactContext, action: Action, path: str) -> None:
    if not Target.parse(path).is_path or context.snapshot.exists(path):
        return
    listed = list(context.snapshot.files)
    same_name = [each for each in listed if each.endswith(os.path.basename(path))]
    otherwise = "check the spelling"
    if action.kind == "write":
        otherwise = "give --content to ask about a new file"
    hint = suggest(path, same_name or listed[:_MOST_FILES_TO_SUGGEST_FROM], otherwise)
    raise UnknownError(action, f"{path} does not exist", hint)


def with_implied(flags: Sequence[str]) -> tuple[str, ...]:
    """A push with a lease is forced too."""
    if "with-lease" in flags:
        flags = [*flags, "forced"]
    return tuple(dict.fromkeys(flags))


def check_flags(kind: str, flags: Sequence[str]) -> None:
    """A team's own kinds take any flag."""
    for flag in flags:
        if kind in KINDS and flag not in KINDS[kind].flags:
            raise RepolawError(f"`{flag}` is not a flag of {kind}", suggest(flag, KINDS[kind].flags, ""))


def names_a_path(kind: str, target: str) -> bool:
    return target_shape(kind) == "path" and not (kind == "discard" and "stash" in target)


def action_for(context: FactContext, question: Question) -> ActionTree:
    action = _checked(context, question)
    if action.kind == "repo":
        return files.REPO
    if action.kind == "shell":
        from repolaw.actions import commands
        from repolaw.actions.shell.line import follow

        folder = question.folder or context.snapshot.root
        line = follow(action.target, folder, context.environment, context.view.catalog)
        return commands.shell(context, line)
    if action.kind == "finish":
        from repolaw.actions import turns

        return turns.finish(context)
    if action.kind == "add-dependency" and not action.has_unknown_target:
        return ActionTree(action._replace(target=as_package(action.target)))
    if not names_a_path(action.kind, action.target):
        return ActionTree(action)
    return _on_a_path(context, action._replace(target=locate(context, action.target, question.folder)), question)


def _checked(context: FactContext, question: Question) -> Action:
    kind = "shell" if question.kind == "run" else question.kind
    action = Action(NamedKind(kind), question.target, with_implied(question.flags), question.file)
    kinds = (*KINDS, *context.policy.kinds)
    if kind not in kinds:
        raise UnknownError(action, f"`{kind}` is not a kind of action", suggest(kind, kinds))
    check_flags(kind, action.flags)
    if question.content is not None and kind not in ("write", "keep"):
        raise RepolawError(f"--content cannot be used with {kind}", "it is only for `write` and `keep`")
    if not action.target and kind not in ("repo", "commit", "finish"):
        arguments = "FILE TARGET" if kind == "import" else "TARGET"
        raise RepolawError(f"`{kind}` needs a target", f"write `repolaw why {kind} {arguments}`")
    return action


def _on_a_path(context: FactContext, action: Action, question: Question) -> ActionTree:
    if question.content is None:
        require_existing(context, action, action.target)
    if action.kind == "import":
        return ActionTree(_import(context, action, question))
    direct = action
    if "direct" in KINDS[action.kind].flags:
        direct = action._replace(flags=(*action.flags, "direct"))
    if action.has_unknown_target or action.kind == "discard":
        return ActionTree(direct)
    if action.kind in ("write", "keep") and context.snapshot.is_folder(action.target):
        raise UnknownError(action, f"{action.target} is a folder", "name a file, or run `repolaw check` on the folder")
    return _on_a_file(context, direct, question.content)


def _import(context: FactContext, action: Action, question: Question) -> Action:
    """With the line and the flags of the real import, if the file has it."""
    if not question.file:
        raise RepolawError("`import` needs the importer too", "write `repolaw why import FILE TARGET`")
    file = locate(context, question.file, question.folder)
    require_existing(context, action, file)
    target = _as_imported(context, action.target)
    for real in context.view.graph.imports(file):
        if target == real.target or target in real.full_names:
            return real.action(file)._replace(flags=action.flags or real.flags)
    return Action("import", target, action.flags, file)


def _as_imported(context: FactContext, path: str) -> str:
    """A folder is imported as the file that stands for it, if it has one."""
    if not context.snapshot.is_folder(path):
        return path
    for language in WITH_IMPORTS:
        if language.folder_file and context.snapshot.is_file(file := f"{path}/{language.folder_file}"):
            return file
    return Target.folder(path).text


def _on_a_file(context: FactContext, action: Action, content: bytes | None) -> ActionTree:
    snapshot = context.snapshot
    path = action.target
    if action.kind == "keep":
        if content is not None:
            context = context.on(Edited(snapshot, {path: content}))
        return files.keep(context.view, path).in_context(context)
    if action.kind == "write" and content is None:
        context = context.after(Change.to_paths(snapshot, snapshot, [path]))
        return files.write(context, path, action.flags).in_context(context)

    from repolaw.actions.effects import Effect
    from repolaw.actions.proposals import Proposal

    # The hook's own way. A link is judged under two names, and here the second is a part of the first.
    effect = Effect(action.kind, os.path.join(snapshot.root, path), action.flags, content)
    first, *others = Proposal(snapshot).actions(context, [effect])
    return first.with_parts(*others)
