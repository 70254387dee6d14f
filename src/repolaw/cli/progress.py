"""A progress bar on a terminal, once the work has taken long enough to want one."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from repolaw.model import progress

_SECONDS_BEFORE_SHOWING = 0.8
_SECONDS_BETWEEN_FRAMES = 0.1


@contextmanager
def shown() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    done = threading.Event()
    painter = threading.Thread(target=_paint, args=(done,), daemon=True)
    painter.start()
    try:
        yield
    finally:
        done.set()
        painter.join()


def _paint(done: threading.Event) -> None:
    if done.wait(_SECONDS_BEFORE_SHOWING):
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False) as bar:
        bar.console.show_cursor()  # Ctrl-C ends the process at once, and would leave it hidden
        task = bar.add_task("")
        while not done.wait(_SECONDS_BETWEEN_FRAMES):
            what, completed, total = next(iter(progress.stages), ("Judging", 0, 0))
            bar.tasks[0].total = total or None
            bar.update(task, description=what, completed=completed, refresh=True)
