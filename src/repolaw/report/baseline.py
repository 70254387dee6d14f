"""`baseline`, as text and as JSON."""

from typing import Any

from repolaw.adoption.baselining import Baselined
from repolaw.model.rules import BASELINE
from repolaw.model.values import counted
from repolaw.report.items import safe_lines


def fields(done: Baselined) -> dict[str, Any]:
    return done._asdict() | {"strict": [finding._asdict() for finding in done.strict]}


def render(done: Baselined) -> str:
    lines = [f"{BASELINE} excuses {counted(done.kept, 'finding')}: {done.added} added, {done.dropped} dropped."]
    if done.gaps:
        lines.append(
            f"Among them: {counted(done.gaps, 'gap')}, where a rule could not read a file. Any edit to such a file will"
            " fail. To accept a gap for good, add an exception with `only: gaps`."
        )
    if done.new:
        lines.append(f"{counted(done.new, 'new finding')} left out; fix them, or run `repolaw baseline --add`.")
    for finding in done.strict:
        lines.append(f"{finding.path}: {finding.rule} is strict, and cannot be baselined. Fix this finding.")
    return safe_lines(lines)
