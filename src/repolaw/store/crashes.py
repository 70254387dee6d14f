"""Where a bug's traceback goes, so that the user gets a sentence."""

import os
import traceback

from repolaw.model.errors import RepolawError
from repolaw.store import folders


def record(error: BaseException) -> str:
    said = f"repolaw failed, and gave no verdict: {type(error).__name__}: {str(error)[:300]!r}"
    path = os.path.join(folders.state_home(), "crash.log")
    try:
        folders.write_whole(path, "".join(traceback.format_exception(error)).encode(errors="replace"))
    except RepolawError:
        return said
    return f"{said}\n  help: this is a bug; {path} has the details"
