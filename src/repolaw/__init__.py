"""A policy checker for repositories and the coding agents that work in them."""

from repolaw.model.public_errors import PolicyError, RepolawError

# A hook call that the server answers loads this file too, and importing `typing` would slow it by a fifth.
TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from collections.abc import Callable
    from typing import Any

    from repolaw.api.repository import Repository

__version__ = "0.2.0"
__all__ = ["PolicyError", "RepolawError", "load", "register_channel"]


def load(root: "str | os.PathLike[str]" = ".", *, cache: bool = True) -> "Repository":
    """Open the policy in the nearest `.repolaw/` at or above `root`."""
    from repolaw.api.repository import Repository

    return Repository.open(root, cache=cache)


def register_channel(name: str, channel: "Callable[[Any], object]") -> None:
    """Have `consult(deliver=True)` call `channel` with each action that names this channel."""
    from repolaw.session.deliveries import CHANNELS

    CHANNELS[name] = channel
