"""Files that git holds in place of the real content, which a filter fetches or decrypts."""

import re

from repolaw.model.errors import UndecidedError

POINTER_BYTES = 1024
_LFS = rb"version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n(?s:.*)\bsize (\d+)\s*"


def lfs_size(data: bytes) -> int | None:
    """The size of the real content, if this is a Git LFS pointer."""
    if len(data) > POINTER_BYTES or not data.startswith(b"version "):
        return None
    if pointer := re.fullmatch(_LFS, data):
        return int(pointer[1])
    return None


def refuse(data: bytes) -> None:
    """Raise if these bytes are not the file's content."""
    if lfs_size(data) is not None:
        hint = "only a work tree has the content: run `git lfs pull`, then a plain `repolaw check`"
        raise UndecidedError("it is a Git LFS pointer, and not the file's content", hint)
    if data.startswith(b"\0GITCRYPT\0"):
        raise UndecidedError("it is encrypted by git-crypt", "only an unlocked work tree has the content")
    if data.startswith(b"/annex/objects/") and len(data) <= POINTER_BYTES:
        raise UndecidedError("it is a git-annex pointer, and not the file's content", "run `git annex get`")
