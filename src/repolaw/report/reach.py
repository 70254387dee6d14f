"""`rules reach`, as text."""

import textwrap
from collections import Counter

from repolaw.authoring.reach import Reach
from repolaw.report import table

_WIDTH = 116
_NO_BREAK_SPACE = "\u00a0"


def _paragraph(label: str, words: list[str]) -> str:
    if not words:
        return ""
    text = f"{label}: {', '.join(words)}"
    return textwrap.fill(text, _WIDTH, subsequent_indent="  ", break_on_hyphens=False) + "\n"


def render(rules: list[Reach], census: dict[str, int]) -> str:
    return _speaking_rules(rules) + "\n" + _silent_rules(rules) + "\n" + _fact_sizes(census)


def _speaking_rules(rules: list[Reach]) -> str:
    rows = []
    for rule in rules:
        if rule.said:
            outcomes = ", ".join(f"{number} {outcome}" for outcome, number in rule.said.items())
            rows.append((rule.rule, " ".join(rule.enforced), outcomes))
    if not rows:
        return "No rule matched anything here.\n"
    return table.render([("rule", "enforced at", "matches here"), *rows])


def _silent_rules(rules: list[Reach]) -> str:
    bundle_sizes = Counter(rule.bundle for rule in rules)
    names_by_label: dict[str, list[str]] = {}
    for rule in rules:
        if rule.said:
            continue
        name = rule.rule
        if rule.bundle:
            name = f"the {bundle_sizes[rule.bundle]} rules of the pack {rule.bundle}"
        names = names_by_label.setdefault(_silence_label(rule), [])
        if name not in names:
            names.append(name)
    labels = sorted(names_by_label, reverse=True)
    return "".join(_paragraph(label, names_by_label[label]) for label in labels)


def _silence_label(rule: Reach) -> str:
    if rule.state == "inert":
        return "inactive"
    if rule.state == "deprecated":
        return rule.state
    if rule.enforced:
        return f"matched nothing, enforced at {' '.join(rule.enforced)}"
    return "not enforced anywhere; used only by `why`, `judge` or `consult`"


def _fact_sizes(census: dict[str, int]) -> str:
    # A no-break space keeps each fact on one line with its size while the paragraph is wrapped.
    sizes = [f"{name}{_NO_BREAK_SPACE}{size}" for name, size in census.items()]
    return _paragraph("facts", sizes).replace(_NO_BREAK_SPACE, " ")
