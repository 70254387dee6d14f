"""The file that a stem stands for. A stem is a path that may still lack its ending or its `/index`."""

import posixpath
from functools import cache

from repolaw.languages.config_files import is_outside, join
from repolaw.languages.javascript.packages import Packages
from repolaw.languages.statements import Resolution
from repolaw.model.targets import Target

_ENDINGS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".json", ".vue", ".svelte")
_SOURCE_ENDINGS = {
    ".js": (".ts", ".tsx", ".d.ts"),
    ".jsx": (".tsx",),
    ".mjs": (".mts", ".d.mts"),
    ".cjs": (".cts", ".d.cts"),
}


class Stems:
    def __init__(self, packages: Packages) -> None:
        self.packages = packages
        self.snapshot = packages.snapshot
        self.find_file = cache(self._find_file)

    def first_existing(self, stems: list[str]) -> Resolution:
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
