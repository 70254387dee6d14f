"""The waivers that excuse nothing, and why."""

from collections.abc import Iterator

from repolaw.evaluate.evaluation import Evaluation
from repolaw.facts.view import View
from repolaw.facts.waivers import Waiver, has_leave, waivers_in
from repolaw.model.actions import FINDING_KINDS
from repolaw.model.errors import suggest
from repolaw.model.rules import PROJECT, Rule
from repolaw.model.rulings import Note
from repolaw.model.targets import is_within

Unsettled = set[tuple[str, str]]  # each rule and path where the rule is undecided, or left for later


def notes(evaluation: Evaluation) -> Iterator[Note]:
    used = {evaluation.evidence.waivers[number] for [number] in evaluation.answer_set.rows("used_waiver")}
    unused = []
    for view, path in _files_to_read(evaluation):
        unused += [waiver for waiver in waivers_in(view, path) if waiver not in used]
    if not unused:
        return
    unsettled = evaluation.doubted(["left_for_later"])
    for waiver in unused:
        if reason := _why_idle(evaluation, waiver, unsettled):
            yield Note(reason, waiver.path, waiver.line, waiver.rule)


def _files_to_read(evaluation: Evaluation) -> set[tuple[View, str]]:
    """Where no rule is waivable, only the files with a finding, whose author may wonder why a waiver does not work."""
    request = evaluation.request
    table = evaluation.table
    if request.context.stage == "agent":
        return set()
    numbers = {number for number, _ in evaluation.answer_set.rows("finding")}
    found = set()
    if request.program.policy.waivable:
        numbers.update(number for number in table.numbers if table.actions[number].kind == "keep")
        found = {(request.context.view, path) for path in request.plain_files}
    for number in numbers:
        context, path = table.context(number), table.actions[number].path
        if path and (context.change is None or path in context.change.written):
            found.add((context.view, path))
    return found


def _why_idle(evaluation: Evaluation, waiver: Waiver, unsettled: Unsettled) -> str:
    """Empty if this run cannot tell."""
    policy = evaluation.request.program.policy
    near = [rule for rule in policy.rules if not rule.team or is_within(waiver.path, rule.team)]
    named = [rule for rule in near if waiver.names(rule)]
    if not named and (not waiver.rule or " " in waiver.rule):
        return "this waiver cannot be read; write `repolaw: allow RULE -- reason`"
    if not named:
        hint = suggest(waiver.rule, (rule.id for rule in near), "see `repolaw rules list`")
        return f"this waiver names no rule; {hint}"
    if all(rule.strength == "strict" for rule in named):
        return "this waiver has no effect, as the rule is strict"
    if not any(has_leave(policy, rule.id, waiver.path) for rule in named):
        return f"this waiver has no effect, as {PROJECT} does not list the rule under `waivable`"
    if not waiver.reason:
        return "this waiver has no effect without a reason; add ` -- ` and say why"
    if all(_was_tried_in_full(evaluation, rule, waiver.path, unsettled) for rule in named):
        return "this waiver excuses nothing; remove it"
    return ""


def _was_tried_in_full(evaluation: Evaluation, rule: Rule, path: str, unsettled: Unsettled) -> bool:
    """A rule about a change may have needed the waiver when its line was written."""
    request = evaluation.request
    table = evaluation.table
    if rule.id in request.passed_over or not set(rule.kinds).issubset(FINDING_KINDS):
        return False
    if "repo" in rule.kinds and "repo" not in table.kinds:
        return False
    return unsettled.isdisjoint([(rule.id, path), (rule.id, "")])
