"""Runs one command in this process, within its limits, and turns what comes of it into an exit code."""

import gc
import os
import signal
import sys
from typing import NoReturn

from repolaw import system
from repolaw.model import limits
from repolaw.model.errors import RepolawError
from repolaw.server.client import Attempt

_ERROR = 2


def start(folder: str, words: list[str], attempt: Attempt | None) -> NoReturn:
    """`attempt` is a hook call that no server has answered."""
    try:
        system.require_supported()
    except RepolawError as error:
        print(error, file=sys.stderr)
        sys.exit(_ERROR)

    _prepare_process()
    if attempt:  # the hook has its own deadline and its own way to fail, and cannot wait for Typer to load
        from repolaw.hosts.hook import serve
        from repolaw.server.alone import ThisProcess

        _, host, *_ = words
        serve(host, folder, ThisProcess(attempt))
    if words[:1] != ["lsp"]:  # it runs for as long as the editor does, and its workers keep the limits
        _watch_limits()
    try:
        code = _run(folder, words)
    except OSError:  # not even the message could be written
        os._exit(_ERROR)
    if words[:1] == ["check"]:
        sys.stderr.flush()
        os._exit(code)  # taking a large repository's facts apart again would take seconds
    sys.exit(code)


def _prepare_process() -> None:
    gc.disable()  # nearly everything made here lives to the end, so collecting only costs time
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler cannot interrupt clingo
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")


def _watch_limits() -> None:
    from repolaw.system import deadlines

    deadlines.watch(limits.RUN_SECONDS, _give_up)


def _give_up(reason: str) -> NoReturn:
    try:
        os.write(2, f"repolaw gave no verdict: {reason}\n".encode())
    finally:
        os._exit(_ERROR)


def _run(folder: str, words: list[str]) -> int:
    """An expected failure is a message, and a bug is a log file. Both exit 2."""
    try:
        return _exit_code(folder, words)
    except RepolawError as error:
        _print_error(error)
    except MemoryError:
        _give_up("it ran out of memory")
    except OSError as error:
        system.discard_output()
        if not isinstance(error, BrokenPipeError):
            print(f"{error.filename or 'repolaw'}: {error.strerror or error}", file=sys.stderr)
    except BaseException as error:  # ast-grep's panics are not Exceptions
        from repolaw.store import crashes
        from repolaw.system.environment import Environment

        print(crashes.record(error, Environment.of_this_process(os.sep)), file=sys.stderr)
    return _ERROR


def _exit_code(folder: str, words: list[str]) -> int:
    from repolaw.cli.console import Finished

    try:
        _dispatch(folder, words)
    except SystemExit as ending:
        sys.stdout.flush()
        if isinstance(ending, Finished) or not ending.code:
            return int(ending.code or 0)
    return _ERROR  # Typer exits 1 when it gives up, and here 1 means forbidden


def _dispatch(folder: str, words: list[str]) -> None:
    if words[:1] == ["check"] and os.path.isdir(folder):
        from repolaw.cli import checking

        if options := checking.read_usual_options(words[1:]):
            os.chdir(folder)
            checking.run(options)
    from repolaw.cli.app import app

    app(prog_name="repolaw")


def _print_error(error: RepolawError) -> None:
    from repolaw.report.items import inert

    sys.stderr.write(inert(str(error)))
