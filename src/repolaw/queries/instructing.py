"""Checks an instruction before it is stored: one that could never match would be a false comfort."""

from collections.abc import Sequence

from repolaw.api.repository import Repository
from repolaw.model import limits, patterns
from repolaw.model.actions import KINDS, OWN_KIND
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import Instruction
from repolaw.model.values import parse_duration
from repolaw.queries import questions
from repolaw.store import instructions


def give(
    repository: Repository,
    verb: str,
    kind: str,
    target: str,
    flags: Sequence[str],
    lasts: str,
    reason: str,
    folder: str,
) -> Instruction:
    if kind not in (kinds := (*KINDS, *repository.policy.kinds)):
        raise RepolawError(f"`{kind}` is not a kind of action", suggest(kind, kinds))
    questions.check_flags(kind, flags)
    if not (minutes := parse_duration(lasts)) or minutes > limits.NUMBER:
        raise RepolawError(f"`{lasts}` is not a duration", "write `30m`, `8h`, `2d` or `1w`")
    if kind == "add-dependency":
        target = "pkg:" + target.removeprefix("pkg:")
    elif KINDS.get(kind, OWN_KIND).target == "path" and not (kind == "discard" and "stash" in target):
        scene = repository.scene("why")
        path = questions.located(scene, target, folder)
        if scene.snapshot.exists(path) or not set("*?{") & set(target):
            target = patterns.exactly(path) if path != "." else path
        elif "/" in target:
            target = "/" * (path.startswith("/") or "/" not in path) + path + "/" * target.endswith("/")
        if fault := patterns.fault(target):
            raise RepolawError(f"the pattern `{target}` {fault[0]}", fault[1])
    return instructions.give(
        repository.root, verb, kind, target, tuple(sorted(questions.implied(flags))), minutes, reason
    )
