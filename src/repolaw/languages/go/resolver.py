"""Where a Go import leads: to a package of one of the repository's modules, or out of the repository."""

import posixpath
from functools import cache, cached_property
from typing import NamedTuple

from repolaw.languages.config_files import is_outside, join
from repolaw.languages.go.modules import directives
from repolaw.languages.go.names import TEST_ENDING, is_standard
from repolaw.languages.statements import Resolution, Resolver, Statement
from repolaw.model.errors import UndecidedError
from repolaw.model.targets import Target, ancestors, folder_of, is_within
from repolaw.repo.snapshots import Snapshot

_NOT_OUR_MODULES = {"vendor", "testdata"}


class Module(NamedTuple):
    name: str
    folder: str


class GoResolver(Resolver):
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.faults = {}
        self.file_text = cache(self._file_text)
        self.nearest_module = cache(self._nearest_module)
        self.local_modules = cache(self._local_modules)
        self.resolve_from = cache(self._resolve_from)
        self.cached_sources = cache(self._sources)

    def resolve(self, path: str, statement: Statement) -> list[Resolution]:
        module, _, _, names = statement
        resolution = self.resolve_from(folder_of(path), module)
        if names:
            resolution = resolution._replace(names=tuple(names))
        return [resolution]

    def _resolve_from(self, folder: str, module: str) -> Resolution:
        if module.startswith("."):
            return self._package_target(_join_in_root(folder, module))
        if own_module := self.nearest_module(folder):
            return self._resolve_in_module(own_module, module)
        return self._resolve_without_module(module)

    def sources(self, folder: str) -> list[str]:
        return self.cached_sources(folder)

    def names(self, path: str) -> list[str]:
        folder = posixpath.dirname(path.removeprefix("./"))
        module = self.nearest_module(folder)
        if not module:
            return []
        in_module = folder.removeprefix(module.folder).lstrip("/")
        return [posixpath.join(module.name, in_module).rstrip("/")]

    def package(self, path: str) -> str | None:
        if names := self.names(path):
            return names[0]
        return None

    def _resolve_in_module(self, own_module: Module, import_path: str) -> Resolution:
        folder = _locate(import_path, self.local_modules(own_module.folder))
        same_host = _first_segment(import_path) == _first_segment(own_module.name)
        if same_host and not self._has_sources(folder):
            folder = _locate(import_path, self._all_modules) or folder

        if folder is None:
            return Resolution(Target.package(import_path))
        if not self._has_sources(folder) and self._is_in_required_module(own_module, import_path):
            return Resolution(Target.package(import_path))
        return self._package_target(folder)

    def _resolve_without_module(self, import_path: str) -> Resolution:
        if not is_standard(import_path):
            self.faults["go.mod"] = "there is none, so this repository's own Go packages look like other people's"
        folder = _locate(import_path, self.local_modules(""))
        if not self._has_sources(folder) and not is_standard(import_path):
            folder = _locate(import_path, self._all_modules) or folder

        if folder is None:
            return Resolution(Target.package(import_path), may_be=self._lookalike(import_path))
        return self._package_target(folder)

    def _is_in_required_module(self, own_module: Module, import_path: str) -> bool:
        """A required module with a longer name than ours is a closer match for the import."""
        for name, *_ in self._directives(own_module.folder, "go.mod", "require"):
            if len(name) > len(own_module.name) and is_within(import_path, name):
                return True
        return False

    def _lookalike(self, import_path: str) -> str:
        """With no go.mod to go by: the package of the repository that an import path ends with."""
        segments = import_path.split("/")
        for start in range(1, len(segments)):
            package = "/".join(segments[start:]) + "/"
            if self.sources(package):
                return package
        return ""

    def _package_target(self, folder: str | None) -> Resolution:
        if folder is None:
            return Resolution(None, missing=True)
        package = Target.folder(folder or ".")
        return Resolution(package, missing=not self.sources(package.text))

    def _has_sources(self, folder: str | None) -> bool:
        return folder is not None and bool(self.sources(f"{folder}/"))

    def _sources(self, package: str) -> list[str]:
        folder = package.removeprefix("./").rstrip("/")
        files = self.snapshot.children(folder, folders=False)
        return [path for path in files if path.endswith(".go") and not path.endswith(TEST_ENDING)]

    def _nearest_module(self, folder: str) -> Module | None:
        if name := self._module_name(folder):
            return Module(name, folder)
        if folder:
            return self.nearest_module(posixpath.dirname(folder))
        return self._module_around_root()

    def _module_around_root(self) -> Module | None:
        """A root that lies inside a module takes its name from the go.mod above it."""
        git = self.snapshot.git
        if not git or not git.prefix:
            return None
        from_top = GoResolver(self.snapshot.at_top())
        if names := from_top.names(git.prefix):
            return Module(names[0], "")
        return None

    def _local_modules(self, home: str) -> dict[str, str]:
        """The folder of each module that go.work, `replace` and the modules above make local to the one in `home`."""
        folders: dict[str, str] = {}
        for ancestor in reversed(ancestors(home)):
            if module := self.nearest_module(ancestor):
                folders[module.name] = module.folder
            folders |= self._workspace_modules(ancestor)
            folders |= self._replaced_modules(ancestor, "go.work")
        folders |= self._replaced_modules(home, "go.mod")
        return folders

    def _workspace_modules(self, folder: str) -> dict[str, str]:
        folders = {}
        for path, *_ in self._directives(folder, "go.work", "use"):
            used = _join_in_root(folder, path)
            if used is None:
                continue
            if name := self._module_name(used):
                folders[name] = used
        return folders

    def _replaced_modules(self, folder: str, file_name: str) -> dict[str, str]:
        """The modules that this file replaces by a folder of the repository."""
        folders = {}
        for words in self._directives(folder, file_name, "replace"):
            name, replacement = words[0], words[-1]
            if not replacement.startswith("."):
                continue
            local = _join_in_root(folder, replacement)
            if local is not None:
                folders[name] = local
        return folders

    @cached_property
    def _all_modules(self) -> dict[str, str]:
        folders = {}
        for path in self.snapshot.files:
            if not f"/{path}".endswith("/go.mod"):
                continue
            folder = posixpath.dirname(path)
            if _NOT_OUR_MODULES.isdisjoint(folder.split("/")):
                folders[self._module_name(folder)] = folder
        return folders

    def _module_name(self, folder: str) -> str:
        name = ""
        if declarations := self._directives(folder, "go.mod", "module"):
            name, *_ = declarations[0]
        path = posixpath.join(folder, "go.mod")
        if not name and self.snapshot.is_file(path):
            self.faults[path] = "it names no module"
        return name

    def _directives(self, folder: str, file_name: str, verb: str) -> list[list[str]]:
        return directives(self.file_text(folder, file_name), verb)

    def _file_text(self, folder: str, file_name: str) -> str:
        try:
            return self.snapshot.text(posixpath.join(folder, file_name)) or ""
        except UndecidedError:
            return ""


def _first_segment(import_path: str) -> str:
    segment, _, _ = import_path.partition("/")
    return segment


def _join_in_root(folder: str, path: str) -> str | None:
    """None if the path leads out of the root."""
    joined = join(folder, path.replace("\\", "/"))
    if is_outside(joined):
        return None
    return joined


def _locate(import_path: str, module_folders: dict[str, str]) -> str | None:
    """The folder of a package, in the module whose name is its longest run of whole segments."""
    for name in ancestors(import_path):
        if name and name in module_folders:
            folder = module_folders[name] + import_path.removeprefix(name)
            return folder.lstrip("/")
    return None
