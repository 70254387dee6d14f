"""`rules reach`, `rules lint`, `rules replay` and `baseline`, as text."""

import textwrap
from collections import Counter

from repolaw.adoption.baselining import Baselined
from repolaw.authoring.reach import Reach
from repolaw.authoring.replay import Replayed
from repolaw.model.rules import BASELINE, Fault
from repolaw.model.values import counted
from repolaw.report import table
from repolaw.report.items import safe


def _paragraph(label: str, words: list[str]) -> str:
    return (
        textwrap.fill(f"{label}: {', '.join(words)}", 116, subsequent_indent="  ", break_on_hyphens=False) + "\n"
        if words
        else ""
    )


def reach(rules: list[Reach], census: dict[str, int]) -> str:
    rows = [
        (r.rule, " ".join(r.enforced), ", ".join(f"{n} {outcome}" for outcome, n in r.said.items()))
        for r in rules
        if r.said
    ]
    text = (
        table.render([("rule", "enforced at", "said here"), *rows]) + "\n"
        if rows
        else "No rule said anything here.\n\n"
    )
    silent: dict[str, list[str]] = {}
    bundles = Counter(rule.bundle for rule in rules)
    for rule in rules:
        name = f"the {bundles[rule.bundle]} rules of the pack {rule.bundle}" if rule.bundle else rule.rule
        where = (
            f"said nothing, enforced at {' '.join(rule.enforced)}"
            if rule.enforced
            else "enforced nowhere, and answers only when asked"
        )
        silent.setdefault(rule.state if rule.state in ("inert", "deprecated") else where, []).extend(
            [name] * (not rule.said)
        )
    text += "".join(
        _paragraph(label, list(dict.fromkeys(names))) for label, names in sorted(silent.items(), reverse=True)
    )
    return (
        text
        + "\n"
        + _paragraph("facts", [f"{name}\u00a0{size}" for name, size in census.items()]).replace("\u00a0", " ")
    )


def lint(faults: list[Fault]) -> str:
    lines = []
    for fault in faults:
        lines += [f"{fault.place}  {fault.kind}  {fault.rule}".rstrip(), f"  {fault.message}"]
        lines += [f"  witness: {fault.witness}"] * bool(fault.witness) + [""]
    undecided = sum(fault.kind == "undecided" for fault in faults)
    total = counted(len(faults) - undecided, "fault") if len(faults) > undecided else "No faults"
    return "\n".join([*map(safe, lines), total + f"; {undecided} could not be decided" * bool(undecided) + ".", ""])


def replay(total: int, found: list[Replayed], against: str | None) -> str:
    rows = [
        (r.commit[:10], f"{r.was} → {r.verdict}" if r.was else r.verdict, ", ".join(r.rules), r.subject[:70])
        for r in found
    ]
    by_rule = Counter(rule for each in found for rule in each.rules).most_common()
    tally = table.render([(rule, counted(number, "commit")) for rule, number in by_rule])
    ending = f"differ from {against}'s policy" if against else "would have been stopped"
    return "\n".join(
        filter(None, [table.render(rows), tally, f"{len(found)} of {counted(total, 'commit')} {ending}.\n"])
    )


def baseline(done: Baselined) -> str:
    lines = [f"{BASELINE} excuses {counted(done.kept, 'finding')}: {done.added} added, {done.dropped} dropped."]
    lines += [f"{counted(done.new, 'new finding')} left out; mend them, or give --add."] * bool(done.new)
    lines += [f"{each.path}: {each.rule} is strict, and cannot be baselined; mend it." for each in done.strict]
    return "".join(f"{safe(line)}\n" for line in lines)
