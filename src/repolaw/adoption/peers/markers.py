"""The imports that another tool passes over, mostly because a comment tells it to. They become exceptions."""

from collections.abc import Callable, Sequence

from repolaw.adoption.draft import Draft
from repolaw.facts.view import View
from repolaw.model import patterns
from repolaw.model.actions import Action
from repolaw.model.rulings import Match, Report
from repolaw.model.targets import Target

# Why the tool passes over an import that a translated rule objects to, or "" if it does not.
Exemption = Callable[[Action, Match], str]


def no_exemption(action: Action, match: Match) -> str:
    return ""


def lines_of(view: View, path: str) -> list[str]:
    """With an empty one in front, so that they can be looked up by their numbers."""
    return ["", *(view.text(path) or "").split("\n")]


def add_exemptions(draft: Draft, report: Report, rule_ids: Sequence[str], exemption: Exemption) -> None:
    """An exception covers every import of a target in a file, so it is made only if all of them are exempt."""
    reasons: dict[tuple[str, str, str], list[str]] = {}
    for ruling, bearing in report.bearings():
        action = ruling.action
        if bearing.rule in rule_ids and action.kind == "import" and bearing.outcome in ("applied", "advised"):
            found = reasons.setdefault((bearing.rule, action.file, action.target), [])
            found += [exemption(action, match) for match in bearing.matches]
    for (rule, file, target), found in reasons.items():
        if found and all(found):
            draft.exception(rule, found[0], file=patterns.exactly(file), target=_without_those_below(target))


def _without_those_below(text: str) -> list[str]:
    """A comment on an import of `io` says nothing of `io/fs`."""
    target = Target.parse(text)
    if target.is_package:
        return [text, f"!{text}/*"]
    if target.is_folder:
        return [patterns.exactly(text), f"!{patterns.exactly(text)}*/"]
    return [patterns.exactly(text)]


def accept_computed_imports(draft: Draft, view: View, report: Report, tool: str) -> None:
    """No tool can follow `require(name)`. The others pass over it in silence, and here the policy says so."""
    files: dict[str, set[str]] = {}
    for _, bearing in report.bearings():
        if bearing.rule in draft.rule_ids[tool] and bearing.outcome == "undecided":
            paths = files.setdefault(bearing.rule, set())
            for match in bearing.matches:
                paths.update(doubt.path for doubt in match.doubts if _only_computes(view, doubt.path))
    for rule, paths in files.items():
        if paths:
            reason = f"{tool} cannot follow a computed import either"
            draft.exception(rule, reason, only="gaps", file=[patterns.exactly(path) for path in sorted(paths)])


def _only_computes(view: View, path: str) -> bool:
    return bool(path) and {gap.cause for gap in view.graph.gaps(path)} == {"computed"}
