"""`install git`. repolaw's lines go into a marked block, so that a hook that is already there keeps working."""

import os
import re
import shlex
import sys

from repolaw.model.errors import RepolawError
from repolaw.repo.git import Git
from repolaw.system.environment import Environment
from repolaw.system.files import write_whole

_BODIES = {
    "pre-commit": "{run} --staged --quiet || exit $?",
    "commit-msg": '{run} --staged --message - <"$1" || exit $?',
    "pre-push": """repolaw_refs=$(cat)
printf '%s\\n' "$repolaw_refs" | {run} --push "$1" || exit $?
[ -z "$repolaw_refs" ] || exec <<REPOLAW_REFS
$repolaw_refs
REPOLAW_REFS""",
}
_BLOCK = """# >>> repolaw {root}
if [ -d {root}/.repolaw ]; then
{body}
else
echo "repolaw: this checkout has no policy, so nothing was checked" >&2
fi
# <<< repolaw {root}
"""
_EMPTY_SCRIPT = b"#!/bin/sh\n"
_SHELL_SHEBANG = rb"#! *\S*/(env +(-S +)?)?(ba|da|z)?sh\s"
# A hook that cannot take the block is moved aside under this suffix, and a new script calls it.
_KEPT = ".before-repolaw"
_CALLS_KEPT_HOOK = _EMPTY_SCRIPT + f'[ ! -x "$0{_KEPT}" ] || exec "$0{_KEPT}" "$@"\n'.encode()


def program() -> str:
    """repolaw from PATH, or else this one: editors often run hooks without the shell's PATH."""
    this_one = os.path.join(os.path.dirname(sys.executable), "repolaw")
    return f'"$(command -v repolaw || echo {shlex.quote(this_one)})"'


def install(root: str, environment: Environment, *, remove: bool) -> list[str]:
    git = Git.at(root, environment)
    if not git:
        raise RepolawError(f"{root} is not in a git repository", "run `git init` first")
    folder = git.at_top().path("hooks")
    quoted_root = _quoted_root(git)
    messages = []
    for name, body in _BODIES.items():
        path = os.path.join(folder, name)
        old = _read_script(path)
        script = _without_block(old, quoted_root)
        if not remove:
            messages.append(_add_block(path, script, _block(body, quoted_root)))
        elif script != old:
            _restore(path, script)
            messages.append(f"removed repolaw from {path}")
    return messages or ["repolaw's git hooks were not installed"]


def _quoted_root(git: Git) -> str:
    """The policy's root as a shell word, from the top of the work tree, where git runs hooks."""
    if not git.prefix:
        return "."
    return shlex.quote("./" + git.prefix.rstrip("/"))


def _read_script(path: str) -> bytes:
    if not os.path.exists(path):
        return _EMPTY_SCRIPT
    with open(path, "rb") as file:
        return file.read()


def _block(body: str, quoted_root: str) -> bytes:
    commands = body.format(run=f"{program()} -C {quoted_root} check")
    return os.fsencode(_BLOCK.format(root=quoted_root, body=commands))


def _without_block(script: bytes, quoted_root: str) -> bytes:
    mark = re.escape(os.fsencode(f"repolaw {quoted_root}\n"))
    block = b"(?s)# >>> %b.*?# <<< %b" % (mark, mark)
    return re.sub(block, b"", script)


def _add_block(path: str, script: bytes, block: bytes) -> str:
    """Put the block right after the script's first line, and say what was done."""
    if os.path.lexists(path) and not _can_take_block(path, script):
        _move_aside(path)
        script = _CALLS_KEPT_HOOK
    shebang, _, rest = script.partition(b"\n")
    write_whole(path, shebang + b"\n" + block + rest, mode=0o755)
    if script == _EMPTY_SCRIPT:
        return f"installed {path}"
    return f"installed {path}, before the hook that was there"


def _can_take_block(path: str, script: bytes) -> bool:
    if os.path.islink(path) or not re.match(_SHELL_SHEBANG, script):
        return False
    return os.access(path, os.X_OK)


def _move_aside(path: str) -> None:
    kept = path + _KEPT
    if os.path.lexists(kept):
        raise RepolawError(f"{path} cannot be kept, because {kept} exists", "remove one of the two")
    os.rename(path, kept)


def _restore(path: str, script: bytes) -> None:
    """Leave the hook as it was before repolaw. `script` is its text without the block."""
    kept = path + _KEPT
    if script == _CALLS_KEPT_HOOK and os.path.lexists(kept):
        os.replace(kept, path)
    elif script in (_EMPTY_SCRIPT, _CALLS_KEPT_HOOK):
        os.remove(path)
    else:
        write_whole(path, script)
