"""A file: what it is, by its name, its place and its opening lines."""

import posixpath
from functools import partial

from repolaw.facts import marks
from repolaw.facts.context import FactContext
from repolaw.facts.gaps import package_gap
from repolaw.languages import registry
from repolaw.model import patterns
from repolaw.model.errors import AlteredError, UndecidedError
from repolaw.model.rules import as_group
from repolaw.model.targets import Target
from repolaw.repo import placeholders


def path_matches(context: FactContext, path: str, wanted: tuple[str, ...], full_names: tuple[str, ...] = ()) -> bool:
    view = context.view
    for pattern in wanted:  # one from a table's cell was not checked at load time
        if fault := view.once(("fault", pattern), partial(patterns.fault, pattern)):
            message, _ = fault
            raise UndecidedError(f"the pattern `{pattern}` {message}")
    if view.matches(path, wanted, full_names):
        return True
    if any(view.gap_reach.packages(as_group(wanted), [path])):
        raise package_gap(path)
    return False


def path_exists(context: FactContext, path: str) -> bool:
    return context.snapshot.exists(path.rstrip("/"))


def path_folder(context: FactContext, path: str) -> str:
    return posixpath.dirname(path) or "."


def path_name(context: FactContext, path: str) -> str:
    return posixpath.basename(path.rstrip("/"))


def _unless_altered(context: FactContext, path: str, mark: marks.Mark, *, before: bool, after: bool) -> bool:
    """A change cannot exempt itself by a mark, unless an owner of the path approves it."""
    if before == after:
        return after
    from repolaw.facts.collectors.pull_request import is_approved

    if not is_approved(context, path):
        raise AlteredError(f"this change alters whether {path} is {mark}, so the stricter answer is used")
    return after


def file_generated(context: FactContext, path: str) -> bool:
    """A new file is born with its opening comment, which is therefore no altered mark."""
    if Target.parse(path).is_external:
        return False
    after = marks.is_generated(context.view, path)
    if context.change is None:
        return bool(after)
    before = marks.is_generated(context.before, context.change.old_name(path))
    if before is None:
        before = bool(marks.says_generated(context.view, path))
    if after is None:
        after = bool(marks.says_generated(context.before, path))
    return _unless_altered(context, path, "generated", before=before, after=after)


def file_vendored(context: FactContext, path: str) -> bool:
    is_folder = context.snapshot.is_folder(path)
    after = marks.is_vendored(context.view, path, is_folder=is_folder)
    if context.change is None:
        return after
    before = marks.is_vendored(context.before, context.change.old_name(path), is_folder=is_folder)
    return _unless_altered(context, path, "vendored", before=before, after=after)


def file_ignored(context: FactContext, path: str) -> bool:
    """A change cannot have a file ignored that git held before it."""
    return context.view.is_ignored_by_git(path) and context.before.is_ignored_by_git(path)


def file_is_test(context: FactContext, path: str) -> bool:
    return registry.is_test(path)


def file_has_test(context: FactContext, path: str) -> bool:
    """Likely places are tried first, which spares the hook a list of every file."""
    nearby = registry.language_of(path).has_test_nearby(context.snapshot, path)
    if nearby is not None:
        return nearby

    def tested_subjects() -> set[tuple[str, str]]:
        return set(map(registry.test_subject, filter(registry.is_test, context.snapshot.files)))

    return registry.test_subject(path) in context.view.once("tested", tested_subjects)


def file_language(context: FactContext, path: str) -> str | None:
    target = Target.parse(path)
    if target.is_package:
        return None
    language = registry.scanner_of_target(target) or registry.language_of(path)
    return language.name or None


def file_package(context: FactContext, path: str) -> str | None:
    target = Target.parse(path)
    if target.is_package:
        return target.name
    if language := registry.scanner_of_target(target):
        return context.view.graph.resolver(language).package(path)
    return None


def file_lines(context: FactContext, path: str) -> int | None:
    text = context.view.text(path)
    if text is None:
        return None
    if text and not text.endswith("\n"):
        return text.count("\n") + 1
    return text.count("\n")


def file_size(context: FactContext, path: str) -> int | None:
    """An LFS pointer says how large its file is."""
    if context.snapshot.link(path):
        return None
    size = context.snapshot.size(path)
    if size is not None and size <= placeholders.POINTER_BYTES:
        return placeholders.lfs_size(context.snapshot.raw(path) or b"") or size
    return size
