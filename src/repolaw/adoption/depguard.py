"""golangci-lint's depguard lists as rules."""

from typing import Any

from repolaw.adoption.draft import Draft
from repolaw.adoption.markers import marked_imports
from repolaw.facts.view import View
from repolaw.formats import data
from repolaw.model import patterns

TOOL = "depguard"
_SETTINGS_FILES = (".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json")
_FILE_VARIABLES = {"$all": "*.go", "$test": "*_test.go"}
_NOLINT_COMMENT = r"//nolint:[\w, ]*depguard"
_USUAL_MENTIONS = 2  # one enables the linter, and one heads its settings

# The id of each drafted rule, with the patterns of the packages that it forbids.
Forbidden = dict[str, list[str]]


def translate(view: View, draft: Draft) -> None:
    for file in _SETTINGS_FILES:
        _translate_file(view, draft, file)


def _translate_file(view: View, draft: Draft, file: str) -> None:
    document = data.settings(view.snapshot, file)
    settings = _depguard_settings(document)
    for key in settings:
        if key != "rules":
            draft.untranslated.append(f"{file}: depguard's `{key}`")

    forbidden: Forbidden = {}
    lists = settings.get("rules") or {}
    for name, entry in lists.items():
        forbidden |= _translate_list(draft, file, str(name), entry)
    if forbidden:
        _add_nolint_exceptions(view, draft, forbidden)

    if settings and str(document).count("depguard") > _USUAL_MENTIONS:
        draft.untranslated.append(f"{file}: the exclusions that name depguard")


def _depguard_settings(document: dict[str, Any]) -> Any:
    linters = document.get("linters") or {}
    by_linter = linters.get("settings") or document.get("linters-settings") or {}
    return by_linter.get("depguard") or {}


def _translate_list(draft: Draft, file: str, name: str, entry: dict[str, Any]) -> Forbidden:
    files = _file_patterns(entry)
    group = draft.name(f"go_{name}")
    draft.group(group, files)
    in_scope = [f"{group}(file)", "file.language(file) == go"]
    allowed = [str(package) for package in entry.get("allow") or ()]

    forbidden: Forbidden = {}
    for denial in _denials(entry):
        package = denial["pkg"]
        allowed_below = [other for other in allowed if other.startswith(f"{package}/")]
        id = draft.name(f"no {package}", "-")
        when = [_imports(package), *in_scope, *_imports_none(allowed_below)]
        remedy = str(denial.get("desc", ""))
        draft.rule(TOOL, file, id, "import", when, "${target} is not to be imported", remedy)
        forbidden[id] = [_package_pattern(package).replace("$gostd", "*")]

    if allowed and entry.get("list-mode") != "lax":
        id = draft.name(f"only allowed {name}", "-")
        when = [*in_scope, *_imports_none(allowed)]
        draft.rule(TOOL, file, id, "import", when, "${target} is not on the list")
        spared = [f"!{_package_pattern(package)}" for package in allowed]
        forbidden[id] = ["pkg:*", *spared]
    return forbidden


def _file_patterns(entry: dict[str, Any]) -> list[str]:
    """The files that a list applies to. The exclusions come last, so that they win."""
    included = []
    excluded = []
    for written in map(str, entry.get("files") or ()):
        body = written.lstrip("!")
        pattern = _FILE_VARIABLES.get(body, body)
        if written.startswith("!"):
            excluded.append(f"!{pattern}")
        else:
            included.append(pattern)
    if not included:
        included = ["*.go"]
    return included + excluded


def _denials(entry: dict[str, Any]) -> Any:
    """`deny` is a list of entries, or a mapping from each package to its description."""
    denied = entry.get("deny") or []
    if isinstance(denied, dict):
        return [{"pkg": package, "desc": description} for package, description in denied.items()]
    return denied


def _add_nolint_exceptions(view: View, draft: Draft, forbidden: Forbidden) -> None:
    for path, target in marked_imports(view, ".go", _NOLINT_COMMENT):
        for id, packages in forbidden.items():
            if patterns.winner(packages, [target]):
                draft.exception(id, [patterns.exactly(path)], [patterns.exactly(target)], "marked nolint")


def _package_pattern(package: object) -> str:
    return "pkg:" + str(package).rstrip("$/")


def _imports(package: str) -> str:
    """The condition that an import is of this package. A closing `$` leaves out those below it."""
    if package == "$gostd":
        return "imports.standard(file, target)"
    if package.endswith("$"):
        return f'target == "{_package_pattern(package)}"'
    return f'path.matches(target, "{_package_pattern(package)}")'


def _imports_none(packages: list[str]) -> list[str]:
    return [f"not {_imports(package)}" for package in packages]
