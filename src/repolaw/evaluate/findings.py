"""What makes two findings the same one, for the baseline and for inheritance."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from repolaw.facts.context import FactContext
from repolaw.facts.view import View
from repolaw.model import limits
from repolaw.model.errors import UndecidedError
from repolaw.model.rules import Finding
from repolaw.model.targets import Target
from repolaw.model.values import digest
from repolaw.repo.snapshots import Snapshot
from repolaw.solve.evidence import Evidence, RawMatch
from repolaw.solve.program import Program


def counted_by_path(program: Program) -> set[str]:
    """The rules whose findings are pieces of code. Reformatting changes their text, so that is not compared."""
    found = set()
    for rule in program.policy.rules_in_force():
        if rule.strength == "strict" or "code.matches" not in rule.fact_names:
            continue
        lookups = [query.lookup for query in program.compiled[rule.id].queries]
        if any(lookup.located and lookup.fact == "code.matches" for lookup in lookups):
            found.add(rule.id)
    return found


class Identities:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence

    @cached_property
    def _by_path(self) -> set[str]:
        return counted_by_path(self.evidence.program)

    def of_finding(self, match: RawMatch) -> Finding:
        finding = self.evidence.finding(match)
        if match.rule in self._by_path:
            return finding._replace(text="")
        return finding

    def of_gap(self, match: RawMatch) -> Finding:
        """A gap is known by the content that was not read, so an edit makes it a new one: it may hide anything."""
        action = self.evidence.table.actions[match.action]
        view = self.evidence.table.context(match.action).view
        paths = {doubt.path or action.path for doubt in self.evidence.doubts_of(match)} - {""}
        mark = ""
        if paths:
            mark = digest("".join(sorted(_content_mark(view, path) for path in paths)).encode())
        return self.evidence.finding(match).as_gap(mark)


def _content_mark(view: View, path: str) -> str:
    return view.once(("mark", path), lambda: digest(_content(view.snapshot, path)))


def _content(snapshot: Snapshot, path: str) -> bytes:
    """The same in the work tree and in a commit, whatever line endings git checks out."""
    if snapshot.is_submodule(path):
        return (snapshot.object_id(path) or "").encode()
    with suppress(UndecidedError):
        link = snapshot.link(path)
        if link is not None:
            return ascii(link).encode()
        content = snapshot.raw(path) or b""
        if len(content) > limits.FILE_BYTES:
            return content + str(snapshot.size(path)).encode()
        return content.replace(b"\r\n", b"\n")
    return b""


def renamed(findings: Counter[Finding], names: Mapping[str, str]) -> Counter[Finding]:
    """Its text may be a path too, as that of an import is."""
    moved: Counter[Finding] = Counter()
    for (rule, *rest), count in findings.items():
        moved[Finding(rule, *(names.get(each, each) for each in rest))] += count
    return moved


class Baseline:
    """A policy's baseline, under the names that its files have now."""

    def __init__(self, entries: Counter[Finding]) -> None:
        self.entries = entries

    def entry_for_gap(self, gap: Finding) -> Finding | None:
        """Version 1 did not record what was unread, and listed a gap by its file or by its rule alone."""
        by_rule = Finding(gap.rule, "", "", "").as_gap("")
        return next((entry for entry in (gap, gap.as_gap(""), by_rule) if entry in self.entries), None)


def baseline_in(program: Program, context: FactContext) -> Baseline:
    key = ("baseline", id(program.policy.baseline), context.change)
    return context.view.once(key, lambda: _follow_renames(program, context))


def _follow_renames(program: Program, context: FactContext) -> Baseline:
    if not program.policy.baseline:
        return Baseline(Counter())
    from repolaw.repo import renames

    by_path = counted_by_path(program)
    entries: Counter[Finding] = Counter()
    for finding, count in program.policy.baselined().items():
        if finding.rule in by_path and not finding.is_gap:
            finding = finding._replace(text="")
        entries[finding] += count
    paths = filter(_is_in_the_repository, {path for entry in entries for path in (entry.path, entry.target)})
    return Baseline(renamed(entries, renames.leading_to(context.snapshot, sorted(paths), context.change)))


def _is_in_the_repository(path: str) -> bool:
    return bool(path) and Target.parse(path).form in ("file", "folder") and not path.startswith("../")
