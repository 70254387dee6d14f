"""Hands a hook call to the server. Starting Python takes most of a call's time, so this uses built-in modules alone.

The client sends one marshalled call and closes its side. The child that takes it sends `ALIVE` now and then, and ends
with `REPLY` and the marshalled output, or with `OUTDATED`.
"""

import _socket
import marshal
import os
import select
import stat
import sys
import time

from repolaw.model import limits

ALIVE = b"."
REPLY = b"="
OUTDATED = b"!"
SECONDS_BETWEEN_SIGNS = 0.1

_CHUNK_BYTES = 1 << 16
_MARSHAL_VERSION = 2  # every Python reads it


class Attempt:
    """A call that the server did not answer, with what the hook needs to judge it by itself."""

    def __init__(self) -> None:
        self.began = time.monotonic()
        self.root = ""  # where a server should be started, if anywhere
        self.payload = b""  # as much of standard input as has been read
        self.is_server_unfit = False  # it is there, and hangs or is of another build


def hand_over(host: str, folder: str) -> Attempt:
    """If the server answers, this prints its reply and ends the process."""
    attempt = Attempt()
    if os.environ.get("REPOLAW_NO_SERVER", "") not in ("", "0"):
        return attempt
    try:
        seconds = float(os.environ.get("REPOLAW_HOOK_SECONDS", limits.HOOK_SECONDS))
        folder = os.path.abspath(folder)
        if not _read_payload(attempt, seconds):
            return attempt
        roots = _roots_above(folder) or _roots_above(_agents_folder(attempt.payload))
        if not roots:
            return attempt
        attempt.root = _likeliest(roots)
        connection = connect(attempt.root, min(limits.SERVER_SILENCE_SECONDS, seconds / 4))
        try:
            reply = _ask(connection, attempt, _call(host, folder, attempt), seconds)
            output, notice = marshal.loads(reply)
        finally:
            connection.close()  # a child that is still at work ends when it finds this closed
        print_reply(output, notice)
        os._exit(0)
    except (OSError, ValueError, EOFError, OverflowError):
        pass
    return attempt


def print_reply(output: str, notice: str) -> None:
    """Exit 0 with JSON is the one refusal that every host honours, and exit 2 the next best."""
    try:  # noqa: SIM105  # contextlib is slow to import
        _write(2, notice)
    except OSError:
        pass
    try:
        _write(1, output)
    except OSError:
        os._exit(2)


def _write(descriptor: int, text: str) -> None:
    left = text.encode(errors="backslashreplace")
    while left:
        left = left[os.write(descriptor, left) :]


def _agents_folder(payload: bytes) -> str:
    """For a host that runs its hooks elsewhere. A guess will do, as any server can judge a call for any root."""
    _, _, rest = payload.partition(b'"cwd"')
    _, _, rest = rest.partition(b'"')
    folder, _, _ = rest.partition(b'"')
    return os.fsdecode(folder) or "/"


def _roots_above(folder: str) -> list[str]:
    """The nearest first. It may be a team's folder, and whether an outer policy includes it is too slow to ask here."""
    folder = os.path.realpath(folder)
    roots = []
    while True:
        if os.path.isdir(f"{folder}/.repolaw"):
            roots.append(folder)
        if folder == "/" or (roots and os.path.exists(f"{folder}/.git")):
            return roots
        folder = os.path.dirname(folder)


def _likeliest(roots: list[str]) -> str:
    """The nearest that has a server, or else the nearest."""
    if len(roots) > 1:
        for root in roots:
            if os.path.exists(socket_path(root)):
                return root
    return roots[0]


def socket_path(root: str) -> str:
    return os.path.join(*address(root)) + ".sock"


def address(root: str) -> tuple[str, str]:
    """The folder of every server's socket, and this root's name there. A root that is made anew has another."""
    state_home = os.environ.get("XDG_STATE_HOME", "")
    if not os.path.isabs(state_home):
        state_home = os.path.expanduser("~/.local/state")
    status = os.stat(root)
    return f"{state_home}/repolaw/servers", f"{status.st_dev:x}-{status.st_ino:x}"


def require_private(folder: str) -> None:
    """Whoever can enter it can answer for the server, and read each call's variables."""
    status = os.lstat(folder)
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise PermissionError(f"{folder} can be entered by other users")


def connect(root: str, patience: float) -> _socket.socket:
    """From inside the folder, as a socket's whole path may have only about a hundred bytes."""
    folder, name = address(root)
    require_private(folder)
    connection = _socket.socket(_socket.AF_UNIX)
    connection.settimeout(patience)
    here = os.getcwd()
    os.chdir(folder)
    try:
        connection.connect(f"{name}.sock")
    except OSError:
        connection.close()
        raise
    finally:
        os.chdir(here)
    return connection


def identity(root: str) -> tuple[str, ...]:
    """What a client and its server must have in common, beside the content of repolaw's files."""
    return root, __file__, sys.prefix, sys.version, sys.getfilesystemencoding()


def _read_payload(attempt: Attempt, seconds: float) -> bool:
    """False if the host has not sent it all by the deadline."""
    chunks = []
    try:
        while _has_input_by(attempt.began + seconds):
            chunks.append(os.read(0, _CHUNK_BYTES))
            if not chunks[-1]:
                return True
        return False
    finally:
        attempt.payload = b"".join(chunks)


def _has_input_by(deadline: float) -> bool:
    readable, _, _ = select.select([0], [], [], max(deadline - time.monotonic(), 0))
    return bool(readable)


def _call(host: str, folder: str, attempt: Attempt) -> bytes:
    umask = os.umask(0o077)
    os.umask(umask)
    call = {
        "identity": identity(attempt.root),
        "host": host,
        "folder": folder,
        "variables": dict(os.environb),
        "umask": umask,
        "process_id": os.getpid(),
        "seconds_spent": time.monotonic() - attempt.began,
        "payload": attempt.payload,
    }
    return marshal.dumps(call, _MARSHAL_VERSION)


def _ask(connection: _socket.socket, attempt: Attempt, call: bytes, seconds: float) -> bytes:
    """The marshalled reply. Raises OSError or EOFError if none comes."""
    chunks: list[bytes] = []
    try:
        connection.sendall(call)
        connection.shutdown(_socket.SHUT_WR)
        while chunk := connection.recv(_CHUNK_BYTES):
            chunks.append(chunk)
            if time.monotonic() > attempt.began + seconds + limits.SERVER_SILENCE_SECONDS:
                raise TimeoutError
    except TimeoutError:
        attempt.is_server_unfit = not chunks
        raise
    answer = b"".join(chunks).lstrip(ALIVE)
    if not answer.startswith(REPLY):
        attempt.is_server_unfit = bool(answer)
        raise EOFError
    return answer.removeprefix(REPLY)
