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


def format_of(path: str) -> str | None:
    language = "markdown" if path.endswith(".mdx") else language_of(path)
    return language if language in ("yaml", "json", "toml", "markdown") else None


def is_template(path: str) -> bool:
    """As `values.yaml.tmpl` is."""
    return re.search(r"(?i)\.(ya?ml|json|toml)\.[^/]*$", path) is not None


def documents(path: str, content: bytes) -> list[Any]:
    """Numbers stay as they are written: `1.10` is not `1.1`."""
    format = format_of(path)
    if format is None:
        return _of_unknown_format(path, content)
    if format != "markdown":
        return _parsed(path, content, format)
    for fence, language in (("---", "yaml"), ("+++", "toml")):
        mark = re.escape(fence)
        if found := re.match(rf"(?s){mark}[ \t]*(\n.*?\n|\n)({mark}|\.\.\.)[ \t]*(\n|\Z)", decode(content)):
            return _parsed(path, found[1].encode(), language)
    return []


def _of_unknown_format(path: str, content: bytes) -> list[Any]:
    """Almost any text is some YAML value, so only mappings whose keys look like names are taken for data."""
    for language in ("json", "yaml", "toml") if re.search(r"\.lock$|\.toml\.", path) else ("json", "yaml"):
        with suppress(UndecidedError):
            found = _parsed(path, content, language)
            if all(map(_is_structured, found)):
                return found
    raise GapError("it is not YAML, JSON or TOML")


def _is_structured(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and (not getattr(value, "flow", False) or all(map(_is_structured, value)))
    return isinstance(value, dict) and not any(re.search(r"[<>=;(]", key) for key in value)


def _parsed(path: str, content: bytes, language: str) -> list[Any]:
    try:
        if language == "json":
            text = _without_comments(decode(content))
            return [json.loads(text, parse_float=str, parse_int=str)] if text.strip() else []
        if language == "toml":
            import tomllib

            return [tomllib.loads(decode(content), parse_float=str)]
        from repolaw.formats import nodes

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
