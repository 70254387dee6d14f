"""Python's import statements, found by skipping strings and comments. That is ten times faster than a
syntax tree, and does not mind syntax that is newer than this interpreter."""

import re
from collections.abc import Iterator

from repolaw.languages.statements import DYNAMIC, TYPE_ONLY, Scan, Statement
from repolaw.model.values import decode, encoding_of

_STRING = "|".join(
    rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q * 2}))*+{q * 3}|{q}(?!{q * 2})(?:[^{q}\\\n]++|\\.)*+{q}" for q in "\"'"
)
_SKIP = re.compile(rf"(?:[^\"'#]++|{_STRING}|#[^\n]*+\n)*+", re.DOTALL)
_NOT_CODE = re.compile(rf"{_STRING}|#[^\n]*+", re.DOTALL)
_SPACE = r"(?:[ \t\f]|\\\n)"
_FROM = re.compile(rf"(?:^|[;:]){_SPACE}*+from\b((?:[\w.]|{_SPACE})*+)\Z")
_IMPORTED = re.compile(rf"{_SPACE}*+(?:\(((?:[\w\s,\\]|#[^\n]*+)*+)\)|((?:[\w.,*]|{_SPACE})++)(?=[\n;#]))")
_CALL = re.compile(
    r"""(?:import_module|import__)\s*\(\s*(?:name\s*=\s*)?(?:(["'])([\w.]+)\1\s*(?:\)|,\s*(?:package\s*=\s*)?([^,)\s]*)))?"""
)
_PACKAGE_FIRST = re.compile(r"""f?["'](\w[\w.]*)\.""")
_GUARD = re.compile(
    r"([ \t]*)(?:el)?if(?![^:\n]*\bor\b)(?:[^:\n(]*\band)?[ \t(]+(?:\w+\.)?TYPE_CHECKING[ \t)]*(?:and\b[^:\n]*)?:"
)
_CODING = re.compile(rb"(?:[ \t\f]*(?:#.*)?\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")


def source(data: bytes) -> str:
    """The text, in the encoding that its coding line names."""
    if encoding_of(data) == "utf-8" and (coding := _CODING.match(data[:400])):
        try:
            return decode(data, encoding=coding[1].decode())
        except (LookupError, ValueError):
            pass
    return decode(data)


def scan(path: str, data: bytes) -> Scan:
    text = source(data) + "\n"
    statements: list[Statement] = []
    faults: list[int] = []
    line, counted, typing_until = 1, 0, 0
    for at in _in_code(text, faults):
        start = text.rfind("\n", 0, at) + 1
        if text[at] == "T":
            if guard := _GUARD.match(text, start):
                dedent = re.compile(rf"\n[ \t]{{0,{len(guard[1])}}}[^\s#)\]}}]").search(text, at)
                typing_until = max(typing_until, dedent.start() if dedent else len(text))
            continue
        while (
            start > 1
            and text[start - 2] == "\\"
            and "#" not in text[(up := text.rfind("\n", 0, start - 1) + 1) : start]
        ):
            start = up
        line += text.count("\n", counted, start)
        counted = start
        flags = TYPE_ONLY if at < typing_until else 0
        before, after = text[at - 1 : at], text[at + 6]
        if after == "_":
            statements += _dynamic(text, start, at, line, flags)
        elif not (before.isalnum() or before == "_" or after.isalnum()):
            if (found := _statement(text[start:at], _IMPORTED.match(text, at + 6), line, flags)) is None:
                faults.append(at)
            statements += found or []
    if faults and _has_errors(text):
        return Scan(statements, f"line {text.count(chr(10), 0, faults[0]) + 1} is not valid Python", hides=True)
    if _unbalanced(text) and _unbalanced(_NOT_CODE.sub("", text)) and _has_errors(text):
        return Scan(statements, "its brackets do not balance; its imports were read all the same")
    return Scan(statements)


def _occurrences(text: str, word: str) -> Iterator[int]:
    at = text.find(word)
    while at >= 0:
        yield at
        at = text.find(word, at + len(word))


def _in_code(text: str, faults: list[int]) -> Iterator[int]:
    """Where `import` and `TYPE_CHECKING` stand outside strings and comments."""
    position = 0
    for at in sorted([*_occurrences(text, "import"), *_occurrences(text, "TYPE_CHECKING")]):
        while position <= at:
            skipped = _SKIP.match(text, position, at)
            assert skipped
            if (position := skipped.end()) == at:
                yield at
                break
            if around := _NOT_CODE.match(text, position):
                position = around.end()
            else:  # a quote that nothing closes
                faults.append(position)
                position = text.find("\n", position)


def _statement(before: str, imported: re.Match[str] | None, line: int, flags: int) -> list[Statement] | None:
    if not imported:
        return None
    listed = imported[2] or re.sub(r"#.*", "", imported[1])
    items = [item.split() for item in listed.replace("\\", " ").split(",")]
    if not items[0] or any(len(item) > 1 and (len(item), item[1]) != (3, "as") for item in items):
        return None
    names = [item[0] for item in items if item]
    if "from" in before and (origin := _FROM.search(before.replace("lazy from", "from"))):
        module = "".join(origin[1].replace("\\", "").split())
        return [(module, line, flags, names)] if module else None
    if not before or re.search(rf"(?:^|[;:]){_SPACE}*(?:lazy\s+)?\Z", before):
        return [(name, line, flags, ()) for name in names]
    return None


def _dynamic(text: str, start: int, at: int, line: int, flags: int) -> list[Statement]:
    call = _CALL.match(text, at)
    lead = r"(?<![\w.])(?<!def )(?:\w+\.)?" + ("" if text.startswith("import_module", at) else "__") + r"\Z"
    if not call or not re.search(lead, text[max(start, at - 80) : at]):
        return []
    module, package = call[2] or "", call[3] or ""
    if module.startswith(".") and package not in ("__package__", "__name__"):
        above = len(module) - len(module.lstrip(".")) - 1
        kept = package.strip("\"'").split(".")
        module = ".".join([*kept[: len(kept) - above], module.lstrip(".")]) if package[:1] in ("'", '"') else ""
    written = None if module else _PACKAGE_FIRST.match(text, call.end())
    return [(module, line, flags | DYNAMIC, [written[1]] if written else [])]


def _unbalanced(text: str) -> bool:
    return text.count("(") != text.count(")")


def _has_errors(text: str) -> bool:
    """The full parser has the last word: nested f-strings can look like a stray quote."""
    from repolaw.languages import trees

    return trees.too_large(text) or bool(trees.errors(trees.parse(text, "python")))
