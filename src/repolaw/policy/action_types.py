"""The other names that a consequence or a perception rule may give to a kind of action, such as `fs.overwrite`."""

from collections.abc import Iterable
from typing import NamedTuple

from repolaw.model.actions import RUN_FLAGS


class Meaning(NamedTuple):
    """A kind of action, and what must hold of it."""

    kind: str
    condition: str = ""


TYPES = {
    "fs.delete": [Meaning("delete", "not is(moved)")],
    "fs.overwrite": [Meaning("write", "not is(new)")],
    "fs.read": [Meaning("read")],
    "process.kill": [Meaning("kill")],
    "service.change": [Meaning("service")],
    "package.install": [Meaning("install")],
    "network.egress": [Meaning("send"), Meaning("push"), Meaning("publish")],
    "api.spend": [Meaning("purchase")],
    "exec.uninspectable": [Meaning("run", "is(opaque)")],
    "exec.generic": [Meaning("run")],
    **{flag: [Meaning("run", f"is({flag})")] for flag in RUN_FLAGS},
}


def meanings(names: Iterable[str]) -> list[Meaning]:
    found = []
    for name in names:
        found += TYPES.get(name, [Meaning(name)])
    return found


def alternatives(meant: list[Meaning]) -> list[str]:
    """The conditions of which one must hold. There are none if the kinds say it all."""
    if not any(meaning.condition for meaning in meant):
        return []
    if len(meant) == 1:
        return [meant[0].condition]
    found = []
    for meaning in meant:
        text = f"kind({meaning.kind})"
        if meaning.condition:
            text += f" and {meaning.condition}"
        found.append(text)
    return found
