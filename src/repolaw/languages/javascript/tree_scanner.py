"""The imports of TypeScript and JavaScript, from a syntax tree."""

import re

from ast_grep_py import SgNode

from repolaw.languages import trees
from repolaw.languages.javascript.clauses import names_in_clause, names_in_pattern, taken
from repolaw.languages.javascript.references import computed, items_of, statements_in, written_out
from repolaw.languages.language import Grammar
from repolaw.languages.statements import DYNAMIC, TYPE_ONLY, Scan, Statement, in_order

_IMPORTS_AND_ERRORS = [
    {"kind": "import_statement"},
    {"kind": "export_statement", "has": {"field": "source", "kind": "string"}},
    {"kind": "call_expression", "has": {"field": "function", "regex": "^(import|require)$"}},
    {"kind": "ERROR"},
]
_TYPE_PLACES = (
    "type_annotation",
    "type_alias_declaration",
    "type_arguments",
    "type_query",
    "interface_declaration",
    "typeof",
)

# Valid code that the grammar does not know yet still has this shape.
_IMPORT_SHAPE = (
    r"""(?<![-\w"'])(?:"""
    r"(?:import|export)\b\s*+(?P<type>type\b(?!\s*(?:,|from\b)))?[\w\s,{}*$]{0,9999}?\bfrom"
    r"|import"
    r"|(?:import|require)\s*(?P<call>\()"
    r""")\s*(?P<quote>["'])(?P<module>[^"'\n]+)(?P=quote)"""
)
_IMPORT_KEYWORD = r"""(?<![-\w"'])(?:import\b(?!\s*[.:])|require\s*\()|(?<![^\s}*])from\s*["']"""
_COMMENT_LINE = r"(?m)^[ \t]*(?://.*|/?\*(?:(?!\*/).)*)"
_FROM_CLAUSE_OR_STRING = r"""\bfrom\s*(["']).+?\1|(["']).*?\2"""


def scan_tree(text: str, grammar: Grammar, *, has_references: bool, reads_jsdoc: bool) -> Scan:
    if trees.too_large(text):
        by_shape, rest = _imports_by_shape(text, first_line=1, known=set())
        has_more = bool(re.search(_IMPORT_KEYWORD, rest))
        return Scan(by_shape, "it is too large to parse, or minified", hides=has_more)

    statements: list[Statement] = []
    errors: list[SgNode] = []
    root = trees.parse(text, grammar.name)
    for node in root.find_all(trees.matcher({"any": _IMPORTS_AND_ERRORS})):
        if node.kind() == "ERROR":
            errors.append(node)
        elif statement := _statement(node):
            statements.append(statement)
    if has_references:
        statements = in_order([*statements, *statements_in(root, reads_jsdoc=reads_jsdoc)])
    if errors:
        return _scan_around_errors(text, statements, errors)
    return Scan(statements)


def _statement(node: SgNode) -> Statement | None:
    line = trees.line_of(node)
    if node.kind() == "call_expression":
        return _call_statement(node, line)
    source = node.field("source") or node.find(kind="string")
    if not source:
        return None
    flags = 0
    if _is_type_only(node):
        flags = TYPE_ONLY
    return (_unquoted(source), line, flags, taken(names_in_clause(node.text())))


def _call_statement(call: SgNode, line: int) -> Statement | None:
    arguments = items_of(call.field("arguments") or call)
    if not arguments:
        return None
    name = arguments[0]
    flags = _call_flags(call)
    module = written_out(name)
    if module is None:
        return computed(name, line, flags)
    return (module, line, flags, _taken_by_call(call))


def _taken_by_call(call: SgNode) -> list[str]:
    """As in `require("a").b` and `const { b } = await import("a")`."""
    around = call.parent()
    while around and around.kind() in ("await_expression", "parenthesized_expression"):
        around = around.parent()
    if not around:
        return []
    if around.kind() == "variable_declarator":
        pattern = around.field("name") or around
        return taken(names_in_pattern(pattern.text()))
    if around.kind() == "member_expression":
        member = around.field("property")
        if member and member.text() not in ("then", "catch", "finally"):
            return [member.text()]
    return []


def _call_flags(call: SgNode) -> int:
    """`require()` is an ordinary import. `import()` is a dynamic one, unless it stands in a type."""
    if not call.text().startswith("import"):
        return 0
    surroundings = [*call.prev_all(), *call.ancestors()]
    if any(node.kind() in _TYPE_PLACES for node in surroundings):
        return TYPE_ONLY
    return DYNAMIC


def _is_type_only(statement: SgNode) -> bool:
    """As `import type { A }` is, and `import { type A, type B }`."""
    if "type" not in statement.text():
        return False
    for child in statement.children():
        if child.text() == "type" and child.kind() in ("type", "ERROR"):
            return True
    names = _names_in_braces(statement)
    return bool(names) and all(map(_starts_with_type, names))


def _names_in_braces(statement: SgNode) -> list[SgNode]:
    """Empty if the statement takes anything else as well, such as a default import."""
    for clause in statement.children():
        if clause.kind() == "export_clause":
            return items_of(clause)
        if clause.kind() == "import_clause":
            parts = clause.named_children()
            if len(parts) == 1 and parts[0].kind() == "named_imports":
                return items_of(parts[0])
            return []
    return []


def _starts_with_type(name: SgNode) -> bool:
    first_word = name.children()[0]
    return first_word.kind() == "type"


def _unquoted(string: SgNode) -> str:
    return string.text()[1:-1]


def _scan_around_errors(text: str, statements: list[Statement], errors: list[SgNode]) -> Scan:
    """Adds the imports that the lines of each error show by their shape, and reports a fault if more may be there."""
    lines = text.split("\n")
    known = {module for module, *_ in statements}
    spans = {_line_span(error) for error in errors}
    for first, last in sorted(spans):
        unparsed = "\n".join(lines[first : last + 1])
        by_shape, rest = _imports_by_shape(unparsed, first_line=first + 1, known=known)
        statements += by_shape
        rest = re.sub(_FROM_CLAUSE_OR_STRING, "", rest)
        if re.search(_IMPORT_KEYWORD, rest):
            return Scan(in_order(statements), f"line {first + 1} cannot be parsed", hides=True)
    return Scan(in_order(statements))


def _line_span(node: SgNode) -> tuple[int, int]:
    span = node.range()
    return span.start.line, span.end.line


def _imports_by_shape(text: str, first_line: int, known: set[str]) -> tuple[list[Statement], str]:
    """The imports that can be told without a tree and are not yet known, and the text that is left."""
    code = re.sub(_COMMENT_LINE, "", text)
    statements: list[Statement] = []
    for shape in re.finditer(_IMPORT_SHAPE, code):
        module = shape["module"]
        if module in known:
            continue
        known.add(module)
        line = first_line + code.count("\n", 0, shape.start())
        statements.append((module, line, _shape_flags(code, shape), ()))
    return statements, re.sub(_IMPORT_SHAPE, "", code)


def _shape_flags(code: str, shape: re.Match[str]) -> int:
    if shape["type"] or code.endswith("typeof ", 0, shape.start()):
        return TYPE_ONLY
    if shape["call"] and shape.group().startswith("import"):
        return DYNAMIC
    return 0
