"""`check --owner`: a report with only what concerns one owner's files."""

from collections.abc import Callable
from functools import cache

from repolaw.evaluate.judging import overall
from repolaw.facts.collectors import people
from repolaw.facts.context import FactContext
from repolaw.facts.owners import PLACES
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rulings import VERDICTS, Bearing, Note, Report, Ruling, Verdict
from repolaw.model.targets import is_within
from repolaw.policy.teams import is_included

Owns = Callable[[str], bool]


def ownership(context: FactContext, who: str) -> Owns:
    """`who` is a login or a team that CODEOWNERS names, one of that team's members, or an included team's folder."""
    folder = who.removeprefix("./").rstrip("/")
    if is_included(context.policy.include, folder) and context.snapshot.is_folder(folder):
        return lambda path: is_within(path, folder)
    owners = context.approving_owners
    if not owners.path:
        raise RepolawError("--owner needs a CODEOWNERS file, and there is none", f"add one of {', '.join(PLACES)}")
    teams = people.teams(context)
    known = people.with_members((name for line in owners.lines for name in line.owners), teams)
    wanted = who.removeprefix("@").casefold()
    if wanted not in map(str.casefold, known):
        raise RepolawError(f"{owners.path} does not name `{who}`, so nothing would be checked", suggest(wanted, known))
    return cache(lambda path: wanted in map(str.casefold, people.with_members(owners.of_path(path), teams)))


def only_owned(report: Report, owns: Owns, files: int) -> Report:
    """What names no file, such as a finding about a commit, concerns everyone. `files` counts the owner's."""
    rulings = [kept for ruling in report.rulings if (kept := _pruned(ruling, owns))]
    counts = {verdict: sum(ruling.verdict == verdict for ruling in rulings) for verdict in VERDICTS}
    counts["permitted"] += max(0, files - sum(ruling.action.kind == "keep" for ruling in rulings))
    verdicts = {ruling.verdict for ruling in rulings}
    if report.suspended:
        verdicts.add("undetermined")

    def owned(notes: tuple[Note, ...]) -> tuple[Note, ...]:
        return tuple(note for note in notes if not note.path or owns(note.path))

    coverage = report.coverage
    coverage = coverage._replace(
        files=files,
        undecided=owned(coverage.undecided),
        unread=owned(coverage.unread),
        unresolved=owned(coverage.unresolved),
        unused=owned(coverage.unused),
        left_out=owned(coverage.left_out),
        accepted=owned(coverage.accepted),
    )
    return report._replace(
        verdict=_worst(frozenset(verdicts)), counts=counts, rulings=tuple(rulings), coverage=coverage
    )


def _pruned(ruling: Ruling, owns: Owns) -> Ruling | None:
    if ruling.action.path:
        if owns(ruling.action.path) or ruling.verdict == "unknown":
            return ruling
        return None
    circle = tuple(kept for bearing in ruling.circle if (kept := _with_owned_matches(bearing, owns)))
    own = ruling.own
    if circle != ruling.circle and not any(each.objects or each.outcome == "undecided" for each in circle):
        own = "permitted"
    parts = tuple(filter(None, (_pruned(part, owns) for part in ruling.parts)))
    verdict = _worst(frozenset((own, *(part.verdict for part in parts))))
    cause = ruling.cause if verdict == "undetermined" else None
    return ruling._replace(verdict=verdict, own=own, cause=cause, circle=circle, parts=parts)


def _with_owned_matches(bearing: Bearing, owns: Owns) -> Bearing | None:
    matches = tuple(match for match in bearing.matches if not match.path or owns(match.path))
    if bearing.matches and not matches:
        return None
    return bearing._replace(matches=matches)


@cache
def _worst(verdicts: frozenset[Verdict]) -> Verdict:
    if "unknown" in verdicts:
        return "unknown"
    return overall(verdicts)
