"""The files that `import.meta.glob` takes."""

import re
from contextlib import suppress

from repolaw.model import patterns
from repolaw.repo.snapshots import Snapshot

_CHOICE = r"(?:[@?+]|(?=\([^()]*\|))\(([^()]*)\)"  # `(ts|js)` or `@(ts)`
_ALL_BUT = r"!\(([^()]*)\)"


def matching(snapshot: Snapshot, globs: list[str]) -> list[str]:
    """The globs start from the root. One with `!` takes files out, wherever it stands."""
    found: set[str] = set()
    left_out = []
    for glob in globs:
        if glob.startswith("!"):
            left_out += _regexes(glob.removeprefix("!"))
            continue
        for regex in _regexes(glob):
            found.update(filter(regex.fullmatch, snapshot.files))
    return sorted(path for path in found if not any(regex.fullmatch(path) for regex in left_out))


def _regexes(glob: str) -> list[re.Pattern[str]]:
    """Unlike a policy's pattern, a glob that matches a folder does not match the files in it."""
    if glob.count("!(") == 1 and (other_than := re.search(_ALL_BUT, glob)):
        before, after = glob[: other_than.start()], glob[other_than.end() :]
        unwanted = "|".join(regex.pattern for regex in _regexes(f"{before}@({other_than[1]}){after}"))
        return [re.compile(f"(?!(?:{unwanted})$){regex.pattern}") for regex in _regexes(f"{before}*{after}")]
    glob = re.sub(_ALL_BUT, "*", glob)
    glob = re.sub(_CHOICE, lambda choice: _braces(choice[1].split("|")), glob)
    with suppress(ValueError, KeyError, re.error):
        return [re.compile(patterns.files_regex(choice)) for choice in patterns.alternatives(glob)]
    return [re.compile(re.escape(patterns.beginning(glob)) + ".*")]


def _braces(choices: list[str]) -> str:
    if len(choices) == 1:
        return choices[0]
    return "{" + ",".join(choices) + "}"
