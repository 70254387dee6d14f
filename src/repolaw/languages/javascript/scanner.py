"""The imports of TypeScript and JavaScript. Most files have them all at the top, and then need no syntax tree."""

import re

from repolaw.languages.javascript.clauses import names_in_clause, taken
from repolaw.languages.language import Grammar
from repolaw.languages.statements import TYPE_ONLY, Scan, Statement

# Each starts with a fixed word, which makes the search for it quick.
_SIGNS_OF_IMPORTS = (r"import\b(?!\.meta)", r"require\s*[(/?]", r"""from\s*["'/]""")
_SIGNS_OF_REFERENCES = (
    r"\.glob",
    r"import\.meta\.(url|resolve)",
    r"require\.\w",
    r"<reference",
    r"@import",
    r"import\(",
)
_NAMED_REQUIRE = r"(?<![\w$])([\w$]++)\s*=\s*(?:\w+\.)?createRequire\([^()\n]*\)(?![.(])"
_UNNAMED_REQUIRE = r"createRequire\([^()\n]*\)(?=(\.resolve)?\()"
_AMD_DEFINE = r"""define(?<![\w.]define)\s*\([^()\[]*\[\s*["']"""

_BETWEEN_STATEMENTS = r"""(?:[\s;]++|//[^\n]*+|/\*.*?\*/|\A#![^\n]*+|["']use \w+["'])*+"""
_PLAIN_IMPORT = re.compile(
    _BETWEEN_STATEMENTS
    + r"(?P<statement>(?:import|export(?=\s*(?:type\s*)?[{*]))\b\s*+(?P<type>type\s+(?!from\b)(?=[\w{*]))?"
    + r"(?:(?P<bare>(?:[\w$]++\s*+,?\s*+)??(?:\*\s*+(?:as\s++[\w$]++\s++)?)?)"
    + r"(?:\{(?P<braces>[\w$\s,]*+)\}\s*+)?from\s*+)?"
    + r"""(?P<quote>["'])(?P<module>[^"'\\\n]++)(?P=quote))(?=[ \t]*+(?:[;\n]|//|\Z))""",
    re.DOTALL,
)


def scan(text: str, grammar: Grammar, *, reads_jsdoc: bool) -> Scan:
    if "createRequire" in text:
        text = _with_plain_require(text)
    has_references = any(re.search(sign, text) for sign in _SIGNS_OF_REFERENCES)
    statements, rest = plain_imports(text)
    found = Scan(statements)
    if has_references or any(re.search(sign, rest) for sign in _SIGNS_OF_IMPORTS):
        from repolaw.languages.javascript.tree_scanner import scan_tree

        found = scan_tree(text, grammar, has_references=has_references, reads_jsdoc=reads_jsdoc)
    if not found.fault and re.search(_AMD_DEFINE, text):
        return found._replace(fault="it is an AMD module, whose imports are not read", skips=True)
    return found


def _with_plain_require(text: str) -> str:
    """What `createRequire` gives is `require`, whatever it is called."""
    for name in set(re.findall(_NAMED_REQUIRE, text)):
        text = re.sub(rf"(?<![\w$.]){re.escape(name)}(?=(\.resolve)?\()", "require", text)
    return re.sub(_UNNAMED_REQUIRE, "require", text)


def plain_imports(text: str) -> tuple[list[Statement], str]:
    """Those that the text starts with, and what follows them."""
    statements: list[Statement] = []
    position = counted_until = 0
    line = 1
    while found := _PLAIN_IMPORT.match(text, position):
        line += text.count("\n", counted_until, found.start("statement"))
        counted_until = found.start("statement")
        flags = TYPE_ONLY if _is_type_only(found) else 0
        statements.append((found["module"], line, flags, taken(names_in_clause(found["statement"]))))
        position = found.end()
    return statements, text[position:]


def _is_type_only(statement: re.Match[str]) -> bool:
    if statement["type"]:
        return True
    if statement["bare"] or "type" not in (statement["braces"] or ""):
        return False
    items = [item.split() for item in statement["braces"].split(",") if item.strip()]
    return all(words[0] == "type" and len(words) in (2, 4) for words in items)
