"""The module tree: which module each file is, and the modules and names that each declares."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from repolaw.languages.config_files import is_outside, join
from repolaw.languages.rust.cargo import Packages
from repolaw.languages.rust.scanner import inner_scope
from repolaw.languages.statements import Project
from repolaw.model import limits
from repolaw.model.targets import ancestors, folder_of

_ROOT_NAMES = ("lib.rs", "main.rs")


class Module:
    def __init__(self, file: str, folder: str, parent: Module | None = None, name: str = "", scope: str = "") -> None:
        self.file = file
        self.folder = folder  # where the files of its modules lie
        self.parent = parent
        self.scope = scope  # its path within its file, if it is written inline
        self.is_public = True
        self.path: tuple[str, ...] = ()  # from the crate's root
        self.root = self
        if parent:
            self.path = (*parent.path, name)
            self.root = parent.root

    def and_above(self) -> Iterator[Module]:
        module: Module | None = self
        while module:
            yield module
            module = module.parent


class Use(NamedTuple):
    path: str
    is_public: bool


class ModuleTree:
    """A name may stand for several modules, one for each platform."""

    def __init__(self, project: Project, packages: Packages) -> None:
        self.project = project
        self.snapshot = project.snapshot
        self.packages = packages
        self.of_file = cache(self._of_file)
        self.children = cache(self._children)
        self.uses = cache(self._uses)
        self.undeclared_child = cache(self._undeclared_child)
        self._declared = cache(self._read_declarations)
        self._of_package = cache(self._walk_package)

    def home(self, module: Module) -> str:
        """That of its crate's package, wherever `#[path]` has put its file."""
        return self.packages.home(folder_of(module.root.file))

    def of_scope(self, file: str, scope: str) -> Module:
        module = self.of_file(file)
        for name in filter(None, scope.split("::")):
            inline = (child for child in self.children(module).get(name, ()) if child.file == file)
            module = next(inline, module)
        return module

    def _of_file(self, file: str) -> Module:
        """The usual parents are tried first, so that one file's imports seldom need the whole package."""
        home = self.packages.home(folder_of(file))
        if file in self.packages.roots(home):
            return Module(file, folder_of(file))
        parents = [self.of_file(path) for path in self._usual_parents(file, home)]
        for parent in parents:
            for child in self.children(parent).get(_usual_name(file), ()):
                if child.file == file:
                    return child
        if declared := self._of_package(home).get(file):
            return declared
        if parents:
            return Module(file, _usual_folder(file), parents[0], _usual_name(file))
        return Module(file, folder_of(file))

    def _usual_parents(self, file: str, home: str) -> list[str]:
        """Those of the nearest folder that has any."""
        if posixpath.basename(file) in _ROOT_NAMES:
            return []
        for folder in ancestors(folder_of(_usual_folder(file)))[: limits.NESTING]:
            paths = [posixpath.join(folder, name) for name in ("mod.rs", *_ROOT_NAMES)]
            if folder != home:
                paths.insert(0, f"{folder}.rs")
            found = [path for path in paths if path != file and self.snapshot.is_file(path)]
            if found or folder == home:
                return found
        return []

    def _walk_package(self, home: str) -> dict[str, Module]:
        """A file that several crates declare is taken for a module of the first."""
        modules = [self.of_file(root) for root in self.packages.roots(home) if self._is_at_home(root, home)]
        found = {module.file: module for module in modules}
        for module in modules:  # the list is its own queue
            for children in self.children(module).values():
                for child in children:
                    if child.scope:
                        modules.append(child)
                    elif child.file not in found:
                        found[child.file] = child
                        modules.append(child)
        return found

    def _is_at_home(self, file: str, home: str) -> bool:
        return self.packages.home(folder_of(file)) == home

    def _children(self, module: Module) -> dict[str, list[Module]]:
        found: dict[str, list[Module]] = {}
        if len(module.path) > limits.NESTING:  # `#[path]` can make a file its own module
            return found
        for scope, name, is_public, is_inline, paths in self._declared(module.file).get("modules", ()):
            if scope != module.scope:
                continue
            children = [self._child(module, name, path, is_inline=is_inline) for path in paths or [""]]
            existing = list(filter(self.exists, children))
            for child in existing or children[:1]:
                child.is_public = is_public
                found.setdefault(name, []).append(child)
        return found

    def _child(self, parent: Module, name: str, path: str, *, is_inline: bool) -> Module:
        place = join(parent.folder, path or name)
        if path and not parent.scope:
            place = join(folder_of(parent.file), path)
        if is_inline:
            return Module(parent.file, place, parent, name, inner_scope(parent.scope, name))
        if path:
            return Module(place, folder_of(place), parent, name)
        if self.snapshot.is_file(f"{place}/mod.rs"):
            return Module(f"{place}/mod.rs", place, parent, name)
        return Module(f"{place}.rs", place, parent, name)

    def _undeclared_child(self, parent: Module, name: str) -> Module | None:
        """A file in the usual place, whose `mod` is written by a macro, or not written yet."""
        child = self._child(parent, name, "", is_inline=False)
        if not self.exists(child) or child.file in self.packages.roots(self.packages.home(folder_of(child.file))):
            return None
        return child

    def exists(self, module: Module) -> bool:
        return not is_outside(module.file) and self.snapshot.is_file(module.file)

    def _uses(self, module: Module) -> dict[str, list[Use]]:
        """By the name that each binds."""
        found: dict[str, list[Use]] = {}
        for scope, name, is_public, path in self._declared(module.file).get("uses", ()):
            if scope == module.scope:
                found.setdefault(name, []).append(Use(path, is_public))
        return found

    def _read_declarations(self, file: str) -> dict[str, Any]:
        if is_outside(file) or not file.endswith(".rs") or not self.snapshot.is_file(file):
            return {}
        declared: dict[str, Any] = self.project.declarations([file])[file] or {}
        return declared


def _usual_folder(file: str) -> str:
    if posixpath.basename(file) == "mod.rs":
        return folder_of(file)
    return file.removesuffix(".rs")


def _usual_name(file: str) -> str:
    return posixpath.basename(_usual_folder(file))
