"""Which nodes of Go's grammar declare, define and call."""

from collections.abc import Iterator

from ast_grep_py import SgNode

from repolaw.languages.go.names import usual_name
from repolaw.languages.statements import EVERY_NAME, OWN_MODULE
from repolaw.languages.symbols import Binding, Meaning, Symbols, field_of, identifiers


class GoSymbols(Symbols):
    IDENTIFIERS = ("identifier", "package_identifier")
    BINDERS = identifiers(
        ["identifier"],
        field_of("function_declaration", "name"),
        field_of("parameter_declaration variadic_parameter_declaration var_spec const_spec"),
        {"kind": "expression_list", "inside": field_of("short_var_declaration range_clause", "left")},
    )
    SCOPES = (
        "block",
        "function_declaration",
        "method_declaration",
        "func_literal",
        "if_statement",
        "for_statement",
        "expression_switch_statement",
        "expression_case",
    )
    CLOSED_SCOPES = ("function_type", "method_elem")
    IN_ORDER = ("short_var_declaration", "var_spec", "const_spec", "range_clause", "parameter_list")
    CALLS = ("call_expression",)
    AFTER_CALLEE = ("argument_list",)
    DEFINITIONS = ("function_declaration", "method_declaration", "type_spec", "type_alias")
    VARIABLES = ("var_spec", "const_spec")
    FUNCTIONS = ("function_declaration", "method_declaration", "func_literal")
    IMPLICIT = (OWN_MODULE,)

    def find_imports(self) -> Iterator[Binding]:
        for spec in self.root.find_all(kind="import_spec"):
            package = (spec.field("path") or spec).text()[1:-1]
            name = usual_name(package)
            if alias := spec.field("name"):
                name = alias.text().replace(".", EVERY_NAME)
            yield Binding(name, spec, Meaning(package))

    def callee(self, call: SgNode) -> str:
        """`Map[int]` is `Map` with its type."""
        function = call.field("function") or call
        if function.kind() == "index_expression":
            function = function.field("operand") or function
        return function.text()

    def owner(self, node: SgNode) -> str:
        receiver = node.field("receiver")
        if receiver and (type_name := receiver.find(kind="type_identifier")):
            return type_name.text()
        return ""
