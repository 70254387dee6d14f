"""tach's modules and their dependencies as rules."""

import re
from typing import Any

from repolaw.adoption.draft import Draft
from repolaw.adoption.markers import marked_imports
from repolaw.facts.view import View
from repolaw.formats import data
from repolaw.model import patterns

TOOL = "tach"
FILE = "tach.toml"
_KNOWN_KEYS = ("modules", "exclude", "source_roots", "ignore_type_checking_imports", "layers")
_KNOWN_MODULE_KEYS = ("path", "paths", "depends_on", "cannot_depend_on", "utility", "unchecked", "layer")
_DOTTED_NAME = r"[\w.]+"
_IGNORE_COMMENT = r"# *tach-ignore"

Module = dict[str, Any]


def translate(view: View, draft: Draft) -> None:
    settings = data.settings(view.snapshot, FILE)
    declared = _declared_modules(settings)
    draft.untranslated += _untranslated(view, settings, declared)
    modules = {name: module for name, module in declared.items() if re.fullmatch(_DOTTED_NAME, name)}
    if not modules:
        return

    group = draft.name("module")
    innermost_first = sorted(modules, key=lambda name: (-name.count("."), name))
    draft.group(group, {name: [f"pkg:{name}"] for name in innermost_first})

    table = draft.name("may_import")
    layers = _names(settings.get("layers", []), "name")
    draft.table(table, _allowed_pairs(modules, layers), f"Which module may import which, from {FILE}.")

    id = draft.name("modules-declare-dependencies", "-")
    when = [
        f"{group}(file, From)",
        f"{group}(target, To)",
        "From != To",
        f"not {table}(From, To)",
        "not is(dynamic)",
    ]
    if _ignores_type_only_imports(settings):
        when.append("not is(type-only)")
    if excluded := _exclusions_in_use(view, settings):
        left_out = draft.name("left_out")
        draft.group(left_out, excluded)
        when += [f"not {left_out}(file)", f"not {left_out}(target)"]
    remedy = f"Remove it, or add a row to `{table}`."
    draft.rule(TOOL, FILE, id, "import", when, "${From} may not import ${To}", remedy)

    for path, target in marked_imports(view, ".py", _IGNORE_COMMENT):
        draft.exception(id, [patterns.exactly(path)], [patterns.exactly(target)], "marked tach-ignore")


def _declared_modules(settings: dict[str, Any]) -> dict[str, Module]:
    modules = {}
    for module in settings.get("modules", []):
        names = module.get("paths") or [module.get("path", "")]
        for name in names:
            modules[name] = module
    return modules


def _untranslated(view: View, settings: dict[str, Any], modules: dict[str, Module]) -> list[str]:
    notes = []
    for key, value in settings.items():
        if value and key not in _KNOWN_KEYS:
            notes.append(f"{FILE}: `{key}`")
    for name in modules:
        if not re.fullmatch(_DOTTED_NAME, name):
            notes.append(f"{FILE}: the module `{name}`")
    for name, module in modules.items():
        for key, value in module.items():
            if value and key not in _KNOWN_MODULE_KEYS:
                notes.append(f"{FILE}: `{key}` of `{name}`")
    notes += [path for path in view.snapshot.files if path.endswith("tach.domain.toml")]
    return notes


def _ignores_type_only_imports(settings: dict[str, Any]) -> bool:
    value = settings.get("ignore_type_checking_imports", True)
    if not isinstance(value, int):
        raise TypeError("`ignore_type_checking_imports` is neither true nor false")
    return value > 0


def _exclusions_in_use(view: View, settings: dict[str, Any]) -> list[str]:
    """The patterns under `exclude` that are valid here and match a file."""
    in_use = []
    for pattern in settings.get("exclude", []):
        if patterns.fault(pattern):
            continue
        if any(patterns.winner([pattern], [path]) for path in view.snapshot.files):
            in_use.append(pattern)
    return in_use


def _names(entries: list[Any], key: str = "path") -> list[str]:
    """Each entry is a name, or a table that has the name under `key`."""
    names = []
    for entry in entries:
        if isinstance(entry, dict):
            names.append(str(entry[key]))
        else:
            names.append(str(entry))
    return names


def _allowed_pairs(modules: dict[str, Module], layers: list[str]) -> list[list[str]]:
    rows = []
    for importer_name, importer in modules.items():
        for name, imported in modules.items():
            if name != importer_name and _may_import(importer, imported, name, layers):
                rows.append([importer_name, name])
    if not rows:  # an empty table would not show that it has two columns
        first = min(modules)
        rows.append([first, first])
    return rows


def _may_import(importer: Module, imported: Module, imported_name: str, layers: list[str]) -> bool:
    """With no `depends_on`, a module may import any other that is not in a layer above its own."""
    if importer.get("unchecked") or imported.get("unchecked"):
        return True
    is_declared = "depends_on" not in importer or _is_listed(imported_name, importer["depends_on"])
    is_banned = _is_listed(imported_name, importer.get("cannot_depend_on", []))
    descent = _layers_down(importer, imported, layers)
    if is_banned or descent < 0:
        return False
    return is_declared or bool(imported.get("utility")) or descent > 0


def _is_listed(name: str, entries: list[Any]) -> bool:
    return patterns.matches_name(_names(entries), name)


def _layers_down(importer: Module, imported: Module, layers: list[str]) -> int:
    """Negative if the import points up, and 0 unless both modules are in a layer."""
    start = importer.get("layer")
    end = imported.get("layer")
    if start not in layers or end not in layers:
        return 0
    return layers.index(end) - layers.index(start)
