"""import-linter's contracts as rules."""

import configparser
import re
from typing import Any

from repolaw.adoption.draft import Draft
from repolaw.facts.scene import View
from repolaw.formats import data
from repolaw.model import patterns
from repolaw.model.errors import UndecidedError

TOOL = "import-linter"
_KNOWN = {
    *("id", "name", "type", "ignore_imports", "unmatched_ignore_imports_alerting", "broken_contract_guidance"),
    *("layers", "containers", "modules", "source_modules", "forbidden_modules", "allow_indirect_imports"),
    *("protected_modules", "allowed_importers"),
}


def _settings(view: View) -> tuple[str, dict[str, Any], list[dict[str, Any]]]:
    for file in (".importlinter", "setup.cfg"):
        if "[importlinter" in (text := view.snapshot.text(file) or ""):
            parser = configparser.ConfigParser(interpolation=None)
            try:
                parser.read_string(text, file)
            except configparser.Error as error:
                raise UndecidedError(f"{file}: {error}") from None
            contracts = [dict(parser[name]) for name in parser if name.startswith("importlinter:")]
            return file, dict(parser["importlinter"]) if "importlinter" in parser else {}, contracts
    top = data.settings(view.snapshot, "pyproject.toml").get("tool", {}).get("importlinter", {})
    return "pyproject.toml", top, top.get("contracts", [])


def _lines(value: object) -> list[str]:
    items = value if isinstance(value, list) else str(value or "").split("\n")
    return [text for item in items if (text := str(item).strip()) and not text.startswith("#")]


def _is_on(value: object) -> bool:
    return str(value).lower() == "true"


class _Translation:
    def __init__(self, view: View, draft: Draft, file: str, roots: list[str]) -> None:
        self.draft = draft
        self.roots = roots
        self.file = file
        sources = [path for path in view.snapshot.files if path.endswith(".py")]
        self.files = {view.graph.names(path)[0].removeprefix("pkg:"): path for path in sources}
        self.known = sorted({name.rsplit(".", cut)[0] for name in self.files for cut in range(name.count(".") + 1)})

    def modules(self, value: object) -> list[str]:
        found = []
        for name in _lines(value):
            regex = re.escape(name).replace(r"\*\*", ".+").replace(r"\*", "[^.]+")
            found += [each for each in self.known if re.fullmatch(regex, each)] if "*" in name else [name]
        return found

    def packages(self, value: object) -> list[str]:
        return [f"pkg:{name}" for name in self.modules(value)]

    def rule(self, contract: dict[str, Any], kind: str, when: list[str], message: str) -> None:
        id = self.draft.name(str(contract.get("name", contract["type"])), "-")
        self.draft.rule(TOOL, self.file, id, kind, when, message, str(contract.get("broken_contract_guidance", "")))
        for line in _lines(contract.get("ignore_imports")):
            file, target = (
                [patterns.exactly(self.files.get(name, f"pkg:{name}")) for name in self.modules(side)]
                for side in line.partition("->")[::2]
            )
            if file and target:
                self.draft.exception(id, file, target, f"ignored in {self.file}")

    def forbidden(self, contract: dict[str, Any]) -> None:
        sources, banned = self.draft.name("source"), self.draft.name("off_limits")
        self.draft.group(sources, self.packages(contract.get("source_modules")), str(contract.get("name", "")))
        self.draft.group(banned, {name: [f"pkg:{name}"] for name in self.modules(contract.get("forbidden_modules"))})
        if _is_on(contract.get("allow_indirect_imports")):
            when = [f"{sources}(file)", f"{banned}(target, To)", f"not {banned}(file, To)"]
            self.rule(contract, "import", when, "${file} must not import ${To}")
        else:
            when = [f"{sources}(target)", f"imports.reach(target, {banned}, To)", f"not {banned}(target, To)"]
            self.rule(contract, "keep", when, "${target} must not lead to ${To}")

    def protected(self, contract: dict[str, Any]) -> None:
        guarded, allowed = self.draft.name("protected"), self.draft.name("allowed_importer")
        self.draft.group(guarded, {name: [f"pkg:{name}"] for name in self.modules(contract.get("protected_modules"))})
        self.draft.group(allowed, self.packages(contract.get("allowed_importers")))
        self.draft.group(inside := self.draft.name("root_package"), self.packages(self.roots))
        when = [f"{guarded}(target, To)", f"{inside}(file)", f"not {guarded}(file, To)", f"not {allowed}(file)"]
        self.rule(contract, "import", when, "${To} is protected from ${file}")

    def independence(self, contract: dict[str, Any]) -> None:
        group = self.draft.name("independent")
        members = {name: [f"pkg:{name}"] for name in self.modules(contract.get("modules"))}
        self.draft.group(group, members, str(contract.get("name", "")))
        when = [f"{group}(target, From)", f"imports.enter(target, {group}, To)", "From != To"]
        self.rule(contract, "keep", when, "${From} must be independent of ${To}")

    def layers(self, contract: dict[str, Any]) -> None:
        """`a | b` are independent of each other, and `a : b` are one layer."""
        for container in self.modules(contract.get("containers")) or [""]:
            group, members, levels = self.draft.name("tier"), dict[str, list[str]](), []
            for line in _lines(contract.get("layers")):
                siblings = [re.findall(r"[\w.]+", sibling) for sibling in line.split("|")]
                members |= {
                    "+".join(names): [f"pkg:{container}{'.' * bool(container)}{n}" for n in names] for names in siblings
                }
                levels.append(["+".join(names) for names in siblings])
            self.draft.group(group, members, str(contract.get("name", "")))
            self.draft.order(f"{group}_above", [level if level[1:] else level[0] for level in levels])
            when = [
                f"{group}(target, From)",
                f"imports.enter(target, {group}, To)",
                "From != To",
                f"not {group}_above(From, To)",
            ]
            self.rule(contract, "keep", when, "the layer ${From} must not lead to ${To}")


def translate(view: View, draft: Draft) -> None:
    file, top, contracts = _settings(view)
    if not contracts:
        return
    translation = _Translation(view, draft, file, _lines(top.get("root_packages") or top.get("root_package")))
    if _is_on(top.get("exclude_type_checking_imports")):
        draft.untranslated.append(f"{file}: exclude_type_checking_imports; type-only imports count here")
    for contract in contracts:
        if (kind := contract.get("type")) not in ("layers", "independence", "forbidden", "protected"):
            draft.untranslated.append(f"{file}: the contract `{contract.get('name')}` of the type `{kind}`")
            continue
        draft.untranslated += [f"{file}: `{key}` in `{contract.get('name')}`" for key in contract if key not in _KNOWN]
        getattr(translation, kind)(contract)
