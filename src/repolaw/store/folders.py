"""Where a root's state and cache live, and how a file there is written."""

import os
from _blake2 import blake2b  # what hashlib exports, without the wait for OpenSSL to load
from contextlib import suppress

from repolaw.model.errors import RepolawError


def digest(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()


def _home(variable: str, fallback: str) -> str:
    chosen = os.environ.get(variable, "")
    return os.path.join(chosen if os.path.isabs(chosen) else os.path.expanduser(fallback), "repolaw")


def state_home() -> str:
    return _home("XDG_STATE_HOME", "~/.local/state")


def cache_home() -> str:
    return _home("XDG_CACHE_HOME", "~/.cache")


def state(root: str, *names: str) -> str:
    return os.path.join(state_home(), digest(os.fsencode(root)), *names)


def cache(root: str, *names: str) -> str:
    return os.path.join(cache_home(), digest(os.fsencode(root)), *names)


def write_whole(path: str, data: bytes, *, durable: bool = True, mode: int | None = None) -> None:
    """Replace a file in one step, so that a kill or a full disk leaves the old one whole."""
    path = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(path), f".{os.path.basename(path)}.{os.urandom(6).hex()}.tmp")
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(draft, "wb") as file:
            file.write(data)
            if mode or os.path.exists(path):
                os.chmod(draft, mode or os.stat(path).st_mode)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        with suppress(OSError):
            os.remove(draft)
        raise RepolawError(f"{path} cannot be written: {error.strerror}", "nothing was changed") from None
