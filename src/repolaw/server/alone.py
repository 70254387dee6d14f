"""A hook call that no server has answered: it is judged in this process, which then has a server started."""

import os
import sys
import time
from contextlib import suppress

from repolaw.hosts import hook
from repolaw.model.errors import RepolawError
from repolaw.policy.roots import find_root
from repolaw.server import client


class ThisProcess(hook.Caller):
    is_another_process = False

    def __init__(self, attempt: client.Attempt) -> None:
        self.attempt = attempt
        self.process_id = os.getpid()
        self.seconds_spent = time.monotonic() - attempt.began

    def read(self) -> bytes:
        return self.attempt.payload + sys.stdin.buffer.read()

    def send(self, output: str, notice: str) -> None:
        client.print_reply(output, notice)
        if not self.attempt.root:
            return
        from repolaw.server import control

        with suppress(OSError, RepolawError):  # the hook works without a server, as in a home that cannot be written
            if self.attempt.is_server_unfit:
                control.stop(self.attempt.root)
            control.start(find_root(self.attempt.root))
