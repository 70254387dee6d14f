"""The dependencies and plugins in pom.xml, each as `group:artifact`."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from repolaw.formats import data
from repolaw.formats.xml import Element
from repolaw.languages.dependencies import Dependency, computed
from repolaw.model import limits
from repolaw.model.errors import UndecidedError
from repolaw.model.targets import ancestors, folder_of
from repolaw.repo.snapshots import Snapshot

_USED = ("dependency", "plugin", "extension", "parent", "path", "annotationProcessorPath")
_GROUP_OF_PLUGINS = "org.apache.maven.plugins"


def dependencies(snapshot: Snapshot, manifest: str) -> Iterator[Dependency]:
    project = _project(snapshot, manifest)
    properties = _properties(snapshot, manifest)
    for tag, element in project.descendants():
        artifact = element.text_at("artifactId")
        if tag not in _USED or not artifact:
            continue
        group = element.text_at("groupId") or _GROUP_OF_PLUGINS
        name = _filled(f"{group}:{artifact}", properties)
        if "${" in name:
            yield computed(name)
        else:
            yield Dependency(name, written=artifact)


@lru_cache(1)
def own_modules(snapshot: Snapshot) -> set[str]:
    """Cached, as each of a snapshot's manifests asks for it."""
    found = set()
    for path in snapshot.files:
        if posixpath.basename(path) == "pom.xml":
            with suppress(UndecidedError):
                found.add(_filled("${project.groupId}:${project.artifactId}", _properties(snapshot, path)))
    return found


def _project(snapshot: Snapshot, manifest: str) -> Element:
    for document in data.documents(manifest, snapshot.read(manifest) or b""):
        for _, project in document.children:
            found: Element = project
            return found
    return Element()


def _properties(snapshot: Snapshot, manifest: str) -> dict[str, str]:
    """Its own, over those of the files above it, which are its parents as a rule."""
    found: dict[str, str] = {}
    for folder in reversed(ancestors(folder_of(manifest))):
        with suppress(UndecidedError):
            for tag, element in _project(snapshot, posixpath.join(folder, "pom.xml")).descendants():
                if tag == "properties":  # a profile has its own
                    found |= {name: value.text for name, value in element.children}
    project = _project(snapshot, manifest)
    parent_group = "".join(parent.text_at("groupId") for parent in project.named("parent"))
    found["project.parent.groupId"] = parent_group
    found["project.groupId"] = found["pom.groupId"] = project.text_at("groupId") or parent_group
    found["project.artifactId"] = project.text_at("artifactId")
    return found


def _filled(text: str, properties: dict[str, str]) -> str:
    """Properties may hold properties. The length is bounded, as they may also hold themselves."""
    for _ in range(limits.NESTING):
        if "${" not in text or len(text) > limits.ALTERNATIVES:
            break
        text = re.sub(r"\$\{([^{}]*)\}", lambda found: properties.get(found[1], found[0]), text)
    return text
