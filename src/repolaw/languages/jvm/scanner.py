"""What a Java or Kotlin file declares, imports and mentions. It reads words, and needs no syntax tree."""

import re
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from repolaw.languages import literals
from repolaw.languages.statements import EVERY_NAME, Scan, Statement
from repolaw.model import limits
from repolaw.model.values import decode

_NAME = r"(?:[^\W\d][\w$]*+|`[^`\n]++`)"
_DOTTED = rf"{_NAME}(?:\s*+\.\s*+{_NAME})*+"
_PACKAGE = re.compile(rf"package(?<![\w.`]package)\s+(?P<name>{_DOTTED})")
_IMPORT = re.compile(
    r"import(?<![\w.`]import)\s+(?:static\s+|module\s+(?=\w))?"
    rf"(?P<name>{_DOTTED}(?:\s*\.\s*\*)?)(?:[ \t]+as\s+(?P<alias>{_NAME}))?(?=[ \t]*[;\n]|\s*;)"
)
_STRAY_IMPORT = re.compile(r"(?m)^[ \t]*import[ \t]+[^\s=]")
_INNERMOST_BRACES = re.compile(r"\{[^{}]*+\}")
_INNERMOST_PARENTHESES = re.compile(r"\([^()]*+\)")
_INNERMOST_ANGLES = re.compile(r"<[^<>=\n]*+>")

_JAVA_TYPE = re.compile(r"(?:class|interface|enum|record)\s+(?!instanceof\b)([\w$]++)(?=\s*[{<(\n]|\s+[eip])")

_TEMPLATE = r"\$\{(?:[^{}\"]++|\"(?:[^\"\\\n]++|\\.)*+\"|\{[^{}]*+\})*+\}"
_TEMPLATE_CODE = re.compile(rf"{_TEMPLATE}|\$\w+|\n")
_KOTLIN_DECLARATION = re.compile(
    r"(?:fun\s+interface|class|interface|object|typealias|fun|val|var)\s+"
    rf"(?P<receiver>(?:\w*+ *+\??\.)++)?(?P<name>{_NAME})"
)
_PRIVATE = r"\bprivate[ \t]+(?:(?!class |object |va[lr] )[a-z]+[ \t]+)*\Z"
_LONGEST_MODIFIERS = 60
_KOTLIN_LOCAL = re.compile(r"(?:class|interface|object|fun|val|var) (\w++)(?![.<?])")
_KOTLIN_PARAMETER = re.compile(r"[(,{]\s*+([a-z]\w*+)(?=:(?!:)| =[ \n]| ->|, \w+ ->| in )")
_BREAK_IN_A_NAME = r"(\n)(?<=[a-z0-9]\n)[ \t]*+(\.[A-Z]\w*)"
_ANNOTATION_IN_A_NAME = r"\.@\w+ +"
_QUALIFIED_NAME = r"^(?:[a-z]\w*\.)+(?:[A-Z]\w*|\w+$)"
_JVM_NAME = r'@file:\s*JvmName\(\s*"(\w+)"'


class Dialect(NamedTuple):
    literals: str
    rest_of_literal: Callable[[str], str]
    words: str  # finds line breaks, and the names that may be another file's
    top_names: Callable[[str], list[str]]  # from the code outside all braces. An extension has a dot before it
    own_names: Callable[[str], list[str]]  # those declared at any depth


class _Import(NamedTuple):
    name: str
    bound_name: str
    line: int


class _Header(NamedTuple):
    package: str
    imports: list[_Import]
    end: int


def _kotlin_templates(literal: str) -> str:
    """A string holds code after each `$`."""
    if "$" not in literal or not literal.startswith('"'):
        return literals.line_breaks(literal)
    code = " ".join(_TEMPLATE_CODE.findall(literal))
    return re.sub(r'"[^"\n]*"|[${}]', " ", f" {code} ")


def _kotlin_top_names(outline: str) -> list[str]:
    outline = _without(_INNERMOST_PARENTHESES, outline, " ")
    outline = _without(_INNERMOST_ANGLES, outline, " ")
    names = []
    for declaration in _KOTLIN_DECLARATION.finditer(outline):
        before = outline[max(declaration.start() - _LONGEST_MODIFIERS, 0) : declaration.start()]
        if re.match(r"[\w.:]", before[-1:]):  # no declaration, as `A::class` is none
            continue
        if "private" in before and re.search(_PRIVATE, before):
            continue
        name = _plain(declaration["name"])
        if declaration["receiver"]:
            name = f".{name}"
        names.append(name)
    return names


def _kotlin_own_names(code: str) -> list[str]:
    return _KOTLIN_LOCAL.findall(code) + _KOTLIN_PARAMETER.findall(code)


JAVA = Dialect(
    literals=literals.any_of(
        literals.LINE_COMMENT,
        literals.BLOCK_COMMENT,
        r'"""(?:[^"\\]++|\\.|"(?!""))*+(?:"""|\Z)',
        r'"(?:[^"\\\n]++|\\.)*+"?',
        literals.CHARACTER,
    ),
    rest_of_literal=literals.line_breaks,
    words=r"\n|(?<![\w.$])(?:[a-z]\w*+\.)*+[A-Z][\w$]*+",
    top_names=_JAVA_TYPE.findall,
    own_names=_JAVA_TYPE.findall,
)
KOTLIN = Dialect(
    literals=literals.any_of(
        literals.LINE_COMMENT,
        literals.nested_comment(),
        rf'"""(?:[^"$]++|{_TEMPLATE}|\$|"(?!""))*+(?:"""+|\Z)',
        rf'"(?:[^"\\\n$]++|\\.|{_TEMPLATE}|\$)*+"?',
        literals.CHARACTER,
        r"`\w*+[^\w`\n][^`\n]*+`",  # the name of a test, which may hold quotes and keywords
    ),
    rest_of_literal=_kotlin_templates,
    words=r"\n|\.?[^\W\d]\w*+(?:\.\w++)*+",
    top_names=_kotlin_top_names,
    own_names=_kotlin_own_names,
)


def scan(data: bytes, dialect: Dialect) -> Scan:
    text = decode(data)
    code, unclosed_line = literals.without(dialect.literals, text, dialect.rest_of_literal)
    header = _header(code)
    body = re.sub(_ANNOTATION_IN_A_NAME, ".", code[header.end :])
    body = re.sub(_BREAK_IN_A_NAME, r"\2\1", body)
    outline = _without(_INNERMOST_BRACES, body, "\n")
    top_names = set(dialect.top_names(outline))
    own_names = set(dialect.own_names(body))

    first_line = code.count("\n", 0, header.end) + 1
    mentions = _first_lines(re.findall(dialect.words, body), first_line)
    outside_their_scope = {name for name in own_names - top_names if name[0].isupper() and name in outline}
    if outside_their_scope:  # as in `class A implements Builder { class Builder {} }`
        outside_their_scope &= set(re.findall(dialect.words, outline)).difference(dialect.own_names(outline))
    imported = {each.bound_name for each in header.imports}
    _drop_explained(mentions, {*imported, *(own_names - outside_their_scope), "this", "super", "it"})

    declares = {"package": header.package, "names": sorted(top_names), "class": ""}
    if named := re.search(_JVM_NAME, text):
        declares["class"] = named[1]
    found = Scan(_statements(header, own_names, mentions, body), mentions=mentions, declares=declares)
    if line := _line_of_broken_import(code, {each.line for each in header.imports}):
        return found._replace(fault=f"the import on line {line} is not valid", hides=True)
    return literals.with_unclosed(found, unclosed_line)


def _statements(header: _Header, own_names: set[str], mentions: dict[str, int], body: str) -> list[Statement]:
    """The names of a wildcard's statement are the file's mentions, any of which it may explain."""
    own_types = tuple(f"{header.package}.{name}." for name in own_names if name[0].isupper())
    statements: list[Statement] = []
    for name, _, line in header.imports:
        if name.startswith(own_types):  # such a type may be private, and so in no index
            continue
        words: list[str] = []
        if name.endswith(EVERY_NAME):
            words += mentions
            if not name.islower():  # the members of a class
                words += sorted(set(re.findall(r"(?<![\w.])[a-z]\w*", body)) - own_names)
        statements.append((name, line, 0, words))
    return statements


def _header(code: str) -> _Header:
    package = ""
    end = 0
    if clause := _PACKAGE.search(code):
        package = _plain(clause["name"])
        end = clause.end()
    imports = []
    line = 1
    counted_until = 0
    for found in _IMPORT.finditer(code):
        line += code.count("\n", counted_until, found.start())
        counted_until = found.start()
        name = _plain(found["name"])
        _, _, bound_name = _plain(found["alias"] or name).rpartition(".")
        imports.append(_Import(name, bound_name, line))
        end = found.end()
    return _Header(package, imports, end)


def _line_of_broken_import(code: str, lines_read: set[int]) -> int:
    if code.count("import") == len(lines_read):
        return 0
    for number, line in enumerate(code.split("\n"), 1):
        if number not in lines_read and _STRAY_IMPORT.match(line):
            return number
    return 0


def _plain(name: str) -> str:
    return "".join(name.split()).replace("`", "")


def _first_lines(words: list[str], first_line: int) -> dict[str, int]:
    """Each word with its first line, where a line break is a word too. No step of this is a loop in Python."""
    lines = list(accumulate(map("\n".__eq__, words), initial=first_line))
    found = dict.fromkeys(words, 0)
    found.update(zip(reversed(words), reversed(lines), strict=False))
    found.pop("\n", None)
    return found


def _drop_explained(mentions: dict[str, int], explained: set[str]) -> None:
    """A chain such as `a.b.c` is taken apart. It is a qualified name only if `a` never stands alone."""
    for name in explained:
        mentions.pop(name, None)
        mentions.pop(f".{name}", None)
    alone = set(mentions)
    for chain in [each for each in mentions if each.rfind(".") > 0]:
        line = mentions.pop(chain)
        first, *rest = chain.split(".")
        words = [f".{name}" for name in rest if name not in explained and name[0].islower()]
        if first and first not in explained:
            words.append(first)
            if first not in alone and first[0].islower():
                words += re.findall(_QUALIFIED_NAME, chain)
        for word in words:
            mentions[word] = min(line, mentions.get(word, line))


def _without(brackets: re.Pattern[str], code: str, filler: str) -> str:
    for _ in range(limits.NESTING):
        code, count = brackets.subn(filler, code)
        if not count:
            break
    return code
