"""All that depends on the operating system: the environment, processes, files, locks, deadlines and memory."""

import os
import sys

from repolaw.model.errors import RepolawError


def require_supported() -> None:
    """Deadlines, locks and paths here are those of Linux and macOS."""
    if sys.platform.startswith("win"):
        raise RepolawError("Windows is not supported, but repolaw works under WSL.")


def discard_output() -> None:
    """After a write to standard output has failed, what is still buffered would fail again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def detach_input() -> None:
    """Let go of whatever standard input is."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
