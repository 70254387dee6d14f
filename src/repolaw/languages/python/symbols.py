"""Which nodes of Python's grammar declare, define and call."""

from collections.abc import Iterator

from ast_grep_py import SgNode

from repolaw.languages import trees
from repolaw.languages.statements import EVERY_NAME
from repolaw.languages.symbols import Binding, Meaning, Symbols, field_of, identifiers, one_of

_IMPORTS = trees.matcher(one_of(("import_statement", "import_from_statement")))


class PythonSymbols(Symbols):
    BINDERS = identifiers(
        ["identifier"],
        field_of("function_definition class_definition default_parameter typed_default_parameter", "name"),
        field_of("named_expression", "name"),
        field_of("assignment for_statement for_in_clause", "left"),
        field_of("parameters lambda_parameters typed_parameter list_splat_pattern dictionary_splat_pattern"),
        field_of("pattern_list tuple_pattern list_pattern as_pattern_target"),
    )
    SCOPES = (
        "function_definition",
        "lambda",
        "list_comprehension",
        "set_comprehension",
        "dictionary_comprehension",
        "generator_expression",
    )
    CLOSED_SCOPES = ("class_definition",)
    CALLS = ("call",)
    AFTER_CALLEE = ("argument_list", "generator_expression")
    DEFINITIONS = ("function_definition", "class_definition")
    VARIABLES = ("assignment", "augmented_assignment", "type_alias_statement")
    FUNCTIONS = ("function_definition",)
    WRAPPERS = ("decorated_definition",)
    IMPLICIT = ("builtins",)

    def find_imports(self) -> Iterator[Binding]:
        for statement in self.root.find_all(_IMPORTS):
            source = statement.field("module_name")
            if source and statement.find(kind="wildcard_import"):
                yield Binding(EVERY_NAME, statement, Meaning(_dotted(source)))
            for item in filter(SgNode.is_named, statement.field_children("name")):
                name = _dotted(item.field("name") or item)
                alias = item.field("alias")
                if source:
                    yield Binding((alias or item).text(), statement, Meaning(_dotted(source), (name,)))
                elif alias:
                    yield Binding(alias.text(), statement, Meaning(name))
                else:
                    top_level, _, _ = name.partition(".")
                    yield Binding(top_level, statement, Meaning(top_level))

    def defined_names(self, node: SgNode) -> list[str]:
        left = node.field("left")
        if left is None:
            return super().defined_names(node)
        if node.kind() == "type_alias_statement":
            return [name.text() for name in left.find_all(kind="identifier")[:1]]
        names = [left]
        if left.kind() in ("pattern_list", "tuple_pattern"):
            names = left.children()
        return [name.text() for name in names if name.kind() == "identifier"]


def _dotted(node: SgNode) -> str:
    return "".join(node.text().replace("\\", "").split())
