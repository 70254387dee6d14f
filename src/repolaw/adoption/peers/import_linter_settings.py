"""What import-linter is told, and the modules and imports that it then sees."""

import configparser
import re
from functools import cached_property
from typing import Any, NamedTuple

from repolaw.adoption.peers import is_on
from repolaw.adoption.peers.python_modules import Modules, is_within
from repolaw.adoption.peers.reading import read_table
from repolaw.facts.view import View
from repolaw.languages.nul_bytes import readable_text
from repolaw.model import patterns
from repolaw.model.errors import UndecidedError
from repolaw.model.targets import Target, ancestors, folder_of

Contract = dict[str, Any]


class Settings(NamedTuple):
    file: str
    options: dict[str, Any]
    contracts: list[Contract]


def read(view: View) -> Settings:
    """From the first of the files that has any, in import-linter's own order."""
    for file in ("setup.cfg", ".importlinter"):
        text = readable_text(view.snapshot, file)
        if "[importlinter" in text:
            return _parse_ini(file, text)
    pyproject = read_table(view, "pyproject.toml")
    options = pyproject.get("tool", {}).get("importlinter", {})
    return Settings("pyproject.toml", options, options.get("contracts", []))


def _parse_ini(file: str, text: str) -> Settings:
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(text, file)
    except configparser.Error as error:
        raise UndecidedError(f"{file}: {error}") from None
    options = {}
    if "importlinter" in parser:
        options = dict(parser["importlinter"])
    contracts = [dict(parser[section]) for section in parser if section.startswith("importlinter:")]
    return Settings(file, options, contracts)


def lines(value: object) -> list[str]:
    """The items of a setting, which is a list in TOML and has one item a line in INI."""
    if not isinstance(value, list):
        value = str(value or "").split("\n")
    stripped = [str(item).strip() for item in value]
    return [line for line in stripped if line and not line.startswith("#")]


def _fits(expression: str, module: str) -> bool:
    """`*` is one word of a module's name, and `**` one or more."""
    regex = re.escape(expression.strip()).replace(r"\*\*", ".+").replace(r"\*", "[^.]+")
    return re.fullmatch(regex, module) is not None


class Graph:
    """The root packages, without the folders in them that lack an `__init__.py`."""

    def __init__(self, view: View, options: dict[str, Any]) -> None:
        self.view = view
        self.roots = lines(options.get("root_packages") or options.get("root_package"))
        self.has_externals = is_on(options.get("include_external_packages"))
        self.unseen_flags = ["dynamic"]
        if is_on(options.get("exclude_type_checking_imports")):
            self.unseen_flags.append("type-only")
        self.modules = Modules(view)
        self._unread_folders: set[str] = set()
        if not self.roots:
            raise UndecidedError("it names no `root_package`")
        for root in self.roots:
            self._add_root(root)

    def _add_root(self, root: str) -> None:
        code = [path for path in self.view.snapshot.files if path.endswith(".py")]
        below = root.replace(".", "/") + "/"
        source_roots = set()
        for path in code:
            above, found, _ = f"/{path}".partition(f"/{below}")
            if found:
                source_roots.add(f"{above}/".removeprefix("/"))
        if not source_roots:
            raise UndecidedError(f"the root package `{root}` is not in this repository")

        def likeliest_first(source_root: str) -> tuple[object, ...]:
            is_package = self.view.snapshot.is_file(f"{source_root}{below}__init__.py")
            return not is_package, source_root.count("/"), source_root != "src/", source_root

        source_root = min(source_roots, key=likeliest_first)
        top = source_root + below
        self.modules.add(source_root, [path for path in code if path.startswith(top) and self._is_read(path, top)])

    def _is_read(self, path: str, top: str) -> bool:
        is_in_a_package = False
        folders = [folder for folder in ancestors(folder_of(path)) if f"{folder}/".startswith(top)]
        for folder in reversed(folders):
            if self.view.snapshot.is_file(f"{folder}/__init__.py"):
                is_in_a_package = True
            elif is_in_a_package:
                self._unread_folders.add(f"{folder}/")
                return False
        return True

    def expanded(self, setting: object) -> list[str]:
        """The modules that a setting names, with its wildcards expanded."""
        found = []
        for name in lines(setting):
            if "*" in name:
                found += [module for module in (*self.modules.names, *self._externals) if _fits(name, module)]
            else:
                found.append(name)
        return list(dict.fromkeys(found))

    def is_internal(self, module: str) -> bool:
        return any(is_within(module, root) for root in self.roots)

    def patterns_for(self, module: str, *, as_package: bool = True) -> list[str]:
        if not as_package:
            return self.modules.own_file(module)
        folders = tuple(self.modules.folders.get(module, ()))
        unread = sorted(folder for folder in self._unread_folders if folder.startswith(folders))
        return self.modules.whole(module) + [f"!{patterns.escape(folder)}" for folder in unread]

    @property
    def everything(self) -> list[str]:
        return [pattern for root in self.roots for pattern in self.patterns_for(root)]

    def imports_that_fit(self, left: str, right: str) -> list[tuple[str, str]]:
        """For the two sides of `a.* -> b`."""
        found = []
        for importer, imported in self._imports:
            if _fits(left, importer) and _fits(right, imported):
                found.append((importer, imported))
        return found

    @cached_property
    def _imports(self) -> set[tuple[str, str]]:
        """Today's pairs of modules. Someone else's package goes by its first word."""
        names = {path: name for name, path in self.modules.files.items()}
        self.view.graph.scan(names)
        pairs = set()
        for path, importer in names.items():
            for found in self.view.graph.imports(path):
                if set(found.flags).isdisjoint(self.unseen_flags):
                    imported = names.get(found.target) or self._external_name(found.target)
                    pairs.add((importer, imported))
        return {pair for pair in pairs if all(pair)}

    def _external_name(self, text: str) -> str:
        target = Target.parse(text)
        names = [text] if target.is_package else self.view.graph.package_names(target)
        if not names or not self.has_externals:
            return ""
        name = Target.parse(names[0]).name
        if self.is_internal(name):
            return ""
        first_word, _, _ = name.partition(".")
        return first_word

    @property
    def _externals(self) -> list[str]:
        return sorted({imported for _, imported in self._imports if imported not in self.modules})
