"""Starts, finds and stops a root's server. It runs for as long as it holds the lock on the file that has its pid."""

import os
import signal
import sys
import time
from contextlib import suppress
from typing import NamedTuple

from repolaw.model import limits
from repolaw.server import client
from repolaw.server.client import socket_path
from repolaw.system.files import make_private_folder, try_lock

_SECONDS_TO_START = 10
_SECONDS_BETWEEN_LOOKS = 0.01


class Status(NamedTuple):
    pid: int | None = None
    socket: str | None = None
    answers: bool = False


def lock_path(root: str) -> str:
    return os.path.join(*client.address(root)) + ".pid"


def start(root: str) -> None:
    """Unless one is running. The lock is taken here and handed on, so that many callers at once start one."""
    folder, _ = client.address(root)
    make_private_folder(folder)
    os.chmod(folder, 0o700)
    client.require_private(folder)
    with open(lock_path(root), "a") as lock:
        if not try_lock(lock):
            return
        lock.truncate(0)
        import subprocess

        server = subprocess.Popen(
            [sys.executable, "-m", "repolaw.server", root],
            cwd="/",
            stdin=lock,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        lock.write(f"{server.pid}\n")


def stop(root: str) -> int | None:
    """The pid of the server that was stopped. It has nothing to save, and its children finish their calls."""
    pid = _pid(root)
    if pid is None:
        return None
    with suppress(FileNotFoundError):
        os.remove(socket_path(root))
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)
    end = time.monotonic() + limits.SERVER_SILENCE_SECONDS
    while _pid(root) == pid and time.monotonic() < end:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    return pid


def status(root: str) -> Status:
    """A server that is still starting is waited for."""
    end = time.monotonic() + _SECONDS_TO_START
    while pid := _pid(root):
        try:
            return Status(pid, socket_path(root), _answers(root))
        except OSError:
            if time.monotonic() > end:
                return Status(pid, socket_path(root))
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    return Status()


def _answers(root: str) -> bool:
    connection = client.connect(root, limits.SERVER_SILENCE_SECONDS)
    try:
        return connection.recv(1) == client.ALIVE
    except TimeoutError:
        return False
    finally:
        connection.close()


def _pid(root: str) -> int | None:
    """The lock is taken a moment before the pid is written."""
    end = time.monotonic() + limits.SERVER_SILENCE_SECONDS
    while time.monotonic() < end:
        try:
            with open(lock_path(root)) as lock:
                if try_lock(lock):
                    return None
                with suppress(ValueError):
                    return int(lock.read())
        except (FileNotFoundError, NotADirectoryError):
            return None
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    return None
