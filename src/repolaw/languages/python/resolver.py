"""Where a Python import leads, with nothing installed."""

import os
import posixpath
import sys
from functools import cache, cached_property

from repolaw.languages.statements import Target, ancestors
from repolaw.repo.snapshots import Snapshot

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi", ".pyx")
_NO_SOURCE_ROOT = {"node_modules", "site-packages", "venv", "test", "tests", "testdata", "fixtures", "docs", "examples"}
_DEPTH = 3


def is_standard(name: str) -> bool:
    return name.partition(".")[0] in sys.stdlib_module_names


class Python:
    def __init__(self, snapshot: Snapshot, named: frozenset[str]) -> None:
        self.snapshot = snapshot
        self.named = named
        self.module = cache(self._module)
        self.is_package = cache(self._is_package)
        self.roots = cache(self._roots)
        self.absolute = cache(self._absolute)

    def _module(self, stem: str) -> str | None:
        return next((path for ending in _ENDINGS if self.snapshot.is_file(path := (stem + ending).lstrip("/"))), None)

    def _is_package(self, folder: str) -> bool:
        return bool(folder) and self.snapshot.is_file(f"{folder}/__init__.py")

    def _is_project(self, folder: str) -> bool:
        return not folder or any(self.snapshot.is_file(f"{folder}/{name}") for name in _MANIFESTS)

    def _roots(self, folder: str) -> tuple[str, ...]:
        """The folders that may be on the path of code in this one, likeliest first."""
        above = ancestors(folder)
        nearest = next(
            index for index, each in enumerate(above) if self._is_project(each) and not self.is_package(each)
        )
        own = above[: nearest + 1]
        tops = [index for index, each in enumerate(own) if self.is_package(each)]
        sources = [each for each in own if posixpath.basename(each) == "src" and not self.is_package(each)]
        loose = own[tops[-1] + 1 :] if tops else own
        if sources:  # between `src` and the file lie namespace packages, and no scripts
            loose = [each for each in loose if not each.startswith(sources[0] + "/") or (tops and each == loose[0])]
        projects = [each for each in above[nearest:] if self._is_project(each)]
        declared = [root for each in projects for root in (posixpath.join(each, "src"), each)]
        found = dict.fromkeys([*sources[:1], *loose[: bool(tops)], *declared, *loose])
        return tuple(
            root for root in found if not root or (self.snapshot.is_folder(root) and not self.is_package(root))
        )

    @cached_property
    def _other_roots(self) -> list[str]:
        """The source roots of the repository's other projects."""
        found, level = [], [""]
        for _ in range(_DEPTH + 1):
            below = []
            for folder in level:
                children = self.snapshot.children(folder, folders=True)
                if (
                    posixpath.basename(folder) == "src"
                    or self._is_project(folder)
                    or any(map(self.is_package, children))
                ):
                    found.append(folder)
                for child in children if posixpath.basename(folder) != "src" else ():
                    name = posixpath.basename(child)
                    if not (name.startswith(".") or name in _NO_SOURCE_ROOT or self.is_package(child)):
                        below.append(child)
            level = below
        return found

    def _inside(self, stem: str, members: tuple[str, ...]) -> list[Target]:
        """`from a import b` is an import of the module `a.b` if there is one, and of `a` if not."""
        found = [self.module(f"{stem}/{member}") or self.module(stem) for member in members] or [self.module(stem)]
        return [Target(path) for path in dict.fromkeys(found) if path]

    def _missing(self, stem: str) -> list[Target]:
        is_namespace = self.snapshot.is_folder(stem) and self.snapshot.children(stem, folders=False)
        return [Target(stem + "/") if is_namespace else Target(stem + ".py", missing=True)]

    def resolve(self, folder: str, module: str, members: tuple[str, ...]) -> list[Target]:
        if not module.startswith("."):
            return self._from(folder, module, members)
        name, above = module.lstrip("."), ancestors(folder)
        if (level := len(module) - len(name)) > len(above):
            return [Target("", missing=True)]
        stem = posixpath.join(above[level - 1], name.replace(".", "/")).rstrip("/")
        return self._inside(stem, members) or self._missing(stem if name else posixpath.join(stem, *members[:1]))

    def _from(self, folder: str, module: str, members: tuple[str, ...]) -> list[Target]:
        if self._root_package and f"{module}.".startswith(self._root_package):
            stem = f"{module}."[len(self._root_package) :].rstrip(".").replace(".", "/")
            return self._inside(stem, members) or self._missing(stem)
        found = self.absolute(self.roots(folder), module, members)
        if found[0].name.startswith("pkg:") and not is_standard(module):
            return [found[0]._replace(may_be=self._beside(folder, module, members)), *found[1:]]
        return found

    @cached_property
    def _root_package(self) -> str:
        """If the root is itself a package: its dotted name, with a closing dot."""
        if not self.snapshot.is_file("__init__.py"):
            return ""
        above, name = os.path.split(self.snapshot.root)
        while os.path.isfile(os.path.join(above, "__init__.py")) and above != "/":
            above, parent = os.path.split(above)
            name = f"{parent}.{name}"
        return f"{name}."

    def _beside(self, folder: str, module: str, members: tuple[str, ...]) -> str:
        """The module that this names if a folder above the importer is put on `sys.path`. One word says too little."""
        path = module.replace(".", "/")
        top = path.partition("/")[0]
        names = [path] if "/" in path else [f"{path}/{member}" for member in members]
        homes = (each for each in ancestors(folder) if self.is_package(posixpath.join(each, top)))
        stems = [posixpath.join(home, name) for home in homes for name in names]
        if top == os.path.basename(self.snapshot.root):
            stems += [name.removeprefix(f"{top}/") for name in names]
        return next(filter(None, map(self.module, stems)), "")

    def _absolute(self, roots: tuple[str, ...], module: str, members: tuple[str, ...]) -> list[Target]:
        path, top = module.replace(".", "/"), module.partition(".")[0]
        if is_standard(top):
            roots = tuple(root for root in roots if self.is_package(posixpath.join(root, top)))[:1]
        for further in (False, True)[: 2 - is_standard(top)]:
            searched = self._other_roots if further else roots
            for root in searched:
                if found := self._inside(posixpath.join(root, path), members):
                    return found
            for root in searched:
                if self._is_ours(root, path):
                    return self._missing(posixpath.join(root, path))
        # `from google.cloud import storage` can be told from `google.cloud` only if the policy names it.
        names = [f"{module}.{member}" if f"{module}.{member}" in self.named else module for member in members]
        return [Target(f"pkg:{name}") for name in dict.fromkeys(names or [module])]

    def _is_ours(self, root: str, path: str) -> bool:
        """A namespace may be shared with other distributions; a package with `__init__.py` is ours alone."""
        return any(self.is_package(posixpath.join(root, folder)) for folder in ancestors(path)[1:-1])

    def below(self, folder: str, start: str) -> str:
        folders = (posixpath.join(root, start.replace(".", "/")) for root in self.roots(folder))
        return next((f"{each}/" for each in folders if self.snapshot.is_folder(each)), "")

    def names(self, path: str) -> list[str]:
        stem = posixpath.splitext(path)[0].removesuffix("/__init__")
        roots = [root for root in self.roots(posixpath.dirname(path)) if not root or stem.startswith(root + "/")]
        return [stem[len(root) + bool(root) :].replace("/", ".") for root in roots[:2]]

    def package(self, path: str) -> str | None:
        name = self.names(path)[0]
        return name if posixpath.basename(path).startswith("__init__.") else name.rpartition(".")[0] or None
