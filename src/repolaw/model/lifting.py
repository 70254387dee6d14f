"""The exact exception or instruction that would set a rule aside for one action."""

import json
import os
import shlex

from repolaw.model import patterns
from repolaw.model.actions import KINDS, OWN_KIND, UNKNOWN, Action
from repolaw.model.languages import ending_of

_DANGEROUS = ("forced", "deletes", "no-verify")
_NAMED_ONE_BY_ONE = 12


def exception_keys(action: Action, path: str) -> dict[str, str]:
    keys = {"file": patterns.exactly(path)} if path and path != UNKNOWN and not path.startswith("pkg:") else {}
    if action.kind != "repo" and (action.target != path or not keys) and action.target != UNKNOWN:
        is_path = KINDS.get(action.kind, OWN_KIND).target == "path"
        keys["target"] = patterns.exactly(action.target) if is_path else action.target
    return keys


def exception_for(rule: str, action: Action, path: str) -> str:
    pairs = (f"{key}: {json.dumps(value, ensure_ascii=False)}, " for key, value in exception_keys(action, path).items())
    return f"{{rule: {rule}, {''.join(pairs)}reason: …}}"


def gap_patterns(paths: list[str]) -> str:
    """Patterns for some files, as YAML: each by its name if they are few, and else by their endings."""
    named = [patterns.exactly(path) for path in paths]
    if len(named) > _NAMED_ONE_BY_ONE:
        folder = os.path.commonpath([os.path.dirname(path) for path in paths])
        start = f"{patterns.escape(folder)}/**/" if folder else ""
        named = sorted({f"{start}*{patterns.escape(ending_of(path))}" for path in paths})
    return json.dumps(named[0] if len(named) == 1 else named, ensure_ascii=False)


def gap_exception_for(rule: str, paths: list[str]) -> str:
    return f"{{rule: {rule}, file: {gap_patterns(paths)}, only: gaps, reason: …}}"


def instruction_for(action: Action, named: Action | None = None) -> str:
    flags = "".join(f" --flag {flag}" for flag in action.flags if flag in _DANGEROUS)
    named = named or action
    briefly = " --for 5m" * (named.kind in ("commit", "finish"))  # it covers every one, whatever it holds
    return f"repolaw instruct allow {named.kind} {shlex.quote(named.target)}{flags}{briefly}"
