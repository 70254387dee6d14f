"""What tells one build of repolaw from another: each of its files, those of its libraries, and Python's version."""

import marshal
import os
import sys
from collections.abc import Iterator
from functools import cache
from importlib.machinery import PathFinder

from repolaw.model import shipped
from repolaw.model.values import digest
from repolaw.system.files import Stamp, stamp_of

_LIBRARIES = ("ast_grep_py", "clingo", "yaml")
_WITHOUT_REFERENCES = 2  # the last version of marshal that gives equal values equal bytes


def _paths_below(folder: str) -> Iterator[str]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_file():
                yield entry.path
            elif entry.is_dir() and entry.name != "__pycache__":
                yield from _paths_below(entry.path)


@cache
def stamps() -> dict[str, Stamp | None]:
    """As they were when this was first asked. An installer may link each file from a store of its own."""
    places = {shipped.PACKAGE}
    for name in ("engine", "facts", "programs", "rules"):
        places.add(os.path.join(shipped.HOME, name))
    for library in _LIBRARIES:
        if spec := PathFinder.find_spec(library):
            places.update(spec.submodule_search_locations or ())
    paths = sorted(path for place in places for path in _paths_below(place))
    return {path: stamp_of(path, follows_links=True) for path in paths}


@cache
def name() -> bytes:
    return digest(marshal.dumps((sys.version, stamps()), _WITHOUT_REFERENCES)).encode()


def is_still_installed() -> bool:
    """For a process that may outlive an upgrade. A new file matters only once an old one changes to use it."""
    return all(stamp_of(path, follows_links=True) == stamp for path, stamp in stamps().items())
