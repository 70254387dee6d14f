"""Which nodes of the grammars of TypeScript and JavaScript declare, define and call."""

import re
from collections.abc import Iterator, Sequence
from typing import ClassVar

from ast_grep_py import SgNode

from repolaw.languages import trees
from repolaw.languages.javascript.clauses import DEFAULT, names_in_clause, names_in_pattern
from repolaw.languages.statements import EVERY_NAME
from repolaw.languages.symbols import Binding, Meaning, Symbols, field_of, identifiers

_FUNCTIONS = (
    "function_declaration",
    "generator_function_declaration",
    "function_expression",
    "generator_function",
    "arrow_function",
    "method_definition",
)
_PLACES = (
    field_of("function_declaration generator_function_declaration class_declaration variable_declarator", "name"),
    field_of("arrow_function catch_clause", "parameter"),
    field_of("assignment_pattern object_assignment_pattern for_in_statement", "left"),
    field_of("pair_pattern", "value"),
    field_of("formal_parameters array_pattern object_pattern rest_pattern"),
)
_VARIABLES = ("variable_declarator", "assignment_expression", "pair")
_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_GLOBAL_OBJECTS = ("globalThis", "window", "self", "global")
_LOADED = r"""\(?(?:await)?\s*(?:require|import)\(\s*["'`](?P<module>[^"'`$]+)["'`]\s*\)\)?(?P<members>(?:\.[\w$]+)*)"""
_TAKING_APART = trees.matcher({"kind": "variable_declarator", "has": {"field": "name", "kind": "object_pattern"}})
_ASSIGNED_MEMBER = r"(?:(?:module\.)?exports|(?P<owner>[\w$]+)\.prototype)\.(?P<name>[\w$]+)"
_KEYWORDS = r"(?:(?:export|declare|const|let|var)\s+)*"
_LOADING = trees.matcher({"kind": "variable_declarator", "has": {"field": "value", "regex": r"(require|import)\("}})


class JavaScriptSymbols(Symbols):
    BINDERS = identifiers(_NAMES, *_PLACES)
    SCOPES = (*_FUNCTIONS, "statement_block", "for_statement", "for_in_statement", "catch_clause")
    CALLS = ("call_expression", "new_expression")
    AFTER_CALLEE = ("arguments", "template_string")
    DEFINITIONS: ClassVar[tuple[str, ...]] = (
        "function_declaration",
        "generator_function_declaration",
        "class_declaration",
        "method_definition",
    )
    VARIABLES = (*_VARIABLES, "field_definition")
    FUNCTIONS = (*_FUNCTIONS, "for_statement")
    WRAPPERS = ("export_statement",)

    def find_imports(self) -> list[Binding]:
        """With the names that are taken out of a module later, as by `const { a } = module`."""
        found = list(self._loaded_names())
        modules = {each.name: each.meaning for each in found}
        for declarator in self.root.find_all(_TAKING_APART):
            if meaning := modules.get(_field_text(declarator, "value")):
                for name, local in names_in_pattern(_field_text(declarator, "name")):
                    found.append(Binding(local, declarator, _meaning(meaning.module, *meaning.rest, name)))
        return found

    def uses_of_import(self, line: int) -> Iterator[Meaning]:
        yield from super().uses_of_import(line)
        modules = {each.name for each in self.imports if trees.line_of(each.node) == line}
        for binding in self.imports:
            if binding.meaning and (value := binding.node.field("value")) and value.text() in modules:
                yield binding.meaning

    def _loaded_names(self) -> Iterator[Binding]:
        for statement in self.root.find_all(kind="import_statement"):
            module = (statement.find(kind="string") or statement).text()[1:-1]
            for name, local in names_in_clause(statement.text()):
                yield Binding(local, statement, _meaning(module, name))
        for declarator in self.root.find_all(_LOADING):
            loaded = re.fullmatch(_LOADED, _field_text(declarator, "value"))
            if not loaded:
                continue
            members = loaded["members"].split(".")[1:]
            for name, local in names_in_pattern(_field_text(declarator, "name")):
                yield Binding(local, declarator, _meaning(loaded["module"], *members, name))

    def callee(self, call: SgNode) -> str:
        return super().callee(call).removesuffix("?.").removesuffix("!")

    def meanings(self, path: Sequence[str], at: SgNode) -> list[Meaning]:
        first, *rest = path
        if not first and (loaded := re.fullmatch(_LOADED, self.callee(at))):
            return [_meaning(loaded["module"], *loaded["members"].split(".")[1:])]
        found = super().meanings(path, at)
        if first in _GLOBAL_OBJECTS and rest and not self.bindings(first, at):
            return [Meaning("", tuple(rest)), *found]
        if found == [Meaning("", tuple(path))]:
            return found + [Meaning(name, tuple(path)) for name in _GLOBAL_OBJECTS]
        return found

    def defined_names(self, node: SgNode) -> list[str]:
        """Of an object's entries, only the functions count."""
        if node.kind() == "assignment_expression":
            if member := _assigned_member(node):
                return [member["name"]]
            return []
        if node.kind() == "pair" and (node.field("value") or node).kind() not in _FUNCTIONS:
            return []
        name = node.field("name") or node.field("property") or node.field("key")
        if name is None or any(node == each.node for each in self.imports):
            return []
        if "pattern" in name.kind():
            return [each.text() for each in name.find_all(trees.matcher(self.BINDERS))]
        return [name.text()]

    def owner(self, node: SgNode) -> str:
        if member := _assigned_member(node):
            return member["owner"] or ""
        return ""

    def text_of(self, definition: SgNode) -> str:
        """A method's decorators stand before it, and `export const` before all the variables of a statement."""
        statement = definition.parent()
        if definition.kind() == "variable_declarator" and statement:
            keywords = re.match(_KEYWORDS, super().text_of(statement))
            assert keywords
            return keywords[0] + definition.text()
        decorators = []
        before = definition.prev()
        while before and before.kind() == "decorator":
            decorators.append(before.text())
            before = before.prev()
        return "".join(decorators) + super().text_of(definition)


class TypeScriptSymbols(JavaScriptSymbols):
    BINDERS = identifiers(_NAMES, *_PLACES, field_of("required_parameter optional_parameter", "pattern"))
    CLOSED_SCOPES = ("function_type", "method_signature", "function_signature", "call_signature")
    DEFINITIONS = (
        *JavaScriptSymbols.DEFINITIONS,
        "abstract_class_declaration",
        "interface_declaration",
        "type_alias_declaration",
        "enum_declaration",
        "function_signature",
        "method_signature",
    )
    VARIABLES = (*_VARIABLES, "public_field_definition")


def _field_text(node: SgNode, field: str) -> str:
    """The whole node's, if it has no such field."""
    return (node.field(field) or node).text()


def _assigned_member(node: SgNode) -> re.Match[str] | None:
    """As in `exports.a = …` and `A.prototype.b = …`."""
    return re.fullmatch(_ASSIGNED_MEMBER, _field_text(node, "left"))


def _meaning(module: str, *names: str) -> Meaning:
    """A default export goes by the name of its module."""
    return Meaning(module, tuple(name for name in names if name not in (DEFAULT, EVERY_NAME)))
