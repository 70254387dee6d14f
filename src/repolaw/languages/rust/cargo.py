"""Cargo's packages: the files that their crates start from, and the crates that they can name."""

import posixpath
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

from repolaw.languages.config_files import ConfigFiles, as_list, is_outside, join, table_at
from repolaw.model.targets import ancestors, folder_of

MANIFEST = "Cargo.toml"
_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies", "build_dependencies")

# For each sort of crate: the folder in which Cargo finds them by itself, and the key that stops it.
_FOUND_IN = {
    "bin": ("src/bin", "autobins"),
    "test": ("tests", "autotests"),
    "example": ("examples", "autoexamples"),
    "bench": ("benches", "autobenches"),
}


class Crate(NamedTuple):
    name: str  # as code spells it, if it is not renamed
    root: str = ""  # the file that it starts from, if it is the repository's own


def crate_name(package: str) -> str:
    return package.replace("-", "_")


def dependency_entries(top: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Those of a package, a platform or a workspace. An entry that is only a version is empty."""
    for place in (top, *table_at(top, "target").values()):
        for section in _SECTIONS:
            for key, entry in table_at(place, section).items():
                yield key, table_at(entry)


class Packages:
    """A package is given by its home: the folder that holds its Cargo.toml."""

    def __init__(self, files: ConfigFiles) -> None:
        self.files = files
        self.snapshot = files.snapshot
        self.home = cache(self._home)
        self.roots = cache(self._roots)
        self.crates = cache(self._crates)

    def manifest(self, home: str) -> dict[str, Any]:
        return self.files.read(posixpath.join(home, MANIFEST))

    def name(self, home: str) -> str:
        return str(table_at(self.manifest(home), "package").get("name", ""))

    def library(self, home: str) -> Crate:
        settings = table_at(self.manifest(home), "lib")
        name = crate_name(str(settings.get("name", self.name(home))))
        return Crate(name, join(home, str(settings.get("path", "src/lib.rs"))))

    def broken_manifest(self, home: str) -> str:
        """This package's, or one above it."""
        for folder in ancestors(home):
            path = posixpath.join(folder, MANIFEST)
            if not self.manifest(folder) and path in self.files.faults:
                return path
        return ""

    def _home(self, folder: str) -> str:
        if not folder or self.snapshot.is_file(f"{folder}/{MANIFEST}"):
            return folder
        return self.home(folder_of(folder))

    def _roots(self, home: str) -> dict[str, str]:
        """The file that each crate starts from, with its sort. The library comes first."""
        manifest = self.manifest(home)
        package = table_at(manifest, "package")
        found = {self.library(home).root: "lib", join(home, "src/main.rs"): "bin"}
        found.setdefault(join(home, str(package.get("build", "build.rs"))), "build")
        for sort, (folder, switch) in _FOUND_IN.items():
            paths = []
            for entry in map(table_at, as_list(manifest.get(sort))):
                name = entry.get("name")
                paths += as_list(entry.get("path")) or [f"{folder}/{name}.rs", f"{folder}/{name}/main.rs"]
            paths = [join(home, str(path)) for path in paths]
            if package.get(switch) is not False:
                paths += self._crates_in(join(home, folder))
            for path in paths:
                found.setdefault(path, sort)
        return {path: sort for path, sort in found.items() if not is_outside(path) and self.snapshot.is_file(path)}

    def _crates_in(self, folder: str) -> list[str]:
        files = [path for path in self.snapshot.children(folder, folders=False) if path.endswith(".rs")]
        return files + [f"{inner}/main.rs" for inner in self.snapshot.children(folder, folders=True)]

    def _crates(self, home: str) -> dict[str, Crate]:
        """By the name that the package's code has for each."""
        found = {}
        for key, entry in dependency_entries(self.manifest(home)):
            name, crate = self._dependency(home, key, entry)
            found[name] = crate
        library = self.library(home)
        if library.name and library.root in self.roots(home):
            found.setdefault(library.name, library)
        return found

    def _dependency(self, home: str, key: str, entry: dict[str, Any]) -> tuple[str, Crate]:
        workspace = self._workspace(home)
        folder = home
        if entry.get("workspace"):
            folder = workspace
            entry = table_at(self.manifest(workspace), "workspace", "dependencies", key)
        package = str(entry.get("package", key))
        path = entry.get("path")
        if path is None:
            folder = workspace
            path = self._patched_path(workspace, package)

        crate = Crate(crate_name(package))
        if path is not None and not is_outside(there := join(folder, str(path))):
            library = self.library(there)
            crate = Crate(library.name or crate.name, library.root)
        if "package" in entry:
            return crate_name(key), crate
        return crate.name, crate

    def _patched_path(self, workspace: str, package: str) -> object:
        for patches in table_at(self.manifest(workspace), "patch").values():
            if "path" in table_at(patches, package):
                return patches[package]["path"]
        return None

    def _workspace(self, home: str) -> str:
        if named := table_at(self.manifest(home), "package").get("workspace"):
            return join(home, str(named))
        return next((folder for folder in ancestors(home) if "workspace" in self.manifest(folder)), home)

    def member(self, home: str, name: str) -> Crate | None:
        """A library of the same workspace that the package does not depend on yet."""
        workspace = self._workspace(home)
        for other in self._homes:
            library = self.library(other)
            if library.name == name and self._workspace(other) == workspace and self.snapshot.is_file(library.root):
                return library
        return None

    @cached_property
    def _homes(self) -> list[str]:
        return [folder_of(path) for path in self.snapshot.files if f"/{path}".endswith(f"/{MANIFEST}")]
