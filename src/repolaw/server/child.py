"""One call, in a process of its own that takes on the caller's folder and variables. A crash costs only this answer."""

import marshal
import os
import socket
import threading
import time
from typing import Any, NoReturn

from repolaw.hosts import hook
from repolaw.server import client
from repolaw.store import build
from repolaw.system import detach_input


class _Caller(hook.Caller):
    is_another_process = True

    def __init__(self, connection: socket.socket, call: dict[str, Any]) -> None:
        self.connection = connection
        self.payload: bytes = call["payload"]
        self.process_id = call["process_id"]
        self.seconds_spent = call["seconds_spent"]
        self._sending = threading.Lock()

    def read(self) -> bytes:
        return self.payload

    def send(self, output: str, notice: str) -> None:
        self._sending.acquire()  # for good: no sign of life may follow the reply
        self.connection.sendall(client.REPLY + marshal.dumps((output, notice)))
        self.connection.close()

    def show_signs_of_life(self) -> None:
        """If the client has given up, it is judging the call by itself, and this child must write nothing more."""
        try:
            while True:
                time.sleep(client.SECONDS_BETWEEN_SIGNS)
                with self._sending:
                    self.connection.sendall(client.ALIVE)
        finally:
            os._exit(1)


def answer(root: str, connection: socket.socket) -> NoReturn:
    try:
        detach_input()  # it is the server's lock
        connection.sendall(client.ALIVE)
        is_current = build.is_still_installed()
        with connection.makefile("rb") as stream:
            sent = stream.read()
        if is_current:
            call = marshal.loads(sent)
            if call["identity"] == client.identity(root):
                _judge(connection, call)
        connection.sendall(client.OUTDATED)
    finally:
        os._exit(1)


def _judge(connection: socket.socket, call: dict[str, Any]) -> NoReturn:
    connection.sendall(client.ALIVE)  # fails if the client has stopped waiting
    variables: dict[bytes, bytes] = call["variables"]
    for name in os.environb.keys() - variables.keys():
        del os.environb[name]
    os.environb.update({name: value for name, value in variables.items() if os.environb.get(name) != value})
    os.umask(call["umask"])
    caller = _Caller(connection, call)
    threading.Thread(target=caller.show_signs_of_life, daemon=True).start()
    hook.serve(call["host"], call["folder"], caller)
