"""Which of several installed hooks answers an event. A host may run the user's, the project's and another host's."""

import json
import os
import time
from contextlib import suppress

from repolaw.model.errors import RepolawError
from repolaw.system.files import locked, make_private_folder

_KEPT_SECONDS = 30  # a host waits no longer for one hook before it starts the next

Claims = dict[str, tuple[float, list[str]]]  # for each recent event: when it came, and the hooks and payloads so far


def is_first(folder: str, event: str, hook: str, payload: str = "") -> bool:
    """False if another hook has just met this event. One that meets it again is meeting the next of its kind.

    `payload` is for a hook that the host may find in two files, and start twice: that very payload is met only once.
    """
    path = os.path.join(folder, "claims.json")
    with suppress(OSError, RepolawError):  # judging twice is better than not at all
        make_private_folder(folder)
        with locked(path):
            claims = _recent(path)
            began, hooks = claims.get(event, (0.0, []))
            is_new = event not in claims or (hook in hooks and payload not in hooks)
            if is_new:
                began = time.time()
                hooks = []
            hooks.append(hook)
            if payload:
                hooks.append(payload)
            claims[event] = began, hooks
            with open(path, "w") as file:
                json.dump(claims, file)
        return is_new
    return True


def _recent(path: str) -> Claims:
    with suppress(FileNotFoundError, ValueError, TypeError, AttributeError), open(path, "rb") as file:
        recent: Claims = {}
        for event, (began, hooks) in json.load(file).items():
            if 0 <= time.time() - began < _KEPT_SECONDS:
                recent[event] = began, list(hooks)
        return recent
    return {}
