"""Checks an instruction before it is stored: one that could never match would be a false comfort."""

from collections.abc import Sequence

from repolaw.model import limits, patterns
from repolaw.model.actions import KINDS, NamedKind
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import Instruction, InstructionVerb
from repolaw.model.targets import Target, as_package
from repolaw.model.values import now, parse_duration
from repolaw.queries import questions
from repolaw.queries.workspace import Workspace


def instruction_from(
    workspace: Workspace, verb: InstructionVerb, kind: str, target: str, flags: Sequence[str], lasts: str, reason: str
) -> Instruction:
    """From what a person typed. It gets its id when it is stored."""
    kinds = (*KINDS, *workspace.policy.kinds)
    if kind not in kinds:
        raise RepolawError(f"`{kind}` is not a kind of action", suggest(kind, kinds))
    questions.check_flags(kind, flags)
    minutes = parse_duration(lasts)
    if not minutes or minutes > limits.NUMBER:
        raise RepolawError(f"`{lasts}` is not a duration", "write `30m`, `8h`, `2d` or `1w`")
    if kind == "add-dependency":
        target = as_package(target)
    elif questions.names_a_path(kind, target):
        target = _pattern_from_root(workspace, target)
        if fault := patterns.fault(target):
            message, help = fault
            raise RepolawError(f"the pattern `{target}` {message}", help)
    all_flags = tuple(sorted(questions.with_implied(flags)))
    return Instruction("", verb, NamedKind(kind), target, all_flags, now() + minutes, reason)


def _pattern_from_root(workspace: Workspace, typed: str) -> str:
    """What was typed is a path from the user's folder, or a pattern."""
    context = workspace.context("why")
    path = questions.locate(context, typed, workspace.environment.folder)
    if path == ".":
        return path
    if context.snapshot.exists(path) or set("*?{").isdisjoint(typed):
        return patterns.exactly(path)
    if "/" not in typed:
        return typed
    if Target.parse(path).is_outside or "/" not in path:
        path = f"/{path}"
    if typed.endswith("/"):
        path += "/"
    return path
