"""Where a Python import leads, with nothing installed. A stem is a module's path without its ending."""

import os
import posixpath
from collections.abc import Sequence
from functools import cache, cached_property

from repolaw.languages.python.names import absolute_name, is_standard
from repolaw.languages.statements import EVERY_NAME, OWN_MODULE, Resolution, Resolver, Statement, dotted
from repolaw.model.targets import Target, ancestors, folder_of
from repolaw.repo.snapshots import Snapshot

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi", ".pyx")
_NO_SOURCE_ROOT = {"node_modules", "site-packages", "venv", "test", "tests", "testdata", "fixtures", "docs", "examples"}
_SOURCE_ROOT_DEPTH = 3


class PythonResolver(Resolver):
    def __init__(self, snapshot: Snapshot, named: frozenset[str]) -> None:
        self.snapshot = snapshot
        self.named = named
        self.faults = {}
        self.module_file = cache(self._module_file)
        self.is_package = cache(self._is_package)
        self.roots = cache(self._roots)
        self.resolve_in_roots = cache(self._resolve_in_roots)

    def resolve(self, path: str, statement: Statement) -> list[Resolution]:
        module, _, _, listed = statement
        members = tuple(listed)
        folder = folder_of(path)
        if module.startswith("."):
            return self._resolve_relative(folder, module, members)
        if self._root_package and f"{module}.".startswith(self._root_package):
            return self._resolve_in_root_package(module, members)

        targets = self.resolve_in_roots(self.roots(folder), module, members)
        first = targets[0]
        if first.target and first.target.is_package and not is_standard(module):
            lookalike = self._lookalike(folder, module, members)
            return [first._replace(may_be=lookalike), *targets[1:]]
        return targets

    def full_names(self, path: str, module: str, rest: Sequence[str]) -> list[str]:
        if module == OWN_MODULE:
            return [dotted(name, *rest) for name in self.names(path)[:1]]
        if module.startswith("."):
            module = absolute_name(module, self.package(path) or "")
        return [dotted(module, *rest)]

    def has_submodule(self, path: str, name: str) -> bool:
        folder, _, file_name = path.rpartition("/")
        if file_name and not file_name.startswith("__init__."):
            return False
        stem = posixpath.join(folder, name)
        return name == EVERY_NAME or self.module_file(stem) is not None or self.snapshot.is_folder(stem)

    def below(self, folder: str, start: str) -> str:
        for root in self.roots(folder):
            candidate = posixpath.join(root, start.replace(".", "/"))
            if self.snapshot.is_folder(candidate):
                return f"{candidate}/"
        return ""

    def names(self, path: str) -> list[str]:
        stem, _ = posixpath.splitext(path)
        stem = stem.removesuffix("/__init__")
        from_roots = []
        for root in self.roots(posixpath.dirname(path)):
            if not root:
                from_roots.append(stem)
            elif stem.startswith(f"{root}/"):
                from_roots.append(stem.removeprefix(f"{root}/"))
        return [each.replace("/", ".") for each in from_roots[:2]]

    def package(self, path: str) -> str | None:
        name = self.names(path)[0]
        if posixpath.basename(path).startswith("__init__."):
            return name
        parent, _, _ = name.rpartition(".")
        return parent or None

    def _resolve_relative(self, folder: str, module: str, members: tuple[str, ...]) -> list[Resolution]:
        name = module.lstrip(".")
        dots = len(module) - len(name)
        above = ancestors(folder)
        if dots > len(above):
            return [Resolution(None, missing=True)]

        stem = posixpath.join(above[dots - 1], name.replace(".", "/")).rstrip("/")
        if targets := self._existing(stem, members):
            return targets
        if not name and members:
            stem = posixpath.join(stem, members[0])
        return self._namespace_or_missing(stem)

    def _resolve_in_root_package(self, module: str, members: tuple[str, ...]) -> list[Resolution]:
        name = f"{module}.".removeprefix(self._root_package)
        stem = name.rstrip(".").replace(".", "/")
        return self._existing(stem, members) or self._namespace_or_missing(stem)

    def _resolve_in_roots(self, roots: tuple[str, ...], module: str, members: tuple[str, ...]) -> list[Resolution]:
        path = module.replace(".", "/")
        if is_standard(module):  # only a package can take a standard module's name
            top_level, _, _ = module.partition(".")
            shadowing = [root for root in roots if self.is_package(posixpath.join(root, top_level))]
            targets = self._search(shadowing[:1], path, members)
        else:
            targets = self._search(roots, path, members) or self._search(self._other_roots, path, members)
        return targets or self._external(module, members)

    def _search(self, roots: Sequence[str], path: str, members: tuple[str, ...]) -> list[Resolution]:
        for root in roots:
            if targets := self._existing(posixpath.join(root, path), members):
                return targets
        for root in roots:
            if self._is_ours(root, path):
                return self._namespace_or_missing(posixpath.join(root, path))
        return []

    def _is_ours(self, root: str, path: str) -> bool:
        """A namespace may be shared with other distributions; a package with `__init__.py` is ours alone."""
        parents = ancestors(path)[1:-1]
        return any(self.is_package(posixpath.join(root, parent)) for parent in parents)

    def _existing(self, stem: str, members: tuple[str, ...]) -> list[Resolution]:
        """`from a import b` is an import of the module `a.b` if there is one, and of `a` if not."""
        taken: dict[str | None, tuple[str, ...]] = {}
        for member in members:
            if submodule := self.module_file(f"{stem}/{member}"):
                taken.setdefault(submodule, ())
            else:
                own = self.module_file(stem)
                taken[own] = (*taken.get(own, ()), member)
        if not members:
            taken[self.module_file(stem)] = ()
        return [Resolution(Target.file(path), names=names) for path, names in taken.items() if path]

    def _namespace_or_missing(self, stem: str) -> list[Resolution]:
        if self.snapshot.is_folder(stem) and self.snapshot.children(stem, folders=False):
            return [Resolution(Target.folder(stem))]
        return [Resolution(Target.file(f"{stem}.py"), missing=True)]

    def _external(self, module: str, members: tuple[str, ...]) -> list[Resolution]:
        """`from google.cloud import storage` can be told from `google.cloud` only if the policy names it."""
        taken: dict[str, tuple[str, ...]] = {}
        for member in members:
            name = f"{module}.{member}"
            if name not in self.named:
                name = module
            taken[name] = (*taken.get(name, ()), member)
        if not members:
            return [Resolution(Target.package(module))]
        return [Resolution(Target.package(name), names=names) for name, names in taken.items()]

    def _lookalike(self, folder: str, module: str, members: tuple[str, ...]) -> str:
        """The file that this import would mean if a folder above the importer were put on `sys.path`."""
        path = module.replace(".", "/")
        top_level, _, _ = path.partition("/")
        paths = [path]
        if path == top_level:  # a match on one word alone is too likely to be chance
            paths = [f"{path}/{member}" for member in members]

        stems = []
        for ancestor in ancestors(folder):
            if self.is_package(posixpath.join(ancestor, top_level)):
                stems += [posixpath.join(ancestor, each) for each in paths]
        if top_level == os.path.basename(self.snapshot.root):
            stems += [each.removeprefix(f"{top_level}/") for each in paths]

        for stem in stems:
            if file := self.module_file(stem):
                return file
        return ""

    def _module_file(self, stem: str) -> str | None:
        is_file = self.snapshot.is_file
        for ending in _ENDINGS:
            path = (stem + ending).lstrip("/")
            if is_file(path):
                return path
        return None

    def _is_package(self, folder: str) -> bool:
        return bool(folder) and self.snapshot.is_file(f"{folder}/__init__.py")

    def _is_project(self, folder: str) -> bool:
        if not folder:
            return True
        return any(self.snapshot.is_file(f"{folder}/{name}") for name in _MANIFESTS)

    def _roots(self, folder: str) -> tuple[str, ...]:
        """The folders that may be on the path of code in this one, likeliest first."""
        in_project = self._ancestors_in_project(folder)
        packages = [each for each in in_project if self.is_package(each)]
        src_folders = [each for each in in_project if _is_src(each) and each not in packages]

        roots = src_folders[:1]
        script_folders = in_project
        if packages:
            outermost = in_project.index(packages[-1])
            script_folders = in_project[outermost + 1 :]
            roots.append(script_folders[0])
        if src_folders:  # the folders between `src` and the file are namespace packages, and hold no scripts
            inside_src = f"{src_folders[0]}/"
            script_folders = [each for each in script_folders if not each.startswith(inside_src)]
        roots += self._project_roots(in_project[-1])
        roots += script_folders
        return tuple(root for root in dict.fromkeys(roots) if self._can_be_root(root))

    def _ancestors_in_project(self, folder: str) -> list[str]:
        """The folder and those above it, as far as the nearest project that is not itself a package."""
        folders = []
        for ancestor in ancestors(folder):
            folders.append(ancestor)
            if self._is_project(ancestor) and not self.is_package(ancestor):
                break
        return folders

    def _project_roots(self, project: str) -> list[str]:
        """The `src` folder and the top of this project, and of each project around it."""
        roots = []
        for ancestor in ancestors(project):
            if self._is_project(ancestor):
                roots += [posixpath.join(ancestor, "src"), ancestor]
        return roots

    def _can_be_root(self, folder: str) -> bool:
        if not folder:
            return True
        return self.snapshot.is_folder(folder) and not self.is_package(folder)

    @cached_property
    def _other_roots(self) -> list[str]:
        """The source roots of the repository's other projects."""
        roots = []
        level = [""]
        for _ in range(_SOURCE_ROOT_DEPTH + 1):
            next_level = []
            for folder in level:
                if _is_src(folder):
                    roots.append(folder)
                    continue
                children = self.snapshot.children(folder, folders=True)
                if self._is_project(folder) or any(map(self.is_package, children)):
                    roots.append(folder)
                next_level += [child for child in children if self._may_hold_roots(child)]
            level = next_level
        return roots

    def _may_hold_roots(self, folder: str) -> bool:
        name = posixpath.basename(folder)
        if name.startswith(".") or name in _NO_SOURCE_ROOT:
            return False
        return not self.is_package(folder)

    @cached_property
    def _root_package(self) -> str:
        """If the root is itself a package: its dotted name, with a closing dot."""
        if not self.snapshot.is_file("__init__.py"):
            return ""
        above, name = os.path.split(self.snapshot.root)
        while above != "/" and self.snapshot.has_file_above(os.path.join(above, "__init__.py")):
            above, parent = os.path.split(above)
            name = f"{parent}.{name}"
        return f"{name}."


def _is_src(folder: str) -> bool:
    return posixpath.basename(folder) == "src"
