"""`rules for`, as text and as JSON."""

from collections.abc import Sequence
from typing import Any

from repolaw.facts.scopes import RuleForPath
from repolaw.report import rules
from repolaw.report.digest import sentence
from repolaw.report.items import safe_lines


def fields(path: str, found: Sequence[RuleForPath]) -> dict[str, Any]:
    listed = []
    for rule, kinds, is_its_own in found:
        listed.append(rules.fields(rule) | {"kinds": kinds, "own": is_its_own, "sentence": sentence(rule)})
    return {"path": path, "rules": listed}


def render(path: str, found: Sequence[RuleForPath]) -> str:
    if not found:
        return safe_lines([f"No rule covers {path}."])
    sections = []
    if own := [each for each in found if each.is_its_own]:
        sections.append(_section(f"Rules for {path}:", own))
    if general := [each for each in found if not each.is_its_own]:
        sections.append(_section("Rules that cover every file:", general))
    return "\n".join(sections)


def _section(heading: str, found: list[RuleForPath]) -> str:
    lines = [heading]
    for rule, kinds, _ in found:
        lines.append(f"  {rule.id}  {rule.verb} {', '.join(kinds)}")
        if rule.source and rule.source.quote:
            lines.append(f'    "{sentence(rule)}"  {rule.source.file or rule.source.url}')
        elif sentence(rule):
            lines.append(f"    {sentence(rule)}")
    return safe_lines(lines)
