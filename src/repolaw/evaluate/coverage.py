"""What an evaluation did not see."""

from collections.abc import Iterable, Iterator

from repolaw.evaluate import idle_waivers
from repolaw.evaluate.evaluation import Evaluation
from repolaw.facts.context import FactContext
from repolaw.model.doubts import Weight
from repolaw.model.rules import FOLDER
from repolaw.model.rulings import Coverage, Note
from repolaw.model.targets import UNKNOWN, Target, ancestors, folder_of
from repolaw.solve.answer_set import Unseen
from repolaw.solve.numbering import ActionTable
from repolaw.solve.rulings import joined_reasons


def coverage(evaluation: Evaluation) -> Coverage:
    table = evaluation.table
    answers = evaluation.evidence.answers
    views = {context.view for context in table.contexts}
    kept = {action.target for action in table.actions if action.kind == "keep"} - {UNKNOWN}
    kept.update(evaluation.request.plain_files)

    owner_faults = set(_owner_faults(table))
    unread = [Note(reason, path) for view in views for path, reason in answers.unread(view).items()]
    unread += [Note(doubt.reason, doubt.path) for doubt in table.unseen.values() if doubt.weight != Weight.LATER]
    written_later = [Note(doubt.reason, doubt.path) for doubt in table.unseen.values() if doubt.weight == Weight.LATER]

    whole_parts = {*evaluation.request.left_out, *_other_repositories(evaluation), *owner_faults}
    told = {note.path for note in whole_parts}
    counted = [note for note in _gaps(evaluation, "left_out") if note.path not in told]
    return Coverage(
        files=len(kept),
        consulted=tuple(answers.consulted()),
        undecided=_sorted(_undecided(evaluation)),
        deferred=_sorted(_deferred(evaluation)) + _sorted(written_later),
        unread=_sorted([*unread, *owner_faults]),
        unresolved=_sorted(note for view in views for note in view.graph.unresolved() if note.path in kept),
        unused=_sorted(idle_waivers.notes(evaluation)),
        left_out=_sorted(whole_parts) + _sorted(counted),
        accepted=_sorted(_gaps(evaluation, "accepted")),
        faults=_policy_faults(evaluation.request.context),
    )


def _sorted(notes: Iterable[Note]) -> tuple[Note, ...]:
    return tuple(sorted(set(notes)))


def _undecided(evaluation: Evaluation) -> Iterator[Note]:
    answer_set = evaluation.answer_set
    for match in answer_set.unsure():
        if match in answer_set.shown(match.action, match.rule):
            action = evaluation.table.actions[match.action]
            reason = joined_reasons(evaluation.evidence.doubts_of(match))
            yield Note(reason, action.path, action.line, match.rule, action.target)


def _deferred(evaluation: Evaluation) -> Iterator[Note]:
    for number, rule, bits in evaluation.answer_set.unseen("left_for_later"):
        doubts = evaluation.evidence.doubts_behind(rule, number, bits)
        later = [doubt for doubt in doubts if doubt.weight == Weight.LATER]
        yield Note(joined_reasons(later or doubts), rule=rule)


def _gaps(evaluation: Evaluation, predicate: Unseen) -> Iterator[Note]:
    table = evaluation.table
    for number, rule, bits in evaluation.answer_set.unseen(predicate):
        if _is_asked_about(table, number):
            for doubt in evaluation.evidence.doubts_behind(rule, number, bits):
                yield Note(doubt.reason, doubt.path or table.actions[number].path, rule=rule)


def _is_asked_about(table: ActionTable, number: int) -> bool:
    """A change also judges files that it does not touch. Their old gaps are not reported."""
    action = table.actions[number]
    change = table.context(number).change
    return change is None or action.kind not in ("keep", "import") or action.path in change.written


def _owner_faults(table: ActionTable) -> Iterator[Note]:
    """The lines of CODEOWNERS that the forge skips or misreads, if anyone asked who owns a path."""
    for context in table.contexts:
        for view in (context.view, context.approvers_view):
            owners = view.owners_if_asked
            if owners and owners.faults:
                yield Note(owners.faults, owners.path)


def _other_repositories(evaluation: Evaluation) -> Iterator[Note]:
    """The submodules among the files, and the policies of their own that some of them lie under."""
    table = evaluation.table
    request = evaluation.request
    holders = (path.partition(f"/{FOLDER}/")[0] for path in request.plain_files if f"/{FOLDER}/" in path)
    folders = dict.fromkeys(holders, request.context.view)
    for number, action in enumerate(table.actions):
        if action.kind not in ("keep", "write", "delete", "read") or not _is_asked_about(table, number):
            continue
        context = table.context(number)
        target = Target.parse(action.target)
        if target.is_unknown and action.file:
            yield Note("it is a submodule, whose files are not read", action.file)
        elif context.stage != "agent" and not target.is_outside:
            folders[folder_of(action.target)] = context.view
    with_those_above = {above: view for folder, view in folders.items() for above in ancestors(folder) if above}
    for folder, view in with_those_above.items():
        nested = f"{folder}/{FOLDER}"
        if not view.snapshot.is_folder(nested) or not view.judges(f"{nested}/project.yaml"):
            continue
        if view.snapshot.children(nested, folders=False) or view.snapshot.children(nested, folders=True):
            yield Note(f"its rules were not loaded; run `repolaw -C {folder} check`, or list it under `ignore`", nested)


def _policy_faults(context: FactContext) -> tuple[Note, ...]:
    if context.stage in ("why", "agent"):
        return ()
    return tuple(Note(fault.message, fault.place.file, fault.place.line, fault.rule) for fault in context.policy.faults)
