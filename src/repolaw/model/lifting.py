"""The exact exception or instruction that would set a rule aside for one action."""

import json
import shlex

from repolaw.model import patterns
from repolaw.model.actions import KINDS, OWN_KIND, UNKNOWN, Action

_DANGEROUS = ("forced", "deletes", "no-verify")


def exception_keys(action: Action, path: str) -> dict[str, str]:
    keys = {"file": patterns.exactly(path)} if path and path != UNKNOWN and not path.startswith("pkg:") else {}
    if action.kind != "repo" and (action.target != path or not keys) and action.target != UNKNOWN:
        is_path = KINDS.get(action.kind, OWN_KIND).target == "path"
        keys["target"] = patterns.exactly(action.target) if is_path else action.target
    return keys


def exception_for(rule: str, action: Action, path: str) -> str:
    pairs = (f"{key}: {json.dumps(value, ensure_ascii=False)}, " for key, value in exception_keys(action, path).items())
    return f"{{rule: {rule}, {''.join(pairs)}reason: …}}"


def instruction_for(action: Action, named: Action | None = None) -> str:
    flags = "".join(f" --flag {flag}" for flag in action.flags if flag in _DANGEROUS)
    named = named or action
    briefly = " --for 5m" * (named.kind in ("commit", "finish"))  # it covers every one, whatever it holds
    return f"repolaw instruct allow {named.kind} {shlex.quote(named.target)}{flags}{briefly}"
