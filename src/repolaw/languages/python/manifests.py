"""The dependencies in pyproject.toml and in requirements files."""

import re
from collections.abc import Iterator

from repolaw.formats import data
from repolaw.repo.snapshots import Snapshot

_LISTS = (
    "project dependencies",
    "project optional-dependencies *",
    "dependency-groups *",
    "build-system requires",
    "tool poetry dependencies",
    "tool poetry dev-dependencies",
    "tool poetry group * dependencies",
    "tool pdm dev-dependencies *",
    "tool uv dev-dependencies",
)
_LOCAL_PATH = r"([\w.-]+\s*@\s*)?file:"
_ADDRESS = r"([\w+]+://|git\+)\S+"
_NAME = r"([A-Za-z0-9][\w.-]*)\s*(?:$|[\[(<>=!~;@,#\\-])"


def distribution_name(requirement: str) -> str:
    """The distribution that a requirement names, spelt as its registry compares it. Empty for a local path."""
    text = re.sub(r"^(-e|--editable)[ =]*", "", requirement.strip())
    if re.match(_LOCAL_PATH, text):
        return ""
    if address := re.match(_ADDRESS, text):
        if egg := re.search(r"#egg=([\w.-]+)", text):
            return distribution_name(egg[1])
        return address[0]
    if name := re.match(_NAME, text):
        return re.sub(r"[-_.]+", "-", name[1]).lower()
    return ""


def dependencies(snapshot: Snapshot, manifest: str) -> Iterator[str]:
    if manifest.endswith(".toml"):
        return _in_pyproject(snapshot, manifest)
    return map(distribution_name, (snapshot.text(manifest) or "").split("\n"))


def _in_pyproject(snapshot: Snapshot, manifest: str) -> Iterator[str]:
    top = data.settings(snapshot, manifest)
    own = {"python"}
    if isinstance(project := top.get("project"), dict):
        own.add(distribution_name(str(project.get("name", ""))))
    for keys in _LISTS:
        for listed in data.collections_at(top, *keys.split()):
            names = [distribution_name(item) for item in listed if isinstance(item, str)]
            yield from (name for name in names if name not in own)
