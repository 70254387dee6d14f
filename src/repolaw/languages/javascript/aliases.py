"""The aliases that no tsconfig.json gives: those of project.yaml, and those that go by convention."""

import posixpath
from collections.abc import Mapping

from repolaw.languages.config_files import join
from repolaw.languages.javascript.frameworks import Frameworks
from repolaw.languages.javascript.mappings import as_paths, look_up
from repolaw.languages.javascript.stems import Stems
from repolaw.languages.statements import Resolution
from repolaw.model.targets import PACKAGE_PREFIX, Target, folder_of


class Aliases:
    def __init__(self, stems: Stems, declared: Mapping[str, tuple[str, ...]]) -> None:
        self.stems = stems
        self.packages = stems.packages
        self.snapshot = stems.snapshot
        self.declared = as_paths(declared)
        self.frameworks = Frameworks(self.packages)

    def declared_places(self, folder: str, module: str) -> list[str]:
        """By `aliases` in project.yaml. Where several projects use one alias, the importer's own comes first."""
        _, places = look_up(self.declared, module)
        places = [place if place.startswith(PACKAGE_PREFIX) else join(place) for place in places]
        return sorted(places, key=lambda place: -_shared_folders(place, folder))

    def resolve_declared(self, folder: str, module: str) -> Resolution | None:
        places = self.declared_places(folder, module)
        if not places:
            return None
        if places[0].startswith(PACKAGE_PREFIX):
            return Resolution(Target.parse(places[0]))
        return self.stems.first_existing(places)

    def usual_places(self, folder: str, module: str) -> list[str]:
        """By a framework's convention, or from the project's top as in Vite."""
        places = self.frameworks.places(folder, module)
        if module.startswith("/"):
            places.append(join(self.packages.home(folder), module.lstrip("/")))
        return places

    def resolve_by_convention(self, folder: str, module: str) -> Resolution | None:
        """A setting can move what the convention points at, so a file is missing only from a folder that is there."""
        if self.frameworks.is_virtual(folder, module):
            return Resolution(Target.package(module))
        places = self.usual_places(folder, module)
        found = self.stems.first_existing(places)
        if not found.missing:
            return found
        is_specific = len(places) == 1 or module.count("/") > 1
        if module.startswith("/") or not is_specific:
            return None
        for place in places:
            if self.snapshot.children(folder_of(place), folders=False):
                return self.stems.first_existing([place])
        return None


def _shared_folders(one: str, other: str) -> int:
    return len(posixpath.commonprefix([one.split("/"), other.split("/")]))
