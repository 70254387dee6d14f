"""Where files have gone that are no longer under their old names."""

import posixpath
from collections.abc import Iterable

from repolaw.model.rules import BASELINE
from repolaw.model.targets import Target, escape_file_name
from repolaw.repo.changes import Change, renames_in
from repolaw.repo.git import Git
from repolaw.repo.snapshots import Edited, Snapshot, Stored

_PATHS_PER_COMMAND = 500

Names = dict[str, str]  # from the old name to the new. A folder's name ends with a slash


def made_by(change: Change) -> Names:
    return _with_folders({old: new for new, old in change.renamed.items()}, change.after)


def _with_folders(names: Names, after: Snapshot) -> Names:
    """A folder that has lost all its files has gone where they went. Some languages import folders."""
    folders = {posixpath.dirname(old): posixpath.dirname(new) for old, new in names.items()}
    emptied = (old for old in folders if not after.children(old, folders=False))
    return names | {Target.folder(old).text: Target.folder(folders[old]).text for old in emptied}


def leading_to(snapshot: Snapshot, paths: Iterable[str], change: Change | None = None) -> Names:
    """Today's names of those paths that the snapshot lacks. `change` is the last step that led to it."""
    missing = [path for path in paths if not _has(snapshot, path)]
    if not missing:
        return {}
    if change:
        earlier = leading_to(change.before, missing)
        last = made_by(change)
    else:
        earlier, last = _through_git(snapshot, missing)
    names = {}
    for path in missing:
        name = earlier.get(path, path)
        name = last.get(name, name)
        if name != path and _has(snapshot, name):
            names[path] = name
    return names


def _has(snapshot: Snapshot, path: str) -> bool:
    return snapshot.exists(path.rstrip("/"))


def _through_git(snapshot: Snapshot, missing: list[str]) -> tuple[Names, Names]:
    """The renames in the history, and those that are not yet committed."""
    base = snapshot
    while isinstance(base, Edited):
        base = base.base
    if not (git := snapshot.git):
        return {}, {}
    if isinstance(base, Stored) and base.commit:
        return _in_history(git, base.commit, missing), {}
    if not (head := git.resolve("HEAD")):
        return {}, {}
    return _in_history(git, head, missing), _uncommitted(git, head, snapshot)


def _in_history(git: Git, commit: str, paths: list[str]) -> Names:
    """A rename shows in the merge that brought it, or in its own commit, or only in the sum of several."""
    tip = Stored(git, commit)
    names: Names = {}
    for follow in (_by_merges, _by_commits, _since_the_baseline):
        lost = {path for path in paths if path not in names and not _has(tip, path)}
        if not lost:
            break
        found = follow(git, tip, lost)
        names |= {path: found[path] for path in lost if path in found and _has(tip, found[path])}
    return names


def _by_merges(git: Git, tip: Stored, paths: set[str]) -> Names:
    return _by_commits(git, tip, paths, "--first-parent")


def _since_the_baseline(git: Git, tip: Stored, paths: set[str]) -> Names:
    if written := git.line("rev-list", "-1", str(tip.commit), "--", BASELINE):
        return made_by(Change.between(git, written, tip.commit))
    return {}


def _by_commits(git: Git, tip: Stored, paths: set[str], *options: str) -> Names:
    """Follows each path through the last commit that touched it, until its name is one that the tip has."""
    lost = set(paths)
    steps: Names = {}
    while lost:
        asked = sorted(lost)[:_PATHS_PER_COMMAND]
        last = git.line("rev-list", "-1", *options, str(tip.commit), "--", *asked)
        if not last or not (parent := git.resolve(f"{last}^")):
            lost.difference_update(asked)
            continue
        change = Change.between(git, parent, last)
        folders = {Target.folder(posixpath.dirname(path)).text for path in change.deleted}
        ended = lost & {*change.deleted, *folders}
        if not ended:  # the commit explains none of them, and asking again would find the same one
            ended = set(asked)
        renames = {old: new for old, new in made_by(change).items() if old in ended}
        steps |= renames
        lost -= ended
        lost |= {new for new in renames.values() if new not in steps and not _has(tip, new)}
    return {path: _end_of(path, steps) for path in paths}


def _end_of(path: str, steps: Names) -> str:
    seen = set()
    while path in steps and path not in seen:
        seen.add(path)
        path = steps[path]
    return path


def _uncommitted(git: Git, head: str, snapshot: Snapshot) -> Names:
    """git pairs the files that it tracks. An untracked one is paired if its content is the same."""
    differences = git.differences(head)
    paths = [each.old for each in differences if each.state == "D"]
    if paths:
        paths += map(escape_file_name, git.fields("ls-files", "-z", "--others", "--exclude-standard"))
    renamed = Change.to_paths(Stored(git, head), snapshot, paths).renamed | renames_in(differences)
    return _with_folders({old: new for new, old in renamed.items()}, snapshot)
