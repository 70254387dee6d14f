"""What can be asked about: an action, its kind and its flags."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, NewType

from repolaw.model.targets import Target

BuiltInKind = Literal[
    "repo",
    "keep",
    "import",
    "write",
    "delete",
    "read",
    "discard",
    "add-dependency",
    "commit",
    "merge",
    "push",
    "create-ref",
    "delete-ref",
    "shell",
    "run",
    "install",
    "kill",
    "service",
    "send",
    "publish",
    "deploy",
    "purchase",
    "tool",
    "finish",
    "consult",  # a lookup in the decision library, which only its entries are about
]
# A kind that was read from a policy or typed by a user. It may be built in, or one of the team's own.
NamedKind = NewType("NamedKind", str)
Kind = BuiltInKind | NamedKind

# Which patterns fit a kind's target.
TargetShape = Literal["path", "command", "ref", "name"]


class KindInfo(NamedTuple):
    target: TargetShape
    flags: tuple[str, ...] = ()


EFFECTS_ON_A_PATH = ("read", "write", "delete", "discard")
RUN_FLAGS = (
    "fs.move",
    "fs.copy",
    "session.kill",
    "agent.spawn",
    "data.erase",
    "history.erase",
    "disk.change",
    "power.change",
    "network.change",
    "config.change",
    "resource.exhaust",
)

KINDS: dict[str, KindInfo] = {
    "repo": KindInfo("name"),
    "keep": KindInfo("path"),
    "import": KindInfo("path", ("type-only", "dynamic", "mod")),
    "write": KindInfo("path", ("new", "direct", "folder", "replaces", "overwrites")),
    "delete": KindInfo("path", ("direct", "moved", "folder", "expanded", "partial")),
    "read": KindInfo("path", ("direct", "folder")),
    "discard": KindInfo("path", ("tracked", "untracked", "ignored", "stash")),
    "add-dependency": KindInfo("path"),
    "commit": KindInfo("name", ("amend", "merge", "no-verify", "pushed")),
    "merge": KindInfo("name"),
    "push": KindInfo("ref", ("forced", "with-lease", "deletes", "no-verify", "tag")),
    "create-ref": KindInfo("name", ("tag", "annotated")),
    "delete-ref": KindInfo("name", ("tag", "annotated", "forced", "unmerged")),
    "shell": KindInfo("command"),
    "run": KindInfo("command", ("opaque", "elevated", *RUN_FLAGS)),
    "install": KindInfo("name", ("global",)),
    "kill": KindInfo("name"),
    "service": KindInfo("name", ("stops",)),
    "send": KindInfo("name", ("uploads", "deletes")),
    "publish": KindInfo("name"),
    "deploy": KindInfo("name", ("destroys",)),
    "purchase": KindInfo("name"),
    "tool": KindInfo("name"),
    "finish": KindInfo("name"),
}

# The kinds that describe the repository as it stands, and not something that is done to it.
FINDING_KINDS: tuple[Kind, ...] = ("repo", "keep", "import")
IN_A_DIFF = (*FINDING_KINDS, "write", "delete", "add-dependency", "commit")
OF_REFS = ("push", "create-ref", "delete-ref")
CHANGE_KINDS = ("commit", "merge", "push", "finish")  # each stands for a whole change
KINDS_WITH_A_FILE = ("import", "add-dependency")  # they lie in a file, and their target is something else


def target_shape(kind: str) -> TargetShape:
    """A team's own kinds have names for targets."""
    if kind in KINDS:
        return KINDS[kind].target
    return "name"


class Action(NamedTuple):
    kind: Kind
    target: str
    flags: tuple[str, ...] = ()
    file: str = ""  # the importer, or the manifest that gains a dependency
    line: int = 0
    # Programs see these two and `walk` in a ruling's action. They are always empty: the ruling has the parts.
    parts: tuple[()] = ()
    scene: None = None
    names: tuple[str, ...] = ()  # those that an import takes
    full_names: tuple[str, ...] = ()  # the same as `pkg:` names, if the policy tells them from the target as a whole

    def walk(self) -> Iterator["Action"]:
        yield self

    @property
    def path(self) -> str:
        """The file to point at, if there is one."""
        if self.file:
            return self.file
        if target_shape(self.kind) == "path":
            return self.target
        return ""

    @property
    def has_unknown_target(self) -> bool:
        return Target.parse(self.target).is_unknown

    @property
    def imported(self) -> str:
        """In words. It has the names if they are what a rule goes by."""
        if self.full_names and self.names:
            return f"{', '.join(self.names)} from {self.target}"
        return self.target

    def __str__(self) -> str:
        if self.kind == "import":
            return f"import {self.imported} in {self.file}"
        return f"{self.kind} {self.target}"
