"""What a policy says that matched nothing in a check of the whole repository."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import get_args

from repolaw.evaluate.evaluation import Evaluation
from repolaw.evaluate.findings import baseline_in
from repolaw.facts.exceptions import covers_import
from repolaw.facts.view import View
from repolaw.model import pattern_keys, patterns
from repolaw.model.actions import FINDING_KINDS
from repolaw.model.errors import Place
from repolaw.model.rules import BASELINE, FOLDER, PACKS, Exemption, Finding, Rule
from repolaw.model.rulings import Note
from repolaw.model.targets import PACKAGE_PREFIX, UNKNOWN, Target, ancestors
from repolaw.model.values import now, show_date
from repolaw.solve.answer_set import Unseen

EXPIRED = "the exception expired"

# A pattern that takes something out, bans a package or lies outside the root is meant to match no file.
_MAY_MATCH_NOTHING = ("!", PACKAGE_PREFIX, "~/", "//")
_LAST_CHARACTER = "\U0010ffff"


def notes(evaluation: Evaluation) -> tuple[Note, ...]:
    files = _Files(evaluation.request.context.view)
    decisions = [*_patterns(files), *_exceptions(evaluation, files)]
    return (*sorted(decisions), *sorted(_baseline(evaluation)))


def idle_patterns(view: View) -> list[Note]:
    return sorted(_patterns(_Files(view)))


def newly_idle_patterns(before: View, after: View) -> list[Note]:
    """The patterns that a change leaves with no file to match, by moving the files or by writing the pattern."""
    idle = idle_patterns(after)
    if not idle:
        return []
    already = {note.target for note in idle_patterns(before)}
    return [note for note in idle if note.target not in already]


class _Files:
    """Finds the files that some patterns could match, without trying each."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.paths = list(view.snapshot.files)
        self._by_key = cache(self._index)

    def near(self, wanted: Sequence[str]) -> Iterator[str]:
        for key in pattern_keys.of_patterns(wanted):
            if key == pattern_keys.ANY:
                yield from self.paths
            elif key.startswith((pattern_keys.AT_ANY_DEPTH, PACKAGE_PREFIX)):
                yield from self._by_key(by_package=key.startswith(PACKAGE_PREFIX)).get(key, ())
            else:
                yield from self.paths[bisect_left(self.paths, key) : bisect_left(self.paths, key + _LAST_CHARACTER)]

    def _index(self, *, by_package: bool) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.paths:
            names = [path]
            if by_package:
                names = self.view.graph.package_names(Target.file(path))
            for key in pattern_keys.of_names(names):
                found.setdefault(key, []).append(path)
        return found


def _patterns(files: _Files) -> Iterator[Note]:
    view = files.view
    for text, place in view.policy.patterns:
        if text.startswith(_MAY_MATCH_NOTHING) or place.file.startswith(PACKS):  # a pack serves many repositories
            continue
        if _may_be_a_package(view, text, place):
            continue
        if not any(patterns.winner([text], [path]) for path in files.near([text])) and not _is_elsewhere(view, text):
            written = text.removesuffix(patterns.WITH_ANY_ENDING)
            yield Note(f"the pattern `{written}` matches no file", place.file, place.line, target=text)


def _may_be_a_package(view: View, pattern: str, place: Place) -> bool:
    """A template takes `net/http` for a package or a path. If there is no folder `net`, it means the package."""
    home, _, _ = place.file.rpartition(f"{FOLDER}/")
    first, _, _ = pattern.lstrip("/").removeprefix(home).partition("/")
    return pattern.endswith(patterns.WITH_ANY_ENDING) and not view.snapshot.is_folder(home + first)


def _is_elsewhere(view: View, pattern: str) -> bool:
    """On the disk and ignored by git, or in a submodule."""
    if view.snapshot.exists(pattern.strip("/")):
        return True
    return any(map(view.snapshot.is_submodule, ancestors(patterns.beginning(pattern))))


def _exceptions(evaluation: Evaluation, files: _Files) -> Iterator[Note]:
    view = evaluation.request.context.view
    exceptions = view.policy.exceptions
    used = {exceptions[number]._replace(rule="") for number in evaluation.answer_set.used_exceptions()}
    copies = {rule.id for rule in view.policy.rules if rule.copy_of}  # each has the exceptions of its outer rule too
    outer = {exception._replace(rule="") for exception in exceptions if exception.rule not in copies}
    for exception in exceptions:
        if exception.rule in copies and exception._replace(rule="") in outer:
            continue
        file, line = exception.place
        if file.startswith(PACKS):
            continue
        rule = evaluation.evidence.rules.get(exception.rule)
        if exception.until is not None and exception.expired(now()):
            yield Note(f"{EXPIRED} on {show_date(exception.until)}", file, line, exception.rule)
        elif _matches_nothing(files, exception, rule, is_used=exception._replace(rule="") in used):
            yield Note("the exception matches nothing", file, line, exception.rule)


def _matches_nothing(files: _Files, exception: Exemption, rule: Rule | None, *, is_used: bool) -> bool:
    """A check cannot tell whether a rule about other kinds of action needs it. Then only its files are sought."""
    view = files.view
    named = (path for path in files.near(exception.file) if not exception.file or view.matches(path, exception.file))
    if is_used or not rule or not set(rule.kinds).issubset(FINDING_KINDS):
        return bool(exception.file) and not any(named)
    if any(fact.follows_imports for fact in view.policy.facts_read_by(rule)):
        # It may cut a chain, which then gives no match to excuse.
        return not any(_covers_an_import_of(view, exception, path) for path in named)
    return True


def _covers_an_import_of(view: View, exception: Exemption, path: str) -> bool:
    imports = view.graph.imports(path)
    if any(covers_import(view, exception, path, each.target, each.full_names) for each in imports):
        return True
    return bool(view.graph.gaps(path)) and covers_import(view, exception, path, UNKNOWN)


def _baseline(evaluation: Evaluation) -> Iterator[Note]:
    request = evaluation.request
    entries = baseline_in(request.program, request.context).entries
    snapshot = request.context.snapshot
    gone = {entry.path for entry in entries if not snapshot.exists(entry.path)}
    if gone and snapshot.git and snapshot.git.is_shallow:
        for path in gone:
            reason = f"{path} is gone, and a shallow clone cannot tell whether it was renamed; fetch the history"
            yield Note(reason, BASELINE)
    for finding in entries - evaluation.excuses.met() - unchecked(evaluation, entries):
        place = finding.path or "the repository"
        reason = f"the baseline entry for {place} no longer matches; `repolaw baseline` drops it"
        yield Note(reason, BASELINE, 0, finding.rule, finding.target)


def unchecked(evaluation: Evaluation, entries: Counter[Finding]) -> Counter[Finding]:
    """The baseline entries of which this run cannot say that they are gone."""
    if not entries:
        return entries
    view = evaluation.request.context.view
    git = view.snapshot.git
    doubted = evaluation.doubted(get_args(Unseen))
    switched_off = {rule.id for rule in view.policy.rules if not rule.in_force}

    def is_unchecked(entry: Finding) -> bool:
        if entry.rule not in evaluation.evidence.rules:
            return entry.rule in switched_off
        if (entry.rule, entry.path) in doubted or (entry.rule, "") in doubted:
            return True
        if view.snapshot.exists(entry.path):
            return bool(entry.path) and view.is_under_ignore(entry.path)
        return git is not None and git.is_shallow  # it may have been renamed in a commit that is not here

    return Counter({entry: count for entry, count in entries.items() if is_unchecked(entry)})
