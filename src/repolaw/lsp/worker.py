"""A process that judges for the language server. A rule that never ends, or a crash, then costs one answer."""

import asyncio
import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import IO, Any, NoReturn, TypeVar

from repolaw.lsp.judge import Judge
from repolaw.model import limits
from repolaw.model.errors import RepolawError
from repolaw.store import crashes
from repolaw.system import deadlines
from repolaw.system.environment import Environment

Answer = TypeVar("Answer")

_SECONDS_OF_GRACE = 1.0


class Worker:
    """The server's end. The process starts with the first question, and again after it has died."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = asyncio.Lock()

    async def ask(self, method: Callable[..., Answer], *arguments: object) -> Answer:
        """Call a method of the root's `Judge`. Raises RepolawError if there is no answer."""
        answer: Answer
        async with self._turn:
            exchange = asyncio.to_thread(_exchange, self._running(), (method.__name__, arguments))
            try:
                answer, failure = await asyncio.wait_for(exchange, limits.EDITOR_SECONDS + _SECONDS_OF_GRACE)
            except TimeoutError:  # inside a parser, the worker cannot keep its own deadline
                failure = f"it passed its deadline of {limits.EDITOR_SECONDS:g} seconds"
            except asyncio.CancelledError:  # its answer would be taken for that of the next question
                self.stop()
                raise
            if failure:
                self.stop()
                raise RepolawError(failure)
        return answer

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
        self._process = None

    def _running(self) -> subprocess.Popen[bytes]:
        if self._process is None or self._process.poll() is not None:
            command = (sys.executable, "-m", __name__, self.root)
            self._process = subprocess.Popen(command, cwd=os.sep, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        return self._process


def _exchange(process: subprocess.Popen[bytes], question: object) -> Any:
    assert process.stdin is not None
    assert process.stdout is not None
    try:
        _send(process.stdin, question)
        return pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        return None, "repolaw's process for this repository has died; it starts again at the next edit"


def main(root: str) -> None:
    """The worker's end. It lives until its input ends, as that does with the server."""
    try:
        _answer_all(root)
    except (EOFError, BrokenPipeError, KeyboardInterrupt):
        os._exit(0)
    except RepolawError as error:
        _give_up(str(error))
    except BaseException as error:  # ast-grep's panics are not Exceptions
        _give_up(crashes.record(error, Environment.of_this_process(root)))


def _answer_all(root: str) -> None:
    gc.disable()  # it is done between answers
    judge = Judge(root)
    while True:
        name, arguments = pickle.load(sys.stdin.buffer)
        end_watch = deadlines.watch(limits.EDITOR_SECONDS, _give_up)
        answer = getattr(judge, name)(*arguments)
        end_watch()
        _send(sys.stdout.buffer, (answer, ""))
        judge.rest()
        gc.collect()


def _give_up(reason: str) -> NoReturn:
    try:
        _send(sys.stdout.buffer, (None, reason))
    finally:
        os._exit(1)


def _send(stream: IO[bytes], message: object) -> None:
    pickle.dump(message, stream)
    stream.flush()


if __name__ == "__main__":
    main(sys.argv[1])
