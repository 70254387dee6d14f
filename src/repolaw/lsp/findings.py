"""A report on some open files, as remarks."""

from collections.abc import Iterator, Mapping

from repolaw.facts.view import View
from repolaw.facts.waivers import has_leave
from repolaw.lsp import circles, spans
from repolaw.lsp.remarks import Link, Remark, Severity, Span, Waiving
from repolaw.model.actions import FINDING_KINDS, Action
from repolaw.model.errors import Place
from repolaw.model.lifting import NewException, exception_for
from repolaw.model.rules import Source
from repolaw.model.rulings import Bearing, Excerpt, Note, Report
from repolaw.model.targets import UNKNOWN
from repolaw.report import items
from repolaw.report.items import Item, Level

_SEVERITIES: dict[Level, Severity] = {"forbidden": "error", "advice": "information", "on-trial": "information"}
_MOST_LINKS = 20


class Findings:
    def __init__(self, report: Report, view: View, texts: Mapping[str, str]) -> None:
        """`texts` has the files that were judged."""
        self.report = report
        self.view = view
        self.lines = {path: spans.lines_of(text) for path, text in texts.items()}
        self.rules = {rule.id: rule for rule in view.policy.rules}

    def remarks(self) -> list[Remark]:
        found = [
            *self._objections(),
            *self._unanswered(),
            *self._gaps(),
            *self._waivers(),
            *self._suspensions(),
            *self._quiet_matches(),
        ]
        return list(dict.fromkeys(found))

    def _objections(self) -> Iterator[Remark]:
        for item in items.every_item(self.report):
            if item.action and self._shown_in(item, item.action) in self.lines:
                yield self._objection(item, item.action)

    def _shown_in(self, item: Item, action: Action) -> str:
        """A rule may object to one file and point into another, which need not be open."""
        if action.path in self.lines:
            return action.path
        return item.path

    def _objection(self, item: Item, action: Action) -> Remark:
        path = self._shown_in(item, action)
        links = list(self._links(item))
        if path == item.path:
            matched = item.finding.text if item.finding else ""
            span = self._span(action, path, item.line, item.excerpt, matched)
        else:
            span = self._span(action, path, action.line, None, "")
            if item.path:
                links.insert(0, Link(Place(item.path, item.line), "the rule matches here"))

        bearing = next(bearing for bearing in item.circle if bearing.rule == item.rule)
        remark = Remark(
            path=path,
            span=span,
            severity=_SEVERITIES.get(item.level, "warning"),
            message=_message(item, bearing),
            code=item.rule,
            source=_address(item.source),
            links=tuple(links),
            circle=circles.markdown(action, item.circle, item.line),
        )
        if bearing.strength != "defeasible" or bearing.verb == "permit":
            return remark
        return remark._replace(waiving=self._waiving(item, action), exception=_exception(item, action, bearing))

    def _waiving(self, item: Item, action: Action) -> Waiving | None:
        """A waiver with no line is only for a finding about the file as it stands."""
        if not has_leave(self.view.policy, item.rule, item.path):
            return None
        if item.path != action.path and action.kind != "repo":
            return None
        if not item.line and (item.reason or action.kind not in FINDING_KINDS):
            return None
        return Waiving(item.rule, item.line)

    def _links(self, item: Item) -> Iterator[Link]:
        if item.source and item.source.file:
            yield Link(Place(item.source.file, item.source.line), f'"{items.prose(item.source.quote)}"')
        rule = self.rules.get(item.rule)
        if rule and self.view.snapshot.exists(rule.place.file):  # a shipped pack is no file of the repository
            yield Link(rule.place, f"the rule {rule.id}")
        for link in item.chain[1:_MOST_LINKS]:
            path, _, line = link.rpartition(":")
            if line.isdecimal():
                yield Link(Place(path, int(line)), "the chain goes on through this import")

    def _unanswered(self) -> Iterator[Remark]:
        for ruling in self.report.walk():
            action = ruling.action
            if ruling.is_unanswered and action.path in self.lines:
                span = self._span(action, action.path, action.line, None, "")
                yield Remark(action.path, span, "warning", items.safe(f"No rule covers {action}"))

    def _quiet_matches(self) -> Iterator[Remark]:
        """What is excused or overruled says why when the pointer is over it."""
        for ruling, bearing in self.report.bearings():
            if bearing.verb == "permit" or bearing.outcome not in ("excused", "overruled"):
                continue
            for match in bearing.matches:
                if match.path in self.lines:
                    span = self._span(ruling.action, match.path, match.line, match.excerpt, match.finding.text)
                    circle = circles.markdown(ruling.action, ruling.circle, match.line)
                    yield Remark(match.path, span, None, match.message, bearing.rule, circle=circle)

    def _gaps(self) -> Iterator[Remark]:
        """Those that fail no check, because the rule picks out no files of its own."""
        for note in self.report.coverage.left_out:
            if note.rule and note.path in self.lines:
                gaps = self.view.graph.own(note.path).gaps
                line = next((gap.line for gap in gaps if gap.reason == note.reason), 0)
                yield self._note(note._replace(line=line), "information", f"Not checked: {note.reason}")

    def _waivers(self) -> Iterator[Remark]:
        for note in self.report.coverage.unused:
            if note.path in self.lines:
                yield self._note(note, "warning", note.reason)

    def _suspensions(self) -> Iterator[Remark]:
        """At the rule, and at the top of the document that has lost the sentence. No other file passes meanwhile."""
        for note in self.report.suspended:
            message = f"The policy is suspended: {note.reason}"
            for path, lines in self.lines.items():
                if path == note.path:
                    yield self._note(note, "error", message)
                elif path == note.target:
                    yield self._note(note._replace(path=path, line=0), "error", message)
                elif self.view.judges(path):
                    rule = Link(Place(note.path, note.line), f"the rule {note.rule}")
                    yield Remark(path, spans.whole_line(lines, 0), "warning", message, links=(rule,))

    def _note(self, note: Note, severity: Severity, message: str) -> Remark:
        return Remark(note.path, spans.whole_line(self.lines[note.path], note.line), severity, message, note.rule)

    def _span(self, action: Action, path: str, line: int, excerpt: Excerpt | None, matched: str) -> Span:
        lines = self.lines[path]
        if excerpt and (span := spans.of_excerpt(lines, line, excerpt)):
            return span
        if action.kind == "add-dependency":
            return spans.of_words(lines, line, [action.target.removeprefix("pkg:")])
        modules = self._modules(path, line, action.target if action.kind == "import" else matched)
        _, _, own_name = matched.rpartition(".")
        if action.kind == "import":
            return spans.of_words(lines, line, modules)
        return spans.of_words(lines, line, [matched, *modules, own_name])

    def _modules(self, path: str, line: int, target: str) -> list[str]:
        """The modules that a line imports, as they are written. Of several, only those that the target spells."""
        modules = self.view.graph.modules_on(path, line)
        if len(modules) == 1:
            return modules
        return [module for module in modules if module.replace(".", "/") in target.replace(".", "/")]


def _message(item: Item, bearing: Bearing) -> str:
    first = item.message
    if item.reason:
        first = f"Not checked: {item.reason}"
    elif bearing.verb == "ask":
        first = f"Needs approval: {item.message}"
    lines = [first]
    if item.chain:
        lines.append(f"via {items.route(item.chain)}")
    if item.remedy:
        lines.append(f"fix: {item.remedy}")
    return "\n".join(map(items.safe, lines))


def _address(source: Source | None) -> Place | str | None:
    if source is None:
        return None
    if source.file:
        return Place(source.file, source.line)
    return source.url or None


def _exception(item: Item, action: Action, bearing: Bearing) -> NewException:
    if not item.reason:
        return exception_for(item.rule, action, item.path, bearing.team)
    exception = exception_for(item.rule, action._replace(target=UNKNOWN), item.path, bearing.team)
    return exception._replace(keys=f"{exception.keys}, only: gaps")
