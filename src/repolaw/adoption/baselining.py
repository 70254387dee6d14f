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
    case = repository.survey(repository.scene("check"))._replace(instructions=(), baseline=False)
    repository.require_files(case.scene)
    if case.broken:
        raise RepolawError(f"the policy is suspended: {case.broken[0].reason}", "mend that first; nothing was written")
    solved = judge(case)
    found = [finding for _, finding in solved.findings()]
    today = Counter(finding for finding in found if solved.rules[finding.rule].strength != "strict")
    recorded = Baseline(repository.program, case.scene)
    old = _with_marks(recorded, today)
    takes_all = add or BASELINE not in repository.policy_files
    kept = today if takes_all else today & old
    unchecked = unused.unchecked(solved, old)
    if takes_all:  # a gap that is taken in anew replaces its older entry
        renewed = {finding.as_gap("") for finding in today if finding.is_gap}
        unchecked = Counter({f: n for f, n in unchecked.items() if not (f.is_gap and f.as_gap("") in renewed)})
    kept = kept | unchecked
    write_whole(os.path.join(repository.root, BASELINE), baseline.rendered_to_load(kept))
    return Baselined(
        kept.total(),
        (kept - old).total(),
        (old - kept).total(),
        (today - kept).total(),
        sorted(set(found) - set(today)),
    )


def _with_marks(recorded: Baseline, today: Counter[Finding]) -> Counter[Finding]:
    """The entries, where each gap of version 1 gives way to the gaps that it excuses today."""
    entries = recorded.entries.copy()
    for gap in today:
        if gap.is_gap and (entry := recorded.entry_for_gap(gap)):
            entries.pop(entry, None)
            entries[gap] = 1
    return entries
