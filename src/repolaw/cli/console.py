"""What every command needs of its surroundings. It does not import Typer."""

import os
import sys
from typing import NoReturn

from repolaw.api.repository import Repository, open_at_base
from repolaw.model.errors import NoPolicyError, RepolawError, suggest


class Finished(SystemExit):
    """A command has given its answer."""


def one_of(option: str, value: str, *choices: str) -> str:
    if value not in choices:
        raise RepolawError(f"{option} cannot take `{value}`", suggest(value, choices))
    return value


def wants_json(format: str) -> bool:
    return one_of("--format", format, "text", "json") == "json"


def repository(cache: bool = True, base: str | None = None) -> Repository:
    try:
        found = Repository.open(os.getcwd(), cache=cache)
        return found.at_base(base) if base else found
    except NoPolicyError:
        if base and (deleted := open_at_base(os.getcwd(), base, cache)):
            return deleted
        raise


def colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def read(path: str, option: str) -> bytes:
    try:
        if path == "-":
            return sys.stdin.buffer.read()
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise RepolawError(f"{path}, given to {option}, cannot be read: {error.strerror}") from None


def finish(text: str, code: int = 0) -> NoReturn:
    """Typer would turn a failed write into exit code 1, which means forbidden."""
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if not isinstance(error, BrokenPipeError):
            raise RepolawError(f"the report cannot be written: {error.strerror}") from None
    raise Finished(code)
