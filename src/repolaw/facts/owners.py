"""Who owns each path, by the repository's CODEOWNERS file."""

from typing import NamedTuple

from repolaw.formats import codeowners, github_codeowners, gitlab_codeowners
from repolaw.model.pull_requests import Forge
from repolaw.repo.snapshots import Snapshot

_GITHUB = ".github/CODEOWNERS"
_GITLAB = ".gitlab/CODEOWNERS"
PLACES = (_GITHUB, "CODEOWNERS", "docs/CODEOWNERS", _GITLAB)
_PLACES_ON_GITLAB = ("CODEOWNERS", "docs/CODEOWNERS", _GITLAB, _GITHUB)


class Owners(NamedTuple):
    path: str = ""  # empty if there is no such file
    lines: tuple[codeowners.Line, ...] = ()
    prefix: str = ""  # from the folder that its patterns start at to the root
    faults: str = ""

    def deciding(self, path: str) -> list[codeowners.Line]:
        """The line that gives the path its owners. On GitLab, each section may have one."""
        return codeowners.deciding(self.lines, self.prefix + path.removeprefix("./"))

    def of_path(self, path: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for line in self.deciding(path) for name in line.owners))


def read_owners(snapshot: Snapshot, forge: Forge | None = None) -> Owners:
    """A forge looks at git's top level. Failing that, the root may have a file of its own."""
    if snapshot.git and snapshot.git.prefix and (owners := _read(snapshot.at_top(), snapshot.git.prefix, forge)):
        return owners
    return _read(snapshot, "", forge) or Owners()


def _read(snapshot: Snapshot, prefix: str, forge: Forge | None) -> Owners | None:
    for path in _PLACES_ON_GITLAB if forge == "gitlab" else PLACES:
        text = snapshot.text(path)
        if text is None:
            continue
        parse = github_codeowners.parse
        if _is_for_gitlab(path, text, forge):
            parse = gitlab_codeowners.parse
        lines, faults = parse(text)
        return Owners(path, lines, prefix, "; ".join(faults))
    return None


def _is_for_gitlab(path: str, text: str, forge: Forge | None) -> bool:
    if path in (_GITHUB, _GITLAB):
        return path == _GITLAB
    return forge == "gitlab" or gitlab_codeowners.has_sections(text)
