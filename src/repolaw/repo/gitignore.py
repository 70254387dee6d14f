"""`.gitignore` files, for a root that lies outside git."""

from functools import lru_cache

from pathspec import GitIgnoreSpec

from repolaw.model.errors import RepolawError
from repolaw.model.values import decode


@lru_cache(maxsize=256)
def _spec(file: str, content: bytes) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(decode(content).splitlines())
    except ValueError as error:
        raise RepolawError(f"{file}: {error}", "fix or remove that line") from None


def verdict(file: str, path: str) -> bool | None:
    """Whether this ignore file leaves the path out, takes it back in, or (None) says nothing of it."""
    with open(file, "rb") as opened:
        return _spec(file, opened.read()).check_file(path).include
