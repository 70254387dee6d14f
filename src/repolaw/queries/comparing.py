"""`rules diff`: whether a new policy is more lenient than an old one, for any repository and any action."""

from contextlib import suppress
from itertools import islice

from repolaw.analysis.automata import TooHardError
from repolaw.analysis.differences import Difference, Differences
from repolaw.analysis.worlds import Search, World
from repolaw.facts.context import FactContext
from repolaw.model.comparisons import Answer, Comparison, Obstacle, Witness
from repolaw.model.errors import RepolawError
from repolaw.model.rules import FOLDER
from repolaw.policy import sources
from repolaw.queries.witnesses import Trials
from repolaw.queries.workspace import Workspace
from repolaw.repo.snapshots import Empty, Stored

_WORLDS_TRIED = 4


def compare_with(workspace: Workspace, ref: str) -> Comparison:
    """The policy of a commit, as the old one."""
    git = workspace.git()
    commit = git.resolve_here_or_at_origin(ref)
    if not commit:
        raise RepolawError(f"`{ref}` is not a commit here", "fetch it, or see `git branch -a`")
    try:
        old_files = sources.read(Stored(git, commit))
        old = workspace.under(old_files)
    except RepolawError as error:
        raise RepolawError(f"the policy of `{ref}` does not load:\n{error}", "compare with another commit") from None
    comparison = compare(old, workspace)
    if old_files:
        return comparison
    return comparison._replace(notes=(f"`{ref}` has no {FOLDER}/, and counts as an empty policy", *comparison.notes))


def compare(old: Workspace, new: Workspace) -> Comparison:
    files = tuple(sorted({path for path, _ in old.policy_files.items() ^ new.policy_files.items()}))
    if not files:
        return Comparison("same")
    old = _whole(old)
    new = _whole(new)
    differences = Differences(_with_no_files(old), _with_no_files(new))
    found = Comparison("unknown", files, differences.rules, notes=tuple(differences.notes()))
    trials = Trials(old, new)

    obstacles = list(differences.obstacles)
    searches = []
    for difference in differences.by_kind:
        search = Search(difference.kind, difference.stances, trials.facts, new.environment.home)
        searches.append(search)
        witness, in_the_way = _look_for_leniency(search, trials, differences, difference)
        if witness:
            return found._replace(answer="looser", witness=witness)
        obstacles += in_the_way
    if obstacles:
        return found._replace(obstacles=tuple(dict.fromkeys(obstacles)))
    answer: Answer = "stricter" if any(map(_may_be_stricter, searches)) else "same"
    return found._replace(answer=answer)


def _whole(workspace: Workspace) -> Workspace:
    return workspace._replace(program=workspace.whole_program(), only=frozenset())


def _with_no_files(workspace: Workspace) -> FactContext:
    return workspace.context("check", Empty(workspace.root, None))


def _look_for_leniency(
    search: Search, trials: Trials, differences: Differences, difference: Difference
) -> tuple[Witness | None, list[Obstacle]]:
    """With neither a witness nor an obstacle, it is proved that there is none."""
    worlds: list[World] = []
    try:
        for world in islice(search.worlds("new"), _WORLDS_TRIED):
            worlds.append(world)
            if witness := trials.witness_of(world, difference):
                return witness, []
        if not worlds:
            return None, []
    except TooHardError:
        pass
    if witness := trials.witness_in_the_repository(difference):
        return witness, []
    suspects = []
    if worlds:
        suspects = [id for ids in worlds[0].taking_part.values() for id in ids]
    return None, list(differences.obstacles_in(difference, suspects))


def _may_be_stricter(search: Search) -> bool:
    with suppress(TooHardError):
        return next(search.worlds("old"), None) is not None
    return True
