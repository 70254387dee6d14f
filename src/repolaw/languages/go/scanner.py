"""Go's imports. They all stand before the first declaration, so no more is read. Build tags are ignored:
a file that is built only sometimes still imports what it imports."""

import re

from repolaw.languages.statements import EVERY_NAME, Scan, Statement
from repolaw.model.values import decode

_GAP = r"(?:[\s;]++|//[^\n]*+|/\*.*?\*/)*+"  # spaces, semicolons and comments
_PACKAGE_CLAUSE = re.compile(rf"{_GAP}package{_GAP}\w+", re.DOTALL)
_IMPORT_KEYWORD = re.compile(rf"{_GAP}import\b{_GAP}(?P<bracket>\()?", re.DOTALL)
_IMPORT_SPEC = re.compile(
    rf"{_GAP}(?:(?P<alias>[\w.]+){_GAP})?(?:\"(?P<quoted>[^\"\n]+)\"|`(?P<raw>[^`\n]+)`)", re.DOTALL
)
_CLOSING_BRACKET = re.compile(rf"{_GAP}\)", re.DOTALL)
_DECLARATION_OR_END = re.compile(rf"{_GAP}(?:\Z|(?:func|type|var|const)\b)", re.DOTALL)
_STRAY_IMPORT = re.compile(r"^\s*import\b", re.MULTILINE)


def scan(data: bytes) -> Scan:
    text = decode(data)
    statements: list[Statement] = []
    position = 0
    if package := _PACKAGE_CLAUSE.match(text):
        position = package.end()

    while keyword := _IMPORT_KEYWORD.match(text, position):
        position = keyword.end()
        if keyword["bracket"]:
            while spec := _IMPORT_SPEC.match(text, position):
                statements.append(_statement(text, spec))
                position = spec.end()
            ending = _CLOSING_BRACKET.match(text, position)
            if not ending:
                return Scan(statements, _fault(text, position), hides=True)
            position = ending.end()
        elif spec := _IMPORT_SPEC.match(text, position):
            statements.append(_statement(text, spec))
            position = spec.end()
        else:
            return Scan(statements, _fault(text, position), hides=True)

    if _DECLARATION_OR_END.match(text, position):
        return Scan(statements)
    has_later_import = bool(_STRAY_IMPORT.search(text, position))
    return Scan(statements, _fault(text, position), hides=has_later_import)


def _statement(text: str, spec: re.Match[str]) -> Statement:
    module = spec["quoted"] or spec["raw"]
    line = text.count("\n", 0, spec.end()) + 1
    if spec["alias"] == ".":
        return (module, line, 0, [EVERY_NAME])
    return (module, line, 0, ())


def _fault(text: str, position: int) -> str:
    line = text.count("\n", 0, position) + 1
    return f"what follows line {line} is not valid Go"
