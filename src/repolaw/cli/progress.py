"""A progress bar on a terminal, once the work has taken long enough to want one."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from repolaw.model import progress

_PATIENCE = 0.8


def _show(done: threading.Event) -> None:
    if done.wait(_PATIENCE):
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False) as bar:
        bar.console.show_cursor()  # Ctrl-C ends the process at once, and would leave it hidden
        task = bar.add_task("")
        while not done.wait(0.1):
            what, completed, total = (*progress.stages[:1], ("Judging", 0, 0))[0]
            bar.tasks[0].total = total or None
            bar.update(task, description=what, completed=completed, refresh=True)


@contextmanager
def shown() -> Iterator[None]:
    done = threading.Event()
    watcher = threading.Thread(target=_show, args=(done,), daemon=True)
    if sys.stderr.isatty():
        watcher.start()
    try:
        yield
    finally:
        done.set()
        if watcher.ident:
            watcher.join()
