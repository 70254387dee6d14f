"""This machine's processes. They are only ever read."""

import os
import subprocess
from contextlib import suppress
from typing import NamedTuple

from repolaw.model import limits
from repolaw.model.errors import UndecidedError


class Process(NamedTuple):
    parent: int
    user: int
    name: str
    command: str


def listed() -> dict[int, Process]:
    if not os.path.exists("/proc/self/stat"):
        return _from_ps()
    found = {}
    with limits.deadline(limits.LIVE_SECONDS, "listing the processes took too long"):
        for id in filter(str.isdecimal, os.listdir("/proc")):
            with suppress(OSError), open(f"/proc/{id}/stat", "rb") as stat, open(f"/proc/{id}/cmdline", "rb") as line:
                name, _, rest = os.fsdecode(stat.read()).partition("(")[2].rpartition(") ")
                if rest and not rest.startswith("Z"):
                    command = os.fsdecode(line.read()).replace("\0", " ")
                    found[int(id)] = Process(int(rest.split()[1]), os.fstat(stat.fileno()).st_uid, name, command)
    return found


def _from_ps() -> dict[int, Process]:
    try:
        text = subprocess.check_output(("ps", "-axo", "pid=,ppid=,uid=,args="), timeout=limits.LIVE_SECONDS)
    except (OSError, subprocess.SubprocessError) as error:
        raise UndecidedError(f"the processes cannot be listed: {error}") from None
    rows = [row for line in os.fsdecode(text).splitlines() if len(row := line.split(None, 3)) == 4]
    return {
        int(id): Process(int(up), int(user), os.path.basename(line.split()[0]), line) for id, up, user, line in rows
    }


def line_of(processes: dict[int, Process], id: int) -> list[int]:
    """A process and its ancestors."""
    found: list[int] = []
    while id in processes and id not in found:
        found.append(id)
        id = processes[id].parent
    return found
