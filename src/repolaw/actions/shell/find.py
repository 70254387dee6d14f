"""`find`, and which files its actions would reach."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice, pairwise, takewhile

from repolaw.actions.shell.calls import Call, Handler, RemoteDisk
from repolaw.model import limits
from repolaw.model.commands import HOLE
from repolaw.model.options import Options

# The answers of a test are ordered, so that `min` is "and", `max` is "or", and `_YES - answer` is "not".
_NO = 0.0
_MAYBE = 0.5
_YES = 1.0

_ACTIONS = ("-delete", "-exec", "-execdir", "-ok", "-okdir")
# How many values each of these takes. A value may look like an action.
_VALUES = {"-name": 1, "-iname": 1, "-path": 1, "-printf": 1, "-fprint": 1, "-fprintf": 2}


def _find(call: Call, options: Options) -> None:
    words = [word for word in call.arguments if word not in ("-H", "-L", "-P")]
    starts = list(takewhile(_is_starting_point, words))
    expression = iter(words[len(starts) :])
    tests: list[str] = []
    for word in expression:
        if word in _ACTIONS:
            call.flags.add("opaque")
            call.reports_on_inner = False
            command = _command(word, expression)
            for start in starts or ["."]:
                _run_action(call, word, command, start, tests)
        tests += [word, *islice(expression, _VALUES.get(word, 0))]
    if call.feeds_a_deletion and set(tests).isdisjoint((*_ACTIONS, "-printf", "-ls")):
        call.stdout = _printed(call, starts or ["."], tests)


def _printed(call: Call, starts: list[str], tests: list[str]) -> str | None:
    """One path a line, also for `-print0`."""
    lines = []
    for start in starts:
        top = call.path(start)
        if top is None:
            return None
        found = _listed(top, start, tests)
        if found is None:
            return None
        lines += [start.rstrip("/") + path.removeprefix(top) + "\n" for path in found]
    return "".join(lines)


def _is_starting_point(word: str) -> bool:
    return not word.startswith(("-", "(", "!"))


def _command(action: str, expression: Iterator[str]) -> list[str]:
    if action == "-delete":
        return ["rm", "{}"]
    return list(takewhile(lambda word: word not in (";", "+"), expression))


def _run_action(call: Call, action: str, command: list[str], start: str, tests: list[str]) -> None:
    found = None
    if top := call.path(start):
        found = _listed(top, start, tests)
    elif isinstance(call.disk, RemoteDisk):  # only the name can say whether it matters
        path = f"{start}/{_only_name(tests)}"
        command = [word.replace("{}", path) for word in command]
    words = []
    for word in command:
        if word == "{}" and found is not None:
            words.append(start)
        else:
            words.append(word.replace("{}", HOLE))
    paths = found or []
    if action == "-delete":
        paths = [path for path in paths if not _is_folder(path)]  # it takes a folder only once that is empty
    inner = call.runs(words)
    inner.matched[start] = paths


def _only_name(tests: list[str]) -> str:
    """The `-name` that every match has, or HOLE."""
    names = [name for test, name in pairwise(tests) if test == "-name"]
    if len(names) == 1 and {"!", "-not", "-o"}.isdisjoint(tests):
        return names[0]
    return HOLE


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _listed(top: str, start: str, tests: list[str]) -> list[str] | None:
    """What `find` would list, or more. `top` is the absolute path of `start`. None if there is too much."""
    max_depth = _max_depth(tests)
    tests = _without_pruned_branches(tests)
    shown_top = start.rstrip("/")
    found = []
    tests_top = not os.path.isdir(top) or (start != "." and "-mindepth" not in tests)
    if tests_top and _evaluate(iter(tests), top, shown_top) != _NO:
        found.append(top)
    for folder, folders, files in os.walk(top):
        for name in (*folders, *files):
            path = os.path.join(folder, name)
            shown = shown_top + path.removeprefix(top)
            if _evaluate(iter(tests), path, shown) != _NO:
                found.append(path)
        if len(found) > limits.FILES_PER_FOLDER:
            return None
        depth = folder.removeprefix(top).count("/") + 1
        if depth >= max_depth:
            folders.clear()
        elif ".git" in folders:
            folders.remove(".git")
    return found


def _max_depth(tests: list[str]) -> int:
    for word, following in pairwise(tests):
        if word == "-maxdepth" and following.isdecimal():
            return int(following)
    return limits.NESTING


def _without_pruned_branches(tests: list[str]) -> list[str]:
    """A branch that ends in `-prune -o` has no action, so it counts as false."""
    kept = list(tests)
    for index, pair in enumerate(pairwise(tests)):
        if pair == ("-prune", "-o"):
            kept[index] = "-false"
    return kept


def _evaluate(tests: Iterator[str], path: str, shown: str) -> float:
    """Whether `path` passes the tests up to the next `)`. `shown` is the path as `find` would print it."""
    earlier_branches = _NO
    branch = _YES
    negated = False
    for word in tests:
        if word == ")":
            break
        if word in ("-o", "-or"):
            earlier_branches = max(earlier_branches, branch)
            branch = _YES
        elif word in ("!", "-not"):
            negated = not negated
        elif word not in ("-a", "-and"):
            answer = _test(word, tests, path, shown)
            if negated:
                answer = _YES - answer
            branch = min(branch, answer)
            negated = False
    return max(earlier_branches, branch)


def _test(word: str, rest: Iterator[str], path: str, shown: str) -> float:
    name = os.path.basename(shown)
    if word == "(":
        return _evaluate(rest, path, shown)
    if word == "-name":
        return _fits(name, next(rest, ""))
    if word == "-iname":
        return _fits(name.lower(), next(rest, "").lower())
    if word == "-path":
        return _fits(shown, next(rest, ""))
    if word == "-type":
        return _has_type(path, next(rest, ""))
    if word == "-empty":
        return _is_empty(path)
    if word in ("-print", "-print0"):
        return _YES
    if word == "-false":
        return _NO
    return _MAYBE


def _fits(text: str, pattern: str) -> float:
    if not fnmatchcase(text, pattern.replace(HOLE, "*")):
        return _NO
    if HOLE in pattern:
        return _MAYBE
    return _YES


def _has_type(path: str, letter: str) -> float:
    if letter not in ("f", "d") or os.path.islink(path):
        return _MAYBE
    wants_folder = letter == "d"
    if os.path.isdir(path) == wants_folder:
        return _YES
    return _NO


def _is_empty(path: str) -> float:
    try:
        if _size(path) == 0:
            return _YES
    except OSError:
        return _MAYBE
    return _NO


def _size(path: str) -> int:
    if os.path.isdir(path):
        return len(os.listdir(path))
    return os.path.getsize(path)


HANDLERS: dict[str, Handler] = {"find": _find}
