"""What a policy says that matched nothing in a whole-repository check."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from repolaw.evaluate.judging import Solved
from repolaw.facts.scene import View
from repolaw.languages.statements import ancestors
from repolaw.model import patterns
from repolaw.model.actions import FINDING_KINDS, UNKNOWN
from repolaw.model.rules import BASELINE, Finding
from repolaw.model.rulings import Note
from repolaw.model.values import now, show_date


def notes(solved: Solved) -> tuple[Note, ...]:
    return (*sorted([*_patterns(solved), *_exceptions(solved)]), *sorted(_baseline(solved)))


def _patterns(solved: Solved) -> Iterator[Note]:
    """Package patterns are left alone: a ban on a package is meant to match nothing."""
    view = solved.case.scene.view
    paths = list(view.snapshot.files)
    for text, place in view.policy.patterns:
        if not text.startswith(("!", "pkg:", "~/", "//")):
            start = patterns.beginning(text)
            near = paths[bisect_left(paths, start) : bisect_left(paths, start + "\U0010ffff")]
            if not any(patterns.winner([text], [path]) for path in near) and not _is_elsewhere(view, text):
                yield Note(f"the pattern `{text}` matches no file", place.file, place.line, target=text)


def _is_elsewhere(view: View, pattern: str) -> bool:
    """On the disk and ignored by git, or in a submodule."""
    if view.snapshot.exists(pattern.strip("/")):
        return True
    return any(map(view.snapshot.is_submodule, ancestors(patterns.beginning(pattern))))


def _exceptions(solved: Solved) -> Iterator[Note]:
    view = solved.case.scene.view
    for exception in view.policy.exceptions:
        rule = solved.run.rules.get(exception.rule)
        if exception.until is not None and exception.expired(now()):
            yield Note(f"the exception expired on {show_date(exception.until)}", *exception.place, exception.rule)
        elif exception not in solved.records.used and rule and set(rule.kinds) <= set(FINDING_KINDS):
            chained = any(view.policy.facts[fact].scope.startswith("import ") for fact, _ in rule.reads)
            files = (path for path in view.snapshot.files if not exception.file or view.matches(path, exception.file))
            imports = ((path, target) for path in files for target in _targets(view, path))
            if not (chained and any(view.excepts(exception, *pair) for pair in imports)):
                yield Note("the exception matches nothing", *exception.place, exception.rule)
        elif exception.file and not any(view.matches(path, exception.file) for path in view.snapshot.files):
            yield Note("the exception matches nothing", *exception.place, exception.rule)


def _targets(view: View, path: str) -> list[str]:
    targets = [found.target for found in view.graph.of(path)]
    return [*targets, UNKNOWN] if view.graph.gaps(path) else targets


def _baseline(solved: Solved) -> Iterator[Note]:
    entries = solved.records.baseline(solved.case.scene).entries
    snapshot = solved.case.scene.snapshot
    for path in {entry.path for entry in entries if not snapshot.exists(entry.path)}:
        if snapshot.git and snapshot.git.is_shallow:
            reason = f"{path} is gone, and a shallow clone cannot tell whether it was renamed; fetch the history"
            yield Note(reason, BASELINE)
    for finding in entries - solved.records.seen - unchecked(solved, entries):
        place = finding.path or "the repository"
        reason = f"the baseline entry for {place} no longer matches; `repolaw baseline` drops it"
        yield Note(reason, BASELINE, 0, finding.rule, finding.target)


def unchecked(solved: Solved, entries: Counter[Finding]) -> Counter[Finding]:
    """The baseline entries of which this run cannot say that they are gone."""
    if not entries:
        return entries
    view, run = solved.case.scene.view, solved.run
    unsure: set[tuple[str, str]] = set()  # each a rule and a path, which is empty for the whole repository
    for predicate in ("unsure", "left_out", "accepted", "left_for_later"):
        unsure |= {(id, run.actions[number].path) for number, id, _ in solved.reading.atoms.get(predicate, ())}
    switched_off = {rule.id for rule in view.policy.rules if not rule.in_force}
    git = view.snapshot.git

    def is_unchecked(entry: Finding) -> bool:
        if entry.rule not in run.rules:
            return entry.rule in switched_off
        if (entry.rule, entry.path) in unsure or (entry.rule, "") in unsure:
            return True
        if view.snapshot.exists(entry.path):
            return bool(entry.path) and view.is_under_ignore(entry.path)
        return git is not None and git.is_shallow  # it may have been renamed in a commit that is not here

    return Counter({entry: count for entry, count in entries.items() if is_unchecked(entry)})
