"""What an agent and its user are told at the hook."""

from repolaw.model.actions import Action
from repolaw.model.lifting import instruction_for
from repolaw.model.rulings import Report
from repolaw.report import items
from repolaw.report.causes import at_their_causes
from repolaw.report.items import Item, safe

FORBIDS = "repolaw forbids this."
ASKS = "repolaw needs a person to decide."
_MOST_ITEMS = 8
_MOST_INSTRUCTIONS = 2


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
    failing = at_their_causes([item for item in found if item.fails])
    failing.sort(key=lambda item: item.level != "forbidden")
    lines = []
    if failing:
        if is_forbidden:
            lines.append(FORBIDS)
        else:
            lines.append(ASKS)
        lines += _bullets(failing)
    for ruling in report.rulings:
        judgement = ruling.judgement
        if not is_forbidden and judgement and not judgement.may_act_alone:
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


def guess(tool: str, actions: list[Action]) -> str:
    kinds = {"shell": "a command line", "read": "a read", "write": "a write", "delete": "a deletion"}
    taken_for = " and ".join(dict.fromkeys(kinds[action.kind] for action in actions))
    return safe(f"repolaw does not know the tool {tool}, and judges it by its arguments as {taken_for}.")


def unfinished(found: list[Item], changed: set[str]) -> str:
    """The findings in the files that changed come first, as the others follow from them."""
    heading = "repolaw: what changed in this conversation breaks the policy. Fix this, or tell the user why you cannot."
    found = at_their_causes(found)
    found = sorted(found, key=lambda item: (item.path not in changed, item.level != "forbidden", len(item.chain)))
    if own := [item for item in found if item.path in changed]:
        found = own + [item._replace(lift="") for item in found if item.path not in changed]
    return "\n".join([heading, *_bullets(found)])
