"""A hook that is a shell script. repolaw's lines go into a marked block, so that the rest keeps working."""

import os
import re
import shlex
import sys

from repolaw.adoption.hooks.calls import Hook, Site
from repolaw.model.errors import RepolawError
from repolaw.system.files import write_whole

_BODIES: dict[Hook, str] = {
    "pre-commit": "{check} --staged --quiet || exit $?",
    "commit-msg": '{check} --staged --message - <"$1" || exit $?',
    "pre-push": """repolaw_refs=$(cat)
printf '%s\\n' "$repolaw_refs" | {check} --push "$1" || exit $?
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
EMPTY = b"#!/bin/sh\n"
SHELL_SHEBANG = rb"#! *\S*/(env +(-S +)?)?(ba|da|z)?sh\s"
# A hook that cannot take the block is moved aside under this suffix, and a new script calls it.
_KEPT = ".before-repolaw"
_CALLS_KEPT_HOOK = EMPTY + f'[ ! -x "$0{_KEPT}" ] || exec "$0{_KEPT}" "$@"\n'.encode()


def read(path: str) -> bytes:
    if not os.path.exists(path):
        return EMPTY
    with open(path, "rb") as file:
        return file.read()


def text(path: str) -> str:
    return os.fsdecode(read(path))


def body(hook: Hook, check: str) -> str:
    """Lines that run `check` and leave the hook's input for the lines after them."""
    return _BODIES[hook].format(check=check)


def block(site: Site, hook: Hook, check: str) -> bytes:
    return os.fsencode(_BLOCK.format(root=site.quoted_root, body=body(hook, check)))


def without_block(site: Site, script: bytes) -> bytes:
    mark = re.escape(os.fsencode(f"repolaw {site.quoted_root}\n"))
    return re.sub(b"(?s)# >>> %b.*?# <<< %b" % (mark, mark), b"", script)


def add(site: Site, hook: Hook, path: str) -> str:
    """Put the block right after the script's first line, and say what was done."""
    script = without_block(site, read(path))
    if os.path.lexists(path) and not _can_take_block(path, script):
        _move_aside(path)
        script = _CALLS_KEPT_HOOK
    shebang, _, rest = script.partition(b"\n")
    check = f"{_program()} -C {site.quoted_root} check"
    write_whole(path, shebang + b"\n" + block(site, hook, check) + rest, mode=0o755)
    if script == EMPTY:
        return f"installed {path}"
    return f"installed {path}, before the hook that was there"


def _program() -> str:
    """repolaw from PATH, or else this one: editors often run hooks without the shell's PATH."""
    this_one = os.path.join(os.path.dirname(sys.executable), "repolaw")
    return f'"$(command -v repolaw || echo {shlex.quote(this_one)})"'


def _can_take_block(path: str, script: bytes) -> bool:
    if os.path.islink(path) or not re.match(SHELL_SHEBANG, script):
        return False
    return os.access(path, os.X_OK)


def _move_aside(path: str) -> None:
    kept = path + _KEPT
    if os.path.lexists(kept):
        raise RepolawError(f"{path} cannot be kept, because {kept} exists", "remove one of the two")
    os.rename(path, kept)


def remove(site: Site, path: str) -> bool:
    """Leave the hook as it was before repolaw. False if it has no block."""
    old = read(path)
    script = without_block(site, old)
    if script == old:
        return False
    kept = path + _KEPT
    if script == _CALLS_KEPT_HOOK and os.path.lexists(kept):
        os.replace(kept, path)
    elif script in (EMPTY, _CALLS_KEPT_HOOK):
        os.remove(path)
    else:
        write_whole(path, script)
    return True
