"""golangci-lint's depguard lists as rules."""

from typing import Any

from repolaw.api.adoption.draft import Draft
from repolaw.extract import data
from repolaw.extract.scene import View

_FILES = {"$all": "*.go", "$test": "*_test.go"}


def _package(name: object) -> str:
    return "pkg:" + str(name).rstrip("$/")


def translate(view: View, draft: Draft) -> None:
    for file in (".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"):
        top = data.settings(view.snapshot, file)
        settings = (top.get("linters") or {}).get("settings") or top.get("linters-settings") or {}
        found = settings.get("depguard") or {}
        draft.untranslated += [f"{file}: depguard's `{key}`" for key in found if key != "rules"]
        for name, entry in (found.get("rules") or {}).items():
            _list(draft, file, str(name), entry)
        if found and str(top).count("depguard") > 2:
            draft.untranslated.append(f"{file}: the exclusions that name depguard")


def _list(draft: Draft, file: str, name: str, entry: dict[str, Any]) -> None:
    written = [str(text) for text in entry.get("files") or ()]
    files = ["!" * text.startswith("!") + _FILES.get(text.lstrip("!"), text.lstrip("!")) for text in written]
    kept, dropped = ([text for text in files if text.startswith("!") == negated] for negated in (False, True))
    draft.group(group := draft.name(f"go_{name}"), [*(kept or ["*.go"]), *dropped])
    when = [f"{group}(file)", "file.language(file) == go"]
    allowed = [str(each) for each in entry.get("allow") or ()]
    denied = entry.get("deny") or []
    denied = [{"pkg": key, "desc": value} for key, value in denied.items()] if isinstance(denied, dict) else denied
    for each in denied:
        spared = [f'not path.matches(target, "{_package(a)}")' for a in allowed if a.startswith(f"{each['pkg']}/")]
        id, banned = draft.name(f"no {each['pkg']}", "-"), f'path.matches(target, "{_package(each["pkg"])}")'
        banned = "imports.standard(file, target)" if each["pkg"] == "$gostd" else banned
        draft.rule(
            "depguard",
            file,
            id,
            "import",
            [banned, *when, *spared],
            "${target} is not to be imported",
            str(each.get("desc", "")),
        )
    if allowed and entry.get("list-mode") != "lax":
        draft.group(listed := draft.name(f"allowed_{name}"), [_package(each) for each in allowed if each != "$gostd"])
        when += [f"not {listed}(target)", *["not imports.standard(file, target)"] * ("$gostd" in allowed)]
        draft.rule(
            "depguard", file, draft.name(f"only allowed {name}", "-"), "import", when, "${target} is not on the list"
        )
