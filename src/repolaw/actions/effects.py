"""What a tool call or a command would do, before any policy is known. Its paths are absolute."""

import os
from collections.abc import Callable
from typing import Literal, NamedTuple

from repolaw.model.actions import EFFECTS_ON_A_PATH, Kind
from repolaw.model.targets import UNKNOWN, Target
from repolaw.repo.snapshots import relative

EffectKind = Kind | Literal["stage"]  # `git add` is no action, and only shapes the commit that follows it
Reader = Callable[[str], bytes | None]
# New content: the bytes, the path that it is copied from, a way to make it from other files, or None if unknown.
Content = bytes | str | Callable[[Reader], bytes] | None


class Committing(NamedTuple):
    message: str | None
    message_file: str | None
    trailers: list[str]
    signs_off: bool
    all: bool
    paths: list[str]


class Pushing(NamedTuple):
    remote: str
    ref: str
    source: str | None


# As text: the file that a patch changes, the manifest that gains a dependency, or where a new ref starts.
Detail = Committing | Pushing | str | None


class Effect(NamedTuple):
    kind: EffectKind
    target: str
    flags: tuple[str, ...] = ()
    content: Content = None
    only: list[str] | None = None  # the paths below a folder that are meant, if not all
    detail: Detail = None

    @property
    def source(self) -> str | None:
        """For a write, the file that it is copied or moved from. A patch may change it on the way."""
        if isinstance(self.content, str):
            return self.content
        if isinstance(self.detail, str):
            return self.detail
        return None

    @property
    def is_on_a_path(self) -> bool:
        return self.kind in EFFECTS_ON_A_PATH and "stash" not in self.flags


def names_of(root: str, effect: Effect) -> list[str]:
    """A link is judged under its own name and under the name of what it leads to."""
    path = effect.target
    if path == UNKNOWN:
        return [path]
    folder, last = os.path.split(path)
    as_written = relative(root, path)
    in_real_folder = relative(root, os.path.join(os.path.realpath(folder), last))
    names = [as_written, in_real_folder]
    if Target.parse(as_written).is_outside and not Target.parse(in_real_folder).is_outside:
        names = [in_real_folder]  # it came in through a link to the root
    if effect.kind != "delete":
        names.append(relative(root, os.path.realpath(path)))
    return list(dict.fromkeys(names))
