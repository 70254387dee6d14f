"""The repository's own packages, from package.json files and the workspaces that they or pnpm declare."""

import posixpath
import re
from functools import cache
from typing import Any

from repolaw.languages.config_files import GLOB_ERRORS, ConfigFiles, as_list, is_outside, join, table_at
from repolaw.languages.javascript.manifests import SECTIONS
from repolaw.languages.javascript.mappings import look_up, paths_in
from repolaw.model import limits, patterns
from repolaw.model.targets import ancestors

_BY_PATH = r"(?:file:|link:|portal:|workspace:(?=\.)|(?=\.))(.+)"
_WORKSPACE_ALIAS = r"workspace:(@?[^@]+)@"
_ENTRY_FIELDS = ("source", "module", "main", "types")


def split_package_name(module: str) -> tuple[str, str]:
    """`@scope/name/a/b` is the package `@scope/name` and the subpath `a/b`."""
    segments = module.split("/")
    length = 1
    if module.startswith("@"):
        length = 2
    return "/".join(segments[:length]), "/".join(segments[length:])


class Packages:
    """A package is given by its home: the folder that holds its package.json."""

    def __init__(self, files: ConfigFiles) -> None:
        self.files = files
        self.snapshot = files.snapshot
        self.home = cache(self._home)
        self.workspaces = cache(self._workspaces)

    def manifest(self, home: str) -> dict[str, Any]:
        return self.files.read(posixpath.join(home, "package.json"))

    def is_home(self, folder: str) -> bool:
        return self.snapshot.is_file(join(folder, "package.json"))

    def name(self, home: str) -> str | None:
        name = self.manifest(home).get("name")
        if isinstance(name, str):
            return name
        return None

    def find(self, folder: str, name: str) -> str | None:
        """The home of the package that code in this folder imports by this name: one of a workspace, or its own."""
        home = self.home(folder)
        own_name = self.name(home)
        workspaces = self.workspaces(folder)
        for ancestor in ancestors(home):
            version = self._version(ancestor, name)
            if path := re.fullmatch(_BY_PATH, version):
                linked = join(ancestor, path[1])
                if not is_outside(linked) and self.is_home(linked):
                    return linked
            if alias := re.match(_WORKSPACE_ALIAS, version):
                return workspaces.get(alias[1])
        if name in workspaces:
            return workspaces[name]
        if name == own_name:
            return home
        return None

    def is_dependency(self, home: str, name: str) -> bool:
        """Whether this package, or one around it, declares a dependency of this name."""
        return any(self.declares(ancestor, name) for ancestor in ancestors(home))

    def linked_names(self, home: str) -> set[str]:
        """The members of the workspace, less those of which this package asks for another major version."""
        found = set()
        for name, member in self.workspaces(home).items():
            wanted = re.match(r"[~^=v]*(\d+)", self._version(home, name))
            if not wanted or str(self.manifest(member).get("version", "")).startswith(f"{wanted[1]}."):
                found.add(name)
        return found

    def _version(self, home: str, name: str) -> str:
        versions = (table_at(self.manifest(home), section).get(name) for section in SECTIONS)
        return str(next(filter(None, versions), ""))

    def declares(self, home: str, name: str) -> bool:
        return any(name in table_at(self.manifest(home), section) for section in SECTIONS)

    def entry_points(self, home: str, subpath: str) -> list[str]:
        """The paths in a package that an import of it may mean, likeliest first."""
        manifest = self.manifest(home)
        exports = manifest.get("exports") or {}
        is_by_subpath = isinstance(exports, dict) and all(key.startswith(".") for key in exports)
        if not is_by_subpath:
            exports = {".": exports}

        _, paths = look_up(exports, f"./{subpath}".rstrip("/"))
        plain_path = subpath or "index"
        if paths:  # `main` and a file at the plain path are then for older tools, and may be stubs
            if not subpath:
                paths = paths_in(manifest.get("source")) + paths
            return [*paths, f"src/{plain_path}"]
        if not subpath:
            for field in _ENTRY_FIELDS:
                paths += paths_in(manifest.get(field))
        return [*paths, plain_path, f"src/{plain_path}"]

    def _home(self, folder: str) -> str:
        for ancestor in ancestors(folder):
            if self.is_home(ancestor):
                return ancestor
        return ""

    def _workspaces(self, folder: str) -> dict[str, str]:
        """The homes of the packages of the workspaces declared in this folder or above it, by name."""
        homes: dict[str, str] = {}
        if folder:
            homes |= self.workspaces(posixpath.dirname(folder))

        path, declared = self._declared_globs(folder)
        globs = []
        for glob in declared:
            try:
                patterns.compiled(_manifest_pattern(folder, glob).removeprefix("!"))
            except GLOB_ERRORS:
                self.files.faults[path] = f"the workspace pattern `{glob}` is not a valid glob"
            else:
                globs.append(glob)
        wanted = [_manifest_pattern(folder, glob) for glob in globs]
        depth = max(map(_glob_depth, globs), default=0)
        for candidate in self._folders_below(folder, depth):
            if not patterns.winner(wanted, [f"{candidate}/package.json"]):
                continue
            if name := self.manifest(candidate).get("name"):
                homes[str(name)] = candidate
        return homes

    def workspace_globs(self, folder: str) -> list[str]:
        _, globs = self._declared_globs(folder)
        return globs

    def _declared_globs(self, folder: str) -> tuple[str, list[str]]:
        """The file that has them, and the globs."""
        path = posixpath.join(folder, "package.json")
        declared = self.files.read(path).get("workspaces")
        if not declared:
            path = join(folder, "pnpm-workspace.yaml")
            declared = self.files.read(path)
        if isinstance(declared, dict):
            declared = declared.get("packages")
        return path, [str(glob) for glob in as_list(declared)]

    def _folders_below(self, folder: str, depth: int) -> list[str]:
        """Level by level, and without node_modules."""
        folders = []
        level = [folder]
        for _ in range(depth):
            children = []
            for parent in level:
                children += self.snapshot.children(parent, folders=True)
            level = [child for child in children if not child.endswith("node_modules")]
            folders += level
        return folders


def _manifest_pattern(folder: str, glob: str) -> str:
    """A workspace's glob, as a pattern from the root for the package.json files that it includes or excludes."""
    below = join(glob.lstrip("!"), "package.json")
    path = posixpath.normpath(posixpath.join(patterns.escape(folder), below))
    if glob.startswith("!"):
        return f"!/{path}"
    return f"/{path}"


def _glob_depth(glob: str) -> int:
    if "**" in glob:
        return limits.NESTING
    return glob.strip("./").count("/") + 1
