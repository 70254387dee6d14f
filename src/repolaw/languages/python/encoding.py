"""The text of a Python file, which may name its own encoding."""

from contextlib import suppress
from io import BytesIO

from repolaw.model.values import decode, encoding_of

_OPENING_BYTES = 400


def source(data: bytes) -> str:
    """The text, in the encoding that its coding line names. A name that Python does not know is ignored."""
    opening = data[:_OPENING_BYTES]
    if b"coding" in opening and encoding_of(data) == "utf-8":
        with suppress(SyntaxError, LookupError, ValueError):
            return decode(data, encoding=_declared_encoding(opening))
    return decode(data)


def _declared_encoding(opening: bytes) -> str:
    from tokenize import detect_encoding

    # `detect_encoding` refuses a line that is not UTF-8, such as an author's name in Latin-1 above the coding line.
    ascii_only = opening.decode("latin-1").encode("ascii", errors="replace")
    encoding, _ = detect_encoding(BytesIO(ascii_only).readline)
    return encoding
