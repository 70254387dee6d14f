"""What an agent and its user are told at the hook."""

from repolaw.model.actions import Action
from repolaw.model.lifting import instruction_for
from repolaw.model.rules import Policy, Rule, Table
from repolaw.model.rulings import Report
from repolaw.model.values import PLACEHOLDER
from repolaw.report import items
from repolaw.report.items import Item, prose, safe

_MOST_ITEMS = 8
_MOST_INSTRUCTIONS = 2
_DIGEST_CHARACTERS = 4000
_RULE_CHARACTERS = 240
_ORDER_CHARACTERS = 400


def _bullets(found: list[Item]) -> list[str]:
    lines = []
    for item in found[:_MOST_ITEMS]:
        heading = item.label
        if item.path:
            heading += f" at {item.place}"
        lines.append(safe(f"- {heading}: {item.sentence}"))
    if len(found) > _MOST_ITEMS:
        lines.append(f"- and {len(found) - _MOST_ITEMS} more")
    return lines


def objection(report: Report, found: list[Item]) -> str:
    is_forbidden = report.verdict == "forbidden"
    failing = [item for item in found if item.fails]
    failing.sort(key=lambda item: item.level != "forbidden")
    lines = []
    if failing:
        if is_forbidden:
            lines.append("repolaw forbids this.")
        else:
            lines.append("repolaw needs a person to decide.")
        lines += _bullets(failing)
    for ruling in report.rulings:
        judgement = ruling.judgement
        if not is_forbidden and judgement and judgement.mode not in ("M1", "M2"):
            lines.append(safe(judgement.line))
        for consequence in (*ruling.consequences, *ruling.flagged):
            lines.append(safe(items.cost(consequence)))
    if not failing:
        for action in _asked_about(report)[:_MOST_INSTRUCTIONS]:
            lines.append(safe(f"To allow it, a person can run `{instruction_for(action)}`."))
    return "\n".join(dict.fromkeys(lines))


def _asked_about(report: Report) -> list[Action]:
    actions: list[Action] = []
    for ruling in report.rulings:
        if ruling.judgement:
            actions += ruling.judgement.about
    return actions


def advice(found: list[Item]) -> str:
    advised = [item for item in found if item.level == "advice"]
    if not advised:
        return ""
    return "\n".join(["repolaw advises:", *_bullets(advised)])


def unfinished(found: list[Item]) -> str:
    heading = "repolaw: what changed in this conversation breaks the policy. Mend it, or tell your person why not."
    return "\n".join([heading, *_bullets(found)])


def digest(policy: Policy) -> str:
    """The rules that can stop an agent, the team's own first."""
    rules = [rule for rule in policy.rules if _belongs_in_digest(rule)]
    rules.sort(key=lambda rule: (rule.verb == "advise", rule.pack == "base", bool(rule.pack)))
    lines = ["This repository's rules are enforced by repolaw. Ask it first with `repolaw why KIND TARGET`."]
    for name, table in policy.tables.items():
        if name.endswith("_above"):
            lines.append(_order_line(name, table))
    for index, rule in enumerate(rules):
        if sum(map(len, lines)) > _DIGEST_CHARACTERS:
            lines.append(f"- and {len(rules) - index} more: `repolaw rules list`")
            break
        lines.append(_rule_line(rule))
    return "\n".join(lines)


def _belongs_in_digest(rule: Rule) -> bool:
    return rule.verb in ("forbid", "ask", "advise") and rule.in_force and rule.status == "active"


def _order_line(name: str, table: Table) -> str:
    uppers = [str(row[0]) for row in table.rows]
    lowers = [str(row[1]) for row in table.rows]
    members = ", ".join(dict.fromkeys(uppers + lowers))
    return safe(f"{name}, from the top down: {members}")[:_ORDER_CHARACTERS]


def _rule_line(rule: Rule) -> str:
    kinds = ", ".join(rule.kinds)
    line = f"- {rule.id} ({rule.verb} {kinds}): {prose(_description(rule))}"
    return safe(line[:_RULE_CHARACTERS]).removesuffix(": ")


def _description(rule: Rule) -> str:
    if rule.source and rule.source.quote:
        return rule.source.quote
    return rule.details.get("rationale") or PLACEHOLDER.sub(r"<\1>", rule.message) or rule.remedy
