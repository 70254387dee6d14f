"""import-linter's contracts as rules."""

import configparser
import re
from typing import Any, NamedTuple

from repolaw.adoption.draft import Draft
from repolaw.facts.view import View
from repolaw.formats import data
from repolaw.model import patterns
from repolaw.model.errors import UndecidedError
from repolaw.model.targets import Target

TOOL = "import-linter"
_KNOWN_KEYS = {
    "id",
    "name",
    "type",
    "ignore_imports",
    "unmatched_ignore_imports_alerting",
    "broken_contract_guidance",
    "layers",
    "containers",
    "modules",
    "source_modules",
    "forbidden_modules",
    "allow_indirect_imports",
    "protected_modules",
    "allowed_importers",
}

Contract = dict[str, Any]


class _Settings(NamedTuple):
    file: str
    options: dict[str, Any]
    contracts: list[Contract]


def translate(view: View, draft: Draft) -> None:
    file, options, contracts = _read_settings(view)
    if not contracts:
        return
    roots = _lines(options.get("root_packages") or options.get("root_package"))
    translation = _Translation(draft, file, roots, _paths_by_module(view))
    if _is_on(options.get("exclude_type_checking_imports")):
        draft.untranslated.append(f"{file}: exclude_type_checking_imports; type-only imports count here")
    for contract in contracts:
        translation.add(contract)


def _read_settings(view: View) -> _Settings:
    for file in (".importlinter", "setup.cfg"):
        text = view.snapshot.text(file) or ""
        if "[importlinter" in text:
            return _parse_ini(file, text)
    pyproject = data.settings(view.snapshot, "pyproject.toml")
    options = pyproject.get("tool", {}).get("importlinter", {})
    return _Settings("pyproject.toml", options, options.get("contracts", []))


def _parse_ini(file: str, text: str) -> _Settings:
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(text, file)
    except configparser.Error as error:
        raise UndecidedError(f"{file}: {error}") from None
    options = {}
    if "importlinter" in parser:
        options = dict(parser["importlinter"])
    contracts = [dict(parser[section]) for section in parser if section.startswith("importlinter:")]
    return _Settings(file, options, contracts)


def _lines(value: object) -> list[str]:
    """The items of a setting, which is a list in TOML and has one item a line in INI."""
    if not isinstance(value, list):
        value = str(value or "").split("\n")
    stripped = [str(item).strip() for item in value]
    return [line for line in stripped if line and not line.startswith("#")]


def _is_on(value: object) -> bool:
    return str(value).lower() == "true"


def _title(contract: Contract) -> str:
    return str(contract.get("name", ""))


def _paths_by_module(view: View) -> dict[str, str]:
    paths = {}
    for path in view.snapshot.files:
        if path.endswith(".py"):
            module = Target.parse(view.graph.package_names(Target.file(path))[0]).name
            paths[module] = path
    return paths


def _with_parents(modules: list[str]) -> list[str]:
    """The modules and every package above them, sorted."""
    names = set(modules)
    for name in modules:
        while "." in name:
            name, _, _ = name.rpartition(".")
            names.add(name)
    return sorted(names)


def _package_in(container: str, module: str) -> str:
    if container:
        return f"pkg:{container}.{module}"
    return f"pkg:{module}"


class _Translation:
    def __init__(self, draft: Draft, file: str, roots: list[str], paths_by_module: dict[str, str]) -> None:
        self.draft = draft
        self.file = file
        self.roots = roots
        self.paths_by_module = paths_by_module
        self.known_modules = _with_parents(list(paths_by_module))

    def add(self, contract: Contract) -> None:
        translators = {
            "layers": self._add_layers,
            "independence": self._add_independence,
            "forbidden": self._add_forbidden,
            "protected": self._add_protected,
        }
        kind = str(contract.get("type"))
        name = contract.get("name")
        if kind not in translators:
            self.draft.untranslated.append(f"{self.file}: the contract `{name}` of the type `{kind}`")
            return
        for key in contract:
            if key not in _KNOWN_KEYS:
                self.draft.untranslated.append(f"{self.file}: `{key}` in `{name}`")
        translators[kind](contract)

    def _add_forbidden(self, contract: Contract) -> None:
        sources = self.draft.name("source")
        banned = self.draft.name("off_limits")
        self.draft.group(sources, self._packages(contract.get("source_modules")), _title(contract))
        self.draft.group(banned, self._members(contract.get("forbidden_modules")))
        if _is_on(contract.get("allow_indirect_imports")):
            when = [
                f"{sources}(file)",
                f"{banned}(target, To)",
                f"not {banned}(file, To)",
            ]
            self._add_rule(contract, "import", when, "${file} must not import ${To}")
        else:
            when = [
                f"{sources}(target)",
                f"imports.reach(target, {banned}, To)",
                f"not {banned}(target, To)",
            ]
            self._add_rule(contract, "keep", when, "${target} must not lead to ${To}")

    def _add_protected(self, contract: Contract) -> None:
        guarded = self.draft.name("protected")
        allowed = self.draft.name("allowed_importer")
        inside = self.draft.name("root_package")
        self.draft.group(guarded, self._members(contract.get("protected_modules")))
        self.draft.group(allowed, self._packages(contract.get("allowed_importers")))
        self.draft.group(inside, self._packages(self.roots))
        when = [
            f"{guarded}(target, To)",
            f"{inside}(file)",
            f"not {guarded}(file, To)",
            f"not {allowed}(file)",
        ]
        self._add_rule(contract, "import", when, "${To} is protected from ${file}")

    def _add_independence(self, contract: Contract) -> None:
        group = self.draft.name("independent")
        self.draft.group(group, self._members(contract.get("modules")), _title(contract))
        when = [
            f"{group}(target, From)",
            f"imports.enter(target, {group}, To)",
            "From != To",
        ]
        self._add_rule(contract, "keep", when, "${From} must be independent of ${To}")

    def _add_layers(self, contract: Contract) -> None:
        containers = self._modules(contract.get("containers")) or [""]
        for container in containers:
            group = self._add_layer_group(contract, container)
            when = [
                f"{group}(target, From)",
                f"imports.enter(target, {group}, To)",
                "From != To",
                f"not {group}_above(From, To)",
            ]
            self._add_rule(contract, "keep", when, "the layer ${From} must not lead to ${To}")

    def _add_layer_group(self, contract: Contract, container: str) -> str:
        """Draft a group and its order. `a | b` are independent of each other, and `a : b` are one layer."""
        members = {}
        levels: list[str | list[str]] = []
        for line in _lines(contract.get("layers")):
            siblings = []
            for sibling in line.split("|"):
                modules = re.findall(r"[\w.]+", sibling)
                layer = "+".join(modules)
                members[layer] = [_package_in(container, module) for module in modules]
                siblings.append(layer)
            if len(siblings) == 1:
                levels.append(siblings[0])
            else:
                levels.append(siblings)
        group = self.draft.name("tier")
        self.draft.group(group, members, _title(contract))
        self.draft.order(f"{group}_above", levels)
        return group

    def _add_rule(self, contract: Contract, kind: str, when: list[str], message: str) -> None:
        name = str(contract.get("name", contract["type"]))
        id = self.draft.name(name, "-")
        remedy = str(contract.get("broken_contract_guidance", ""))
        self.draft.rule(TOOL, self.file, id, kind, when, message, remedy)
        for line in _lines(contract.get("ignore_imports")):
            importer, _, imported = line.partition("->")
            files = self._exact_patterns(importer)
            targets = self._exact_patterns(imported)
            if files and targets:
                self.draft.exception(id, files, targets, f"ignored in {self.file}")

    def _modules(self, setting: object) -> list[str]:
        """The modules that a setting names, with its wildcards expanded."""
        found = []
        for name in _lines(setting):
            if "*" in name:
                regex = re.escape(name).replace(r"\*\*", ".+").replace(r"\*", "[^.]+")
                found += [module for module in self.known_modules if re.fullmatch(regex, module)]
            else:
                found.append(name)
        return found

    def _packages(self, setting: object) -> list[str]:
        return [f"pkg:{module}" for module in self._modules(setting)]

    def _members(self, setting: object) -> dict[str, list[str]]:
        return {module: [f"pkg:{module}"] for module in self._modules(setting)}

    def _exact_patterns(self, setting: object) -> list[str]:
        """Each module's own file, or its package if the repository has no such file."""
        found = []
        for module in self._modules(setting):
            target = self.paths_by_module.get(module, f"pkg:{module}")
            found.append(patterns.exactly(target))
        return found
