"""What is on record about a match: exceptions, approvals, the baseline, and the findings from before the change.

These are looked up here. Whether they excuse anything is for `engine/bearing.lp` to say.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from repolaw.evaluate.findings import Identities, baseline_in
from repolaw.evaluate.instructions import target_matches
from repolaw.evaluate.request import Request
from repolaw.facts.context import FactContext
from repolaw.facts.view import View
from repolaw.model import patterns
from repolaw.model.actions import Action
from repolaw.model.rules import Exemption, Finding
from repolaw.model.targets import UNKNOWN, Target
from repolaw.model.values import now
from repolaw.repo.changes import Change
from repolaw.solve.evidence import Evidence, RawMatch
from repolaw.solve.questions import MatchSort
from repolaw.solve.terms import Term, atom, fact, symbol


class EarlierFindings(NamedTuple):
    """From before a change."""

    found: Counter[Finding]
    baselined: Counter[Finding]


Earlier = Mapping[Change | None, EarlierFindings]


class Excuses:
    def __init__(self, request: Request, evidence: Evidence, earlier: Earlier) -> None:
        self.request = request
        self.evidence = evidence
        self.earlier = earlier
        self.identities = Identities(evidence)
        self.has_approvals = request.context.stage == "merge" and request.context.pull_request is not None
        self._numbers: dict[tuple[Change | None, Finding], int] = {}
        self._met: Counter[Finding] = Counter()

    def met(self) -> Counter[Finding]:
        """How often each finding, and each entry for a gap in the baseline, was looked up."""
        return self._met

    @cached_property
    def _exceptions(self) -> dict[str, dict[int, Exemption]]:
        """Those in force: by rule, and then by their places in the policy."""
        found: dict[str, dict[int, Exemption]] = {}
        for number, exception in enumerate(self.request.program.policy.exceptions):
            if not exception.expired(now()):
                found.setdefault(exception.rule, {})[number] = exception
        return found

    @cached_property
    def _baselined_rules(self) -> set[str]:
        if not self.request.uses_baseline:
            return set()
        return {rule for rule, *_ in self.request.program.policy.baseline}

    def facts(self) -> Iterator[str]:
        """The engine asks only about the rules of which something is on record."""
        on_record = {*self._baselined_rules, *self._exceptions}
        on_record.update(finding.rule for each in self.earlier.values() for finding in each.found)
        for id in self.evidence.rules:
            if self.has_approvals or id in on_record:
                yield fact("excusable", id)
            for number, exception in self._exceptions.get(id, {}).items():
                if exception.only_gaps:
                    yield fact("only_gaps", number)

    def look_up(self, match: RawMatch, sort: MatchSort) -> list[Term]:
        action = self.evidence.table.actions[match.action]
        context = self.evidence.table.context(match.action)
        path = self.evidence.finding(match).path
        found = []
        for number, exception in self._exceptions.get(match.rule, {}).items():
            if _covers(context.view, exception, action, path):
                found.append(atom("exception", number))
        if self.has_approvals and path and path != UNKNOWN:
            from repolaw.facts.collectors.pull_request import is_approved

            if is_approved(context, path):
                found.append(symbol("approval"))
        if sort == "finding":
            found += self._about_finding(context, self.identities.of_finding(match))
        elif sort == "gap":
            found += self._about_gap(context, self.identities.of_gap(match))
        return found

    def _about_finding(self, context: FactContext, finding: Finding) -> Iterator[Term]:
        self._met[finding] += 1
        number = self._numbers.setdefault((context.change, finding), len(self._numbers))
        yield atom("finding", number, *self._times(context, finding))

    def _about_gap(self, context: FactContext, gap: Finding) -> Iterator[Term]:
        yield atom("gap", *self._times(context, gap))
        if gap != gap.as_gap(""):
            yield symbol("unread_file")
        if context.change and gap.path in context.change.written:
            yield symbol("touched")
        if gap.rule not in self._baselined_rules:
            return
        baseline = baseline_in(self.request.program, context)
        if entry := baseline.entry_for_gap(gap):
            self._met[entry] = baseline.entries[entry]
            if entry != gap:
                yield symbol("listed_by_name")

    def _times(self, context: FactContext, finding: Finding) -> tuple[int, int, int]:
        """How often the baseline lists it, how often it was found before the change, and how often listed then."""
        listed = 0
        if finding.rule in self._baselined_rules:
            listed = baseline_in(self.request.program, context).entries[finding]
        if earlier := self.earlier.get(context.change):
            return listed, earlier.found[finding], earlier.baselined[finding]
        return listed, 0, 0


def _covers(view: View, exception: Exemption, action: Action, path: str) -> bool:
    if exception.file and not _matches_file(view, path, exception.file):
        return False
    if action.kind == "repo" and path:
        action = Action("keep", path)
    return not exception.target or target_matches(view, exception.target, action)


def _matches_file(view: View, path: str, wanted: Sequence[str]) -> bool:
    if not path or path == UNKNOWN:
        return False
    if view.snapshot.is_submodule(path):
        return patterns.winner(wanted, [path, Target.folder(path).text]) is not None
    return view.matches(path, wanted) is not None
