"""The exact exception or instruction that would set a rule aside for one action."""

import json
import os
from collections.abc import Sequence
from typing import NamedTuple

from repolaw.model import patterns, shipped, team_paths
from repolaw.model.actions import FINDING_KINDS, Action, target_shape
from repolaw.model.rules import PROJECT
from repolaw.model.targets import Target, ending_of, is_within

_NAMED_ONE_BY_ONE = 12


class NewException(NamedTuple):
    file: str  # the project.yaml that it belongs in
    keys: str  # all but its reason, as YAML writes them between braces


def exception_keys(action: Action, path: str) -> dict[str, str]:
    keys = {}
    if path and Target.parse(path).is_path:
        keys["file"] = patterns.exactly(path)
    if action.kind == "repo" or action.has_unknown_target:
        return keys
    if keys and action.target == path:
        return keys
    keys["target"] = action.target
    if target_shape(action.kind) == "path":
        keys["target"] = patterns.exactly(action.target)
    return keys


def exception_for(rule: str, action: Action, path: str, team: str = "") -> NewException:
    """An exception to a team's rule goes into the team's own file, with paths from its folder."""
    if not is_within(path, team):
        team = ""
    if target_shape(action.kind) == "path":
        action = action._replace(target=team_paths.from_folder(team, action.target))
    keys = exception_keys(action, team_paths.from_folder(team, path))
    rule = rule.removeprefix(f"{team}/")
    pairs = [f"rule: {rule}"]
    pairs += [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items()]
    return NewException(team_paths.from_root(team, PROJECT), ", ".join(pairs))


def adding_exception(rule: str, action: Action, path: str, team: str = "") -> str:
    """The same in words."""
    exception = exception_for(rule, action, path, team)
    return f"add {{{exception.keys}, reason: …}} to `exceptions` in {exception.file}"


def gap_patterns(paths: list[str]) -> str:
    """Patterns for some files, as YAML: each by its name if they are few, and else by their endings."""
    named = [patterns.exactly(path) for path in paths]
    if len(named) > _NAMED_ONE_BY_ONE:
        named = _by_endings(paths)
    if len(named) == 1:
        return json.dumps(named[0], ensure_ascii=False)
    return json.dumps(named, ensure_ascii=False)


def _by_endings(paths: list[str]) -> list[str]:
    start = ""
    if folder := os.path.commonpath([os.path.dirname(path) for path in paths]):
        start = f"{patterns.escape(folder)}/**/"
    return sorted({f"{start}*{patterns.escape(ending_of(path))}" for path in paths})


def gap_exception_for(rule: str, paths: list[str]) -> str:
    return f"{{rule: {rule}, file: {gap_patterns(paths)}, only: gaps, reason: …}}"


def nearest_nameable(trail: Sequence[Action]) -> Action | None:
    """Of an action and those that it is a part of, the innermost that an instruction can name."""
    for action in reversed(trail):
        if action.kind not in FINDING_KINDS and not action.has_unknown_target:
            return action
    return None


def instruction_for(action: Action, named: Action | None = None) -> str:
    """`named` is the action to name, if that is one that `action` is a part of."""
    import shlex

    named = named or action
    words = ["repolaw instruct allow", named.kind, shlex.quote(named.target)]
    for flag in action.flags:
        if (flag,) in shipped.engine_table("instructions.lp", "dangerous"):
            words.append(f"--flag {flag}")
    if named.kind in ("commit", "finish"):
        words.append("--for 5m")  # it covers every one, whatever it holds
    return " ".join(words)
