"""What a run did not see, in words. A gap that no rule could have met is told only when everything is asked for."""

import re
from collections.abc import Collection, Iterator, Sequence

from repolaw.model.rulings import Coverage, Note
from repolaw.model.targets import UNKNOWN
from repolaw.model.values import counted

_REASONS_SHOWN = 3
_NAME_OR_NUMBER = r"`[^`]*`|\d+"


def lines(coverage: Coverage, most: int | None, told: Collection[tuple[str, str]] = ()) -> Iterator[str]:
    """Up to `most` lines of each sort, or all if it is None. `told` has each rule and path that a finding mentions."""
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
        yield from _left_out_briefly(coverage.left_out, most, told)
    yield from _listed("unused", coverage.unused, most)
    if coverage.consulted:
        yield f"consulted: {'; '.join(coverage.consulted)}"


def _listed(label: str, notes: Sequence[Note], most: int | None) -> Iterator[str]:
    for note in notes[:most]:
        parts = [label, _subject(note), note.reason]
        yield ": ".join(filter(None, parts))
    if most is not None and len(notes) > most:
        yield f"{label}: {len(notes) - most} more; --all or --format json lists them"


def _subject(note: Note) -> str:
    place = note.path
    if note.line:
        place += f":{note.line}"
    parts = [note.rule, place]
    if note.target not in (note.path, UNKNOWN) and note.target not in note.reason:
        parts.append(note.target)
    return "  ".join(filter(None, parts))


def _left_out_briefly(notes: Sequence[Note], most: int, told: Collection[tuple[str, str]]) -> Iterator[str]:
    """What the whole run left out is listed, and what a rule left out takes one line for that rule."""
    told_paths = {path for _, path in told if path}
    by_the_run = []
    by_rule: dict[str, list[Note]] = {}
    for note in notes:
        if note.rule:
            by_rule.setdefault(note.rule, []).append(note)
        elif note.path not in told_paths:
            by_the_run.append(note)
    yield from _listed("left out", by_the_run, most)
    for rule in sorted(by_rule):
        paths = {note.path for note in by_rule[rule]}
        reasons = _commonest_reasons(by_rule[rule])
        yield f"left out: {rule} could not fully read {counted(len(paths), 'file')}: {reasons}"


def _commonest_reasons(notes: list[Note]) -> str:
    by_gist: dict[str, list[Note]] = {}
    for note in notes:
        by_gist.setdefault(gist(note.reason), []).append(note)
    groups = sorted(by_gist.values(), key=len, reverse=True)
    reasons = [_reason_with_files(alike) for alike in groups[:_REASONS_SHOWN]]
    if len(groups) > _REASONS_SHOWN:
        reasons.append("--all lists the rest")
    return "; ".join(reasons)


def gist(reason: str) -> str:
    """A reason without its names and numbers, so that gaps of one sort can be grouped."""
    return re.sub(_NAME_OR_NUMBER, "", reason)


def _reason_with_files(alike: list[Note]) -> str:
    first = alike[0]
    paths = {note.path for note in alike}
    where = first.path
    if len(paths) > 1:
        where = counted(len(paths), "file")
    if any(note.reason != first.reason for note in alike):
        return f"{first.reason}, and others like it ({where})"
    return f"{first.reason} ({where})"


def sentence(coverage: Coverage) -> str:
    """The end of the summary line."""
    undecided_rules = {note.rule for note in coverage.undecided}
    deferred_rules = {note.rule for note in coverage.deferred}
    partly_read_files = {note.path for note in coverage.left_out if note.rule}
    left_out_parts = [note for note in coverage.left_out if not note.rule]
    accepted_files = {note.path for note in coverage.accepted}
    tallies = (
        (coverage.faults, "fault", "in the policy"),
        (undecided_rules, "rule", "undecided"),
        (deferred_rules, "rule", "left to a later stage"),
        (partly_read_files, "file", "not fully read"),
        (left_out_parts, "part", "left out"),
        (accepted_files, "file", "with an accepted gap"),
        (coverage.unused, "policy line", "matched nothing"),
    )
    phrases = []
    for things, noun, state in tallies:
        if things:
            phrases.append(f"{counted(len(things), noun)} {state}")
    if phrases:
        return ", ".join(phrases) + "."
    if coverage.unread or coverage.unresolved or coverage.is_on_demand:
        return "No gap could change this result."
    return "Everything was read."
