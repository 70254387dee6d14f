"""`install git`. repolaw's lines go into a marked block, so that a hook that is already there keeps working."""

import os
import re
import shlex
import sys

from repolaw.model.errors import RepolawError
from repolaw.repo.git import Git
from repolaw.store.folders import write_whole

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
_EMPTY = b"#!/bin/sh\n"
_KEPT = ".before-repolaw"
_CHAIN = _EMPTY + f'[ ! -x "$0{_KEPT}" ] || exec "$0{_KEPT}" "$@"\n'.encode()


def program() -> str:
    """repolaw from PATH, or else this one: editors often run hooks without the shell's PATH."""
    return f'"$(command -v repolaw || echo {shlex.quote(os.path.join(os.path.dirname(sys.executable), "repolaw"))})"'


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def install(root: str, remove: bool = False) -> list[str]:
    if not (git := Git.at(root)):
        raise RepolawError(f"{root} is not in a git repository", "run `git init` first")
    folder, where = (
        Git(git.top, git.top).path("hooks"),
        shlex.quote("./" + git.prefix.rstrip("/") if git.prefix else "."),
    )
    mark = re.escape(os.fsencode(f"repolaw {where}\n"))
    said = []
    for name, body in _BODIES.items():
        path = os.path.join(folder, name)
        old = _read(path) if os.path.exists(path) else _EMPTY
        script = re.sub(b"(?s)# >>> %b.*?# <<< %b" % (mark, mark), b"", old)
        if remove:
            said += [f"removed repolaw from {path}"] * (script != old)
            _remove(path, script) if script != old else None
            continue
        is_shell = re.match(rb"#! *\S*/(env +(-S +)?)?(ba|da|z)?sh\s", script) and not os.path.islink(path)
        if os.path.lexists(path) and not (is_shell and os.access(path, os.X_OK)):
            if os.path.lexists(path + _KEPT):
                raise RepolawError(f"{path} cannot be kept, because {path}{_KEPT} exists", "remove one of the two")
            os.rename(path, path + _KEPT)
            script = _CHAIN
        block = _BLOCK.format(root=where, body=body.format(run=f"{program()} -C {where} check"))
        first, _, rest = script.partition(b"\n")
        write_whole(path, first + b"\n" + os.fsencode(block) + rest, mode=0o755)
        said.append(f"installed {path}" + ", before the hook that was there" * (script != _EMPTY))
    return said or ["repolaw's git hooks were not installed"]


def _remove(path: str, script: bytes) -> None:
    if script == _CHAIN and os.path.lexists(path + _KEPT):
        os.replace(path + _KEPT, path)
    elif script in (_EMPTY, _CHAIN):
        os.remove(path)
    else:
        write_whole(path, script)
