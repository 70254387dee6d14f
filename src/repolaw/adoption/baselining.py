"""`baseline`: excuses today's findings, so that only new ones fail."""

import os
from collections import Counter
from typing import NamedTuple

from repolaw.api.repository import Repository
from repolaw.evaluate import unused
from repolaw.evaluate.findings import Baseline
from repolaw.evaluate.judging import judge
from repolaw.model.errors import RepolawError
from repolaw.model.rules import BASELINE, Finding
from repolaw.policy import baseline
from repolaw.store.folders import write_whole


class Baselined(NamedTuple):
    kept: int
    added: int
    dropped: int
    new: int  # findings that were left out, because there was a baseline and no `--add`
    strict: list[Finding]


def write(repository: Repository, add: bool) -> Baselined:
    case = repository.survey(repository.scene("check"))
    case = case._replace(instructions=(), baseline=False)
    repository.require_files(case.scene)
    if case.broken:
        raise RepolawError(f"the policy is suspended: {case.broken[0].reason}", "mend that first; nothing was written")

    solved = judge(case)
    found = [finding for _, finding in solved.findings()]
    today = Counter(finding for finding in found if solved.rules[finding.rule].strength != "strict")
    old = _upgraded_entries(Baseline(repository.program, case.scene), today)
    unchecked = unused.unchecked(solved, old)
    if add or BASELINE not in repository.policy_files:
        kept = today | _without_renewed_gaps(unchecked, today)
    else:
        kept = (today & old) | unchecked

    write_whole(os.path.join(repository.root, BASELINE), baseline.rendered_to_load(kept))
    return Baselined(
        kept=kept.total(),
        added=(kept - old).total(),
        dropped=(old - kept).total(),
        new=(today - kept).total(),
        strict=sorted(set(found) - set(today)),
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
