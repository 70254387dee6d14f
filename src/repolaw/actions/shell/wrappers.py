"""The programs that run other programs."""

import re
from functools import partial
from itertools import dropwhile

from repolaw.actions.shell.calls import HOLE, Call, Options, Program, table

_CHANGES_FOLDER = {"env": "-C --chdir", "sudo": "-D --chdir"}
_VERSION_SUFFIX = r"(?<=\w)@[^/]*$"


def _xargs(call: Call, options: Options) -> None:
    call.is_wrapper = True
    inner = call.runs(_xargs_command(call.stdin, options))
    inner.stdin = None


def _xargs_command(stdin: str | None, options: Options) -> list[str]:
    if placeholders := options.values("-I -i --replace"):
        placeholder = placeholders[0] or "{}"
        return [word.replace(placeholder, HOLE) for word in options.operands]
    command = options.operands or ["echo"]
    if stdin and not options.given and '"' not in stdin:
        return [*command, *stdin.split()]
    return [*command, HOLE]


def _sets_environment(word: str) -> bool:
    return word == "-" or bool(re.match(r"\w+=", word))


def _wrapper(own_operands: int, call: Call, options: Options) -> None:
    words = list(dropwhile(_sets_environment, options.operands[own_operands:]))
    call.is_wrapper = bool(words)
    inner = call.runs(words)
    if folders := options.values(_CHANGES_FOLDER.get(call.program, "")):
        inner.folder = call.path(folders[-1])
    scripts = options.values("-S --split-string")
    if any(scripts):
        call.inner.append(" ".join([*scripts, *words]))


def _runner(call: Call, options: Options) -> None:
    """`uv run pytest` is both itself and `pytest`."""
    words = [*options.values("-m --module"), *options.operands]
    if not words:
        return
    program, *arguments = words
    program = re.sub(_VERSION_SUFFIX, "", program)
    inner = call.runs([program, *arguments])
    if folders := options.values("--directory"):
        inner.folder = call.path(folders[-1])


def _python(call: Call, options: Options) -> None:
    arguments = call.arguments
    if "-m" in arguments[:3]:
        position = arguments.index("-m")
        if all(word.startswith("-") for word in arguments[:position]):
            call.runs(arguments[position + 1 :])
            return
    call.flags.add("opaque")


def _shell(call: Call, options: Options) -> None:
    script = _shell_script(call, options)
    if script is None or script == HOLE:
        call.flags.add("opaque")
    else:
        call.inner.append(script)
        call.is_wrapper = True


def _shell_script(call: Call, options: Options) -> str | None:
    if options.has("-c"):
        script, *_ = options.operands or [""]
        return script
    if options.has("-s") or not options.operands:
        return call.stdin
    return None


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
