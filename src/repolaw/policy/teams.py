"""Which folders' policies the root's `include` joins to its own."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from repolaw.model import patterns
from repolaw.model.rules import FOLDER, PROJECT
from repolaw.model.values import decode
from repolaw.repo.snapshots import Snapshot, child_path


def include_patterns(project: bytes) -> tuple[str, ...]:
    """Before the policy is loaded, which then refuses any that is faulty."""
    if "include" not in decode(project):  # most policies need not load the YAML parser for this
        return ()
    from repolaw.formats import nodes

    listed: list[nodes.Node] = []
    for document in nodes.documents(PROJECT, project):
        if isinstance(document, nodes.Pairs) and (value := document.get(nodes.Text("include"))):
            listed += value if isinstance(value, nodes.Items) else [value]
    return tuple(str(text) for text in listed if isinstance(text, nodes.Text) and not patterns.fault(text))


@cache
def _regex(pattern: str) -> re.Pattern[str]:
    return re.compile("|".join(map(patterns.files_regex, patterns.alternatives(pattern))), re.DOTALL)


def is_included(wanted: Sequence[str], folder: str) -> bool:
    """A pattern names folders from the root, and not what lies below them. The last that matches wins."""
    for pattern in reversed(wanted):
        if _regex(pattern.removeprefix("!")).fullmatch(folder):
            return not pattern.startswith("!")
    return False


def included_folders(snapshot: Snapshot, wanted: Sequence[str]) -> list[str]:
    found = {folder for choice in patterns.positive_choices(wanted) for folder in _candidates(snapshot, choice)}
    return sorted(folder for folder in found if is_included(wanted, folder) and _is_a_team(snapshot, folder))


def _is_a_team(snapshot: Snapshot, folder: str) -> bool:
    """It holds a policy, and lies in none. Another repository is a root of its own."""
    if FOLDER in folder.split("/"):
        return False
    return snapshot.exists(f"{folder}/{FOLDER}") and not snapshot.exists(f"{folder}/.git")


def _candidates(snapshot: Snapshot, choice: str) -> Iterator[str]:
    """Without `**`, only the folders on the way are listed, which keeps an agent's hook quick."""
    segments = [segment for segment in choice.split("/") if segment not in ("", ".")]
    if "**" in segments:
        yield from (path.partition(f"/{FOLDER}/")[0] for path in snapshot.files if f"/{FOLDER}/" in path)
        return
    level = [""]
    for segment in segments:
        fits = _regex(segment).fullmatch
        level = [child_path(folder, name) for folder in level for name in snapshot.folder_names(folder) if fits(name)]
    yield from filter(None, level)
