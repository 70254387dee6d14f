"""Who owns each path, by the repository's CODEOWNERS file."""

import re
from typing import NamedTuple

from repolaw.formats import codeowners
from repolaw.repo.snapshots import Snapshot

PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")


class Owners(NamedTuple):
    path: str = ""  # empty if there is no such file
    lines: tuple[codeowners.Line, ...] = ()
    prefix: str = ""  # from the folder that its patterns start at to the root
    faults: str = ""

    def of_path(self, path: str) -> tuple[str, ...]:
        """The last line that matches wins, even if it names nobody."""
        name = self.prefix + path.removeprefix("./")
        for line in reversed(self.lines):
            if re.fullmatch(line.regex, name):
                return line.owners
        return ()


def read_owners(snapshot: Snapshot) -> Owners:
    """GitHub looks at git's top level. Failing that, the root may have a file of its own."""
    if snapshot.git and snapshot.git.prefix and (owners := _read(snapshot.at_top(), snapshot.git.prefix)):
        return owners
    return _read(snapshot, "") or Owners()


def _read(snapshot: Snapshot, prefix: str) -> Owners | None:
    for path in PLACES:
        text = snapshot.text(path)
        if text is not None:
            lines, faults = codeowners.parse(text)
            return Owners(path, lines, prefix, "; ".join(faults))
    return None
