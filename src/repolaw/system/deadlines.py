"""Limits on time and memory."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from repolaw.model import limits
from repolaw.model.errors import UndecidedError

_SECONDS_BETWEEN_LOOKS = 0.25


@contextmanager
def deadline(seconds: float, reason: str) -> Iterator[None]:
    """Give up with an undecided fact. Only a signal can interrupt `re`, and only in the main thread."""

    def give_up(*_: object) -> None:
        raise UndecidedError(reason)

    try:
        handler = signal.signal(signal.SIGALRM, give_up)
    except ValueError:  # this is not the main thread
        yield
        return
    earlier = signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *earlier)
        signal.signal(signal.SIGALRM, handler)


def watch(seconds: float, give_up: Callable[[str], object], *, spent: float = 0) -> Callable[[], None]:
    """Call `give_up` from another thread once the process has taken too long or too much memory.

    Nothing can interrupt clingo while it grounds, so `give_up` has to end the process. Returns what ends the watch.
    """
    import threading

    ended = threading.Event()
    threading.Thread(target=_keep_watch, args=(seconds, spent, give_up, ended.wait), daemon=True).start()
    return ended.set


def _keep_watch(
    seconds: float, spent: float, give_up: Callable[[str], object], is_ended_within: Callable[[float], bool]
) -> None:
    end = time.monotonic() + seconds - spent
    while (left := end - time.monotonic()) > 0:
        if is_ended_within(min(left, _SECONDS_BETWEEN_LOOKS)):
            return
        if _peak_bytes() > limits.MEMORY_BYTES:
            gigabytes = limits.MEMORY_BYTES // 10**9
            give_up(
                f"it needed over {gigabytes} GB of memory; look for a rule that compares every file with every other"
            )
    give_up(f"it passed its deadline of {seconds:g} seconds")


def supervise(seconds: float, give_up: Callable[[str], object]) -> None:
    """Go on in a child process, while this one waits for it and then ends with its exit code.

    A grammar can crash, or run for minutes without letting another thread in. Only another process can answer then.
    """
    pid = os.fork()
    if not pid:
        return
    try:
        with deadline(seconds, "it passed its deadline inside a parser"):
            _, status = os.waitpid(pid, 0)
    except UndecidedError as error:
        os.kill(pid, signal.SIGKILL)
        give_up(str(error))
    else:
        if os.WIFEXITED(status):
            os._exit(os.WEXITSTATUS(status))
        give_up(f"its process died: {signal.strsignal(os.WTERMSIG(status))}")


def _peak_bytes() -> int:
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    if sys.platform == "darwin":
        return peak
    return peak * 1024
