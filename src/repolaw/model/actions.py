"""What can be asked about: an action, its kind, its flags and its parts."""

from collections.abc import Iterator
from typing import NamedTuple

UNKNOWN = "?"


class Kind(NamedTuple):
    target: str  # which patterns fit its target: path, command, ref or name
    flags: tuple[str, ...] = ()


RUN_FLAGS = (
    "fs.move",
    "fs.copy",
    "session.kill",
    "agent.spawn",
    "disk.change",
    "power.change",
    "network.change",
    "config.change",
    "resource.exhaust",
)
_FOLDER = ("folder", "expanded", "partial")

KINDS = {
    "repo": Kind("name"),
    "keep": Kind("path"),
    "import": Kind("path", ("type-only", "dynamic")),
    "write": Kind("path", ("new", "direct", "folder", "replaces")),
    "delete": Kind("path", ("direct", "moved", *_FOLDER)),
    "read": Kind("path", ("direct", "folder")),
    "discard": Kind("path", ("tracked", "untracked", "ignored", "stash")),
    "add-dependency": Kind("path"),
    "commit": Kind("name", ("amend", "merge", "no-verify")),
    "merge": Kind("name"),
    "push": Kind("ref", ("forced", "with-lease", "deletes", "no-verify", "tag")),
    "create-ref": Kind("name", ("tag", "annotated")),
    "delete-ref": Kind("name", ("tag", "annotated", "forced")),
    "shell": Kind("command"),
    "run": Kind("command", ("opaque", "elevated", *RUN_FLAGS)),
    "install": Kind("name", ("global",)),
    "kill": Kind("name"),
    "service": Kind("name", ("stops",)),
    "send": Kind("name", ("uploads",)),
    "publish": Kind("name"),
    "deploy": Kind("name", ("destroys",)),
    "purchase": Kind("name"),
    "tool": Kind("name"),
    "finish": Kind("name"),
}
OWN_KIND = Kind("name")
FINDING_KINDS = ("repo", "keep", "import")


class Action(NamedTuple):
    kind: str
    target: str
    flags: tuple[str, ...] = ()
    file: str = ""  # the importer, or the manifest that gains a dependency
    line: int = 0
    parts: tuple["Action", ...] = ()
    scene: object = None  # what its facts are read from; None takes the scene of the action above

    def walk(self) -> Iterator["Action"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def path(self) -> str:
        """The file to point at, if there is one."""
        return self.file or (self.target if KINDS.get(self.kind, OWN_KIND).target == "path" else "")

    def __str__(self) -> str:
        return f"import {self.target} in {self.file}" if self.kind == "import" else f"{self.kind} {self.target}"
