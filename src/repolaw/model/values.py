"""Text, numbers, dates and durations, read the same way everywhere."""

import codecs
import hashlib
import operator
import re
import time
from collections.abc import Iterable, Mapping, Sequence

from repolaw.model import limits

Value = str | int

PLACEHOLDER = re.compile(r"\$\{(\w+)\}")
MINUTES = {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}
SIGNS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
MIRRORED_SIGNS = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_BOMS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,9}")
_DATE_FORMS = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%d-%b-%Y")
HOLDS_NUL_BYTES = "holds NUL bytes, as UTF-16 without a byte order mark does"
REGEX_ERRORS = (re.error, OverflowError, RecursionError)  # what compiling a regular expression may raise


def encoding_of(data: bytes) -> str:
    return next((name for mark, name in _BOMS if data.startswith(mark)), "utf-8")


def decode(data: bytes, errors: str = "replace", encoding: str = "") -> str:
    """Decode by the byte order mark, else as UTF-8, with every line break as `\\n`."""
    text = data.decode(encoding or encoding_of(data), errors)
    if "\r" in text:
        return text.replace("\r\n", "\n").replace("\r", "\n")
    return text


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8000] and encoding_of(data) == "utf-8"


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=12).hexdigest()


def as_value(value: Value) -> Value:
    """Plain digits are a number wherever they come from, so `"3"` and `3` can never differ."""
    if isinstance(value, int):
        return max(-limits.NUMBER, min(limits.NUMBER, value))
    if _INTEGER.fullmatch(value) and abs(int(value)) <= limits.NUMBER:
        return int(value)
    return value


def now() -> int:
    """Time is counted in minutes since 1970, which fits clingo's integers."""
    return int(time.time() // 60)


def parse_duration(text: str) -> int | None:
    if found := re.fullmatch(r"([0-9]{1,9}) ?([mhdw])", text):
        return int(found[1]) * MINUTES[found[2]]
    return None


def parse_date(text: str) -> int | None:
    """Read a date in any spelling that cannot be mistaken; `01/02/2027` can."""
    from datetime import UTC, datetime

    for form in ("", *_DATE_FORMS):
        try:
            moment = datetime.strptime(text, form) if form else datetime.fromisoformat(text)
            return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() // 60)
        except ValueError:
            continue
    return None


def show_date(minutes: int, form: str = "%Y-%m-%d") -> str:
    return time.strftime(form, time.gmtime(minutes * 60))


def show_duration(minutes: int) -> str:
    unit = next((unit for unit in "dh" if abs(minutes) >= MINUTES[unit]), "m")
    return f"{minutes // MINUTES[unit]}{unit}"


def shown(value: object, type: str) -> object:
    """Dates and durations are minutes inside, and words outside."""
    if isinstance(value, int) and type == "date":
        return show_date(value)
    if isinstance(value, int) and type == "duration":
        return show_duration(value)
    return value


def fill_placeholders(text: str, values: Mapping[str, object]) -> str:
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], "?")), text)


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number} {noun}s"


def first_few(names: Sequence[str], most: int) -> str:
    """`a, b and 3 more`."""
    listed = ", ".join(names[:most])
    if len(names) > most:
        return f"{listed} and {len(names) - most} more"
    return listed


def either(names: Iterable[str]) -> str:
    """`a, b or c`."""
    *others, last = names
    if not others:
        return last
    return f"{', '.join(others)} or {last}"
