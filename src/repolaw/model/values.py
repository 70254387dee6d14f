"""Text, numbers, dates and durations, read the same way everywhere."""

import codecs
import re
import time

from repolaw.model import limits

Value = str | int

PLACEHOLDER = re.compile(r"\$\{(\w+)\}")
MINUTES = {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}
_BOMS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,9}")
_DATE_FORMS = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%d-%b-%Y")


def encoding_of(data: bytes) -> str:
    return next((name for mark, name in _BOMS if data.startswith(mark)), "utf-8")


def decode(data: bytes, errors: str = "replace", encoding: str = "") -> str:
    """Decode by the byte order mark, else as UTF-8, with every line break as `\\n`."""
    text = data.decode(encoding or encoding_of(data), errors)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8000] and encoding_of(data) == "utf-8"


def as_target(path: str) -> str:
    """A file named `?` or `pkg:x` gets `./` before it, or it would be an unknown target or a package."""
    return "./" + path if path == "?" or path.startswith("pkg:") else path


def as_value(value: Value) -> Value:
    """Plain digits are a number wherever they come from, so `"3"` and `3` can never differ."""
    if isinstance(value, int):
        return max(-limits.NUMBER, min(limits.NUMBER, value))
    if len(value) > 11:
        return value
    return int(value) if _INTEGER.fullmatch(value) and abs(int(value)) <= limits.NUMBER else value


def now() -> int:
    """Time is counted in minutes since 1970, which fits clingo's integers."""
    return int(time.time() // 60)


def parse_duration(text: str) -> int | None:
    found = re.fullmatch(r"([0-9]{1,9}) ?([mhdw])", text)
    return int(found[1]) * MINUTES[found[2]] if found else None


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
    show = {"date": show_date, "duration": show_duration}.get(type)
    return show(value) if show and isinstance(value, int) else value


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
