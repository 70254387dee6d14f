"""Another program's JSON settings, read so that they can be written back as they were."""

import json
import re
from typing import Any, NamedTuple

from repolaw.model.errors import RepolawError
from repolaw.model.values import decode
from repolaw.system.files import write_whole

_HINT = "nothing was changed; fix the file (comments would be lost, so they are refused too) and run this again"


class Settings(NamedTuple):
    values: dict[str, Any]
    indent: str = "  "
    line_end: str = "\n"


def read_settings(path: str) -> Settings:
    """Empty if there is no such file."""
    try:
        with open(path, "rb") as file:
            content = file.read()
        text = decode(content, "strict").strip()
        values = json.loads(text or "{}")
    except FileNotFoundError:
        return Settings({})
    except (ValueError, RecursionError) as error:
        raise RepolawError(f"{path} is not plain JSON: {error}", _HINT) from None
    if not isinstance(values, dict):
        raise wrong_shape(path)
    settings = Settings(values)
    if indent := re.search(r"(?m)^[ \t]+", text):
        settings = settings._replace(indent=indent[0])
    if b"\r\n" in content:
        settings = settings._replace(line_end="\r\n")
    return settings


def wrong_shape(path: str) -> RepolawError:
    return RepolawError(f"{path} does not have the shape of a settings file", _HINT)


def write_settings(path: str, settings: Settings) -> None:
    text = json.dumps(settings.values, indent=settings.indent, ensure_ascii=False) + "\n"
    write_whole(path, text.replace("\n", settings.line_end).encode(errors="backslashreplace"))
