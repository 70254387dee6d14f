"""The rules themselves, for `rules list`."""

from collections.abc import Sequence
from typing import Any

from repolaw.model.rules import VERBS, Rule
from repolaw.report import table

_FAMILIES = {**dict.fromkeys(VERBS, "verdict"), "warn": "consequence", "lower": "perception", "answer": "library"}


def fields(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "family": _FAMILIES[rule.verb],
        **{key: getattr(rule, key) for key in ("verb", "kinds", "strength", "status", "overrides", "needs")},
        "inert": bool(rule.needs),
        "pack": rule.pack or None,
        "file": rule.place.file,
        "line": rule.place.line,
        "source": rule.source and {key: value for key, value in rule.source._asdict().items() if value},
    }


def kinds(rule: Rule) -> str:
    return ", ".join(rule.kinds) if len(rule.kinds) < 5 else f"{len(rule.kinds)} kinds"


def listing(rules: Sequence[Rule]) -> str:
    rows = [("rule", "says", "from", "state")]
    for rule in rules:
        state = f"inert until project.yaml declares {' and '.join(rule.needs)}" if rule.needs else rule.status
        strength = f" ({rule.strength})" * (rule.strength != "defeasible")
        rows.append(
            (
                rule.id,
                f"{rule.verb} {kinds(rule)}{strength}",
                f"pack {rule.pack}" if rule.pack else str(rule.place),
                state,
            )
        )
    return table.render(rows)
