"""The imports that TypeScript compiles away, which dependency-cruiser therefore does not see."""

from ast_grep_py import SgNode

from repolaw.adoption.draft import Draft
from repolaw.facts.view import View
from repolaw.languages import trees
from repolaw.languages.javascript.clauses import names_in_clause
from repolaw.languages.registry import language_of
from repolaw.model import patterns
from repolaw.model.actions import Action
from repolaw.model.rulings import Report
from repolaw.model.targets import Target

_TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")
_REASON = "the compiler drops an import of this type"


def _any_kind(*kinds: str) -> dict[str, object]:
    return {"any": [{"kind": kind} for kind in kinds]}


# The grammar calls a type's name a `type_identifier`, except in these places.
_NO_USE_OF_A_VALUE = [
    _any_kind("import_statement", "type_query", "nested_type_identifier"),
    {"kind": "export_statement", "regex": r"^export\s+type\b"},
]
_VALUE = {
    **_any_kind("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"),
    "not": {"inside": {"any": _NO_USE_OF_A_VALUE, "stopBy": "end"}},
}
_CLASS = _any_kind("class_declaration", "abstract_class_declaration")
_EXPORTED_TYPE = {
    **_any_kind("interface_declaration", "type_alias_declaration"),
    "inside": {"kind": "export_statement"},
}


def excuse(draft: Draft, view: View, report: Report, rule_ids: list[str]) -> list[str]:
    """Makes an exception for each type by its name, and returns the places of the other imports that may be dropped.

    An exception for a value that nothing uses today would still hold once something does.
    """
    excused: dict[tuple[str, str], set[str]] = {}
    others = set()
    for ruling, bearing in report.bearings():
        action = ruling.action
        if bearing.rule not in rule_ids or bearing.outcome not in ("applied", "advised"):
            continue
        if action.kind != "import" or not _uses_no_value(view, action):
            continue
        if targets := _patterns_for_types(view, action):
            excused.setdefault((bearing.rule, action.file), set()).update(targets)
        else:
            others.add(f"{action.file}:{action.line}")
    for (rule, file), names in excused.items():
        draft.exception(rule, _REASON, file=patterns.exactly(file), target=sorted(names))
    return sorted(others)


def _uses_no_value(view: View, action: Action) -> bool:
    """The tool compiles each file by itself, so what counts is how the importer uses the names."""
    root = _tree(view, action.file)
    if root is None:
        return False
    statements = [each for each in root.find_all(kind="import_statement") if trees.line_of(each) == action.line]
    local_names = {local for each in statements for _, local in names_in_clause(each.text())}
    return bool(local_names) and not local_names & _values(root)


def _patterns_for_types(view: View, action: Action) -> list[str]:
    """None, unless each name is a type and nothing else, in a file that has a `pkg:` name."""
    root = _tree(view, action.target)
    if root is None or not set(action.names) <= _names(root, _EXPORTED_TYPE) - _names(root, _CLASS) - _values(root):
        return []
    modules = view.graph.resolver(language_of(action.target)).names(action.target)
    if not modules:
        return []
    module = min(modules, key=len)
    return [Target.package(patterns.escape(f"{module}.{name}")).text for name in action.names]


def _tree(view: View, path: str) -> SgNode | None:
    if not path.endswith(_TYPESCRIPT) or not view.snapshot.is_file(path):
        return None
    text = view.text(path) or ""
    if trees.too_large(text):
        return None
    root = trees.parse(text, "tsx" if path.endswith(".tsx") else "typescript")
    return None if trees.errors(root) else root


def _values(root: SgNode) -> set[str]:
    return {node.text() for node in root.find_all(trees.matcher(_VALUE))}


def _names(root: SgNode, declaration: object) -> set[str]:
    return {name.text() for node in root.find_all(trees.matcher(declaration)) if (name := node.field("name"))}
