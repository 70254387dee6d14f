"""Whether a path matches a list of patterns, as a formula over single patterns."""

from collections.abc import Sequence

from repolaw.analysis.formulas import (
    FILE,
    SEVERAL_FILES,
    TARGET,
    Formula,
    Term,
    Var,
    Within,
    all_of,
    any_of,
    negated,
)
from repolaw.analysis.shapes import choices_of, place_of, with_what_takes_them_back
from repolaw.model.actions import KINDS_WITH_A_FILE, Kind


def within(kind: Kind, path: Term, listed: Sequence[str], earlier: Sequence[Sequence[str]] = ()) -> Formula:
    """`earlier` are the lists of a group's earlier members, which come first.

    An imported folder matches if one of its files does. So a pattern that takes one of its files back settles nothing.
    """
    whole = Within(path, tuple(listed), tuple(map(tuple, earlier)))
    if path not in (TARGET, FILE):
        return whole
    ways = with_what_takes_them_back(listed)
    matching = any_of(_matches_none_after(path, pattern, later) for pattern, later in ways)
    plainly = all_of([matching, *(negated(within(kind, path, other)) for other in earlier)])
    against = [each for _, later in ways for each in later]
    against += [choice for other in earlier for _, choice in choices_of(other)]
    if not is_of_several_files(kind, path) or all(map(goes_by_the_folder, against)):
        return plainly
    matches_some = any_of(_one(path, pattern) for pattern, _ in ways)
    return any_of([plainly, all_of([SEVERAL_FILES, matches_some, whole])])


def own_file(kind: Kind) -> Var:
    """The name of the file that an action lies in."""
    return FILE if kind in KINDS_WITH_A_FILE else TARGET


def _one(path: Term, pattern: str) -> Formula:
    return Within(path, (pattern,))


def _matches_none_after(path: Term, pattern: str, later: list[str]) -> Formula:
    """The path matches the pattern, and none of the later ones that would take it back."""
    return all_of([_one(path, pattern), *(negated(_one(path, each)) for each in later)])


def is_of_several_files(kind: Kind, path: Term) -> bool:
    return kind == "import" and path == TARGET


def goes_by_the_folder(pattern: str) -> bool:
    """Whether it says the same of all the files in one folder."""
    return pattern.endswith("/") and place_of(pattern) != "package"


def is_one_pattern(atom: Formula) -> bool:
    """Whether it tries one plain pattern on one of the action's own names."""
    if not isinstance(atom, Within) or atom.path not in (TARGET, FILE):
        return False
    return not atom.earlier and choices_of(atom.listed) == [(False, atom.listed[0])]
