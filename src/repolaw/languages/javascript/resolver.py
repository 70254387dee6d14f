"""Where a TypeScript or JavaScript import leads, by tsconfig, workspaces and package.json, without node_modules.
A stem is a path that may still lack its ending or its `/index`."""

import posixpath
import re
from functools import cache

from repolaw.languages.javascript.config_files import ConfigFiles, join, look_up
from repolaw.languages.javascript.packages import Packages, split_package_name
from repolaw.languages.javascript.standard import is_standard
from repolaw.languages.javascript.tsconfig import TsConfigs
from repolaw.languages.statements import Resolution, Resolver
from repolaw.model.targets import Target
from repolaw.repo.snapshots import Snapshot

_ENDINGS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".json", ".vue", ".svelte")
_SOURCE_ENDINGS = {
    ".js": (".ts", ".tsx", ".d.ts"),
    ".jsx": (".tsx",),
    ".mjs": (".mts", ".d.mts"),
    ".cjs": (".cts", ".d.cts"),
}
_OUTSIDE_THE_ROOT = ("../", "/")
_LOADER_QUERY_OR_FRAGMENT = r"^.*!|\?.*|(?<=.)#.*"
_RELATIVE_PATH = r"\.\.?(/|$)"
_PACKAGE_NAME_START = r"@[\w.-]+/|\w"
_BUILD_OUTPUT = re.compile(
    r"^(?:\./)?(?:dist|build|lib|out)/(?:(?:esm|cjs|es|types)/)?"
    r"(?P<stem>.*?)(?:\.d)?(?:\.[cm]?[jt]s)?$"
)


class JavaScriptResolver(Resolver):
    def __init__(self, snapshot: Snapshot) -> None:
        files = ConfigFiles(snapshot)
        self.faults = files.faults
        self.snapshot = snapshot
        self.packages = Packages(files)
        self.tsconfigs = TsConfigs(files, self.packages)
        self.find_file = cache(self._find_file)

    def resolve(self, folder: str, module: str, members: tuple[str, ...]) -> list[Resolution]:
        module = re.sub(_LOADER_QUERY_OR_FRAGMENT, "", module)
        if re.match(_RELATIVE_PATH, module):
            return [self._resolve_relative(folder, module)]
        if module.startswith("node:"):
            return [Resolution(Target.package(module))]
        return [self._resolve_bare(folder, module)]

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
        return [f"{name}/{subpath}"]

    def package(self, path: str) -> str | None:
        home = self.packages.home(posixpath.dirname(path))
        return self.packages.name(home)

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
        if target := self._resolve_by_manifests(folder, module):
            return target

        # The catch-all alias `*` matches packages too, so only a narrower one shows that a file of ours is missing.
        if alias.strip("*") and not any("node_modules" in stem for stem in stems):
            return aliased
        if tsconfig.broken:
            return Resolution(None, missing=True, broken_settings="tsconfig.json")
        if not re.match(_PACKAGE_NAME_START, module):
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
                    return Resolution(Target.package(paths[0]))
                return self._first_in_package(own_home, paths)

        name, subpath = split_package_name(module)
        home = self.packages.find(folder, name)
        if home is None:
            return None
        return self._first_in_package(home, self.packages.entry_points(home, subpath))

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
                sources.append(f"src/{built['stem']}")
        stems = [join(home, path) for path in (*sources, *paths)]
        return self._first_existing(stems)

    def _first_existing(self, stems: list[str]) -> Resolution:
        for stem in stems:
            if path := self.find_file(stem):
                return Resolution(Target.file(path))
        if not stems or not stems[0] or stems[0].startswith(_OUTSIDE_THE_ROOT):
            return Resolution(None, missing=True)
        return Resolution(Target.file(stems[0].rstrip("/")), missing=True)

    def _find_file(self, stem: str) -> str | None:
        if stem.startswith(_OUTSIDE_THE_ROOT):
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
