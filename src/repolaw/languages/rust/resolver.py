"""Where a Rust path leads: to the file of the last module in it, or to another's crate."""

from collections.abc import Iterator, Sequence
from functools import cache

from repolaw.languages.config_files import ConfigFiles, is_outside, join
from repolaw.languages.rust.cargo import Packages
from repolaw.languages.rust.modules import Module, ModuleTree
from repolaw.languages.rust.names import PRELUDE
from repolaw.languages.rust.paths import Paths, Place, first_and_rest
from repolaw.languages.statements import MOD, PATH, Project, Resolution, Resolver, Scan, Statement, dotted
from repolaw.model.targets import Target, folder_of


class RustResolver(Resolver):
    def __init__(self, project: Project) -> None:
        files = ConfigFiles(project.snapshot)
        self.faults = files.faults
        self.snapshot = project.snapshot
        self.packages = Packages(files)
        self.tree = ModuleTree(project, self.packages)
        self.paths = Paths(self.tree)
        self.module = cache(self.tree.of_scope)
        self.resolve_from = cache(self._resolve_from)

    def resolve(self, path: str, statement: Statement) -> list[Resolution]:
        written, _, flags, [scope] = statement
        module = self.module(path, scope)
        if flags & PATH:
            return [self._file(join(folder_of(path), written))]
        if flags & MOD:
            return [self._file(child.file) for child in self.tree.children(module).get(written, ())]
        return self._resolve_path(module, written, is_use=True)

    def mentioned(self, path: str, scan: Scan) -> Iterator[tuple[str, int, Resolution]]:
        for mention, line in scan.mentions.items():
            scope, written = mention.split(" ")
            for resolution in self._resolve_path(self.module(path, scope), written, is_use=False):
                yield written, line, resolution

    def full_names(self, path: str, module: str, rest: Sequence[str]) -> list[str]:
        """`module` is the scope that the path stands in."""
        start = self.module(path, module)
        first, *others = rest
        starts = self.paths.declared(start, first)
        places = self.paths.follow(starts, "::".join(others), is_use=False)
        if not starts:
            places = [Place(None, tuple(rest))]
            if first in PRELUDE:
                places.append(Place(None, (PRELUDE[first], *rest)))
            places += [Place(glob.module, (*glob.rest, *rest)) for glob in self.paths.globs(start)]
        names = [name for place in places for name in self._names_of(place)]
        for inner, items in places:
            if inner and inner.root is start.root:
                names.append(dotted("crate", *inner.path, *items))
        return names

    def names(self, path: str) -> list[str]:
        return self._module_names(self.tree.of_file(path))

    def package(self, path: str) -> str | None:
        return self.packages.name(self.packages.home(folder_of(path))) or None

    def _module_names(self, module: Module) -> list[str]:
        """Tests, examples and build scripts are crates that nothing can name."""
        home = self.tree.home(module)
        if self.packages.roots(home).get(module.root.file) not in ("lib", "bin"):
            return []
        crate_names = dict.fromkeys([self.packages.library(home).name, self.packages.name(home)])
        return [".".join((name, *module.path)) for name in crate_names if name]

    def _names_of(self, place: Place) -> list[str]:
        if place.module is None:
            return [".".join(place.rest)]
        return [".".join((name, *place.rest)) for name in self._module_names(place.module)]

    def _resolve_path(self, module: Module, written: str, *, is_use: bool) -> list[Resolution]:
        first, rest = first_and_rest(written)
        starts = self.paths.declared(module, first)
        if not starts:
            starts = self.paths.guessed(module, first)
            if starts and (broken := self.packages.broken_manifest(self.tree.home(module))):
                return [Resolution(None, missing=True, broken_settings=broken)]
        return self.resolve_from(starts, rest, is_use)

    def _resolve_from(self, starts: tuple[Place, ...], rest: str, is_use: bool) -> list[Resolution]:
        return [self._resolution(place) for place in self.paths.follow(starts, rest, is_use=is_use)]

    def _resolution(self, place: Place) -> Resolution:
        if place.module is None:
            return _in_another_crate(*place.rest)
        found = self._file(place.module.file)._replace(names=place.rest[:1])
        if place.module.scope:
            return found._replace(modules=tuple(self._module_names(place.module)))
        return found

    def _file(self, path: str) -> Resolution:
        if is_outside(path):
            return Resolution(None, missing=True)
        return Resolution(Target.file(path), missing=not self.snapshot.is_file(path))


def _in_another_crate(crate: str, *items: str) -> Resolution:
    """Its modules are not known, so the name is the first that looks like a type, or else the last."""
    types = [index for index, item in enumerate(items) if item[0].isupper()]
    if types:
        items = items[: types[0] + 1]
    return Resolution(Target.package(crate), names=items[-1:], modules=(dotted(crate, *items[:-1]),))
