"""The files that `import.meta.glob` takes."""

import re
from contextlib import suppress

from repolaw.model import patterns
from repolaw.repo.snapshots import Snapshot

_CHOICE = r"[@?+]?\(([^()]*\|[^()]*)\)"  # `(ts|js)`


def matching(snapshot: Snapshot, globs: list[str]) -> list[str]:
    """The globs start from the root. One with `!` takes files out, wherever it stands."""
    taken = [regex for glob in globs if not glob.startswith("!") for regex in _regexes(glob)]
    left_out = [regex for glob in globs if glob.startswith("!") for regex in _regexes(glob[1:])]
    found = {path for regex in taken for path in filter(regex.fullmatch, snapshot.files)}
    return sorted(path for path in found if not any(regex.fullmatch(path) for regex in left_out))


def _regexes(glob: str) -> list[re.Pattern[str]]:
    """Unlike a policy's pattern, a glob that matches a folder does not match the files in it."""
    glob = re.sub(_CHOICE, lambda choice: "{" + choice[1].replace("|", ",") + "}", glob)
    with suppress(ValueError, KeyError, re.error):
        return [re.compile(patterns.files_regex(choice)) for choice in patterns.alternatives(glob)]
    return [re.compile(re.escape(patterns.beginning(glob)) + ".*")]
