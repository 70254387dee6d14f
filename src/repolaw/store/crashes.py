"""Where a bug's traceback goes, so that the user gets a sentence."""

import os
import traceback

from repolaw.model.errors import RepolawError
from repolaw.system.environment import Environment
from repolaw.system.files import write_whole


def record(error: BaseException, environment: Environment) -> str:
    """Returns what to tell the user."""
    message = f"repolaw failed, and gave no verdict: {type(error).__name__}: {str(error)[:300]!r}"
    path = os.path.join(environment.state_home, "crash.log")
    try:
        write_whole(path, "".join(traceback.format_exception(error)).encode(errors="replace"))
    except RepolawError:
        return message
    return f"{message}\n  help: this is a bug; {path} has the details"
