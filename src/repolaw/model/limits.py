"""The limits of `docs/limits.md`. Past one, the answer is a refusal or an undecided fact, never a pass."""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from repolaw.model.errors import UndecidedError

FILE_BYTES = 16_000_000
SYNTAX_TREE_BYTES = 2_000_000
MATCHES_PER_FILE = 2_000
NESTING = 60
YAML_NODES = 1_000_000
ALTERNATIVES = 1_000
CONDITIONS_PER_RULE = 1_000
NUMBER = 1_000_000_000  # clingo's integers have 32 bits; two of these can still be added
COMMAND_CHARACTERS = 1_000_000
COMMANDS_PER_LINE = 2_000
FILES_PER_FOLDER = 20_000
REGEX_SECONDS = 2.0
LIVE_SECONDS = 3.0
GIT_SECONDS = 120.0
HOOK_SECONDS = 20.0
RUN_SECONDS = 900.0
MEMORY_BYTES = 4_000_000_000


@contextmanager
def deadline(seconds: float, reason: str) -> Iterator[None]:
    """Give up with an undecided fact. Only a signal can interrupt `re`, and only in the main thread."""

    def give_up(*_: object) -> None:
        raise UndecidedError(reason)

    try:
        handler = signal.signal(signal.SIGALRM, give_up)
    except (ValueError, AttributeError):
        yield
        return
    earlier = signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *earlier)
        signal.signal(signal.SIGALRM, handler)


def watch(seconds: float, give_up: Callable[[str], object]) -> None:
    """Call `give_up` from another thread once the process has taken too long or too much memory.

    Nothing can interrupt clingo while it grounds, so `give_up` has to end the process.
    """
    import resource
    import threading

    def keep_watch() -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(left, 0.25))
            used = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
            if used > MEMORY_BYTES:
                give_up(
                    f"it needed over {MEMORY_BYTES // 10**9} GB of memory; a rule may join every file with every other"
                )
        give_up(f"it passed its deadline of {seconds:g} seconds")

    threading.Thread(target=keep_watch, daemon=True).start()
