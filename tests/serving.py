"""The hook through the real command line, with its server."""

import json
import os
import subprocess
import time
from contextlib import contextmanager

from conftest import BIN

from repolaw.server import control


def call(root, tool, conversation="s", moment="PreToolUse", **arguments):
    fields = {"hook_event_name": moment, "session_id": conversation, "cwd": str(root)}
    return json.dumps(fields | {"tool_name": tool, "tool_input": arguments})


def variables(**more):
    return {name: value for name, value in os.environ.items() if name != "REPOLAW_NO_SERVER"} | more


def hook(root, payload, host="claude", program=(BIN / "repolaw",), **more):
    """The reply as the host reads it."""
    command = [*program, "hook", host]
    done = subprocess.run(command, cwd=root, input=payload, env=variables(**more), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "this is a bug" not in done.stdout
    return done.stdout


def decision(reply):
    return json.loads(reply or "{}").get("hookSpecificOutput", {}).get("permissionDecision", "")


def eventually(is_so, seconds=20):
    end = time.monotonic() + seconds
    while not is_so():
        assert time.monotonic() < end
        time.sleep(0.02)


@contextmanager
def server_for(root):
    """Yields its pid."""
    root = os.path.realpath(root)
    control.start(root)
    try:
        status = control.status(root)
        assert status.answers
        yield status.pid
    finally:
        if os.path.exists(root):
            control.stop(root)
