"""What a request knows of the process that made it. Only the ways in read the process's own."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    import subprocess

Command = tuple[str, ...]


class Environment:
    """A folder and variables, and the child processes started for them. Those end with the `with`."""

    def __init__(self, folder: str, variables: Mapping[str, str], process_id: int, user_id: int) -> None:
        self.folder = folder
        self.variables = variables
        self.process_id = process_id
        self.user_id = user_id
        self._children: dict[tuple[str, Command], subprocess.Popen[bytes]] = {}

    @classmethod
    def of_this_process(cls, folder: str) -> Self:
        return cls(os.path.abspath(folder), dict(os.environ), os.getpid(), os.getuid())

    def another(self) -> Environment:
        """A copy with no child processes, so that those it starts can end before this one's."""
        return Environment(self.folder, self.variables, self.process_id, self.user_id)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._children:
            _, child = self._children.popitem()
            with child:
                child.kill()

    @property
    def home(self) -> str:
        home = self.variables.get("HOME")
        if home is None:
            home = _home_of_user(self.user_id)
        return home.rstrip("/") or "/"

    def expand_user(self, path: str) -> str:
        """A leading `~` or `~name`, as the shell reads it."""
        if path == "~":
            return self.home
        if path.startswith("~/"):
            return self.home.rstrip("/") + path.removeprefix("~")
        return os.path.expanduser(path)  # another user's home comes from the system's list of users

    @property
    def state_home(self) -> str:
        return self._own_folder("XDG_STATE_HOME", "~/.local/state")

    @property
    def cache_home(self) -> str:
        return self._own_folder("XDG_CACHE_HOME", "~/.cache")

    @property
    def temporary_folders(self) -> set[str]:
        """Under their real names, and `/tmp` also under that one."""
        folders = ("/tmp", "/var/tmp", self.variables.get("TMPDIR") or "/tmp")
        return {"/tmp", *map(os.path.realpath, folders)}

    def _own_folder(self, variable: str, usual: str) -> str:
        chosen = self.variables.get(variable, "")
        if not os.path.isabs(chosen):
            chosen = self.expand_user(usual)
        return os.path.join(chosen, "repolaw")

    def server(self, command: Command, folder: str, variables: Mapping[str, str]) -> subprocess.Popen[bytes]:
        """A program that stays up to answer one question after another."""
        if (folder, command) not in self._children:
            self._children[folder, command] = _start(command, folder, variables, takes_input=True)
        return self._children[folder, command]

    def start_ahead(self, command: Command, folder: str, variables: Mapping[str, str]) -> None:
        """For a program that `run` will be asked for, so that it works meanwhile."""
        if (folder, command) not in self._children:
            self._children[folder, command] = _start(command, folder, variables)

    def run(
        self, command: Command, folder: str, variables: Mapping[str, str], seconds: float
    ) -> subprocess.CompletedProcess[bytes]:
        """Raises FileNotFoundError if there is no such program, and TimeoutError if it takes too long."""
        started = self._children.pop((folder, command), None)
        return _finish(started or _start(command, folder, variables), seconds)

    def errors_of_dead_server(self, command: Command, folder: str) -> bytes:
        """What a server that has died wrote to its standard error. The next question starts it again."""
        _, errors = self._children.pop((folder, command)).communicate()
        return errors


def _start(
    command: Command, folder: str, variables: Mapping[str, str], *, takes_input: bool = False
) -> subprocess.Popen[bytes]:
    import subprocess

    pipe = subprocess.PIPE
    stdin = pipe if takes_input else subprocess.DEVNULL
    return subprocess.Popen(command, cwd=folder, env=variables, stdin=stdin, stdout=pipe, stderr=pipe)


def _finish(process: subprocess.Popen[bytes], seconds: float) -> subprocess.CompletedProcess[bytes]:
    import subprocess

    with process:
        try:
            output, errors = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired as error:
            raise TimeoutError(str(error)) from None
        finally:
            process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


def _home_of_user(user_id: int) -> str:
    import pwd

    try:
        return pwd.getpwuid(user_id).pw_dir
    except KeyError:  # a container may run as a user that is on no list
        return "~"
