"""The programs that run other programs."""

import re
from functools import partial

from repolaw.actions.shell.calls import HOLE, Call, Options, Program, table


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
    if options.has("-c"):
        script: str | None = (options.operands or [""])[0]
    else:
        script = call.stdin if options.has("-s") or not options.operands else None
    if script is None or script == HOLE:
        call.flags.add("opaque")
    else:
        call.inner.append(script)
        call.is_wrapper = True


PROGRAMS = table(
    {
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
