"""This machine's processes. They are only ever read."""

import os
from contextlib import suppress
from typing import NamedTuple

from repolaw.model import limits
from repolaw.model.errors import UndecidedError
from repolaw.system.deadlines import deadline
from repolaw.system.environment import Environment


class Process(NamedTuple):
    parent: int
    user: int
    name: str
    command: str


def running(environment: Environment) -> dict[int, Process]:
    if os.path.exists("/proc/self/stat"):
        return _from_proc()
    return _from_ps(environment)


def _from_proc() -> dict[int, Process]:
    found = {}
    with deadline(limits.LIVE_SECONDS, "listing the processes took too long"):
        for id in filter(str.isdecimal, os.listdir("/proc")):
            with suppress(OSError):  # it has ended meanwhile
                if process := _read_process(id):
                    found[int(id)] = process
    return found


def _read_process(id: str) -> Process | None:
    """None for a zombie."""
    with open(f"/proc/{id}/stat", "rb") as file:
        status = os.fsdecode(file.read())
        user = os.fstat(file.fileno()).st_uid
    _, _, from_name = status.partition("(")
    name, _, rest = from_name.rpartition(") ")
    if not rest or rest.startswith("Z"):
        return None
    with open(f"/proc/{id}/cmdline", "rb") as file:
        command = os.fsdecode(file.read()).replace("\0", " ")
    _, parent, *_ = rest.split()
    return Process(int(parent), user, name, command)


def _from_ps(environment: Environment) -> dict[int, Process]:
    try:
        done = environment.run(("ps", "-axo", "pid=,ppid=,uid=,args="), "/", environment.variables, limits.LIVE_SECONDS)
    except OSError as error:
        raise UndecidedError(f"the processes cannot be listed: {error}") from None
    if done.returncode:
        raise UndecidedError(f"the processes cannot be listed: ps ended with code {done.returncode}")
    found = {}
    for line in os.fsdecode(done.stdout).splitlines():
        columns = line.split(None, 3)
        if len(columns) == 4:
            id, parent, user, command = columns
            program, *_ = command.split()
            found[int(id)] = Process(int(parent), int(user), os.path.basename(program), command)
    return found


def lineage(processes: dict[int, Process], id: int) -> list[int]:
    """A process and its ancestors."""
    found: list[int] = []
    while id in processes and id not in found:
        found.append(id)
        id = processes[id].parent
    return found
