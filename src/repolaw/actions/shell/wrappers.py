"""The programs that run other programs."""

import os
import re
from fnmatch import fnmatchcase
from functools import partial
from itertools import pairwise, takewhile

from repolaw.actions.shell.calls import HOLE, Call, Options, Program, table
from repolaw.model import limits


def _finds(call: Call, start: str, tests: list[str]) -> list[str] | None:
    """What `find` would list, or more. Only its tests of name and type are heeded, and only if none is negated."""
    if (top := call.path(start)) is None:
        return None
    pairs = list(pairwise(tests)) if not {"!", "-not", "-prune"} & set(tests) else []
    pairs = pairs or [pair for pair in pairwise(tests) if "-prune" not in tests and pair[0] == "-name"]
    negated = {
        b for a, kind, b in zip(tests, tests[1:], tests[2:], strict=False) if a in ("!", "-not") and kind == "-name"
    }
    names = [value.lower() for test, value in pairs if test in ("-name", "-iname") and value not in negated]
    names = [] if "(" in tests and {"!", "-not"} & set(tests) else names
    if "-o" in tests and tests.count("-o") >= len(names):
        names = []
    types = {value for test, value in pairs if test == "-type" and "-o" not in tests}
    depth = next((int(value) for test, value in pairs if test == "-maxdepth" and value.isdecimal()), limits.NESTING)
    found = [] if os.path.isdir(top) else [top]
    for folder, folders, files in os.walk(top):
        for name in [*folders * (types != {"f"}), *files * (types != {"d"})]:
            if not names or any(fnmatchcase(name.lower(), wanted.replace(HOLE, "*")) for wanted in names):
                found.append(os.path.join(folder, name))
        folders[:] = [name for name in folders if name != ".git" and folder[len(top) :].count("/") + 1 < depth]
        if len(found) > limits.FILES_PER_FOLDER:
            return None
    return found


def _find(call: Call, options: Options) -> None:
    words = [word for word in call.words[1:] if word not in ("-H", "-L", "-P")]
    first = next((index for index, word in enumerate(words) if word.startswith(("-", "(", "!"))), len(words))
    tests, commands = [], []
    rest = iter(words[first:])
    for word in rest:
        if word in ("-exec", "-execdir", "-ok", "-okdir"):
            commands.append(list(takewhile(lambda each: each not in (";", "+"), rest)))
        elif word == "-delete":
            commands.append(["rm", "{}"])
        else:
            tests.append(word)
    for start in (words[:first] or ["."]) if commands else ():
        found = _finds(call, start, tests)
        call.flags.add("opaque")
        for command in commands:
            inner = call.runs(
                [start if word == "{}" and found is not None else word.replace("{}", HOLE) for word in command]
            )
            inner.matched[start] = found or []


def _xargs(call: Call, options: Options) -> None:
    call.is_wrapper = True
    marks = [mark or "{}" for mark in options.values("-I -i --replace")]
    known = call.stdin.split() if call.stdin and not marks and not options.given and '"' not in call.stdin else [HOLE]
    words = (
        [word.replace(marks[0], HOLE) for word in options.operands]
        if marks
        else [*(options.operands or ["echo"]), *known]
    )
    call.runs(words).stdin = None


def _wrapper(skipped: int, call: Call, options: Options) -> None:
    words = options.operands[skipped:]
    while words and (re.match(r"\w+=", words[0]) or words[0] == "-"):
        words = words[1:]
    moves = options.values({"env": "-C --chdir", "sudo": "-D --chdir"}.get(call.words[0], ""))
    call.is_wrapper = bool(words)
    call.runs(words, call.path(moves[-1]) if moves else "")
    call.inner += [" ".join([*split, *words]) for split in [options.values("-S --split-string")] if any(split)]


def _runner(call: Call, options: Options) -> None:
    """`uv run pytest` is both itself and `pytest`."""
    moves = options.values("--directory")
    words = [*options.values("-m --module"), *options.operands]
    call.runs(
        [re.sub(r"(?<=\w)@[^/]*$", "", word) for word in words[:1]] + words[1:], call.path(moves[-1]) if moves else ""
    )


def _python(call: Call, options: Options) -> None:
    words = call.words
    if "-m" in words[:4] and all(word.startswith("-") for word in words[1 : words.index("-m")]):
        call.runs(words[words.index("-m") + 1 :])
    else:
        call.flags.add("opaque")


def _shell(call: Call, options: Options) -> None:
    script = (
        (options.operands or [""])[0]
        if options.has("-c")
        else None
        if options.operands and not options.has("-s")
        else call.stdin
    )
    if script is None or script == HOLE:
        call.flags.add("opaque")
    else:
        call.inner.append(script)
        call.is_wrapper = True


PROGRAMS = table(
    {
        "find": Program(handler=_find),
        "xargs": Program(valued="-I -n -P -d -L -s -E", attached="-i", reads="-a", leading=True, handler=_xargs),
        "sudo|doas": Program(
            valued="-u -g -h -p -D --user", flags="elevated", leading=True, handler=partial(_wrapper, 0)
        ),
        "env": Program(valued="-u -C -S --unset --chdir", leading=True, handler=partial(_wrapper, 0)),
        "nohup|nice|ionice|time|exec|builtin|stdbuf|setsid|caffeinate|busybox|watch": Program(
            valued="-n -c -f -a", leading=True, handler=partial(_wrapper, 0)
        ),
        "command": Program(dry="-v -V", leading=True, handler=partial(_wrapper, 0)),
        "timeout|flock": Program(valued="-s -k -w --signal --kill-after", leading=True, handler=partial(_wrapper, 1)),
        "sh|bash|zsh|dash|ksh": Program(valued="-o -O --rcfile", dry="-n", leading=True, handler=_shell),
        "python|py": Program(handler=_python),
        "source|.": Program("read -", flags="opaque"),
        "npx|bunx|uvx": Program(valued="-p --package --from --with --python", leading=True, handler=_runner),
        "uv|poetry|pdm|pipenv|pipx run": Program(
            valued="--with --python -p --project --directory --package --extra --group --env-file --spec",
            leading=True,
            handler=_runner,
        ),
        "npm|pnpm|yarn|bundle exec|dlx": Program(valued="-p --package", leading=True, handler=_runner),
    }
)
