"""`find`, and which files its actions would reach."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import pairwise, takewhile

from repolaw.actions.shell.calls import HOLE, Call, Options, Program
from repolaw.model import limits

_MAYBE = 0.5  # between false and true, so that `min` is "and" and `max` is "or"
# Each is given its argument, and a path as `find` would print it.
_ON_NAMES: dict[str, Callable[[str, str], bool]] = {
    "-name": lambda wanted, shown: fnmatchcase(os.path.basename(shown), wanted),
    "-iname": lambda wanted, shown: fnmatchcase(os.path.basename(shown).lower(), wanted.lower()),
    "-path": lambda wanted, shown: fnmatchcase(shown, wanted),
}


def _test(word: str, rest: Iterator[str], path: str, shown: str) -> float:
    if word == "(":
        return _passes(rest, path, shown)
    if word in _ON_NAMES:
        wanted = next(rest, "")
        fits = _ON_NAMES[word](wanted.replace(HOLE, "*"), shown)
        return _MAYBE if fits and HOLE in wanted else fits
    if word == "-type" and (letter := next(rest, "")) in ("f", "d") and not os.path.islink(path):
        return os.path.isdir(path) == (letter == "d")
    if word == "-empty":
        with suppress(OSError):
            return not (os.listdir(path) if os.path.isdir(path) else os.path.getsize(path))
    return 0 if word == "-false" else _MAYBE


def _passes(tests: Iterator[str], path: str, shown: str) -> float:
    earlier, value, negated = 0.0, 1.0, False
    for word in takewhile(lambda word: word != ")", tests):
        if word in ("-o", "-or"):
            earlier, value = max(earlier, value), 1
        elif word in ("!", "-not"):
            negated = not negated
        elif word not in ("-a", "-and"):
            found = _test(word, tests, path, shown)
            value, negated = min(value, 1 - found if negated else found), False
    return max(earlier, value)


def _listed(top: str, start: str, tests: list[str]) -> list[str] | None:
    """What `find` would list, or more."""
    pairs = list(pairwise([*tests, ""]))
    depth = next((int(value) for test, value in pairs if test == "-maxdepth" and value.isdecimal()), limits.NESTING)
    tests = ["-false" if pair == ("-prune", "-o") else pair[0] for pair in pairs]  # that branch has no action
    counts = not os.path.isdir(top) or (start != "." and "-mindepth" not in tests)
    found = [top] if counts and _passes(iter(tests), top, start.rstrip("/")) else []
    for folder, folders, files in os.walk(top):
        paths = (os.path.join(folder, name) for name in (*folders, *files))
        found += [path for path in paths if _passes(iter(tests), path, start.rstrip("/") + path[len(top) :])]
        folders[:] = [name for name in folders if name != ".git" and folder[len(top) :].count("/") + 1 < depth]
        if len(found) > limits.FILES_PER_FOLDER:
            return None
    return found


def _find(call: Call, options: Options) -> None:
    words = [word for word in call.words[1:] if word not in ("-H", "-L", "-P")]
    first = next((index for index, word in enumerate(words) if word.startswith(("-", "(", "!"))), len(words))
    tests, rest = list[str](), iter(words[first:])
    for word in rest:
        if word in ("-delete", "-exec", "-execdir", "-ok", "-okdir"):
            call.flags.add("opaque")
            command = ["rm", "{}"] if word == "-delete" else list(takewhile(lambda each: each not in (";", "+"), rest))
            for start in words[:first] or ["."]:
                found = _listed(top, start, tests) if (top := call.path(start)) else None
                known = {} if found is None else {"{}": start}
                inner = call.runs([known.get(each, each.replace("{}", HOLE)) for each in command])
                # `-delete` takes a folder only once it is empty.
                inner.matched[start] = [path for path in found or () if word != "-delete" or not _is_folder(path)]
        tests.append(word)


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


PROGRAMS = {"find": Program(handler=_find)}
