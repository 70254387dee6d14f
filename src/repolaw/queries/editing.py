"""The files that are open in an editor, with their unsaved text."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from repolaw.actions import files
from repolaw.actions.tree import ActionTree
from repolaw.evaluate.request import Request
from repolaw.facts.context import FactContext
from repolaw.languages.registry import language_of
from repolaw.model.errors import UndecidedError
from repolaw.model.rules import VERBS, Rule
from repolaw.model.values import decode
from repolaw.queries.workspace import Workspace
from repolaw.repo.changes import Change
from repolaw.repo.git import IGNORED
from repolaw.repo.snapshots import Content, Edited, Snapshot, commit_or_empty

_OF_AN_EDIT = {"write", "add-dependency"}


def unsaved(disk: Snapshot, texts: Mapping[str, str]) -> dict[str, Content]:
    """Of these open files, those that the disk does not hold just so. A link's text is that of the file it leads to."""
    found: dict[str, Content] = {}
    for path, text in texts.items():
        content = text.encode(errors="replace")
        if disk.link(path) is None and _text_in(disk, path) != decode(content):
            found[path] = content
    return found


def request_for(workspace: Workspace, texts: Mapping[str, str], paths: Sequence[str]) -> Request:
    """A `keep` of each of `paths`, and a `write` if it is not as it was committed. `texts` has every open file."""
    saved = workspace.context("check")
    facts = [fact for rule in workspace.policy.rules_in_force() for fact in workspace.policy.facts_read_by(rule)]
    if any(fact.follows_imports for fact in facts):  # the list of files will be needed, and git can make it meanwhile
        saved.snapshot.list_ahead()
    listed = {path: text for path, text in texts.items() if not saved.view.is_ignored_by_git(path)}
    edits = unsaved(saved.snapshot, listed)
    context = saved
    if edits:
        context = saved.on(Edited(saved.snapshot, edits))

    paths = [path for path in paths if path in listed]
    trees = files.keeps(context.view, paths)
    if workspace.policy.speaks_of("repo"):
        trees.append(files.REPO)
    rules = [rule for rule in workspace.policy.rules_in_force() if _is_for_a_person(rule)]
    if about_edits := [rule for rule in rules if not _OF_AN_EDIT.isdisjoint(rule.kinds)]:
        trees += _writes(context, saved.snapshot, paths, edits, about_edits)
    passed_over = {rule.id for rule in workspace.policy.rules if _only_calls_a_person(rule)}
    return workspace.request(trees, context)._replace(passed_over=frozenset(passed_over))


def _is_for_a_person(rule: Rule) -> bool:
    return rule.verb in VERBS and rule.pack != "base"


def _only_calls_a_person(rule: Rule) -> bool:
    """The questions of the pack `base` ask that a person make the edit, and here one is making it."""
    return rule.pack == "base" and rule.verb == "ask"


def _writes(
    context: FactContext, disk: Snapshot, paths: Sequence[str], edits: Mapping[str, Content], rules: list[Rule]
) -> Iterator[ActionTree]:
    """Only unsaved text is known to be typed, and so `direct`. What is on the disk may come from a generator."""
    git = disk.git
    before = disk
    if git:
        before = commit_or_empty(git, git.resolve("HEAD"), is_one_of_many=True)
    written = [path for path in paths if path in edits or _text_in(before, path) != _text_in(disk, path)]
    if not written:
        return
    changed = {*written, *edits}
    if git and any(fact.reads == "change" for rule in rules for fact in context.policy.facts_read_by(rule)):
        changed.update(path for path, state in git.status().items() if state != IGNORED and not path.endswith("/"))
    context = context.after(Change.to_paths(before, context.snapshot, changed))
    for path in written:
        write = files.write(context, path, ("direct",) if path in edits else ())
        parts = tuple(part for part in write.parts if part.action.kind != "keep")  # here nothing is inherited
        yield write._replace(parts=parts).in_context(context)


def _text_in(snapshot: Snapshot, path: str) -> str | None:
    with suppress(UndecidedError):
        content = snapshot.read(path)
        if content is not None:
            return language_of(path).text(content)
    return None
