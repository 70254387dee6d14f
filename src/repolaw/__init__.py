"""A policy checker for repositories and the coding agents that work in them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from repolaw.model.errors import PolicyError, RepolawError

if TYPE_CHECKING:
    import os

    from repolaw.api.repository import Repository

__version__ = "0.1.0"
__all__ = ["PolicyError", "RepolawError", "load"]


def load(root: str | os.PathLike[str] = ".", *, cache: bool = True) -> Repository:
    """Open the policy in the nearest `.repolaw/` at or above `root`."""
    from repolaw.api.repository import Repository

    return Repository.open(root, cache=cache)
