"""Other people's YAML, JSON, TOML and XML."""

import json
import re
from contextlib import suppress
from typing import Any, Literal

from repolaw.model.errors import GapError, PolicyError, UndecidedError
from repolaw.model.values import HOLDS_NUL_BYTES, decode, is_binary
from repolaw.repo.snapshots import Snapshot

Format = Literal["yaml", "json", "toml", "xml", "markdown"]

_FORMAT_BY_ENDING: dict[str, Format] = {
    ".yaml": "yaml",
    ".yml": "yaml",
    ".json": "json",
    ".jsonc": "json",
    ".toml": "toml",
    **dict.fromkeys((".xml", ".xsd", ".xsl", ".plist", ".resx", ".nuspec", ".xaml"), "xml"),
    **dict.fromkeys((".csproj", ".fsproj", ".vbproj", ".props", ".targets"), "xml"),
    ".md": "markdown",
    **dict.fromkeys((".markdown", ".mdx", ".mdc", ".mdoc", ".qmd", ".Rmd"), "markdown"),
}
_FORMAT_BY_FENCE: dict[str, Format] = {"---": "yaml", "+++": "toml"}

_TEMPLATE_NAME = r"(?i)\.(ya?ml|json|toml|xml)\.[^/]*$"
_NAME_OF_POSSIBLE_TOML = r"\.lock$|\.toml\."
_CODE_PUNCTUATION = r"[<>=;(]"

# A string or comment that never closes is kept whole, so that it is scanned once and then refused.
_JSON_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_JSON_COMMENT = rf"(?s)//[^\n]*|/\*.*?\*/|(?P<kept>{_JSON_STRING}|/\*.*)"
_JSON_TRAILING_COMMA = rf"(?P<kept>{_JSON_STRING})|,(?=\s*[}}\]])"


def format_of(path: str) -> Format | None:
    if path.rpartition("/")[2] == "Pipfile":
        return "toml"
    _, dot, ending = path.rpartition(".")
    return _FORMAT_BY_ENDING.get(dot + ending)


def is_template(path: str) -> bool:
    """As `values.yaml.tmpl` is."""
    return re.search(_TEMPLATE_NAME, path) is not None


def documents(path: str, content: bytes) -> list[Any]:
    """Numbers stay as they are written: `1.10` is not `1.1`."""
    format = format_of(path)
    if format is None:
        return _parse_unknown_format(path, content)
    if format == "markdown":
        return _front_matter(path, content)
    return _parse(path, content, format)


def settings(snapshot: Snapshot, path: str) -> dict[str, Any]:
    """A configuration file's top mapping, which is empty if there is no such file."""
    content = snapshot.read(path)
    if not content:
        return {}
    found = documents(path, content)
    if not found:
        return {}
    top = found[0]
    if not isinstance(top, dict):
        raise UndecidedError("it is not a mapping")
    return top


def _front_matter(path: str, content: bytes) -> list[Any]:
    text = decode(content)
    for fence, format in _FORMAT_BY_FENCE.items():
        mark = re.escape(fence)
        fenced_block = rf"(?s){mark}[ \t]*(?P<body>\n.*?\n|\n)({mark}|\.\.\.)[ \t]*(\n|\Z)"
        if block := re.match(fenced_block, text):
            return _parse(path, block["body"].encode(), format)
        if re.match(rf"{mark}[ \t]*\n[\w-]+ ?[:=]", text):
            raise UndecidedError(f"its front matter has no closing `{fence}`")
    if is_binary(content):
        raise UndecidedError(f"it {HOLDS_NUL_BYTES}", "save it as UTF-8")
    return []


def _parse_unknown_format(path: str, content: bytes) -> list[Any]:
    if decode(content[:200]).lstrip().startswith("<") and not path.endswith((".html", ".htm")):
        with suppress(UndecidedError):
            return _parse(path, content, "xml")
    formats: list[Format] = ["json", "yaml"]
    if re.search(_NAME_OF_POSSIBLE_TOML, path):
        formats.append("toml")
    for format in formats:
        try:
            found = _parse(path, content, format)
        except UndecidedError:
            continue
        if all(map(_is_structured, found)):
            return found
    raise GapError("it is not YAML, JSON, TOML or XML")


def _is_structured(value: object) -> bool:
    """Almost any text is some YAML value, so only lists, and mappings whose keys look like names, count as data."""
    if isinstance(value, dict):
        return not any(re.search(_CODE_PUNCTUATION, key) for key in value)
    if not isinstance(value, list) or not value:
        return False
    if getattr(value, "flow", False):  # YAML reads any text between brackets as a list
        return all(map(_is_structured, value))
    return True


def _parse(path: str, content: bytes, format: Format) -> list[Any]:
    try:
        if format == "json":
            return _parse_json(decode(content))
        if format == "xml":
            from repolaw.formats import xml

            return xml.documents(content)
        if format == "toml":
            import tomllib

            return [tomllib.loads(decode(content), parse_float=str)]
        from repolaw.formats import nodes

        return nodes.documents(path, content, foreign=True)
    except PolicyError as error:
        problem = error.problems[0]
        raise UndecidedError(f"line {problem.place.line}: {problem.message}") from None
    except (ValueError, RecursionError) as error:
        raise UndecidedError(f"it is not valid {format.upper()}: {error}") from None


def _parse_json(text: str) -> list[Any]:
    """Comments and trailing commas are allowed, as they are in tsconfig.json."""
    text = re.sub(_JSON_COMMENT, lambda found: found["kept"] or " ", text)
    text = re.sub(_JSON_TRAILING_COMMA, lambda found: found["kept"] or "", text)
    if not text.strip():
        return []
    return [json.loads(text, parse_float=str, parse_int=str)]
