"""`repolaw guide`: each statement of the team's guides, and what holds the team to it."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from repolaw.authoring import directives, guides
from repolaw.authoring.passages import Passages, in_section
from repolaw.facts.view import View
from repolaw.formats.markdown import Statement
from repolaw.model.errors import RepolawError
from repolaw.model.rules import Manual, Policy, Rule, Source
from repolaw.model.rulings import Note
from repolaw.policy import quotes, stages
from repolaw.queries.questions import locate
from repolaw.queries.workspace import Workspace

State = Literal["enforced", "advised", "manual", "open", "description"]


class Entry(NamedTuple):
    file: str
    line: int
    text: str
    state: State
    rules: list[str]  # those that quote it
    stages: list[str]  # where they stop something
    reason: str  # why it is manual, or why a rule that quotes it does not enforce it
    lead_in: str = ""  # of its list, if it is no directive without that


class Ledger(NamedTuple):
    files: list[str]
    entries: list[Entry]
    stale: list[Note]  # the quotations that their file no longer has

    @property
    def counts(self) -> Counter[State]:
        return Counter(entry.state for entry in self.entries if entry.state != "description")

    @property
    def is_settled(self) -> bool:
        return not self.counts["open"] and not self.stale


def account(workspace: Workspace, typed: Sequence[str] = ()) -> Ledger:
    """Of the files that are named, or else of every guide."""
    policy = workspace.whole_program().policy
    context = workspace.context("check")
    view = context.view
    named = [locate(context, path, workspace.environment.folder) for path in typed]
    for path in named:
        if view.snapshot.is_folder(path):
            raise RepolawError(f"{path} is a folder", "name the files, or none for every guide")
    files = guides.without_links(view, named) or guides.find(view)
    entries = [entry for path in files for entry in _entries(view, policy, path)]
    _, broken = quotes.verify(policy.rules, view.snapshot)
    return Ledger(files, entries, [*broken, *_stale_manuals(view, policy)])


def _stale_manuals(view: View, policy: Policy) -> Iterator[Note]:
    for manual in policy.manual:
        line, reason = quotes.line_or_reason(view.snapshot, manual.source)
        file, section = manual.source.file, manual.section
        if line is not None and section and not in_section(guides.statements_of(view, file), section):
            reason = f'{file} has no text under a heading "{section}"'
        if reason:
            yield Note(reason, manual.place.file, manual.place.line, target=manual.source.file)


def _entries(view: View, policy: Policy, path: str) -> Iterator[Entry]:
    text = guides.text_of(view, path)
    statements = guides.statements_of(view, path)
    passages = Passages(text, statements)

    def claimed_by(source: Source, section: str = "") -> list[Statement]:
        if not _is_same_guide(view, source.file, path, text):
            return []
        if section:
            return in_section(statements, section)
        return passages.quoted_by(source.quote)

    rules: dict[Statement, list[Rule]] = {}
    for rule in policy.rules:
        for statement in {each for source in rule.quotations for each in claimed_by(source)}:
            rules.setdefault(statement, []).append(rule)
    manuals: dict[Statement, Manual] = {}
    for each in sorted(policy.manual, key=lambda manual: not manual.section):  # a quotation wins over its section
        manuals |= dict.fromkeys(claimed_by(each.source, each.section), each)
    lead_ins = {statement.lead_in for statement in statements}
    for statement in statements:
        entry = Entry(path, statement.line, statement.text, "open", rules=[], stages=[], reason="")
        if statement.lead_in and not directives.directs_by_itself(statement):
            entry = entry._replace(lead_in=statement.lead_in)
        manual = manuals.get(statement)
        is_quoted = statement in rules or (manual and not manual.section)
        if is_quoted or directives.is_directive(statement, leads_in=statement.text in lead_ins):
            yield _with_state(entry, policy, rules.get(statement, []), manual)
        else:
            yield entry._replace(state="description")


def _is_same_guide(view: View, quoted: str, path: str, text: str) -> bool:
    """A link to a guide is that guide, and so is a copy beside it, as CLAUDE.md often is of AGENTS.md."""
    if quoted == path or len(guides.without_links(view, [quoted, path])) == 1:
        return True
    is_beside = posixpath.dirname(quoted) == posixpath.dirname(path) and view.snapshot.is_file(quoted)
    return is_beside and view.snapshot.text(quoted) == text


def _with_state(entry: Entry, policy: Policy, rules: list[Rule], manual: Manual | None) -> Entry:
    entry = entry._replace(rules=[rule.id for rule in rules])
    working = [rule for rule in rules if not _why_idle(rule, policy)]
    deciding = [rule for rule in working if rule.decides]
    if deciding:
        enforced_at = {stage for rule in deciding for stage in stages.enforced_at(rule, policy.facts)}
        return entry._replace(state="enforced", stages=[stage for stage in stages.NAMES if stage in enforced_at])
    if working:
        return entry._replace(state="advised")
    if manual:
        return entry._replace(state="manual", reason=manual.reason)
    return entry._replace(reason="; ".join(f"{rule.id} {_why_idle(rule, policy)}" for rule in rules))


def _why_idle(rule: Rule, policy: Policy) -> str:
    """Why the rule holds nobody to its sentence, if that is so."""
    if rule.status == "deprecated":
        return "is deprecated"
    if rule.needs:
        return f"is inactive without {' and '.join(rule.needs)}"
    if rule.verb == "permit" and not rule.overrides:
        return "only permits, and overrides nothing"
    if not stages.enforced_at(rule, policy.facts):
        return "is not enforced at any stage"
    return ""
