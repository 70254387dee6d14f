"""The imports of TypeScript and JavaScript, and of the scripts in Vue and Svelte files."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from repolaw.languages import trees
from repolaw.languages.statements import DYNAMIC, TYPE_ONLY, Scan, Statement
from repolaw.model.languages import grammar_of
from repolaw.model.values import decode

_SITES = trees.matcher(
    {
        "any": [
            {"kind": "import_statement"},
            {"kind": "export_statement", "has": {"field": "source", "kind": "string"}},
            {"kind": "call_expression", "has": {"field": "function", "regex": "^(import|require)$"}},
            {"kind": "ERROR"},
        ]
    }
)
_TYPE_PLACES = (
    "type_annotation",
    "type_alias_declaration",
    "type_arguments",
    "type_query",
    "interface_declaration",
    "typeof",
)
# Valid code that the grammar does not know yet still has this shape.
_LOOSE = re.compile(
    r"""(?<![-\w"'])(?:(?:import|export)\b\s*+(type\b(?!\s*(?:,|from\b)))?[\w\s,{}*$]{0,9999}?\bfrom"""
    r"""|import|(?:import|require)\s*(\())\s*(["'])([^"'\n]+)\3"""
)
_KEYWORD = re.compile(r"""(?<![-\w"'])(?:import\b(?!\s*[.:])|require\s*\()|(?<![^\s}*])from\s*["']""")
_MANY = re.compile(r"""(import\.meta\.glob\w*|require\.context)(?:<[^(\n]*>)?\(\s*["'`]?([^"'`\n]*)""")
_SCRIPT = re.compile(r"(<script\b[^>]*>)(.*?)</script>", re.DOTALL)


def scan(path: str, data: bytes) -> Scan:
    text = decode(data)
    found = _scan(path, text)
    if many := list(_many_at_once(text)):
        found = found._replace(statements=[*found.statements, *many])
    is_amd = not found.fault and re.search(r"""define(?<![\w.]define)\s*\([^()\[]*\[\s*["']""", text)
    return found._replace(fault="it is an AMD module, whose imports are not read", skips=True) if is_amd else found


def _many_at_once(text: str) -> Iterator[Statement]:
    """A bundler's import of every file that matches, as a computed name below the folder that is written out."""
    if "glob" not in text and "require.context" not in text:
        return
    for call in _MANY.finditer(text):
        written = f"{call[2]}/" if call[1] == "require.context" else call[2]
        folder = re.match(r"\.[^*{?\[]*/", written)
        yield ("", text.count("\n", 0, call.start()) + 1, DYNAMIC, [folder[0]] if folder else [])


def _scan(path: str, text: str) -> Scan:
    if not any(re.search(word, text) for word in (r"import\b", r"require\s*[(/?]", r"""from\s*["'/]""")):
        return Scan([])
    if not (grammar := grammar_of(path)):
        grammar, text = "typescript", _scripts(text)
    if trees.too_large(text):
        shaped, rest = _by_shape(text, 1, set())
        return Scan(shaped, "it is too large to parse, or minified", hides=bool(_KEYWORD.search(rest)))
    statements: list[Statement] = []
    faults: list[SgNode] = []
    for node in trees.parse(text, grammar).find_all(_SITES):
        if node.kind() == "ERROR":
            faults.append(node)
        elif statement := _statement(node):
            statements.append(statement)
    return _mended(text, statements, faults) if faults else Scan(statements)


def _scripts(text: str) -> str:
    kept = ""
    for script in _SCRIPT.finditer(text):
        kept += "\n" * (text.count("\n", 0, script.end(1)) - kept.count("\n")) + script[2] + ";"
    return kept


def _statement(node: SgNode) -> Statement | None:
    line = node.range().start.line + 1
    if node.kind() != "call_expression":
        source = node.field("source") or node.find(kind="string")
        return (source.text()[1:-1], line, TYPE_ONLY * _is_type_only(node), ()) if source else None
    arguments = [item for item in (node.field("arguments") or node).named_children() if item.kind() != "comment"]
    if not arguments:
        return None
    is_literal = arguments[0].kind() in ("string", "template_string") and "${" not in arguments[0].text()
    flags = DYNAMIC * node.text().startswith("import")
    if flags and any(each.kind() in _TYPE_PLACES for each in [*node.prev_all(), *node.ancestors()]):
        flags = TYPE_ONLY
    if is_literal:
        return (arguments[0].text()[1:-1], line, flags, ())
    folder = re.match(r"""["'`](\.[^"'`$\\]*/)""", arguments[0].text())
    return ("", line, flags, [folder[1]] if folder else [])


def _is_type_only(node: SgNode) -> bool:
    if "type" not in node.text():
        return False
    if any(child.text() == "type" and child.kind() in ("type", "ERROR") for child in node.children()):
        return True
    clause = next((child for child in node.children() if child.kind() in ("import_clause", "export_clause")), None)
    if clause and clause.kind() == "import_clause":
        parts = clause.named_children()
        clause = parts[0] if [part.kind() for part in parts] == ["named_imports"] else None
    names = [name for name in clause.named_children() if name.kind() != "comment"] if clause else []
    return bool(names) and all(name.children()[0].kind() == "type" for name in names)


def _by_shape(text: str, line: int, known: set[str]) -> tuple[list[Statement], str]:
    """The imports that can be told without a tree and are not yet known, and the text that is left."""
    text = re.sub(r"(?m)^[ \t]*(?://.*|/?\*(?:(?!\*/).)*)", "", text)
    statements: list[Statement] = []
    for found in _LOOSE.finditer(text):
        if found[4] not in known:
            is_type = found[1] or text.endswith("typeof ", 0, found.start())
            flags = TYPE_ONLY if is_type else DYNAMIC * bool(found[2] and found[0].startswith("import"))
            statements.append((found[4], line + text.count("\n", 0, found.start()), flags, ()))
            known.add(found[4])
    return statements, _LOOSE.sub("", text)


def _mended(text: str, statements: list[Statement], faults: list[SgNode]) -> Scan:
    """Keep what was found, read the lines of each error by their shape, and own up to what is left."""
    lines = text.split("\n")
    known = {module for module, *_ in statements}
    for first, last in sorted({(fault.range().start.line, fault.range().end.line) for fault in faults}):
        shaped, rest = _by_shape("\n".join(lines[first : last + 1]), first + 1, known)
        statements += shaped
        if _KEYWORD.search(re.sub(r"""\bfrom\s*(["']).+?\1|(["']).*?\2""", "", rest)):
            return Scan(sorted(statements, key=lambda found: found[1]), f"line {first + 1} cannot be parsed", True)
    return Scan(sorted(statements, key=lambda found: found[1]))
