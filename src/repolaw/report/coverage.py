"""What a run did not see, in words. A gap that no rule could have met is told only when everything is asked for."""

import re
from collections.abc import Collection, Iterator, Sequence

from repolaw.model.actions import UNKNOWN
from repolaw.model.rulings import Coverage, Note
from repolaw.model.values import counted

_REASONS_SHOWN = 3


def lines(coverage: Coverage, most: int | None, told: Collection[tuple[str, str]] = ()) -> Iterator[str]:
    """`most` lines of each sort, or with None all. `told` has each rule and path that a finding already speaks of."""
    undecided = [note for note in coverage.undecided if (note.rule, note.path) not in told]
    yield from _listed("fault", coverage.faults, None)
    yield from _listed("undecided", undecided, most)
    yield from _listed("deferred", coverage.deferred, most)
    if most is None:
        yield from _listed("left out", coverage.left_out, most)
        yield from _listed("accepted", coverage.accepted, most)
        yield from _listed("not read", coverage.unread, most)
        yield from _listed("not resolved", coverage.unresolved, most)
    else:
        pointed_at = {path for _, path in told if path}
        whole = [note for note in coverage.left_out if not note.rule and note.path not in pointed_at]
        yield from _listed("left out", whole, most)
        yield from _counted([note for note in coverage.left_out if note.rule])
    yield from _listed("unused", coverage.unused, most)
    if coverage.consulted:
        yield f"consulted: {'; '.join(coverage.consulted)}"


def _listed(label: str, notes: Sequence[Note], most: int | None) -> Iterator[str]:
    for note in notes[:most]:
        place = f"{note.path}:{note.line}" if note.line else note.path
        about = [note.rule, place]
        if note.target not in (note.path, UNKNOWN) and note.target not in note.reason:
            about.append(note.target)
        yield ": ".join(filter(None, [label, "  ".join(filter(None, about)), note.reason]))
    if most is not None and len(notes) > most:
        yield f"{label}: {len(notes) - most} more; --all or --format json lists them"


def _counted(notes: Sequence[Note]) -> Iterator[str]:
    """One line for each rule, with its commonest reasons."""
    by_rule: dict[str, dict[str, list[Note]]] = {}
    for note in notes:
        by_rule.setdefault(note.rule, {}).setdefault(gist(note.reason), []).append(note)
    for rule, by_reason in sorted(by_rule.items()):
        files = {note.path for alike in by_reason.values() for note in alike}
        commonest = sorted(by_reason.values(), key=len, reverse=True)
        said = [_with_files(alike) for alike in commonest[:_REASONS_SHOWN]]
        if len(commonest) > _REASONS_SHOWN:
            said.append("--all lists the rest")
        yield f"left out: {rule} could not fully read {counted(len(files), 'file')}: {'; '.join(said)}"


def gist(reason: str) -> str:
    """A reason without its names and numbers, by which gaps of one sort are told together."""
    return re.sub(r"`[^`]*`|\d+", "", reason)


def _with_files(alike: list[Note]) -> str:
    first, paths = alike[0], {note.path for note in alike}
    where = first.path if len(paths) == 1 else counted(len(paths), "file")
    if any(note.reason != first.reason for note in alike):
        return f"{first.reason}, and others like it ({where})"
    return f"{first.reason} ({where})"


def sentence(coverage: Coverage) -> str:
    """The end of the summary line."""
    left_out = {note.path for note in coverage.left_out if note.rule}
    tallies = (
        (coverage.faults, "fault", "in the policy"),
        ({note.rule for note in coverage.undecided}, "rule", "undecided"),
        ({note.rule for note in coverage.deferred}, "rule", "left to a later stage"),
        (left_out, "file", "not fully read"),
        ([note for note in coverage.left_out if not note.rule], "part", "left out"),
        ({note.path for note in coverage.accepted}, "file", "with an accepted gap"),
        (coverage.unused, "policy line", "matched nothing"),
    )
    if said := [f"{counted(len(notes), noun)} {state}" for notes, noun, state in tallies if notes]:
        return ", ".join(said) + "."
    if coverage.unread or coverage.unresolved:
        return "No gap could change this result."
    return "Everything was read."
