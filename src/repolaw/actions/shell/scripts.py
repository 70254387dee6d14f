"""A script that stands in the line: shell, SQL, or another language, of which only plain calls are seen."""

import re
import shlex
from collections.abc import Iterator
from itertools import dropwhile

from repolaw.actions.shell import sql
from repolaw.actions.shell.calls import Call
from repolaw.actions.shell.syntax import unescaped
from repolaw.model.commands import HOLE, spelt

_TOKEN = re.compile(
    r"""(?sx)
    (?<!\S)(?:\#|//)[^\n]*
    | (?P<token>
        \w{0,2}(?:\"{3}.*?\"{3} | '{3}.*?'{3} | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*') | `(?:\\.|[^`\\])*`
        | [.\w$]+ | [^ \t\r]
    )"""
)
_TEXT = r"""(?s)(?P<prefix>\w*)("{3}|'{3}|["'`])(?P<text>.*)\2"""
_KEEP_A_PATH = ("Path", "str", "expanduser", "abspath", "resolve")  # functions that give back what they are given
_ENDS_A_VALUE = (",", ")", "]", ";", "\n", "}", "")


def note(call: Call, texts: list[str]) -> None:
    """A database's client also takes its statements on standard input, and a remote shell its commands."""
    row = call.row
    if row.language == "shell":
        _note_shell(call, texts)
    elif row.language == "sql" or row.erases:
        if erases(call, texts):
            call.flags.add("data.erase")
    elif row.deletes or row.spawns:
        note_calls(call, "\n".join(texts))


def erases(call: Call, texts: list[str]) -> bool:
    texts = [*texts, call.stdin or ""]
    if call.row.erases:
        return any(re.search(call.row.erases, spelt(text)) for text in texts)
    return sql.erases(";\n".join(texts))


def _note_shell(call: Call, texts: list[str]) -> None:
    words = " ".join(texts).split(" ")
    script = " ".join(dropwhile(lambda word: word.startswith("-"), words))
    if call.row.remote:
        script = script or call.stdin or ""
    if script.strip(HOLE):
        call.inner.append(script)
        call.is_wrapper = call.row.wrapper
    elif script:
        call.flags.add("opaque")


def note_calls(call: Call, script: str) -> None:
    """The calls of the row's functions whose first argument is plain text, or a variable that was given some."""
    tokens = [found["token"] for found in _TOKEN.finditer(script) if found["token"]]
    has_moved = any(token.endswith("chdir") for token in tokens)
    for name, value in _calls(tokens):
        if _is_one_of(name, call.row.spawns) and not has_moved:
            call.reports_on_inner = False
            call.inner.append(value if isinstance(value, str) else shlex.join(value))
        elif _is_one_of(name, call.row.deletes) and isinstance(value, str):
            if value.startswith("~/") and "expanduser" in script:
                value = call.disk.home() + value.removeprefix("~")
            if value.startswith("/") or not has_moved:
                call.touch("delete", value)


def _is_one_of(name: str, functions: str) -> bool:
    return any(name == function or name.endswith(f".{function}") for function in functions.split())


def _calls(tokens: list[str]) -> Iterator[tuple[str, str | list[str]]]:
    """Each function or method, with its first argument or its object."""
    variables: dict[str, str] = {}
    count = len(tokens)
    tokens = [*tokens, "", "", ""]  # so that looking ahead never runs off the end
    for index in range(count):
        name = tokens[index]
        following = tokens[index + 1]
        owner, _, _ = name.partition(".")
        if following == "=" and tokens[index + 2] != "=":
            variables.pop(name, None)
            if (value := _value(tokens, index + 2, variables)) is not None:
                variables[name] = value
        elif following == "(" and owner in variables:
            yield name, variables[owner]
        elif not owner and (path := _path_before(tokens, index)):
            yield name, path
        else:
            start = index + 2 if following == "(" else index + 1
            if argument := _value(tokens, start, variables) or _list(tokens, start):
                yield name, argument


def _path_before(tokens: list[str], method: int) -> str | None:
    """The `a` of `Path("a").unlink`."""
    if method >= 4 and tokens[method - 4].endswith("Path"):
        return _text(tokens[method - 2])
    return None


def _value(tokens: list[str], start: int, variables: dict[str, str]) -> str | None:
    """A string or a variable that stands alone, or inside a function such as `Path(…)`."""
    _, _, function = tokens[start].rpartition(".")
    if function in _KEEP_A_PATH and tokens[start + 1] == "(":
        if tokens[start + 3 : start + 4] != [")"] or tokens[start + 4] not in _ENDS_A_VALUE:
            return None
        start += 2
    if tokens[start + 1] not in _ENDS_A_VALUE:
        return None
    return variables.get(tokens[start], _text(tokens[start]))


def _list(tokens: list[str], start: int) -> list[str] | None:
    if tokens[start] != "[":
        return None
    words = []
    for index in range(start + 1, len(tokens) - 1, 2):
        word = _text(tokens[index])
        if word is None or tokens[index + 1] not in (",", "]"):
            return None
        words.append(word)
        if tokens[index + 1] == "]":
            return words
    return None


def _text(token: str) -> str | None:
    """None unless it is a string with nothing put into it."""
    found = re.fullmatch(_TEXT, token)
    if not found or HOLE in token or re.search(r"[$#]\{", token):
        return None
    if "f" in found["prefix"].lower() and "{" in token:
        return None
    return unescaped(found["text"])
