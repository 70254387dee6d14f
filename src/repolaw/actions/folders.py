"""The files that deleting or copying a folder would reach, as far as they are worth judging."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from repolaw.facts.view import View
from repolaw.model import patterns
from repolaw.model.locations import BUILD_OUTPUT, TOOL_FOLDERS
from repolaw.repo.snapshots import Content, relative


def files_below(view: View, edits: dict[str, Content], tops: list[str]) -> Iterator[str]:
    """Absolute paths: first those that earlier commands in the line make, then those on the disk."""
    root = view.snapshot.root
    for top in map(os.path.normpath, tops):
        for name, edit in edits.items():
            path = os.path.join(root, name)
            if edit is not None and path.startswith(top + "/") and not os.path.lexists(path):
                yield path
        for path in _on_disk(view, top):
            if edits.get(relative(root, path), b"") is not None:
                yield path


def _on_disk(view: View, top: str) -> Iterator[str]:
    """Ignored build output is left out unless the policy names it. Ignored folders of tools are never entered."""
    named = view.policy.named_patterns()
    todo = [(top, False)]
    while todo:
        path, is_output = todo.pop()
        name = relative(view.snapshot.root, path)
        if not os.path.isdir(path) or os.path.islink(path):
            if not is_output or patterns.winner(named, [name], view.home):
                yield path
            continue
        is_tool = bool(re.search(TOOL_FOLDERS, name + "/"))
        if not is_output and (is_tool or re.search(BUILD_OUTPUT, name + "/")):
            is_output = view.is_ignored_by_git(name)
        if (is_tool and is_output) or name.endswith((".git/objects", ".git/logs")):
            continue
        with suppress(OSError):
            todo += [(os.path.join(path, each), is_output) for each in sorted(os.listdir(path), reverse=True)]
