"""What a tool that repolaw does not know may do, going by its arguments and by the verb in its name."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from repolaw.hosts.events import Payload, texts_in

Kinds = tuple[Literal["read", "write", "delete"], ...]

# Keys and names are compared with `_` between their words.
_LIKE_A_PATH_KEY = r"(\w+_)?(paths?|files?|file_?names?)|source|destination|include"
_LIKE_A_COMMAND_KEY = r"(shell_)?(command|cmd|command_line)"
_KINDS_BY_VERB: dict[str, Kinds] = {
    "move|rename_file|rename$": ("write", "delete"),
    "delete|remove|trash|unlink": ("delete",),
    "write|edit|create|replace|insert|append|patch|save|update|format|rename": ("write",),
    "list|tree|stat|info|exists|glob": (),
    "read|get|view|open|cat|show|search|find|grep|fetch|upload|analy[sz]e|lint|check": ("read",),
}
_DEEPEST_ARGUMENT = 3
_PATH_CHARACTERS = 1024


class Guess(NamedTuple):
    """It runs a command, or else has these kinds of effect on each path."""

    command: str | list[str] = ""
    paths: tuple[str, ...] = ()
    kinds: Kinds = ()


def guess(tool: str, arguments: Payload) -> Guess:
    named = list(_named_values(arguments, _DEEPEST_ARGUMENT))
    texts = texts_in([value for key, value in named if re.fullmatch(_LIKE_A_PATH_KEY, key)])
    _, _, without_server = tool.rpartition("__")
    name = _with_underscores(without_server)
    command = _command_among(named)
    if texts and isinstance(command, str) and re.fullmatch(r"\w+", command):  # as in `{command: create, path: a}`
        name = command
    elif command:
        return Guess(command)
    paths = tuple(text.removeprefix("file://") for text in texts if _is_like_a_path(text))
    return Guess(paths=paths, kinds=_kinds(name))


def _kinds(name: str) -> Kinds:
    """With no known verb in its name, it may both read and write."""
    for verb, kinds in _KINDS_BY_VERB.items():
        if re.search(f"(^|_)({verb})(_|$)", name):
            return kinds
    return "read", "write"


def _command_among(named: list[tuple[str, object]]) -> str | list[str]:
    for key, value in named:
        texts = texts_in(value)
        if texts and key == "commands":
            return "\n".join(texts)
        if texts and re.fullmatch(_LIKE_A_COMMAND_KEY, key):
            if not isinstance(value, str):
                return texts
            if arguments := texts_in([inner for name, inner in named if name == "args"]):
                return [*value.split(), *arguments]
            return value
    return ""


def _named_values(value: object, depth: int) -> Iterator[tuple[str, object]]:
    if depth and isinstance(value, dict):
        for key, inner in value.items():
            yield _with_underscores(key), inner
            yield from _named_values(inner, depth - 1)
    elif depth and isinstance(value, list):
        for inner in value:
            yield from _named_values(inner, depth - 1)


def _with_underscores(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", name).lower()


def _is_like_a_path(text: str) -> bool:
    is_address = re.match(r"(?!file:)\w+://", text)
    return "\n" not in text and len(text) < _PATH_CHARACTERS and not is_address
