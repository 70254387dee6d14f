"""A check of the files as they stand. Only what has changed since the last one, or has something to tell, is judged."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from repolaw.actions import files
from repolaw.evaluate import surveys
from repolaw.evaluate.evaluation import Evaluation
from repolaw.evaluate.judging import evaluate, report_on
from repolaw.evaluate.request import Request
from repolaw.evaluate.screening import kinds_among, screened
from repolaw.evaluate.surveys import QUIET, Survey, Surveyor
from repolaw.facts.context import FactContext
from repolaw.model import actions, doubts, rules, rulings
from repolaw.model.rulings import Report
from repolaw.queries.workspace import Workspace
from repolaw.solve.answer_set import Unseen
from repolaw.store import tuples
from repolaw.store.reads import Reads

_TO_TELL = "!"
_REPORT_TYPES = tuples.types_in(vars(actions), vars(doubts), vars(rules), vars(rulings))


def check_some(workspace: Workspace, context: FactContext, paths: list[str], *, on_demand: bool) -> Report:
    request = _request(workspace.request([], context), paths, {}, on_demand=on_demand)
    return _report(evaluate(request), on_demand=on_demand)


def check_all(workspace: Workspace, context: FactContext, *, on_demand: bool, tells_unused: bool) -> Report:
    """With `on_demand`, a file is read only if a rule needs it, and so gaps that no rule could meet are not listed."""
    paths = list(context.snapshot.files)
    request = workspace.request([files.REPO], context)
    if not workspace.memory.cache.enabled:
        evaluation = evaluate(_request(request, paths, {}, on_demand=on_demand))
        return _report(evaluation, on_demand=on_demand, tells_unused=tells_unused)

    name = "check-on-demand" if on_demand else "check"
    given = (workspace.program.key, request.instructions, request.broken_quotes, request.quote_lines, tells_unused)
    key = surveys.key_for((*given, sorted(workspace.only)), context)
    surveyor = Surveyor(context)
    marks: dict[str, str] = {}
    if record := workspace.memory.recall(name, key):
        earlier = Survey.from_json(record["survey"])
        marks = surveyor.marks_that_stand(earlier)
        if _report_stands(surveyor, earlier, marks, Reads.from_json(record["report_reads"])):
            stored: Report = json.loads(record["report"], object_hook=tuples.reader(_REPORT_TYPES))
            return stored
        if record["judges_all"]:
            marks = {}

    evaluation = evaluate(_request(request._replace(context=surveyor.context), paths, marks, on_demand=on_demand))
    survey = surveyor.finish(dict.fromkeys(paths, QUIET))
    report = _report(evaluation, on_demand=on_demand, tells_unused=tells_unused)
    len(surveyor.snapshot.files)  # a new file is a new report
    if record := _record(evaluation, report, survey, surveyor.snapshot.reads):
        workspace.memory.keep(name, key, record)
    return report


def _request(request: Request, paths: Sequence[str], marks: dict[str, str], *, on_demand: bool) -> Request:
    view = request.context.view
    judged = list(filter(view.judges, paths))
    unknown = [path for path in judged if marks.get(path) != QUIET]
    if not on_demand:
        files.read_imports(view, unknown)
    trees = screened(request, unknown)
    singly = {tree.action.target for tree in trees}
    return request._replace(
        actions=[*request.actions, *trees],
        plain_files=[path for path in judged if path not in singly],
        plain_kinds=kinds_among(request, judged),
    )


def _report(evaluation: Evaluation, *, on_demand: bool, tells_unused: bool = False) -> Report:
    report = report_on(evaluation)
    if on_demand:
        report = report._replace(coverage=report.coverage._replace(unread=(), unresolved=(), is_on_demand=True))
    if tells_unused:
        return with_unused(report, evaluation)
    return report


def with_unused(report: Report, evaluation: Evaluation) -> Report:
    """With what in the policy matched nothing."""
    from repolaw.evaluate import unused

    return report.with_unused(unused.notes(evaluation))


def _report_stands(surveyor: Surveyor, earlier: Survey, marks: dict[str, str], report_reads: Reads) -> bool:
    if len(marks) < len(earlier.marks) or surveyor.changed_files(earlier.reads):
        return False
    apart = Surveyor(surveyor.unwatched)
    return apart.confirms(report_reads) and not apart.changed_files(report_reads)


def _record(evaluation: Evaluation, report: Report, survey: Survey, report_reads: Reads) -> dict[str, Any] | None:
    if not survey.reads.is_repeatable or not report_reads.is_repeatable:
        return None
    for path in _files_to_tell_of(evaluation, report):
        if path in survey.marks:
            survey.marks[path] = _TO_TELL
    # A note on a file that was read for another's sake would be lost if that other were not judged.
    noted = {note.path for note in (*report.coverage.unread, *report.coverage.left_out) if not note.rule}
    is_shared = noted & (survey.reads.shared | survey.reads.followed)
    return {
        "survey": survey.to_json(),
        "judges_all": bool(is_shared or (noted and survey.reads.above)),
        "report": json.dumps(tuples.to_json(report)),
        "report_reads": report_reads.to_json(),
    }


def _files_to_tell_of(evaluation: Evaluation, report: Report) -> Iterator[str]:
    coverage = report.coverage
    yield from (ruling.action.path for ruling in report.rulings)
    yield from (note.path for note in (*coverage.unread, *coverage.unresolved, *coverage.left_out))
    for predicate in get_args(Unseen):
        yield from (evaluation.table.actions[number].path for number, _, _ in evaluation.answer_set.unseen(predicate))
