"""What `install --status` says of one hook."""

from typing import Literal, NamedTuple


class HookStatus(NamedTuple):
    name: str
    state: Literal["ready", "broken", "absent"]
    detail: str = ""
