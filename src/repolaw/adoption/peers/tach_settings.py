"""What tach is told, with its domains taken in and its globs expanded."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from repolaw.adoption.peers import Table
from repolaw.adoption.peers.python_modules import Modules, is_within
from repolaw.adoption.peers.reading import read_table
from repolaw.facts.view import View
from repolaw.model import patterns
from repolaw.model.targets import ancestors, folder_of

ROOT = "<root>"  # all the code that is in no other module

_DOMAIN_FILE = "tach.domain.toml"
_LISTS_OF_MODULES = ("depends_on", "cannot_depend_on", "visibility", "from")


class Settings:
    def __init__(self, view: View) -> None:
        self.view = view
        self.file = "tach.toml"
        self.top = read_table(view, self.file)
        if not view.snapshot.is_file(self.file):
            self.file = "pyproject.toml"
            self.top = read_table(view, self.file).get("tool", {}).get("tach", {})
        self.code = Modules(view)
        self.excluded = [_as_gitignore(pattern) for pattern in self.top.get("exclude", [])]
        self.source_roots = self._source_roots() if self.top else []
        self.declared: list[Table] = list(self.top.get("modules", []))
        self.interfaces: list[Table] = list(self.top.get("interfaces", []))
        for root in self.source_roots:
            paths = [path for path in view.snapshot.files if path.startswith(root)]
            self.code.add(root, [path for path in paths if path.endswith((".py", ".pyi"))])
            for path in paths:
                if posixpath.basename(path) == _DOMAIN_FILE and not self.excludes(path):
                    self._add_domain(path, folder_of(path).removeprefix(root).replace("/", "."))

    def excludes(self, path: str) -> bool:
        return patterns.winner([*self.excluded, ".*"], [path]) is not None

    def _source_roots(self) -> list[str]:
        folders = sorted({folder for path in self.view.snapshot.files for folder in ancestors(folder_of(path))})
        roots = []
        for written in self.top.get("source_roots", ["."]):
            glob = posixpath.normpath(written)
            if glob == ".":
                roots.append("")
            else:
                roots += [f"{folder}/" for folder in folders if folder and _fits(glob, folder)]
        return list(dict.fromkeys(roots))

    def _add_domain(self, path: str, domain: str) -> None:
        top = read_table(self.view, path)
        if "root" in top:
            self.declared.append(_in_domain(domain, top["root"]) | {"path": domain})
        for module in top.get("modules", []):
            paths = [f"{domain}.{name}" for name in _paths(module)]
            self.declared.append(_in_domain(domain, module) | {"paths": paths})
        self.interfaces += [_in_domain(domain, {"from": [".*"]} | each) for each in top.get("interfaces", [])]

    def modules(self) -> dict[str, Table]:
        """Those that exist. One that is named takes the place of one that a glob gave."""
        named = {}
        from_globs: dict[str, Table] = {}
        for module in self.declared:
            for name in _paths(module):
                if is_glob(name):
                    from_globs |= dict.fromkeys(self._expanded(name), module)
                elif name == ROOT or name in self.code:
                    named[name] = module
        return from_globs | named

    def written_names(self) -> list[str]:
        return [name for module in self.declared for name in _paths(module)]

    def _expanded(self, glob: str) -> Iterator[str]:
        return (name for name, path in self.code.files.items() if lists([glob], name) and not self.excludes(path))

    def package_of(self, module: str) -> str:
        """The folder of the project that it is in. tach takes another project's code for someone else's."""
        example = next((path for name, path in self.code.files.items() if is_within(name, module)), "")
        root = max((root for root in self.source_roots if example.startswith(root)), key=len, default="")
        for folder in ancestors(root.rstrip("/")):
            if any(self.view.snapshot.is_file(posixpath.join(folder, name)) for name in ("pyproject.toml", "setup.py")):
                return folder
        return ""


def is_glob(name: str) -> bool:
    return re.search(r"[*?\[\]{}]", name) is not None


def names(entries: list[Any], key: str = "path") -> list[str]:
    """Each entry is a name, or a table that has the name under `key`."""
    return [str(entry[key] if isinstance(entry, dict) else entry) for entry in entries]


def lists(entries: list[Any], module: str) -> bool:
    """`*` is one word of a module's name. `**` is any number of them."""
    for name in names(entries):
        glob = name.replace(".", "/")
        if any(_fits(each, module.replace(".", "/")) for each in (glob, glob.removesuffix("/**"))):
            return True
    return False


def _fits(glob: str, path: str) -> bool:
    return any(re.fullmatch(patterns.files_regex(choice), path) for choice in patterns.alternatives(glob))


def _paths(module: Table) -> list[str]:
    return list(module.get("paths") or [module["path"]])


def _as_gitignore(pattern: str) -> str:
    """tach reads `exclude` as gitignore's patterns, where a closing slash does not tie one to the root."""
    if pattern.endswith("/") and pattern.count("/") == 1:
        return f"**/{pattern}"
    return pattern


def _in_domain(domain: str, table: Table) -> Table:
    def resolved(entry: Any) -> Any:
        if isinstance(entry, dict):
            return entry | {"path": resolved(entry["path"])}
        if entry.startswith("//"):
            return entry.removeprefix("//")
        return domain if entry == "<domain_root>" else f"{domain}.{entry}"

    return table | {key: list(map(resolved, table[key])) for key in _LISTS_OF_MODULES if key in table}
