"""tach's modules and their dependencies as rules."""

import re
from typing import Any

from repolaw.adoption.draft import Draft
from repolaw.adoption.markers import marked
from repolaw.facts.scene import View
from repolaw.formats import data
from repolaw.model import patterns

TOOL, FILE = "tach", "tach.toml"
_KNOWN = ("modules", "exclude", "source_roots", "ignore_type_checking_imports", "layers")
_KNOWN_IN_MODULE = ("path", "paths", "depends_on", "cannot_depend_on", "utility", "unchecked", "layer")


def _names(entries: list[Any], key: str = "path") -> list[str]:
    return [str(entry[key] if isinstance(entry, dict) else entry) for entry in entries]


def translate(view: View, draft: Draft) -> None:
    top = data.settings(view.snapshot, FILE)
    modules = {
        name: entry for entry in top.get("modules", []) for name in entry.get("paths") or [entry.get("path", "")]
    }
    odd = [name for name in modules if not re.fullmatch(r"[\w.]+", name)]
    draft.untranslated += [f"{FILE}: `{key}`" for key, value in top.items() if key not in _KNOWN and value]
    draft.untranslated += [f"{FILE}: the module `{name}`" for name in odd]
    draft.untranslated += [
        f"{FILE}: `{k}` of `{n}`" for n, e in modules.items() for k in e if k not in _KNOWN_IN_MODULE and e[k]
    ]
    draft.untranslated += [path for path in view.snapshot.files if path.endswith("tach.domain.toml")]
    if not (modules := {name: entry for name, entry in modules.items() if name not in odd}):
        return
    group, table, id = draft.name("module"), draft.name("may_import"), draft.name("modules-declare-dependencies", "-")
    draft.group(group, {name: [f"pkg:{name}"] for name in sorted(modules, key=lambda name: (-name.count("."), name))})
    rows = [
        [name, other] for name in modules for other in _allowed(name, modules, _names(top.get("layers", []), "name"))
    ]
    rows = rows or [[min(modules)] * 2]  # an empty table would not show that it has two columns
    draft.table(table, rows, f"Which module may import which, from {FILE}.")
    when = [f"{group}(file, From)", f"{group}(target, To)", "From != To", f"not {table}(From, To)", "not is(dynamic)"]
    when += ["not is(type-only)"] * top.get("ignore_type_checking_imports", True)
    excluded = [text for text in top.get("exclude", []) if not patterns.fault(text)]
    if skipped := [text for text in excluded if any(patterns.winner([text], [path]) for path in view.snapshot.files)]:
        draft.group(left_out := draft.name("left_out"), skipped)
        when += [f"not {left_out}(file)", f"not {left_out}(target)"]
    draft.rule(TOOL, FILE, id, "import", when, "${From} may not import ${To}", f"Remove it, or add a row to `{table}`.")
    for path, target in marked(view, ".py", r"# *tach-ignore"):
        draft.exception(id, [patterns.exactly(path)], [patterns.exactly(target)], "marked tach-ignore")


def _allowed(name: str, modules: dict[str, Any], layers: list[str]) -> list[str]:
    """With no `depends_on`, a module may import any other that is not in a layer above its own."""
    entry = modules[name]

    def depth(module: dict[str, Any]) -> int:
        both = module.get("layer") in layers and entry.get("layer") in layers
        return layers.index(module["layer"]) - layers.index(entry["layer"]) if both else 0

    def permits(other: str) -> bool:
        if entry.get("unchecked") or modules[other].get("unchecked"):
            return True
        declared = "depends_on" not in entry or patterns.matches_name(_names(entry["depends_on"]), other)
        banned = patterns.matches_name(_names(entry.get("cannot_depend_on", [])), other) or depth(modules[other]) < 0
        return not banned and bool(declared or modules[other].get("utility") or depth(modules[other]) > 0)

    return [other for other in modules if other != name and permits(other)]
