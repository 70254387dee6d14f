"""Where a TypeScript or JavaScript import leads, by tsconfig, workspaces and package.json, without node_modules.
A stem is a path that may still lack its ending or its `/index`."""

import posixpath
import re
from collections.abc import Sequence
from functools import cache

from repolaw.languages.config_files import ConfigFiles, is_outside, join
from repolaw.languages.javascript.frameworks import Frameworks
from repolaw.languages.javascript.globs import matching
from repolaw.languages.javascript.mappings import as_paths, look_up, stem_of
from repolaw.languages.javascript.packages import Packages, split_package_name
from repolaw.languages.javascript.standard import is_standard
from repolaw.languages.javascript.tsconfig import TsConfigs
from repolaw.languages.statements import GLOB, OWN_MODULE, PATH, Project, Resolution, Resolver, Statement, dotted
from repolaw.model.patterns import escape
from repolaw.model.targets import PACKAGE_PREFIX, Target, folder_of, is_within

_ENDINGS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".json", ".vue", ".svelte")
_SOURCE_ENDINGS = {
    ".js": (".ts", ".tsx", ".d.ts"),
    ".jsx": (".tsx",),
    ".mjs": (".mts", ".d.mts"),
    ".cjs": (".cts", ".d.cts"),
}
_DECLARATIONS = r"^(?!(\./)?(dist|build|lib|out)/).*\.d\.[cm]?ts$"
_COMPONENTS = (".vue", ".svelte", ".astro")
_SCRIPT = r"\.[cm]?[jt]sx?$"
_ROUTE_TYPES = r"(\.\.?/)+\$types(\.js)?"  # SvelteKit makes them for each route
_LOADER_QUERY_OR_FRAGMENT = r"^.*!|\?.*|(?<=.)#.*"
_RELATIVE_PATH = r"\.\.?(/|$)"
_PACKAGE_NAME_START = r"@[\w.-]+/|\w"
_BUILD_OUTPUT = re.compile(
    r"^(?:\./)?(?:dist|build|lib|out)/(?:(?:esm|cjs|es|types)/)?"
    r"(?P<stem>.*?)(?:\.d)?(?:\.[cm]?[jt]s)?$"
)


class JavaScriptResolver(Resolver):
    def __init__(self, project: Project) -> None:
        files = ConfigFiles(project.snapshot)
        self.faults = files.faults
        self.snapshot = project.snapshot
        self.aliases = as_paths(project.aliases)
        self.packages = Packages(files)
        self.frameworks = Frameworks(self.packages)
        self.tsconfigs = TsConfigs(files, self.packages)
        self.find_file = cache(self._find_file)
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
            file = target.text if target and not target.is_package else ""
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
        found = self._resolve_declared(folder, module) or self._resolve_bare(folder, module)
        if found.target and not found.target.is_package:
            return found._replace(modules=(module, *self.names(found.target.text)))
        return found

    def _resolve_address(self, folder: str, address: str) -> list[Resolution]:
        """`new URL` often names a folder, or a file that is made later. Neither is an import."""
        address = re.sub(_LOADER_QUERY_OR_FRAGMENT, "", address)
        stem = join(folder, address)
        if address and not re.match(_RELATIVE_PATH, address) and not self.find_file(stem):
            aliased = self.resolve_from(folder, address)
            if not address[0].isalnum() or (aliased.target and not aliased.target.is_package):
                return [aliased]
        is_folder = address.endswith(("/", ".")) or self.find_file(f"{stem}/") == self.find_file(stem)
        if re.search(_SCRIPT, address) or (self.find_file(stem) and not is_folder):
            return [self._first_existing([stem])]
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
        return self._declared_places(folder, glob) or by_tsconfig or self._usual_places(folder, glob)

    def _declared_places(self, folder: str, module: str) -> list[str]:
        """By `aliases` in project.yaml. Where several projects use one alias, the importer's own comes first."""
        _, places = look_up(self.aliases, module)
        places = [place if place.startswith(PACKAGE_PREFIX) else join(place) for place in places]
        return sorted(places, key=lambda place: -_shared_folders(place, folder))

    def _resolve_declared(self, folder: str, module: str) -> Resolution | None:
        places = self._declared_places(folder, module)
        if not places:
            return None
        if places[0].startswith(PACKAGE_PREFIX):
            return Resolution(Target.parse(places[0]))
        return self._first_existing(places)

    def _usual_places(self, folder: str, module: str) -> list[str]:
        """By a framework's convention, or from the project's top as in Vite."""
        places = self.frameworks.places(folder, module)
        if module.startswith("/"):
            places.append(join(self.packages.home(folder), module.lstrip("/")))
        return places

    def _resolve_by_convention(self, folder: str, module: str) -> Resolution | None:
        """A setting can move what the convention points at, so a file is missing only from a folder that is there."""
        if self.frameworks.makes_up(folder, module):
            return Resolution(Target.package(module))
        places = self._usual_places(folder, module)
        found = self._first_existing(places)
        if not found.missing:
            return found
        is_in_a_folder = module.count("/") > 1 and not module.startswith("/")
        for place in places:
            if is_in_a_folder and self.snapshot.children(folder_of(place), folders=False):
                return self._first_existing([place])
        return None

    def _resolve_relative(self, folder: str, module: str) -> Resolution:
        stem = join(folder, module)
        if module.endswith(("/", ".")):  # `..` and `./a/` name a folder, even beside a file of that name
            stem = posixpath.join(stem, "")
        return self._first_existing([stem])

    def _resolve_bare(self, folder: str, module: str) -> Resolution:
        tsconfig = self.tsconfigs.for_folder(folder)
        alias, stems = tsconfig.aliases(module)
        if tsconfig.base_url is not None and not is_standard(module):
            stems.append(join(tsconfig.base_url, module))
        aliased = self._first_existing(stems)
        if not aliased.missing:
            return aliased
        if is_standard(module):
            return Resolution(Target.package(module))
        if found := self._resolve_by_manifests(folder, module) or self._resolve_by_convention(folder, module):
            return found

        # The catch-all alias `*` matches packages too, so only a narrower one shows that a file of ours is missing.
        if alias.strip("*") and not any("node_modules" in stem for stem in stems):
            return aliased
        if tsconfig.broken:
            return Resolution(None, missing=True, broken_settings="tsconfig.json")
        if not re.match(_PACKAGE_NAME_START, module) or self._is_undeclared_component(folder, module):
            return Resolution(None, missing=True)
        return Resolution(Target.package(module), may_be=self._lookalike(folder, module))

    def _resolve_by_manifests(self, folder: str, module: str) -> Resolution | None:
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
        found = self._first_existing([stem for stem in stems if is_within(stem, home)])
        if found.missing:  # a declaration file beside a build only points at that build
            found = self._first_in_package(home, [entry for entry in entries if not re.search(_DECLARATIONS, entry)])
        if found.missing and home:
            return found._replace(may_be=f"{home}/")
        if found.missing and self.snapshot.is_folder("src"):
            return found._replace(may_be="src/")
        return found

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

        subpaths = [module.removeprefix("@")]
        if module.startswith("@"):
            _, _, without_scope = module.partition("/")
            subpaths.append(without_scope)
        for subpath in subpaths:
            for start in ("", "src"):
                path = self.find_file(join(home, start, subpath))
                if path and not path.endswith(".json"):
                    return path
        return ""

    def _first_in_package(self, home: str, paths: list[str]) -> Resolution:
        """Entry points usually name build output, which is not in the repository, so its source is tried first."""
        sources = []
        for path in paths:
            if built := _BUILD_OUTPUT.match(path):
                sources += [f"src/{built['stem']}", f"src/lib/{built['stem']}"]
        stems = [join(home, path) for path in (*sources, *paths)]
        return self._first_existing(stems)

    def _first_existing(self, stems: list[str]) -> Resolution:
        for stem in stems:
            if path := self.find_file(stem):
                return Resolution(Target.file(path))
        if not stems or not stems[0] or is_outside(stems[0]):
            return Resolution(None, missing=True)
        return Resolution(Target.file(stems[0].rstrip("/")), missing=True)

    def _find_file(self, stem: str) -> str | None:
        if is_outside(stem):
            return None
        without_ending, ending = posixpath.splitext(stem)
        candidates = [stem]
        candidates += [without_ending + each for each in _SOURCE_ENDINGS.get(ending, ())]
        candidates += [stem + each for each in _ENDINGS]
        for path in candidates:
            if self.snapshot.is_file(path):
                return path
        return self._find_index(stem)

    def _find_index(self, folder: str) -> str | None:
        """The file that an import of a folder means: the `main` of its package.json, or its index."""
        names = ["index"]
        if self.packages.is_home(folder):
            main = self.packages.manifest(folder).get("main")
            if isinstance(main, str):
                names = [main, "index"]
        for name in names:
            stem = join(folder, name)
            for ending in ("", *_ENDINGS):
                if self.snapshot.is_file(stem + ending):
                    return stem + ending
        return None


def _shared_folders(one: str, other: str) -> int:
    return len(posixpath.commonprefix([one.split("/"), other.split("/")]))
