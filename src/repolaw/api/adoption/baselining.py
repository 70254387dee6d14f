"""`baseline`: excuses today's findings, so that only new ones fail."""

import os
from collections import Counter
from typing import NamedTuple

from repolaw.api.judging import judge
from repolaw.api.repository import Repository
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
    if case.broken:
        raise RepolawError(f"the policy is suspended: {case.broken[0].reason}", "mend that first; nothing was written")
    solved = judge(case)
    found = [finding for _, finding in solved.findings(undecided=True)]
    today = Counter(finding for finding in found if solved.rules[finding.rule].strength != "strict")
    old = repository.policy.baselined()
    kept = today if add or BASELINE not in repository.policy_files else today & old
    write_whole(os.path.join(repository.root, BASELINE), baseline.render(kept).encode())
    return Baselined(
        kept.total(),
        (kept - old).total(),
        (old - kept).total(),
        (today - kept).total(),
        sorted(set(found) - set(today)),
    )
