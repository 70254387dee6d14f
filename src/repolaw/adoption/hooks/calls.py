"""The call of repolaw that each git hook makes: how it is written, and how it is found again."""

import os
import re
import shlex
import shutil
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from repolaw.adoption.hooks import failures
from repolaw.repo.git import Git

Hook = Literal["pre-commit", "commit-msg", "pre-push"]
HOOKS: tuple[Hook, ...] = get_args(Hook)

_OPTIONS: dict[Hook, str] = {
    "pre-commit": "--staged --quiet",
    "commit-msg": '--staged --message - <"$1"',
    "pre-push": '--push "$1"',
}
_TELLING_OPTION: dict[Hook, str] = {"pre-commit": "--staged", "commit-msg": "--message", "pre-push": "--push"}
_CALL = (
    r"(?P<runner>(?:run|uvx|exec|-m) )?(?P<program>'[^'\n]*repolaw'|(?<![^\s'\"(])[^\s'\"(]*repolaw)[)\"]* "
    r"(?:-C (?P<root>'[^']*'|\S+) )?(?P<check>check) (?=(?P<options>.*))"
)


class Site(NamedTuple):
    """A root, as a hook sees it from the top of the work tree, where git runs hooks."""

    git: Git
    counts_every_call: bool = False  # even one that cannot stop git

    @property
    def quoted_root(self) -> str:
        if not self.git.prefix:
            return "."
        return shlex.quote("./" + self.git.prefix.rstrip("/"))

    @property
    def check(self) -> str:
        """For a file that the team shares, and that therefore names no path of this machine."""
        if not self.git.prefix:
            return "repolaw check"
        return f"repolaw -C {self.quoted_root} check"

    def command(self, hook: Hook) -> str:
        """As the whole of a hook's script."""
        return f"{self.check} {_OPTIONS[hook]}"

    @property
    def label(self) -> str:
        """A name for an entry, which is another for each root."""
        return "-".join(["repolaw", *re.findall(r"\w+", self.git.prefix)])

    def path(self, name: str) -> str:
        return os.path.join(self.git.top, name)

    def tracked(self, regex: str) -> list[str]:
        """The paths that match, from the top."""
        return [path for path in self.git.at_top().fields("ls-files", "-z") if re.fullmatch(regex, path)]

    def variable(self, name: str) -> str:
        return self.git.environment.variables.get(name, "")

    def program_in(self, script: str, hook: Hook, *, stops_on_errors: bool = False) -> str | None:
        """What this shell script starts to judge this root at this hook, and fails with. Empty if a runner finds it."""
        for call in re.finditer(_CALL, script):
            line = script[script.rfind("\n", 0, call.start()) + 1 : call.end()]
            if line.lstrip().startswith(("#", "//")) or _TELLING_OPTION[hook] not in call["options"]:
                continue
            root = os.path.normpath(self.path((call["root"] or ".").strip("'")))
            if root != self.git.root:
                continue
            marked = script[: call.start("check")] + failures.CALL + script[call.end("check") :]
            if not self.counts_every_call and not failures.fails_with_the_call(marked, stops_on_errors=stops_on_errors):
                continue
            if call["runner"]:
                return ""
            if "command -v repolaw" in line and self.finds("repolaw"):
                return "repolaw"
            return call["program"].strip("'")
        return None

    def program_in_any(self, scripts: Iterable[str], hook: Hook) -> str | None:
        programs = (self.program_in(script, hook) for script in scripts)
        return next((program for program in programs if program is not None), None)

    def finds(self, program: str) -> bool:
        if "/" in program:
            program = self.path(program)
        return bool(shutil.which(program, path=self.variable("PATH")))
