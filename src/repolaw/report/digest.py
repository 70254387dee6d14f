"""The rules in a few lines each: all of them at the start of a conversation, or those for one path."""

import re
from collections.abc import Sequence

from repolaw.model import patterns
from repolaw.model.conditions import Lookup
from repolaw.model.rules import Policy, Rule, Table
from repolaw.model.values import PLACEHOLDER, either, first_few
from repolaw.policy.scopes import MARKS
from repolaw.report.items import prose, safe

_DIGEST_CHARACTERS = 4000
_SENTENCE_CHARACTERS = 240
_ORDER_CHARACTERS = 400
_MOST_NAMED = 8
_MOST_RULES_FOR_A_PATH = 8
_OPENING = (
    "This repository's rules are enforced by repolaw. `repolaw rules for PATH` lists those for a file, "
    "and `repolaw why shell 'COMMAND'` checks a command without running it."
)
_JUDGEMENT = "The user is asked before an action that would lose unsaved work or data, or that is hard to undo."
_VERBS = {"forbid": "Enforced", "ask": "Needs the user's approval", "advise": "Advice", "permit": "Allowed"}
_OCCASIONS = {
    "repo": "changing the repository",
    "keep": "editing",
    "import": "importing",
    "write": "editing",
    "delete": "deleting",
    "read": "reading",
    "discard": "discarding changes",
    "add-dependency": "adding a dependency",
    "commit": "committing",
    "merge": "merging",
    "push": "pushing",
    "create-ref": "creating a branch or tag",
    "delete-ref": "deleting a branch or tag",
    "shell": "running",
    "run": "running",
    "install": "installing a package",
    "kill": "ending a process",
    "service": "changing a service",
    "send": "using the network",
    "publish": "publishing",
    "deploy": "deploying",
    "purchase": "buying",
    "tool": "using a tool",
    "finish": "ending a turn",
}


def of_policy(policy: Policy) -> str:
    """The rules that can stop an agent, the team's own first."""
    rules = [rule for rule in policy.rules if _is_told(rule)]
    rules.sort(key=lambda rule: (rule.verb == "advise", rule.pack == "base", bool(rule.pack)))
    lines = [_OPENING]
    if any(rule.verb == "lower" for rule in policy.rules_in_force()):
        lines.append(_JUDGEMENT)
    for name, table in policy.tables.items():
        if name.endswith("_above") and table.rows:
            lines.append(_order_line(policy, name.removesuffix("_above"), table))
    for index, rule in enumerate(rules):
        if sum(map(len, lines)) > _DIGEST_CHARACTERS:
            lines.append(f"- and {len(rules) - index} more: `repolaw rules list`")
            break
        effect = f"{_VERBS[rule.verb]} when {_occasion(policy, rule)}{_unless(rule)}"
        lines.append(safe(f"- {rule.id}: {_in_short(rule)}{effect}."))
    return "\n".join(lines)


def of_path(path: str, rules: Sequence[Rule]) -> str:
    lines = [f"repolaw: these rules apply to {path}."]
    for rule in rules[:_MOST_RULES_FOR_A_PATH]:
        lines.append(f"- {rule.id}: {_in_short(rule)}{_VERBS[rule.verb]}{_unless(rule)}.")
    if len(rules) > _MOST_RULES_FOR_A_PATH:
        lines.append(f"- and {len(rules) - _MOST_RULES_FOR_A_PATH} more: `repolaw rules for {path}`")
    return "\n".join(map(safe, lines))


def _is_told(rule: Rule) -> bool:
    return rule.verb in ("forbid", "ask", "advise") and rule.in_force and rule.status == "active"


def _order_line(policy: Policy, name: str, table: Table) -> str:
    places = {}
    if group := policy.groups.get(name):
        places = {member.name: _named(member.patterns) for member in group.members}
    members = dict.fromkeys([*(str(row[0]) for row in table.rows), *(str(row[1]) for row in table.rows)])
    named = [f"{member} ({places[member]})" if places.get(member) else member for member in members]
    return safe(f"Each {name}, from the top down: {'; '.join(named)}")[:_ORDER_CHARACTERS]


def _occasion(policy: Policy, rule: Rule) -> str:
    if rule.commands:
        commands = [f"`{words}`" for words in rule.commands if not words.startswith("!")]
        return f"running {_named(commands)}"
    doing = either(dict.fromkeys(_OCCASIONS.get(kind, kind) for kind in rule.kinds))
    files = _files(policy, rule)
    if files and "import" in rule.kinds:
        return f"{doing}, for {files}"
    if files:
        return f"{doing} {files}"
    return doing.replace("running", "running a command")


def _unless(rule: Rule) -> str:
    ways_out = [f"it is `{words.removeprefix('!')}`" for words in rule.commands if words.startswith("!")]
    ways_out += rule.ways_out
    if not ways_out:
        return ""
    return f", unless {' or '.join(ways_out)}"


def _files(policy: Policy, rule: Rule) -> str:
    names = list(rule.patterns)
    for node in rule.scope:
        if isinstance(node, Lookup) and (mark := MARKS.get(node.fact)):
            names.append(f"a {mark} file")
            if mark in policy.groups:
                names += policy.groups[mark].patterns
    return _named(names)


def _named(names: Sequence[str]) -> str:
    """Without braces, which a reader could take for a blank to fill in."""
    spelt = (each for name in names if not name.startswith("!") for each in patterns.alternatives(name))
    distinct = list(dict.fromkeys(re.sub(r"\{\w+\}", "*", name) for name in spelt))
    return first_few(distinct, _MOST_NAMED)


def _in_short(rule: Rule) -> str:
    text = sentence(rule)
    if len(text) > _SENTENCE_CHARACTERS:
        text = text[:_SENTENCE_CHARACTERS] + "…"
    parts = [text]
    if rule.remedy and not rule.is_shipped and not PLACEHOLDER.search(rule.remedy):
        parts.append(prose(rule.remedy)[:_SENTENCE_CHARACTERS])
    return "".join(part.rstrip(".") + ". " for part in dict.fromkeys(parts) if part)


def sentence(rule: Rule) -> str:
    """What the rule is for. A message is about one finding, so it is the last resort."""
    if rule.source and rule.source.quote:
        return prose(rule.source.quote)
    plain = [text for text in (rule.message, rule.remedy) if text and not PLACEHOLDER.search(text)]
    subject = "the command" if set(rule.kinds) <= {"run", "shell"} else "it"
    words = {"target": subject, "file": "the file", "actor": "someone", "match": "this"}
    filled = PLACEHOLDER.sub(lambda found: words.get(found[1], "…"), rule.message or rule.remedy)
    if plain and "…" in filled:
        filled = plain[0]
    return prose(rule.details.get("rationale") or filled)
