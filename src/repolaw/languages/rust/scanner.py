"""Rust's `use`, `mod` and `extern crate`, and the qualified paths in its code.

It reads words and needs no syntax tree, so it sees into macros too. Like Go's, it ignores `cfg`.
A scope is the path of an inline module within its file, as in `tests::cases`.
"""

import re
import string
from collections.abc import Iterator
from functools import cached_property

from repolaw.languages import literals
from repolaw.languages.rust.use_trees import leaves_of
from repolaw.languages.statements import MOD, PATH, Scan, Statement, in_order
from repolaw.model import limits
from repolaw.model.values import decode

_MOST_HASHES = 6
_RAW_STRINGS = [rf'"(?<=r{"#" * count}").*?(?:"{"#" * count}|\Z)' for count in range(_MOST_HASHES + 1)]
_LITERALS = literals.any_of(
    literals.LINE_COMMENT,
    literals.nested_comment(),
    *_RAW_STRINGS,
    r'"(?:[^"\\]++|\\.)*+(?:"|\Z)',
    literals.CHARACTER,
)

# Each starts with its keyword, and only then looks behind, which is many times quicker.
_MOD = re.compile(r"mod(?<![\w$#]mod)\s+(?P<name>\w+)\s*(?P<end>[;{])")
_USE = re.compile(r"use(?<![\w$#.]use)(?=[\s{:])(?P<tree>[\w\s:{},*$#()]*+)(?P<end>;?)")
_EXTERN_CRATE = re.compile(r"extern\s+crate\s+(?P<name>\w+)(?:\s+as\s+(?P<alias>\w+))?")
_INCLUDE = re.compile(r"include!(?<!\winclude!)")

_BRACE = re.compile(r"[{}]")
_PATH_TAIL = re.compile(r"::(?<=\w::)\w++(?:::\w++)*+")  # what follows a path's first word
_WORD_CHARACTERS = string.ascii_letters + string.digits + "_$#"
_LONGEST_WORD = 100
_VISIBILITY = re.compile(r"\bpub\s*(?:\([^()]*\)\s*)?\Z")
_VISIBILITY_LENGTH = 60
_PATH_ATTRIBUTE = r'(?P<conditional>cfg_attr\b[^\]]*?)?\bpath\s*=\s*r?#*"(?P<path>[^"]*)"'
_TEMPLATE_PART = r"(?P<variable>[$#]\w+)|[$#]?\(|\),?\*"
_SERDE_KEY = re.compile(r"\b(\w*with|default|skip_serializing_if|from|try_from|into|remote)\s*=\s*(?=[,)])")
_INCLUDED_FILE = r'include!\s*[(\[{]\s*"([^"]+)"'


def scan(data: bytes) -> Scan:
    text = decode(data)
    code, unclosed_line = literals.without(_LITERALS, text)
    code = code.replace("$crate", "crate").replace("::$", "::_")  # paths in a macro's template
    code = code.replace("r#", "")  # raw identifiers
    scanner = _Scanner(text)
    for scope, part, line in scanner.parts(code):
        scanner.read(scope, part, line)
    found = Scan(
        in_order([*scanner.mods.values(), *scanner.statements]),
        scanner.fault,
        hides=bool(scanner.fault),
        mentions=scanner.mentions,
        declares={"modules": scanner.modules, "uses": scanner.uses},
    )
    return literals.with_unclosed(found, unclosed_line)


def inner_scope(scope: str, name: str) -> str:
    if scope:
        return f"{scope}::{name}"
    return name


class _Scanner:
    """A statement's one name is its scope. A mention is a scope, a space and a path."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.statements: list[Statement] = []
        self.mentions: dict[str, int] = {}
        self.modules: list[tuple[str, str, bool, bool, list[str]]] = []  # scope, name, is public, is inline, `#[path]`s
        self.uses: list[tuple[str, str, bool, str]] = []  # scope, the name that it binds, is public, path
        self.fault = ""
        self.mods: dict[tuple[str, str], Statement] = {}  # one stands for the modules of its name on every platform

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def parts(self, code: str, scope: str = "", line: int = 1) -> Iterator[tuple[str, str, int]]:
        """Reads each `mod`, and gives the code between them with its scope and its first line."""
        start = 0
        while module := _MOD.search(code, start):
            before = code[start : module.start()]
            yield scope, before, line
            line += before.count("\n")
            name = module["name"]
            is_inline = module["end"] == "{"
            is_public = _is_public(before, len(before))
            self.modules.append((scope, name, is_public, is_inline, self._paths(before, line)))
            start = module.end()
            if not is_inline:
                self.mods.setdefault((scope, name), (name, line, MOD, [scope]))
            elif scope.count("::") < limits.NESTING:
                start = _end_of_block(code, start)
                body_line = line + module[0].count("\n")
                yield from self.parts(code[module.end() : start], inner_scope(scope, name), body_line)
            else:
                self.fault = f"the modules on line {line} are nested too deeply"
            line += code.count("\n", module.start(), start)
        yield scope, code[start:], line

    def _paths(self, before: str, line: int) -> list[str]:
        """Of the attributes that this code ends with. An empty path stands for the usual place."""
        attributes = before[max(before.rfind(";"), before.rfind("}")) + 1 :].lstrip()
        if "path" not in attributes:
            return []
        written = "\n".join(self._lines[line - 1 - attributes.count("\n") : line])
        count = len(re.findall(r"\bpath\s*=", attributes))
        found = list(re.finditer(_PATH_ATTRIBUTE, re.sub(r"(?m)^\s*//.*", "", written)))[:count]
        paths = [each["path"] for each in found]
        if all(each["conditional"] for each in found):
            paths.append("")
        return paths

    def read(self, scope: str, code: str, first_line: int) -> None:
        for crate in _EXTERN_CRATE.finditer(code):
            line = first_line + code.count("\n", 0, crate.start())
            path = "crate" if crate["name"] == "self" else f"::{crate['name']}"
            self.statements.append((path, line, 0, [scope]))
            self.uses.append((scope, crate["alias"] or crate["name"], True, path))
        for include in _INCLUDE.finditer(code):
            line = first_line + code.count("\n", 0, include.start())
            if file := re.search(_INCLUDED_FILE, self._lines[line - 1]):
                self.statements.append((file[1], line, PATH, [scope]))
        if "serde(" in code:
            self._read_serde(scope, code, first_line)

        line = first_line
        start = 0
        for use in _USE.finditer(code):
            line = self._read_mentions(scope, code[start : use.start()], line)
            self._read_use(scope, use, line)
            line += use[0].count("\n")
            start = use.end()
        self._read_mentions(scope, code[start:], line)

    def _read_serde(self, scope: str, code: str, first_line: int) -> None:
        """Its attributes give paths as strings. That of `with` is a module."""
        for attribute in re.finditer(r"serde\([^\]]*", code):
            for key in _SERDE_KEY.finditer(code, *attribute.span()):
                line = first_line + code.count("\n", 0, key.start())
                for path in re.findall(rf'\b{key[1]}\s*=\s*"([\w:]+)', self._lines[line - 1]):
                    if key[1] == "with":
                        path += "::serialize"
                    self._read_mentions(scope, path, line)

    def _read_mentions(self, scope: str, code: str, first_line: int) -> int:
        """Returns the line that the code ends on."""
        line = first_line
        counted_until = 0
        for tail in _PATH_TAIL.finditer(code):
            start = tail.start()
            line += code.count("\n", counted_until, start)
            counted_until = start
            before = code[max(start - _LONGEST_WORD, 0) : start]
            head = before[len(before.rstrip(_WORD_CHARACTERS)) :]
            if head[:1].islower() and not before.removesuffix(head).endswith(">::"):
                self.mentions.setdefault(f"{scope} {head}{tail[0]}", line)
        return line + code.count("\n", counted_until)

    def _read_use(self, scope: str, use: re.Match[str], line: int) -> None:
        tree = use["tree"].strip()
        if tree.startswith(("$", "#", "(")):  # a macro's template, or a word of its own language
            return
        is_template = "$" in tree or "#" in tree
        if is_template:
            tree = re.sub(_TEMPLATE_PART, lambda part: "_" if part["variable"] else "", tree)
        leaves = leaves_of(tree)
        if not is_template and (leaves is None or not use["end"]):
            self.fault = self.fault or f"the `use` on line {line} is not valid Rust"
        is_public = _is_public(use.string, use.start())
        for path, name in leaves or ():
            if "::" not in path and re.search(rf"macro_rules!\s*{re.escape(path)}\b", self.text):
                continue  # it gives a macro of this file a path
            self.statements.append((path, line, 0, [scope]))
            self.uses.append((scope, name, is_public, path))


def _is_public(code: str, position: int) -> bool:
    before = code[max(position - _VISIBILITY_LENGTH, 0) : position]
    return "pub" in before and _VISIBILITY.search(before) is not None


def _end_of_block(code: str, start: int) -> int:
    depth = 1
    for brace in _BRACE.finditer(code, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return len(code)
