"""What a tool call or a command would do, before any policy is known. Its paths are absolute."""

from collections.abc import Callable
from typing import NamedTuple

Reader = Callable[[str], bytes | None]
# New content: the bytes, the path that it is copied from, a way to make it from other files, or None if unknown.
Content = bytes | str | Callable[[Reader], bytes] | None


class Effect(NamedTuple):
    kind: str  # a kind of action, or `stage` for `git add`
    target: str
    flags: tuple[str, ...] = ()
    content: Content = None
    only: list[str] | None = None  # the paths below a folder that are meant, if not all
    detail: object = None

    @property
    def source(self) -> str | None:
        """For a write, the file that it is copied or moved from. A patch may change it on the way."""
        return next((each for each in (self.content, self.detail) if isinstance(each, str)), None)


class Committing(NamedTuple):
    message: str | None
    message_file: str | None
    trailers: list[str]
    signs_off: bool
    all: bool
    paths: list[str]


class Pushing(NamedTuple):
    remote: str
    ref: str
    source: str | None
