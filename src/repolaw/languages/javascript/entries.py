"""Where an import of one of the repository's own packages leads: to the source of its entry point."""

import re

from repolaw.languages.config_files import join
from repolaw.languages.javascript.mappings import look_up
from repolaw.languages.javascript.packages import split_package_name
from repolaw.languages.javascript.stems import Stems
from repolaw.languages.javascript.tsconfig import TsConfigs
from repolaw.languages.statements import Resolution
from repolaw.model.targets import Target, is_within

_DECLARATIONS = r"^(?!(\./)?(dist|build|lib|out)/).*\.d\.[cm]?ts$"
_BUILD_OUTPUT = re.compile(
    r"^(?:\./)?(?:dist|build|lib|out)/(?:(?:esm|cjs|es|types)/)?"
    r"(?P<stem>.*?)(?:\.d)?(?:\.[cm]?[jt]s)?$"
)


class Entries:
    def __init__(self, stems: Stems, tsconfigs: TsConfigs) -> None:
        self.stems = stems
        self.tsconfigs = tsconfigs
        self.packages = stems.packages
        self.snapshot = stems.snapshot

    def resolve(self, folder: str, module: str) -> Resolution | None:
        """Through the `imports` of the importer's package.json, or to one of the repository's own packages."""
        if module.startswith("#"):
            own_home = self.packages.home(folder)
            imports = self.packages.manifest(own_home).get("imports")
            if isinstance(imports, dict):
                _, paths = look_up(imports, module)
                if paths and not paths[0].startswith("."):
                    return self._resolve_by_name(folder, paths[0]) or Resolution(Target.package(paths[0]))
                if paths:
                    return self._first_in_package(own_home, paths)
        return self._resolve_by_name(folder, module)

    def _resolve_by_name(self, folder: str, module: str) -> Resolution | None:
        name, subpath = split_package_name(module)
        home = self.packages.find(folder, name)
        if home is None:
            return None
        return self._resolve_in_package(home, module, self.packages.entry_points(home, subpath))

    def _resolve_in_package(self, home: str, module: str, entries: list[str]) -> Resolution:
        """A package's own tsconfig.json may know the source of a build. If nothing does, it could be any."""
        if not any(map(_BUILD_OUTPUT.match, entries)):
            return self._first_in_package(home, entries)
        _, stems = self.tsconfigs.for_folder(home).aliases(module)
        found = self.stems.first_existing([stem for stem in stems if is_within(stem, home)])
        if found.missing:  # a declaration file beside a build only points at that build
            found = self._first_in_package(home, [entry for entry in entries if not re.search(_DECLARATIONS, entry)])
        if found.missing and home:
            return found._replace(may_be=f"{home}/")
        if found.missing and self.snapshot.is_folder("src"):
            return found._replace(may_be="src/")
        return found

    def _first_in_package(self, home: str, paths: list[str]) -> Resolution:
        """Entry points usually name build output, which is not in the repository, so its source is tried first."""
        sources = []
        for path in paths:
            if built := _BUILD_OUTPUT.match(path):
                sources += [f"src/{built['stem']}", f"src/lib/{built['stem']}"]
        stems = [join(home, path) for path in (*sources, *paths)]
        return self.stems.first_existing(stems)
