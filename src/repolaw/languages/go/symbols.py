"""Which nodes of Go's grammar declare, define and call."""

from collections.abc import Iterator
from functools import cached_property

from ast_grep_py import SgNode

from repolaw.languages import trees
from repolaw.languages.go.names import usual_name
from repolaw.languages.statements import EVERY_NAME, OWN_MODULE
from repolaw.languages.symbols import Binding, Meaning, Symbols, field_of, identifiers

_IDENTIFIERS = ("identifier", "package_identifier")
_QUALIFIER = identifiers(_IDENTIFIERS, field_of("selector_expression", "operand"), field_of("qualified_type"))


class GoSymbols(Symbols):
    IDENTIFIERS = _IDENTIFIERS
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
    CALLS = ("call_expression", "type_conversion_expression")
    AFTER_CALLEE = ("argument_list",)
    DEFINITIONS = ("function_declaration", "method_declaration", "method_elem", "type_spec", "type_alias")
    VARIABLES = ("var_spec", "const_spec")
    FUNCTIONS = ("function_declaration", "method_declaration", "func_literal")
    IMPLICIT = (OWN_MODULE,)

    def find_imports(self) -> Iterator[Binding]:
        """Go refuses an unused import. So if its usual name is not used, it has one that nothing else explains."""
        for spec in self.root.find_all(kind="import_spec"):
            package = (spec.field("path") or spec).text()[1:-1]
            names = [usual_name(package)]
            if alias := spec.field("name"):
                names = [alias.text().replace(".", EVERY_NAME)]
            elif names[0] not in self._qualifiers:
                names = [name for name in self._unexplained if name in package] or self._unexplained
            yield from (Binding(name, spec, Meaning(package)) for name in names)

    @cached_property
    def _qualifiers(self) -> set[str]:
        return {node.text() for node in self.root.find_all(trees.matcher(_QUALIFIER))}

    @cached_property
    def _unexplained(self) -> list[str]:
        explained = {node.text() for node in self.root.find_all(trees.matcher(self.BINDERS))}
        for spec in self.root.find_all(kind="import_spec"):
            if alias := spec.field("name"):
                explained.add(alias.text())
            else:
                explained.add(usual_name(spec.text()[1:-1]))
        return sorted(self._qualifiers - explained)

    def callee(self, call: SgNode) -> str:
        """`Map[int]` is `Map` with its type. With one argument, the grammar takes that call for a conversion."""
        function = call.field("function") or call.field("type") or call
        if function.kind() in ("index_expression", "generic_type"):
            function = function.children()[0]
        return function.text()

    def owner(self, node: SgNode) -> str:
        receiver = node.field("receiver")
        if receiver and (type_name := receiver.find(kind="type_identifier")):
            return type_name.text()
        return ""
