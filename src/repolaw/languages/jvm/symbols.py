"""Which nodes of the grammars of Java and Kotlin declare, define and call."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ast_grep_py import SgNode

from repolaw.languages.statements import EVERY_NAME, OWN_MODULE
from repolaw.languages.symbols import Binding, Meaning, Symbols, field_of, identifiers, one_of

_IMPORT = r"import\s+(?:static\s+)?(?P<name>[\w$.*`]+)(?:\s+as\s+(?P<alias>\w+))?"
_JAVA_TYPES = (
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
)


def _imports(statements: list[SgNode]) -> Iterator[Binding]:
    for statement in statements:
        if written := re.match(_IMPORT, statement.text()):
            module, _, last = written["name"].replace("`", "").rpartition(".")
            if last == EVERY_NAME:
                yield Binding(last, statement, Meaning(module))
            else:
                yield Binding(written["alias"] or last, statement, Meaning(module, (last,)))


class JavaSymbols(Symbols):
    IDENTIFIERS = ("identifier", "type_identifier")
    BINDERS = identifiers(
        ["identifier"],
        field_of(" ".join(_JAVA_TYPES), "name"),
        field_of("method_declaration variable_declarator formal_parameter catch_formal_parameter", "name"),
        field_of("enhanced_for_statement resource", "name"),
        field_of("lambda_expression", "parameters"),
        field_of("inferred_parameters"),
    )
    SCOPES = ("block", "class_body", "interface_body", "enum_body", "method_declaration", "lambda_expression")
    CALLS = ("method_invocation", "object_creation_expression", "method_reference")
    AFTER_CALLEE = ("argument_list",)
    DEFINITIONS = (*_JAVA_TYPES, "method_declaration", "constructor_declaration")
    VARIABLES = ("field_declaration", "constant_declaration", "enum_constant")
    IMPLICIT = (OWN_MODULE, "java.lang")

    def find_imports(self) -> Iterator[Binding]:
        return _imports(self.root.find_all(kind="import_declaration"))

    def callee(self, call: SgNode) -> str:
        """`Shop::new` calls what `new Shop()` does."""
        return super().callee(call).removesuffix("::")

    def can_stand_for(self, binding: Binding, at: SgNode) -> bool:
        declaration = binding.node.parent()
        if binding.node.kind() == "import_declaration" or declaration is None:
            return True
        is_bare_call = at.kind() == "method_invocation" and at.field("object") is None
        return is_bare_call == (declaration.kind() == "method_declaration")

    def defined_names(self, node: SgNode) -> list[str]:
        names = super().defined_names(node)
        for declarator in filter(SgNode.is_named, node.field_children("declarator")):
            names += super().defined_names(declarator)
        return names


class KotlinSymbols(Symbols):
    IDENTIFIERS = ("simple_identifier", "type_identifier")
    BINDERS = identifiers(
        IDENTIFIERS,
        one_of(("class_declaration", "object_declaration", "variable_declaration", "parameter", "class_parameter")),
        {"kind": "function_declaration"},
    )
    SCOPES = ("function_declaration", "class_declaration", "object_declaration", "lambda_literal", "statements")
    CALLS = ("call_expression", "constructor_invocation")
    AFTER_CALLEE = ("call_suffix", "value_arguments")
    DEFINITIONS = ("function_declaration", "class_declaration", "object_declaration", "type_alias")
    VARIABLES = ("property_declaration", "class_parameter")
    FUNCTIONS = ("function_body", "lambda_literal", "anonymous_initializer", "secondary_constructor")
    IMPLICIT = (OWN_MODULE, "java.lang", "kotlin", "kotlin.io", "kotlin.collections")

    def find_imports(self) -> Iterator[Binding]:
        return _imports(self.root.find_all(kind="import_header"))

    def path_of(self, call: SgNode) -> tuple[str, ...]:
        """`f(a) { b }` is one call, which the grammar makes two of."""
        if call.children()[0].kind() == "call_expression":
            return ()
        return super().path_of(call)

    def meanings(self, path: Sequence[str], at: SgNode) -> list[Meaning]:
        """What looks like a method may be an extension, which is imported as any function is."""
        found = super().meanings(path, at)
        if len(path) > 1:
            found += [each for each in super().meanings(path[-1:], at) if each.module not in ("", *self.IMPLICIT)]
        return found

    def text_of(self, definition: SgNode) -> str:
        """A property's accessors stand after it."""
        accessors = takewhile(lambda node: node.kind() in ("getter", "setter"), definition.next_all())
        return " ".join(node.text() for node in (definition, *accessors))

    def defined_names(self, node: SgNode) -> list[str]:
        if node.kind() == "class_parameter" and not node.find(kind="binding_pattern_kind"):
            return []
        for child in node.children():
            if child.kind() == "variable_declaration":
                return self.defined_names(child)
            if child.kind() in self.IDENTIFIERS:
                return [child.text().strip("`")]
        return []
