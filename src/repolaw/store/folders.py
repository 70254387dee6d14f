"""Where a root's state and cache live."""

import os

from repolaw.model.values import digest
from repolaw.system.environment import Environment


def state_folder(root: str, environment: Environment) -> str:
    """Holds the instructions, the log and the journals."""
    return os.path.join(environment.state_home, digest(os.fsencode(root)))


def cache_folder(root: str, environment: Environment) -> str:
    return os.path.join(environment.cache_home, digest(os.fsencode(root)))
