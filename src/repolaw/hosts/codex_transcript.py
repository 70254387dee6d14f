"""A command's exit code, which Codex does not send but writes into its transcript."""

import json
import os
import time
from contextlib import suppress

_LAST_BYTES = 8_000_000
_PAUSES = (0, 0.02, 0.05, 0.1, 0.2)  # it writes in the background, at about the time that it starts the hook


def exit_code(transcript: object, call: object) -> int | None:
    if not isinstance(transcript, str) or not isinstance(call, str) or not os.path.isfile(transcript):
        return None
    for seconds in _PAUSES:
        time.sleep(seconds)
        code = _latest_code(transcript, call)
        if code is not None:
            return code
    return None


def _latest_code(transcript: str, call: str) -> int | None:
    with suppress(OSError), open(transcript, "rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - _LAST_BYTES))
        for line in reversed(file.readlines()):
            if b'"exit_code"' in line and (code := _code_in(line, call)) is not None:
                return code
    return None


def _code_in(line: bytes, call: str) -> int | None:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        payload = json.loads(line)["payload"]
        item = payload.get("item", payload)
        if call in (item.get("id"), item.get("call_id")):
            return int(item["exit_code"])
    return None
