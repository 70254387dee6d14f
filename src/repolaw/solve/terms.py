"""Values to ASP terms and back. Every name crosses here, so none can alter the program.

A string's quotes, backslashes and control characters are percent-escaped, as are bytes that are not UTF-8.
"""

import json
import re
from typing import Any

from repolaw.model.values import Value, as_value

UNKNOWN = "unknown"
_UNSAFE = '["\\\\%\x00-\x1f\x7f\ud800-\udfff]'
_ESCAPED = re.compile(r"%(u[0-9A-F]{4}|[0-9A-F]{2})")
_BRACKETS = str.maketrans("() ", "[],")


def _escape(found: re.Match[str]) -> str:
    return f"%{code:02X}" if (code := ord(found[0])) < 256 else f"%u{code:04X}"


def escaped(text: str) -> str:
    if text.isprintable() and '"' not in text and "%" not in text and "\\" not in text:
        return text
    return re.sub(_UNSAFE, _escape, text)


def quote(text: str) -> str:
    return f'"{escaped(text)}"'


def term(value: Value) -> str:
    value = as_value(value)
    return str(value) if isinstance(value, int) else quote(value)


def group(items: list[str] | tuple[str, ...]) -> str:
    return f"({', '.join(items)}{',' * (len(items) == 1)})"


def decode(text: str) -> list[Any]:
    """Terms as clingo prints them, to lists: `f(a,(1,"b"))` is `["f", "a", [1, "b"]]`, and `unknown` is None.

    Going through text is several times faster than walking clingo's symbols from Python.
    """
    pieces = text.split('"')
    shape = re.sub(r"([a-z]\w*)(\(?)", _name, "\0".join(pieces[::2])).replace(",)", ")")
    pieces[::2] = shape.translate(_BRACKETS).split("\0")
    if "%" in text:
        pieces[1::2] = [_ESCAPED.sub(lambda found: "\\u" + found[1].lstrip("u").zfill(4), p) for p in pieces[1::2]]
    return json.loads("[" + '"'.join(pieces) + "]")  # type: ignore[no-any-return]


def _name(found: re.Match[str]) -> str:
    return f'("{found[1]}",' if found[2] else "null" if found[1] == UNKNOWN else f'"{found[1]}"'
