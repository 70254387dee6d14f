"""Python's import statements, found by skipping strings and comments. That is ten times faster than a
syntax tree, and does not mind syntax that is newer than this interpreter."""

import re
from collections.abc import Iterator

from repolaw.languages.python.encoding import source
from repolaw.languages.python.names import absolute_name
from repolaw.languages.statements import DYNAMIC, TYPE_ONLY, Scan, Statement


def _string_pattern(quote: str) -> str:
    triple = rf"{quote * 3}(?:[^{quote}\\]++|\\.|{quote}(?!{quote * 2}))*+{quote * 3}"
    single = rf"{quote}(?!{quote * 2})(?:[^{quote}\\\n]++|\\.)*+{quote}"
    return f"{triple}|{single}"


_STRING = _string_pattern('"') + "|" + _string_pattern("'")
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|#[^\n]*+", re.DOTALL)
# Stops before a string or comment that does not end within the searched range.
_SKIPPABLE = re.compile(rf"(?:[^\"'#]++|{_STRING}|#[^\n]*+\n)*+", re.DOTALL)

_KEYWORD_LENGTH = len("import")
_SPACE = r"(?:[ \t\f]|\\\n)"
_STATEMENT_START = rf"(?:^|[;:]){_SPACE}*(?:lazy\s+)?\Z"
_FROM_CLAUSE = re.compile(rf"(?:^|[;:]){_SPACE}*+from\b(?P<module>(?:[\w.]|{_SPACE})*+)\Z")
_NAME_LIST = re.compile(
    rf"{_SPACE}*+(?:"
    r"\((?P<bracketed>(?:[\w\s,\\]|#[^\n]*+)*+)\)"
    rf"|(?P<bare>(?:[\w.,*]|{_SPACE})++)(?=[\n;#])"
    r")"
)

# Most imports stand together, one to a line, and are read in one go.
_PLAIN_NAMES = r"\w++(?: as \w++)?+(?:, \w++(?: as \w++)?+)*+"
_PLAIN_LINES = re.compile(rf"(?:(?:from [\w.]++ import {_PLAIN_NAMES}|import [\w.]++|)\n)++")

# A call of `import_module` or `__import__`, from the word `import` on. The groups are unset if the name is computed.
_IMPORT_CALL = re.compile(
    r"(?:import_module|import__)\s*\(\s*(?:name\s*=\s*)?"
    r"""(?:(?P<quote>["'])(?P<module>[\w.]+)(?P=quote)\s*"""
    r"(?:\)|,\s*(?:package\s*=\s*)?(?P<package>[^,)\s]*)))?"
)
_BEFORE_CALL = r"(?<![\w.])(?<!def )(?:\w+\.)?"
_BEFORE_CALL_LENGTH = 80
_WRITTEN_PACKAGE = re.compile(r"""f?["'](?P<package>\w[\w.]*)\.""")

# An `if` or `elif` that is true only under TYPE_CHECKING: it may be joined to other tests by `and`, but not by `or`.
_TYPE_CHECKING_GUARD = re.compile(
    r"(?P<indent>[ \t]*)(?:el)?if(?![^:\n]*\bor\b)(?:[^:\n(]*\band)?"
    r"[ \t(]+(?:\w+\.)?TYPE_CHECKING[ \t)]*"
    r"(?:and\b[^:\n]*)?:"
)


def scan(data: bytes) -> Scan:
    text = source(data) + "\n"
    statements: list[Statement] = []
    faults: list[int] = []
    line = 1
    counted_until = 0
    typing_until = 0
    keywords = _Keywords(text, faults)
    while (position := keywords.next()) is not None:
        if text[position] == "T":
            typing_until = max(typing_until, _end_of_guarded_block(text, position))
            continue

        line_start = _start_of_logical_line(text, position)
        line += text.count("\n", counted_until, line_start)
        counted_until = line_start
        flags = 0
        if position < typing_until:
            flags = TYPE_ONLY
        elif (plain := _PLAIN_LINES.match(text, line_start)) and plain.end() > position:
            statements += _plain_imports(plain[0], line)
            keywords.position = plain.end()
            continue

        previous = text[position - 1 : position]
        following = text[position + _KEYWORD_LENGTH]
        is_in_a_name = previous.isalnum() or previous == "_" or following.isalnum()
        if following == "_":
            statements += _dynamic_imports(text, line_start, position, line, flags)
        elif is_in_a_name:
            continue
        elif found := _static_imports(text, line_start, position, line, flags):
            statements += found
        else:
            faults.append(position)
    return _checked_scan(text, statements, faults)


class _Keywords:
    """Where `import` and `TYPE_CHECKING` stand outside strings and comments. Unclosed quotes are added to `faults`."""

    def __init__(self, text: str, faults: list[int]) -> None:
        self.text = text
        self.faults = faults
        self.position = 0  # it is never inside a string or a comment
        self._next_import = text.find("import")
        self._next_guard = text.find("TYPE_CHECKING")

    def next(self) -> int | None:
        text = self.text
        while (keyword := self._next_occurrence()) >= 0:
            skipped = _SKIPPABLE.match(text, self.position, keyword)
            assert skipped
            stop = skipped.end()
            if stop == keyword:
                self.position = keyword + _KEYWORD_LENGTH
                return keyword
            if enclosing := _STRING_OR_COMMENT.match(text, stop):
                self.position = enclosing.end()
            else:
                self.faults.append(stop)
                self.position = text.find("\n", stop)
        return None

    def _next_occurrence(self) -> int:
        """Each word is sought again only once it has been passed, so that the text is searched once."""
        if 0 <= self._next_guard < self.position:
            self._next_guard = self.text.find("TYPE_CHECKING", self.position)
        if 0 <= self._next_import < self.position:
            self._next_import = self.text.find("import", self.position)
        if self._next_import < 0 or 0 <= self._next_guard < self._next_import:
            return self._next_guard
        return self._next_import


def _plain_imports(lines: str, first: int) -> Iterator[Statement]:
    for number, line in enumerate(lines.split("\n"), first):
        if line.startswith("from"):
            _, module, _, listed = line.split(" ", 3)
            yield module, number, 0, [item.partition(" ")[0] for item in listed.split(", ")]
        elif line:
            yield line.removeprefix("import "), number, 0, ()


def _end_of_guarded_block(text: str, position: int) -> int:
    """Where the block ends that the TYPE_CHECKING at this position guards. 0 if it guards none."""
    line_start = text.rfind("\n", 0, position) + 1
    guard = _TYPE_CHECKING_GUARD.match(text, line_start)
    if not guard:
        return 0
    indent = len(guard["indent"])
    dedented_line = re.compile(rf"\n[ \t]{{0,{indent}}}[^\s#)\]}}]")
    if dedent := dedented_line.search(text, position):
        return dedent.start()
    return len(text)


def _start_of_logical_line(text: str, position: int) -> int:
    """Goes up through lines that end in a backslash, unless that is in a comment."""
    start = text.rfind("\n", 0, position) + 1
    while start > 1 and text[start - 2] == "\\":
        previous_start = text.rfind("\n", 0, start - 1) + 1
        if "#" in text[previous_start:start]:
            break
        start = previous_start
    return start


def _static_imports(text: str, line_start: int, position: int, line: int, flags: int) -> list[Statement]:
    """What the `import` keyword at this position imports. Empty if the statement is not valid."""
    names = _imported_names(text, position + _KEYWORD_LENGTH)
    if not names:
        return []

    before = text[line_start:position]
    if "from" in before:
        clause = _FROM_CLAUSE.search(before.replace("lazy from", "from"))
        if clause:
            words = clause["module"].replace("\\", "").split()
            if not words:
                return []
            return [("".join(words), line, flags, names)]
    if not before or re.search(_STATEMENT_START, before):
        return [(name, line, flags, ()) for name in names]
    return []


def _imported_names(text: str, position: int) -> list[str]:
    """The names listed from this position on, without their aliases. Empty if the list is not valid."""
    name_list = _NAME_LIST.match(text, position)
    if not name_list:
        return []
    listed = name_list["bare"] or re.sub(r"#.*", "", name_list["bracketed"])
    names = []
    for item in listed.replace("\\", " ").split(","):
        match item.split():
            case [name] | [name, "as", _]:
                names.append(name)
            case [] if names:  # after a trailing comma
                continue
            case _:
                return []
    return names


def _dynamic_imports(text: str, line_start: int, position: int, line: int, flags: int) -> list[Statement]:
    call = _IMPORT_CALL.match(text, position)
    if not call or not _is_import_function(text, line_start, position):
        return []
    module = _called_module(call["module"] or "", call["package"] or "")
    written_out = []
    if not module and (start := _WRITTEN_PACKAGE.match(text, call.end())):
        written_out.append(start["package"])
    return [(module, line, flags | DYNAMIC, written_out)]


def _is_import_function(text: str, line_start: int, position: int) -> bool:
    """False for a longer name that only ends the same way, and for a definition."""
    start = max(line_start, position - _BEFORE_CALL_LENGTH)
    expected = _BEFORE_CALL
    if not text.startswith("import_module", position):
        expected += "__"
    return bool(re.search(expected + r"\Z", text[start:position]))


def _called_module(module: str, package: str) -> str:
    """The module that `import_module(module, package)` means, with `package` as written. Empty if it is computed."""
    if not module.startswith(".") or package in ("__package__", "__name__"):
        return module
    if not package.startswith(("'", '"')):
        return ""
    return absolute_name(module, package.strip("\"'"))


def _checked_scan(text: str, statements: list[Statement], faults: list[int]) -> Scan:
    """The statements, with the file's syntax error if there is a sign of one."""
    if faults and _has_errors(text):
        line = text.count("\n", 0, faults[0]) + 1
        return Scan(statements, f"line {line} is not valid Python", hides=True)
    if _has_unbalanced_brackets(text) and _has_errors(text):
        return Scan(statements, "its brackets do not balance; its imports were read all the same")
    return Scan(statements)


def _has_unbalanced_brackets(text: str) -> bool:
    if text.count("(") == text.count(")"):  # most files: saves removing the strings and comments
        return False
    code = _STRING_OR_COMMENT.sub("", text)
    return code.count("(") != code.count(")")


def _has_errors(text: str) -> bool:
    """The full parser decides, because nested f-strings can look like a stray quote."""
    from repolaw.languages import trees

    if trees.too_large(text):
        return True
    root = trees.parse(text, "python")
    return bool(trees.errors(root))
