"""What an agent and its person are told at the hook."""

from repolaw.model.actions import Action
from repolaw.model.rules import Policy, Rule
from repolaw.model.rulings import Report
from repolaw.model.values import PLACEHOLDER
from repolaw.report import items
from repolaw.report.items import Item, prose, safe

_MOST = 8
_DIGEST_CHARACTERS = 4000


def _listed(found: list[Item]) -> list[str]:
    lines = [
        safe(f"- {item.rule or item.level}{f' at {item.place}' * bool(item.path)}: {item.sentence}") for item in found
    ]
    return lines[:_MOST] + [f"- and {len(lines) - _MOST} more"] * (len(lines) > _MOST)


def objection(report: Report, found: list[Item]) -> str:
    failing = sorted(
        (item for item in found if item.level in items.FAILING), key=lambda item: item.level != "forbidden"
    )
    heading = "repolaw forbids this." if report.verdict == "forbidden" else "repolaw needs a person to decide."
    lines = [heading, *_listed(failing)] if failing else []
    for ruling in report.rulings:
        if report.verdict != "forbidden" and ruling.judgement and ruling.judgement.mode not in ("M1", "M2"):
            lines.append(safe(ruling.judgement.line))
        lines += [safe(items.cost(each)) for each in (*ruling.consequences, *ruling.flagged)]
    if not failing:
        lines += [
            safe(f"To allow it, a person can run `{items.instruction_for(each)}`.") for each in _asked_about(report)[:2]
        ]
    return "\n".join(dict.fromkeys(lines))


def _asked_about(report: Report) -> list[Action]:
    return [action for ruling in report.rulings if ruling.judgement for action in ruling.judgement.about]


def advice(found: list[Item]) -> str:
    lines = _listed([item for item in found if item.level == "advice"])
    return "\n".join(["repolaw advises:", *lines]) if lines else ""


def unfinished(found: list[Item]) -> str:
    return "\n".join(
        [
            "repolaw: what changed in this conversation breaks the policy. Mend it, or tell your person why not.",
            *_listed(found),
        ]
    )


def _gist(rule: Rule) -> str:
    quote = rule.source and rule.source.quote
    said = prose(quote or rule.details.get("rationale") or PLACEHOLDER.sub(r"<\1>", rule.message) or rule.remedy)
    return safe(f"- {rule.id} ({rule.verb} {', '.join(rule.kinds)}): {said}"[:240]).removesuffix(": ")


def digest(policy: Policy) -> str:
    """The rules that can stop an agent, the team's own first."""
    rules = [r for r in policy.rules if r.verb in ("forbid", "ask", "advise") and r.in_force and r.status == "active"]
    rules.sort(key=lambda rule: (rule.verb == "advise", rule.pack == "base", bool(rule.pack)))
    lines = ["This repository's rules are enforced by repolaw. Ask it first with `repolaw why KIND TARGET`."]
    for name, table in policy.tables.items():
        if name.endswith("_above"):
            order = dict.fromkeys(str(row[column]) for column in (0, 1) for row in table.rows)
            lines.append(safe(f"{name}, from the top down: {', '.join(order)}")[:400])
    for index, rule in enumerate(rules):
        if sum(map(len, lines)) > _DIGEST_CHARACTERS:
            return "\n".join([*lines, f"- and {len(rules) - index} more: `repolaw rules list`"])
        lines.append(_gist(rule))
    return "\n".join(lines)
