"""The `baseUrl` and `paths` that apply to a folder, from tsconfig.json or jsconfig.json and the files they extend."""

import posixpath
from functools import cache
from typing import Any, NamedTuple

from repolaw.languages.config_files import ConfigFiles, as_list, join, table_at
from repolaw.languages.javascript.frameworks import is_generated
from repolaw.languages.javascript.mappings import look_up
from repolaw.languages.javascript.packages import Packages, split_package_name

_FILE_NAMES = ("tsconfig.json", "jsconfig.json")
_BASE_FILE = "tsconfig.base.json"  # Nx resolves by it where a project has no settings of its own
_CONFIG_DIR = "${configDir}"


class TsConfig(NamedTuple):
    base_url: str | None = None  # from the root
    paths: dict[str, Any] | None = None
    paths_folder: str = ""  # the folder of the file that set `paths`
    config_dir: str = ""  # the folder of the file that extends the others
    broken: bool = False

    def aliases(self, module: str) -> tuple[str, list[str]]:
        """The key of `paths` that this module matches, and where that leads from the root."""
        key, paths = look_up(self.paths or {}, module)
        folder = self.paths_folder
        if self.base_url is not None:
            folder = self.base_url
        return key, [_from_root(path, folder, self.config_dir) for path in paths]


class TsConfigs:
    def __init__(self, files: ConfigFiles, packages: Packages) -> None:
        self.files = files
        self.snapshot = files.snapshot
        self.packages = packages
        self.for_folder = cache(self._for_folder)

    def _for_folder(self, folder: str) -> TsConfig:
        for name in _FILE_NAMES:
            path = join(folder, name)
            if self.snapshot.is_file(path):
                return self._own_or_referenced(folder, path) or self._base(folder) or TsConfig()
        if base := self._base(folder):
            return base
        if folder:
            return self.for_folder(posixpath.dirname(folder))
        return TsConfig()

    def _base(self, folder: str) -> TsConfig | None:
        path = join(folder, _BASE_FILE)
        if not self.snapshot.is_file(path):
            return None
        return self._own_or_referenced(folder, path)

    def _own_or_referenced(self, folder: str, path: str) -> TsConfig | None:
        """The first that sets anything, of this file and the files in its `references`."""
        paths = [path]
        for reference in as_list(self.files.read(path).get("references")):
            referenced = str(table_at(reference).get("path"))
            if referenced.endswith(".json") and not is_generated(referenced):
                paths.append(join(folder, referenced))

        configs = [self._load([each]) for each in paths]
        for config in configs:
            if config != TsConfig():
                return config
        return None

    def _load(self, chain: list[str]) -> TsConfig:
        """The settings of the last file in the chain, where each file extends the next."""
        path = chain[-1]
        folder = posixpath.dirname(path)
        settings = self.files.read(path)
        is_unreadable = path in self.files.faults and not settings

        config = TsConfig(broken=is_unreadable)
        for parent in as_list(settings.get("extends")):
            if is_generated(str(parent)):
                continue
            parent_path = self._find_parent(folder, str(parent))
            if parent_path is None or parent_path in chain:
                self.files.faults[path] = f"it extends `{parent}`, which is not in the repository or extends it back"
            else:
                config = _overridden(config, self._load([*chain, parent_path]))

        options = settings.get("compilerOptions")
        if not isinstance(options, dict):
            return config
        config_dir = posixpath.dirname(chain[0])
        if "baseUrl" in options:
            base_url = _from_root(str(options["baseUrl"]), folder, config_dir)
            config = config._replace(base_url=base_url)
        if isinstance(options.get("paths"), dict):
            config = config._replace(paths=options["paths"], paths_folder=folder, config_dir=config_dir)
        return config

    def _find_parent(self, folder: str, parent: str) -> str | None:
        """The file that an `extends` names, by a relative path or through a package of the workspace."""
        if parent.startswith("."):
            stem = join(folder, parent)
        else:
            name, subpath = split_package_name(parent)
            home = self.packages.workspaces(folder).get(name)
            if home is None:
                return None
            stem = join(home, subpath)

        for path in (stem, f"{stem}.json", join(stem, "tsconfig.json")):
            if self.snapshot.is_file(path):
                return path
        return None


def _overridden(earlier: TsConfig, later: TsConfig) -> TsConfig:
    config = earlier._replace(broken=earlier.broken or later.broken)
    if later.base_url is not None:
        config = config._replace(base_url=later.base_url)
    if later.paths is not None:
        config = config._replace(paths=later.paths, paths_folder=later.paths_folder, config_dir=later.config_dir)
    return config


def _from_root(path: str, folder: str, config_dir: str) -> str:
    if path.startswith(_CONFIG_DIR):
        folder = config_dir
    return join(folder, path.replace(_CONFIG_DIR, "."))
