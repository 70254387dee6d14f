"""What a manifest declares."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repolaw.model.targets import UNKNOWN

_PASSWORD = r"(?<=://)[^/@]*@"
_REVISION = r"#.*|(?<=\.git)@.*|(?<=^git\+)(?P<kept>.*/[^/@]*)@[^/]*$"


class Dependency(NamedTuple):
    name: str  # `?` if only running the build would tell
    written: str = ""  # how the manifest spells it, if not by its name
    file: str = ""  # the file that has it, if the manifest only includes that


def computed(expression: str) -> Dependency:
    return Dependency(UNKNOWN, expression)


def from_source(name: str, source: str) -> Iterator[Dependency]:
    """Approving a name does not approve every source of it, so `name@source` is a dependency too, less its revision."""
    yield Dependency(name)
    if source:
        place = re.sub(_PASSWORD, "", source)
        place = re.sub(_REVISION, lambda found: found["kept"] or "", place)
        yield Dependency(f"{name}@{place}", written=source)
