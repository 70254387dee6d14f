"""Where a TypeScript or JavaScript import leads, by tsconfig, workspaces and package.json, without node_modules."""

import posixpath
import re
from collections.abc import Sequence
from functools import cache

from repolaw.languages.config_files import ConfigFiles, join
from repolaw.languages.javascript.aliases import Aliases
from repolaw.languages.javascript.entries import Entries
from repolaw.languages.javascript.globs import matching
from repolaw.languages.javascript.mappings import stem_of
from repolaw.languages.javascript.packages import Packages, split_package_name
from repolaw.languages.javascript.scoped_names import ScopedNames
from repolaw.languages.javascript.standard import is_standard
from repolaw.languages.javascript.stems import Stems
from repolaw.languages.javascript.tsconfig import TsConfigs
from repolaw.languages.statements import GLOB, OWN_MODULE, PATH, Project, Resolution, Resolver, Statement, dotted
from repolaw.model.patterns import escape
from repolaw.model.targets import Target, folder_of

_COMPONENTS = (".vue", ".svelte", ".astro")
_SCRIPT = r"\.[cm]?[jt]sx?$"
_ROUTE_TYPES = r"(\.\.?/)+\$types(\.js)?"  # SvelteKit makes them for each route
_LOADER_QUERY_OR_FRAGMENT = r"^.*!|\?.*|(?<=.)#.*"
_RELATIVE_PATH = r"\.\.?(/|$)"
_PACKAGE_NAME_START = r"@[\w.-]+/|\w"
_BY_ITS_TAIL = "*"  # in `may_be`: any script whose path ends as the name does


class JavaScriptResolver(Resolver):
    def __init__(self, project: Project) -> None:
        files = ConfigFiles(project.snapshot)
        self.faults = files.faults
        self.snapshot = project.snapshot
        self.packages = Packages(files)
        self.tsconfigs = TsConfigs(files, self.packages)
        self.stems = Stems(self.packages)
        self.aliases = Aliases(self.stems, project.aliases)
        self.entries = Entries(self.stems, self.tsconfigs)
        self.scoped_names = ScopedNames(self.snapshot)
        self.resolve_from = cache(self._resolve_from)

    def resolve(self, path: str, statement: Statement) -> list[Resolution]:
        module, _, flags, names = statement
        folder = folder_of(path)
        if flags & GLOB:
            return self._resolve_globs(folder, [module, *names])
        if flags & PATH:
            return self._resolve_address(folder, module)
        resolution = self.resolve_from(folder, module)
        if names:
            resolution = resolution._replace(names=tuple(names))
        if resolution.may_be:
            return _spelt_out(resolution)
        return [resolution]

    def full_names(self, path: str, module: str, rest: Sequence[str]) -> list[str]:
        """A function of the repository also goes by the path of its file, as in `src/db.connect`."""
        if not module:
            return [dotted(*rest)]
        modules = []
        file = path
        if module != OWN_MODULE:
            modules = [module]
            target = self.resolve_from(folder_of(path), module).target
            file = ""
            if target and not target.is_package:
                file = target.text
        if file:
            modules += [stem_of(file), *self.names(file)]
        return [dotted(each, *rest) for each in modules]

    def below(self, folder: str, start: str) -> str:
        if joined := join(folder, start):
            return f"{joined}/"
        return ""

    def names(self, path: str) -> list[str]:
        home = self.packages.home(posixpath.dirname(path))
        name = self.packages.name(home)
        if not name:
            return []
        subpath = path[len(home) :].lstrip("/")
        return [f"{name}/{subpath}", stem_of(f"{name}/{subpath}")]

    def package(self, path: str) -> str | None:
        home = self.packages.home(posixpath.dirname(path))
        return self.packages.name(home)

    def _resolve_from(self, folder: str, module: str) -> Resolution:
        module = re.sub(_LOADER_QUERY_OR_FRAGMENT, "", module)
        if re.fullmatch(_ROUTE_TYPES, module):
            return Resolution(Target.package("$types"))
        if re.match(_RELATIVE_PATH, module):
            return self._resolve_relative(folder, module)
        if module.startswith("node:"):
            return Resolution(Target.package(module))
        found = self.aliases.resolve_declared(folder, module) or self._resolve_bare(folder, module)
        if found.target and not found.target.is_package:
            return found._replace(modules=(module, *self.names(found.target.text)))
        return found

    def _resolve_address(self, folder: str, address: str) -> list[Resolution]:
        """`new URL` often names a folder, or a file that is made later. Neither is an import."""
        address = re.sub(_LOADER_QUERY_OR_FRAGMENT, "", address)
        stem = join(folder, address)
        file = self.stems.find_file(stem)
        if address and not re.match(_RELATIVE_PATH, address) and not file:
            aliased = self.resolve_from(folder, address)
            if not address[0].isalnum() or (aliased.target and not aliased.target.is_package):
                return _spelt_out(aliased)
        is_folder = address.endswith(("/", ".")) or self.stems.find_file(f"{stem}/") == file
        if re.search(_SCRIPT, address) or (file and not is_folder):
            return [self.stems.first_existing([stem])]
        return []

    def _resolve_globs(self, folder: str, globs: list[str]) -> list[Resolution]:
        from_root = []
        for glob in globs:
            negation = "!" if glob.startswith("!") else ""
            places = self._places_of_glob(folder, glob.removeprefix("!"))
            if not places and not negation:
                return [Resolution(None, missing=True)]
            from_root += [negation + place for place in places]
        return [Resolution(Target.file(path)) for path in matching(self.snapshot, from_root)]

    def _places_of_glob(self, folder: str, glob: str) -> list[str]:
        if re.match(_RELATIVE_PATH, glob):
            return [join(escape(folder), glob)]
        if glob.startswith("**"):
            return [glob]
        _, by_tsconfig = self.tsconfigs.for_folder(folder).aliases(glob)
        declared = self.aliases.declared_places(folder, glob)
        return declared or by_tsconfig or self.aliases.usual_places(folder, glob)

    def _resolve_relative(self, folder: str, module: str) -> Resolution:
        stem = join(folder, module)
        if module.endswith(("/", ".")):  # `..` and `./a/` name a folder, even beside a file of that name
            stem = posixpath.join(stem, "")
        return self.stems.first_existing([stem])

    def _resolve_bare(self, folder: str, module: str) -> Resolution:
        tsconfig = self.tsconfigs.for_folder(folder)
        alias, stems = tsconfig.aliases(module)
        if tsconfig.base_url is not None and not is_standard(module):
            stems.append(join(tsconfig.base_url, module))
        aliased = self.stems.first_existing(stems)
        if not aliased.missing:
            return aliased
        if is_standard(module):
            return Resolution(Target.package(module))
        if found := self.entries.resolve(folder, module) or self.aliases.resolve_by_convention(folder, module):
            return found

        # The catch-all alias `*` matches packages too, so only a narrower one shows that a file of ours is missing.
        if alias.strip("*") and not any("node_modules" in stem for stem in stems):
            return aliased
        if tsconfig.broken:
            return Resolution(None, missing=True, broken_settings="tsconfig.json")
        if not re.match(_PACKAGE_NAME_START, module) or self._is_undeclared_component(folder, module):
            return Resolution(None, missing=True)
        return Resolution(Target.package(module), may_be=self._lookalike(folder, module))

    def _is_undeclared_component(self, folder: str, module: str) -> bool:
        """From a package that no package.json lists, it is more likely reached through an alias."""
        name, subpath = split_package_name(module)
        return subpath.endswith(_COMPONENTS) and not self.packages.is_dependency(self.packages.home(folder), name)

    def _lookalike(self, folder: str, module: str) -> str:
        """The file that a bundler's alias may make of a name which no package.json declares."""
        name, _ = split_package_name(module)
        home = self.packages.home(folder)
        if self.packages.is_dependency(home, name):
            return ""
        usual = self._in_a_usual_place(home, module)
        if module.startswith("@") and set(self.scoped_names.scripts_for(home, module)) - {usual}:
            return _BY_ITS_TAIL
        return usual

    def _in_a_usual_place(self, home: str, module: str) -> str:
        subpaths = [module.removeprefix("@")]
        if module.startswith("@"):
            _, _, without_scope = module.partition("/")
            subpaths.append(without_scope)
        for subpath in subpaths:
            for start in ("", "src"):
                path = self.stems.find_file(join(home, start, subpath))
                if path and not path.endswith(".json"):
                    return path
        return ""


def _spelt_out(resolution: Resolution) -> list[Resolution]:
    """A name that may be a package or an alias is judged as the package, and is a gap as any unknown alias is."""
    if resolution.may_be == _BY_ITS_TAIL:
        return [resolution._replace(may_be=""), Resolution(None, missing=True)]
    return [resolution]
