"""golangci-lint's depguard lists as rules."""

from collections.abc import Iterator
from typing import Any

from repolaw.adoption.draft import Draft
from repolaw.adoption.markers import marked
from repolaw.facts.scene import View
from repolaw.formats import data
from repolaw.model import patterns

TOOL = "depguard"
_FILES = {"$all": "*.go", "$test": "*_test.go"}


def _package(name: object) -> str:
    return "pkg:" + str(name).rstrip("$/")


def _names(name: str) -> str:
    """The condition that an import is of this package. A closing `$` leaves out those below it."""
    if name == "$gostd":
        return "imports.standard(file, target)"
    return f'target == "{_package(name)}"' if name.endswith("$") else f'path.matches(target, "{_package(name)}")'


def translate(view: View, draft: Draft) -> None:
    for file in (".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"):
        top = data.settings(view.snapshot, file)
        settings = (top.get("linters") or {}).get("settings") or top.get("linters-settings") or {}
        found = settings.get("depguard") or {}
        draft.untranslated += [f"{file}: depguard's `{key}`" for key in found if key != "rules"]
        rules = [
            rule for name, entry in (found.get("rules") or {}).items() for rule in _list(draft, file, str(name), entry)
        ]
        for path, target in marked(view, ".go", r"//nolint:[\w, ]*depguard") if rules else ():
            for id, covered in rules:
                if patterns.winner(covered, [target]):
                    draft.exception(id, [patterns.exactly(path)], [patterns.exactly(target)], "marked nolint")
        if found and str(top).count("depguard") > 2:
            draft.untranslated.append(f"{file}: the exclusions that name depguard")


def _list(draft: Draft, file: str, name: str, entry: dict[str, Any]) -> Iterator[tuple[str, list[str]]]:
    """Drafts the rules of one list, and gives each one's id with the packages that it speaks of."""
    written = [str(text) for text in entry.get("files") or ()]
    files = ["!" * text.startswith("!") + _FILES.get(text.lstrip("!"), text.lstrip("!")) for text in written]
    kept, dropped = ([text for text in files if text.startswith("!") == negated] for negated in (False, True))
    draft.group(group := draft.name(f"go_{name}"), [*(kept or ["*.go"]), *dropped])
    when = [f"{group}(file)", "file.language(file) == go"]
    allowed = [str(each) for each in entry.get("allow") or ()]
    denied = entry.get("deny") or []
    denied = [{"pkg": key, "desc": value} for key, value in denied.items()] if isinstance(denied, dict) else denied
    for each in denied:
        spared = [f"not {_names(other)}" for other in allowed if other.startswith(f"{each['pkg']}/")]
        id, conditions = draft.name(f"no {each['pkg']}", "-"), [_names(each["pkg"]), *when, *spared]
        draft.rule(TOOL, file, id, "import", conditions, "${target} is not to be imported", str(each.get("desc", "")))
        yield id, [_package(each["pkg"]).replace("$gostd", "*")]
    if allowed and entry.get("list-mode") != "lax":
        id, conditions = draft.name(f"only allowed {name}", "-"), [*when, *(f"not {_names(each)}" for each in allowed)]
        draft.rule(TOOL, file, id, "import", conditions, "${target} is not on the list")
        yield id, ["pkg:*", *(f"!{_package(each)}" for each in allowed)]
