"""`baseline`: excuses today's findings, so that only new ones fail."""

import os
from collections import Counter
from typing import NamedTuple

from repolaw.evaluate import unused
from repolaw.evaluate.findings import Baseline, baseline_in
from repolaw.evaluate.judging import evaluate
from repolaw.model.errors import RepolawError
from repolaw.model.rules import BASELINE, Finding
from repolaw.policy import baseline
from repolaw.queries.check import require_files, survey
from repolaw.queries.workspace import Workspace
from repolaw.system.files import write_whole


class Baselined(NamedTuple):
    kept: int
    added: int
    dropped: int
    new: int  # findings that were left out, because there was a baseline and no `--add`
    strict: list[Finding]
    gaps: int  # of those that are kept


def write(workspace: Workspace, add: bool) -> Baselined:
    request = survey(workspace, workspace.context("check"))
    request = request._replace(instructions=(), uses_baseline=False)
    require_files(workspace, request.context)
    if broken := request.broken_quotes:
        raise RepolawError(f"the policy is suspended: {broken[0].reason}", "fix that first; nothing was written")

    evaluation = evaluate(request)
    found = [finding for _, finding in evaluation.findings()]
    today = Counter(finding for finding in found if evaluation.rules[finding.rule].strength != "strict")
    old = _upgraded_entries(baseline_in(workspace.program, request.context), today)
    unchecked = unused.unchecked(evaluation, old)
    if add or BASELINE not in workspace.policy_files:
        kept = today | _without_renewed_gaps(unchecked, today)
    else:
        kept = (today & old) | unchecked

    write_whole(os.path.join(workspace.root, BASELINE), baseline.rendered_to_load(kept))
    return Baselined(
        kept=kept.total(),
        added=(kept - old).total(),
        dropped=(old - kept).total(),
        new=(today - kept).total(),
        strict=sorted(set(found) - set(today)),
        gaps=sum(count for finding, count in kept.items() if finding.is_gap),
    )


def _upgraded_entries(recorded: Baseline, today: Counter[Finding]) -> Counter[Finding]:
    """The entries, with each gap of format version 1 replaced by the gaps that it excuses today."""
    entries = recorded.entries.copy()
    for finding in today:
        if not finding.is_gap:
            continue
        if entry := recorded.entry_for_gap(finding):
            entries.pop(entry, None)
            entries[finding] = 1
    return entries


def _without_renewed_gaps(entries: Counter[Finding], today: Counter[Finding]) -> Counter[Finding]:
    """A gap that is recorded again today replaces its older entry."""
    renewed = {finding.as_gap("") for finding in today if finding.is_gap}
    remaining = entries.copy()
    for entry in entries:
        if entry.is_gap and entry.as_gap("") in renewed:
            del remaining[entry]
    return remaining
