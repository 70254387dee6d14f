"""Which nodes of Rust's grammar declare, define and call. The resolver knows what each `use` brings in."""

import re
from collections.abc import Iterator, Sequence

from ast_grep_py import SgNode

from repolaw.languages.symbols import Meaning, Symbols, field_of, identifiers
from repolaw.languages.trees import span_of


class RustSymbols(Symbols):
    BINDERS = identifiers(
        ["identifier"],
        field_of("function_item", "name"),
        field_of("let_declaration parameter for_expression", "pattern"),
        field_of("closure_parameters tuple_pattern mut_pattern ref_pattern"),
    )
    SCOPES = ("block", "function_item", "closure_expression", "for_expression", "match_arm", "mod_item")
    CLOSED_SCOPES = ("impl_item", "trait_item", "function_signature_item", "function_type")
    IN_ORDER = ("let_declaration",)
    CALLS = ("call_expression", "macro_invocation")
    AFTER_CALLEE = ("arguments", "token_tree")
    DEFINITIONS = (
        "function_item",
        "function_signature_item",
        "struct_item",
        "enum_item",
        "union_item",
        "trait_item",
        "type_item",
        "macro_definition",
    )
    VARIABLES = ("const_item", "static_item")
    FUNCTIONS = ("function_item",)

    def path_of(self, call: SgNode) -> tuple[str, ...]:
        """A dot always stands before a method. A macro goes by its name without the `!`."""
        path = super().path_of(call)
        if path and "." in self.callee(call):
            return ("", path[-1])
        return tuple(segment.removesuffix("!") for segment in path)

    def meanings(self, path: Sequence[str], at: SgNode) -> list[Meaning]:
        first, *rest = path
        if not first:
            return []
        if rest or at.kind() == "macro_invocation" or not (own := self.bindings(first, at)):
            return [Meaning(self._inline_module(at), tuple(path))]
        if any(binding.meaning for binding in own):
            return [Meaning("", ("self", first))]
        return []

    def uses_of_import(self, line: int) -> Iterator[Meaning]:
        """Every path in the code, as one `use` may serve them all."""
        for node in self.root.find_all(kind="scoped_identifier"):
            if re.fullmatch(r"\w+(::\w+)+", node.text()):
                yield Meaning(self._inline_module(node), tuple(node.text().split("::")))

    def _inline_module(self, at: SgNode) -> str:
        modules = [node for node in reversed(at.ancestors()) if node.kind() == "mod_item"]
        return "::".join(name for module in modules for name in self.defined_names(module))

    def owner(self, node: SgNode) -> str:
        block = node.parent()
        implemented = block and block.parent()
        if implemented and implemented.kind() == "impl_item" and (type := implemented.field("type")):
            return (type.find(kind="type_identifier") or type).text()
        return ""

    def text_of(self, definition: SgNode) -> str:
        """Its attributes stand before it."""
        start, end = span_of(definition)
        while (before := definition.prev()) and (before.kind() == "attribute_item" or "comment" in before.kind()):
            definition = before
            if before.kind() == "attribute_item":
                start, _ = span_of(before)
        return self.parsed.code[start:end]
