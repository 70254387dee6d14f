"""Whether `@data/store`, which no package.json declares, may be a bundler's alias rather than a package."""

import posixpath
from contextlib import suppress
from functools import cached_property

from repolaw.languages.config_files import ConfigFiles, join, table_at
from repolaw.languages.javascript.manifests import SECTIONS
from repolaw.languages.javascript.packages import Packages, split_package_name
from repolaw.model.errors import UndecidedError
from repolaw.model.targets import ancestors, folder_of
from repolaw.repo.snapshots import Snapshot

_SCRIPT_ENDINGS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".astro")
_LOCK_FILES = ("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock")


class ScopedNames:
    def __init__(self, snapshot: Snapshot) -> None:
        self.packages = Packages(ConfigFiles(snapshot))  # its own, as a broken manifest elsewhere is no fault here
        self.snapshot = snapshot

    def scripts_for(self, home: str, module: str) -> list[str]:
        """Those whose path ends as the name does after its scope. None of them, if the name shows to be a package's."""
        scope, _, tail = module.removeprefix("@").partition("/")
        stem = _stem(tail)
        candidates = self._scripts.get(posixpath.basename(stem), [])
        scripts = [path for path in candidates if f"/{_stem(path)}".endswith(f"/{stem}")]
        has_folder_of_scope = any(f"/{scope}/" in f"/{path}" for path in scripts)
        if scripts and not has_folder_of_scope and scope in self._scopes_in_use:
            return []
        if scripts and self._is_locked(home, module):
            return []
        return scripts

    @cached_property
    def _scripts(self) -> dict[str, list[str]]:
        """By the last word of a name that imports them."""
        found: dict[str, list[str]] = {}
        for path in self.snapshot.files:
            if path.endswith(_SCRIPT_ENDINGS):
                found.setdefault(posixpath.basename(_stem(path)), []).append(path)
        return found

    @cached_property
    def _scopes_in_use(self) -> set[str]:
        """By other people's packages. `jest` brings `@jest/globals` with it, and `@babel/cli` brings `@babel/core`."""
        homes = [folder_of(path) for path in self.snapshot.files if posixpath.basename(path) == "package.json"]
        declared: set[str] = set()
        for home in homes:
            for section in SECTIONS:
                declared.update(table_at(self.packages.manifest(home), section))
        declared -= {self.packages.name(home) for home in homes}
        return {name.removeprefix("@").partition("/")[0] for name in declared}

    def _is_locked(self, home: str, module: str) -> bool:
        name, _ = split_package_name(module)
        paths = [join(folder, file) for folder in ancestors(home) for file in _LOCK_FILES]
        for path in filter(self.snapshot.is_file, paths):
            with suppress(UndecidedError):
                text = self.snapshot.text(path) or ""
                if f"{name}@" in text or f'node_modules/{name}"' in text:
                    return True
        return False


def _stem(path: str) -> str:
    """Without what an import may leave out."""
    if path.endswith(_SCRIPT_ENDINGS):
        path, _ = posixpath.splitext(path)
    return path.removesuffix(".d").removesuffix("/index")
