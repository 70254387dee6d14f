"""What a policy says that matched nothing in a whole-repository check."""

from bisect import bisect_left
from collections.abc import Iterator

from repolaw.api.judging import Solved
from repolaw.model import patterns
from repolaw.model.actions import FINDING_KINDS
from repolaw.model.rules import BASELINE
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
            if not any(patterns.winner([text], [path]) for path in near) and not view.snapshot.exists(text.strip("/")):
                yield Note(f"the pattern `{text}` matches no file", place.file, place.line, target=text)


def _exceptions(solved: Solved) -> Iterator[Note]:
    view = solved.case.scene.view
    for exception in view.policy.exceptions:
        rule = solved.run.rules.get(exception.rule)
        if exception.until is not None and exception.expired(now()):
            yield Note(f"the exception expired on {show_date(exception.until)}", *exception.place, exception.rule)
        elif exception not in solved.records.used and rule and set(rule.kinds) <= set(FINDING_KINDS):
            chained = any(view.policy.facts[fact].scope.startswith("import ") for fact, _ in rule.reads)
            files = (path for path in view.snapshot.files if not exception.file or view.matches(path, exception.file))
            imports = ((path, found.target) for path in files for found in view.graph.of(path))
            if not (chained and any(view.excepts(exception, *pair) for pair in imports)):
                yield Note("the exception matches nothing", *exception.place, exception.rule)
        elif exception.file and not any(view.matches(path, exception.file) for path in view.snapshot.files):
            yield Note("the exception matches nothing", *exception.place, exception.rule)


def _baseline(solved: Solved) -> Iterator[Note]:
    for finding in solved.records.baseline - solved.records.seen:
        reason = (
            f"the baseline entry for {finding.path or 'the repository'} no longer matches; `repolaw baseline` drops it"
        )
        yield Note(reason, BASELINE, 0, finding.rule, finding.target)
