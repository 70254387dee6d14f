"""The server's own process. It answers nothing itself: it holds what is slow to load, and forks for each call.

What it holds is checked by each child before use, as the cache on the disk would be, so no answer can be stale.
"""

import gc
import os
import select
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from repolaw.model import limits
from repolaw.model.rules import FOLDER
from repolaw.server import client, control
from repolaw.store import build

_SECONDS_BETWEEN_LOOKS = 1.0
_SECONDS_TO_SETTLE = 0.05  # how soon it looks again while a child is at work
_WAITING_CALLS = 512


def main(root: str) -> None:
    """Standard input is the lock, which `control.start` has taken."""
    gc.disable()
    build.name()  # before any more of repolaw is loaded
    lock = control.lock_path(root)
    path = client.socket_path(root)
    try:
        with _bind(path) as listener:  # first, as a sandbox may forbid it
            from repolaw.server.warming import Warmth

            warmth = Warmth(root)
            warmth.refresh()
            listener.listen(_WAITING_CALLS)
            _Server(root, path, listener, warmth.refresh).run()
    finally:
        if _is_the_lock(lock):
            with suppress(OSError):
                os.remove(path)
                os.remove(lock)


def _bind(path: str) -> socket.socket:
    folder, name = os.path.split(path)
    client.require_private(folder)
    with suppress(FileNotFoundError):
        os.remove(path)
    listener = socket.socket(socket.AF_UNIX)
    os.chdir(folder)
    listener.bind(name)
    os.chmod(name, 0o600)
    os.chdir("/")
    return listener


def _is_the_lock(path: str) -> bool:
    """If the state folder was emptied, another server may have the name by now."""
    with suppress(OSError):
        return os.path.samestat(os.fstat(0), os.stat(path))
    return False


class _Server:
    def __init__(self, root: str, path: str, listener: socket.socket, refresh: Callable[[], None]) -> None:
        self.root = root
        self.path = path
        self.listener = listener
        self.refresh = refresh
        self.children: set[int] = set()
        self.last_call = time.time()  # the wall clock also runs while a laptop sleeps

    def run(self) -> None:
        while self._is_wanted():
            wait = _SECONDS_BETWEEN_LOOKS
            if self.children:
                wait = _SECONDS_TO_SETTLE
            is_called, _, _ = select.select([self.listener], [], [], wait)
            self.children = {pid for pid in self.children if os.waitpid(pid, os.WNOHANG) == (0, 0)}
            if is_called:
                self._fork()
            elif not self.children:
                self.refresh()

    def _is_wanted(self) -> bool:
        if time.time() > self.last_call + limits.SERVER_IDLE_SECONDS:
            return False
        if not os.path.isdir(os.path.join(self.root, FOLDER)) or not os.path.exists(self.path):
            return False
        return client.socket_path(self.root) == self.path and _is_the_lock(control.lock_path(self.root))

    def _fork(self) -> None:
        from repolaw.server import child

        self.last_call = time.time()
        connection, _ = self.listener.accept()
        with connection:
            if pid := os.fork():
                self.children.add(pid)
                return
            self.listener.close()
            child.answer(self.root, connection)
