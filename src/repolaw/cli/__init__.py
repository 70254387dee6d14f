"""Argument parsing and nothing else."""

import gc
import os
import signal
import sys
from typing import NoReturn

from repolaw.hosts import HOSTS
from repolaw.model import limits


def main() -> NoReturn:
    gc.disable()  # nearly everything made here lives to the end, so collecting only costs time
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler cannot interrupt clingo
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:]
    folder, rest = (arguments[1], arguments[2:]) if arguments[:1] == ["-C"] and arguments[1:] else (".", arguments)
    if len(rest) == 2 and rest[0] == "hook" and rest[1] in HOSTS:
        from repolaw.hosts.hook import serve

        serve(rest[1], folder)
    limits.watch(limits.RUN_SECONDS, _give_up)
    try:
        code = _run(folder, rest)
    except OSError:  # not even the message could be written
        os._exit(2)
    if rest[:1] != ["check"]:
        sys.exit(code)
    sys.stderr.flush()
    os._exit(code)  # taking a large repository's facts apart again would take seconds


def _give_up(reason: str) -> NoReturn:
    try:
        os.write(2, f"repolaw gave no verdict: {reason}\n".encode())
    finally:
        os._exit(2)


def _dispatch(folder: str, rest: list[str]) -> None:
    if rest[:1] == ["check"] and os.path.isdir(folder):
        from repolaw.cli import checking

        if (given := checking.plainly(rest[1:])) is not None:
            os.chdir(folder)
            checking.run(**given)
    from repolaw.cli.app import app

    app(prog_name="repolaw")


def _run(folder: str, rest: list[str]) -> int:
    """An expected failure is a message, and a bug is a log file. Both exit 2."""
    from repolaw.model.errors import RepolawError

    try:
        try:
            _dispatch(folder, rest)
        except SystemExit as done:
            sys.stdout.flush()
            # Typer exits 1 when it gives up, and here 1 means forbidden.
            return int(done.code or 0) if type(done) is not SystemExit or not done.code else 2
    except RepolawError as error:
        from repolaw.report.items import safe

        lines = [safe(line.replace("\t", " ")) for line in str(error).split("\n")]
        print(*(line.replace("::", ": :", line.lstrip().startswith("::")) for line in lines), sep="\n", file=sys.stderr)
    except MemoryError:
        _give_up("it ran out of memory")
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # whatever is still buffered cannot be written either
        if not isinstance(error, BrokenPipeError):
            print(f"{error.filename or 'repolaw'}: {error.strerror or error}", file=sys.stderr)
    except BaseException as error:  # ast-grep's panics are not Exceptions
        from repolaw.store.crashes import record

        print(record(error), file=sys.stderr)
    return 2
