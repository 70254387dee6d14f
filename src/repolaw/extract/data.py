"""Other people's YAML, JSON and TOML."""

import json
import re
from contextlib import suppress
from typing import Any

from repolaw.model.errors import GapError, PolicyError, UndecidedError
from repolaw.model.languages import language_of
from repolaw.model.values import decode
from repolaw.repo.snapshots import Snapshot

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'


def _without_comments(text: str) -> str:
    """A string or comment that never closes is kept whole, so that it is scanned once and then refused."""
    text = re.sub(rf"(?s)//[^\n]*|/\*.*?\*/|({_STRING}|/\*.*)", lambda found: found[1] or " ", text)
    return re.sub(rf"({_STRING})|,(?=\s*[}}\]])", lambda found: found[1] or "", text)


def documents(path: str, content: bytes) -> list[Any]:
    """Numbers stay as they are written: `1.10` is not `1.1`."""
    language = language_of(path)
    if language == "markdown":
        front_matter = re.match(r"(?s)---[ \t]*\n(.*?\n)??(---|\.\.\.)[ \t]*(\n|\Z)", decode(content))
        content = ("\n" + (front_matter[1] or "")).encode() if front_matter else b""
    elif language not in ("json", "toml", "yaml"):
        return _of_unknown_format(path, content)
    return _parsed(path, content, language)


def _of_unknown_format(path: str, content: bytes) -> list[Any]:
    """Almost any text is one YAML value, so only a mapping or a list is taken for data."""
    for language in ("yaml", "json", "toml"):
        with suppress(UndecidedError):
            found = _parsed(path, content, language)
            if all(isinstance(document, dict | list) for document in found):
                return found
    raise GapError("it is not YAML, JSON or TOML", "use `text.matches` for this file")


def _parsed(path: str, content: bytes, language: str) -> list[Any]:
    try:
        if language == "json":
            text = _without_comments(decode(content))
            return [json.loads(text, parse_float=str, parse_int=str)] if text.strip() else []
        if language == "toml":
            import tomllib

            return [tomllib.loads(decode(content), parse_float=str)]
        from repolaw.policy import nodes

        return nodes.documents(path, content, foreign=True)
    except PolicyError as error:
        raise UndecidedError(f"line {error.problems[0].place.line}: {error.problems[0].message}") from None
    except (ValueError, RecursionError) as error:
        raise UndecidedError(f"it is not valid {language.upper()}: {error}") from None


def settings(snapshot: Snapshot, path: str) -> dict[str, Any]:
    """A configuration file's top mapping, which is empty if there is no such file."""
    found = documents(path, content) if (content := snapshot.read(path)) else []
    if found and not isinstance(found[0], dict):
        raise UndecidedError("it is not a mapping")
    return found[0] if found else {}
