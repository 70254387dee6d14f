"""An example is a question with its own files and facts. It is judged in a temporary folder that holds only those."""

import os
import tempfile
from collections.abc import Iterator
from functools import partial
from typing import cast

from repolaw.actions import history
from repolaw.actions.shell.line import follow
from repolaw.actions.tree import ActionTree
from repolaw.evaluate.judging import judge
from repolaw.evaluate.request import Request
from repolaw.facts.context import FactContext, Stage, SuppliedFact
from repolaw.model import team_paths
from repolaw.model.actions import CHANGE_KINDS, Action, NamedKind, target_shape
from repolaw.model.rules import Example, Instruction, InstructionVerb
from repolaw.model.rulings import Coverage, Report, Ruling
from repolaw.queries import library, questions
from repolaw.queries.workspace import Workspace
from repolaw.repo.changes import Change
from repolaw.repo.git import STAGED, Commit
from repolaw.repo.snapshots import Edited
from repolaw.repo.work_tree import WorkTree
from repolaw.store.journal import Deed, Entry

_DONE_TO_A_FILE = ("read", "edited", "created")


def judge_example(workspace: Workspace, example: Example, team: str = "", *, uses_baseline: bool = False) -> Report:
    """A team's example has its paths from the team's folder, and runs its commands there."""
    example = from_root(example, team)
    kind, _, target = example.action.partition(" ")
    with tempfile.TemporaryDirectory() as folder:
        os.makedirs(os.path.join(folder, team), exist_ok=True)
        _write_files(folder, example.files)
        context = _context(workspace, example, kind, folder, team)
        if kind == "consult":
            return _consult(workspace, context, example, target)
        tree = _action(context, example, kind, target.strip(), team)
        request = Request(workspace.program, [tree], context, _instructions(example, tree.action))
        request = request._replace(passed_over=workspace.passed_over)
        return judge(request._replace(uses_baseline=uses_baseline, families=("warn", "lower")), everything=True)


def from_root(example: Example, team: str) -> Example:
    """A team's example with its files as the root names them. A change with no file is one in the team's folder."""
    if not team:
        return example
    moved = partial(team_paths.from_root, team)
    kind, _, target = example.action.partition(" ")
    if kind == "import":
        file, _, imported = target.strip().rpartition(" ")
        target = f"{moved(file)} {moved(imported)}"
    elif target_shape(kind) == "path" and kind != "add-dependency":
        target = moved(target.strip())
    files = {moved(path): text for path, text in example.files.items()}
    before = example.before and {moved(path): text for path, text in example.before.items()}
    if kind in CHANGE_KINDS and not files and not before:
        files = {moved("file"): ""}
    journal = tuple((did, moved(what) if did in _DONE_TO_A_FILE else what) for did, what in example.journal)
    return example._replace(action=f"{kind} {target}", files=files, before=before, journal=journal)


def _write_files(folder: str, files: dict[str, str]) -> None:
    for path, text in files.items():
        full_path = os.path.join(folder, path)
        os.makedirs(os.path.dirname(full_path), exist_ok=True)
        with open(full_path, "wb") as file:
            file.write(text.encode())


def _context(workspace: Workspace, example: Example, kind: str, folder: str, team: str) -> FactContext:
    stage: Stage = "why"
    if kind == "merge":
        stage = "merge"
    snapshot = WorkTree(os.path.realpath(folder), None)
    context = workspace.context(stage, snapshot, example.given.get("actor"), example.facts)
    supplied = tuple(_supplied_from_root(context, each, team) for each in context.supplied)
    return context._replace(is_example=True, supplied=supplied, journal=tuple(_journal(context, example, team)))


def _supplied_from_root(context: FactContext, supplied: SuppliedFact, team: str) -> SuppliedFact:
    values = []
    for parameter, value in zip(context.policy.facts[supplied.fact].parameters, supplied.values, strict=False):
        if team and value and parameter.is_a_place:
            value = team_paths.from_root(team, str(value))
        elif value and parameter.type == "pattern":
            value = team_paths.pattern_from_root(team, str(value))
        values.append(value)
    return supplied._replace(values=tuple(values))


def _folder_of(context: FactContext, team: str) -> str:
    return os.path.normpath(os.path.join(context.snapshot.root, team))


def _journal(context: FactContext, example: Example, team: str) -> Iterator[Entry]:
    """A command is taken apart as it is at the hook, so that `CI=1 npx prettier` has run `prettier`."""
    for did, what in example.journal:
        if did in ("ran", "failed"):
            root = context.snapshot.root
            line = follow(what, _folder_of(context, team), context.environment, context.view.catalog)
            yield from (Entry(cast(Deed, did), call.spelt, call.folder_from(root)) for call in line.calls)
        else:
            yield Entry(cast(Deed, did), [what])


def _instructions(example: Example, action: Action) -> list[Instruction]:
    if "instructed" not in example.given:
        return []
    verb = cast(InstructionVerb, example.given["instructed"])
    return [Instruction("instruction", verb, action.kind, action.target, example.flags, expires=0)]


def _consult(workspace: Workspace, context: FactContext, example: Example, text: str) -> Report:
    situation = library.Situation(
        text,
        domain=example.given.get("domain"),
        audience=example.given.get("audience"),
        yes=example.given.get("yes", "").splitlines(),
    )
    consultation = library.consult(workspace.program, context, situation)
    verdict = consultation.verdict
    ruling = Ruling(Action("consult", text), verdict, verdict, circle=consultation.circle)
    return Report(verdict, {}, (ruling,), Coverage())


def _action(context: FactContext, example: Example, kind: str, target: str, team: str) -> ActionTree:
    if kind in CHANGE_KINDS:
        return _change_action(context, example, kind, target)
    file = ""
    if kind == "import":
        file, _, target = target.rpartition(" ")
    content = None
    if "content" in example.given:
        content = example.given["content"].encode()
    folder = ""
    if kind in ("shell", "run"):
        folder = _folder_of(context, team)
    question = questions.Question(kind, target, file, content, example.flags, folder)
    return questions.action_for(context, question)


def _change_action(context: FactContext, example: Example, kind: str, target: str) -> ActionTree:
    questions.check_flags(kind, example.flags)
    change = _change(context, example)
    message = example.given.get("message")
    if kind == "commit":
        commit = _commit(target or STAGED, message)
        return history.whole_commit(context, commit, change, example.flags)

    commits: tuple[Commit, ...] = ()
    commit_actions: tuple[ActionTree, ...] = ()
    if message is not None:
        commit = _commit("0" * 40, message)
        commits = (commit,)
        flags = ("pushed",) if kind == "push" else ()
        commit_actions = (history.bare_commit(context, commit, change, flags),)
    context = context.after(change)._replace(commits=commits)
    if kind == "push":
        return ActionTree(Action("push", target, example.flags), commit_actions, context)
    action = Action(NamedKind(kind), target or ".", example.flags)
    return history.whole_change(action, context).with_parts(*commit_actions)


def _change(context: FactContext, example: Example) -> Change:
    """The change from the example's `before` to its `files`, which the context holds."""
    before = example.before or {}
    old_contents: dict[str, bytes | None] = {}
    for path in {*before, *example.files}:
        if path not in before:
            old_contents[path] = None
        elif before[path] != example.files.get(path):
            old_contents[path] = before[path].encode()
    old_snapshot = Edited(context.snapshot, dict(old_contents))
    return Change.to_paths(old_snapshot, context.snapshot, old_contents)


def _commit(hash: str, message: str | None) -> Commit:
    return Commit(hash, (), "Author", "author@example.com", message)
