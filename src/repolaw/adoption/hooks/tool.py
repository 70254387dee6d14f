"""What repolaw needs to know of a hook manager."""

import os
import re
from collections.abc import Iterable

from repolaw.adoption.hooks import scripts
from repolaw.adoption.hooks.calls import Hook, Site
from repolaw.model.errors import RepolawError

_OWN_PATH = r"""(?:elif |PREK=|INSTALL_PYTHON=)['"]?(/[^\s'"]+)"""  # where the manager was when it wrote a git hook
RESULT_IS_LOST = "the result of repolaw is piped away, ignored or replaced by that of a later command"


class Tool:
    """By itself it can only read the manager's configuration as text, and say what a person should add."""

    name = ""
    signature = ""  # a regular expression for the git hooks that it writes
    programs: tuple[str, ...] = ()  # those hooks need one of these
    switch: tuple[str, str] | None = None  # a variable, and the value of it that turns the hooks off
    passes_on_every_ref = True  # of a push
    reads_its_file_at_each_run = True  # or else copies the commands into the git hooks

    def __init__(self, site: Site, path: str) -> None:
        self.site = site
        self.path = path  # of its configuration

    @classmethod
    def locate(cls, site: Site, script: str) -> str | None:
        """Its configuration, if the repository has any. `script` is the text of git's `pre-commit` hook."""
        raise NotImplementedError

    def lines_to_add(self) -> str:
        raise NotImplementedError

    def program_at(self, hook: Hook) -> str | None:
        """As `Site.program_in`, for what the configuration runs at this hook."""
        return self.site.program_in_any(scripts.text(self.path).split("\n"), hook)

    def add(self, hooks: list[Hook]) -> None:
        raise self.refusal()

    def remove(self) -> bool:
        """Takes out what `add` wrote. False if there is none of that."""
        return False

    def refusal(self) -> RepolawError:
        danger = f"{self.name} would erase hooks that are installed directly"
        hint = f"add this to it, and run this again:\n\n{self.lines_to_add()}"
        return RepolawError(f"{danger}, and repolaw cannot safely edit {self.path}", hint)

    def why_it_cannot_stop(self, hook: Hook) -> str:
        """For a call that only `Site.counts_every_call` finds."""
        return RESULT_IS_LOST

    def skips(self, hook: Hook) -> str:
        """The setting that makes it pass over repolaw at this hook every time, if there is one."""
        return ""

    def caveat(self, hook: Hook) -> str:
        """When it passes over repolaw at this hook, if it sometimes does."""
        return ""

    def prepare(self, folder: str) -> None:
        """Before a hook is written directly into git's folder for them."""

    def has_written(self, git_hook: str) -> bool:
        return bool(re.search(self.signature, os.fsdecode(scripts.read(git_hook))))

    def fault(self, git_hook: str) -> str:
        """Why the git hook that it wrote would not get as far as its configuration, if it would not."""
        if self.switch:
            variable, value = self.switch
            if self.site.variable(variable) == value:
                return f"{variable}={value} turns {self.name} off"
        named = re.findall(_OWN_PATH, os.fsdecode(scripts.read(git_hook)))
        near = [f"node_modules/.bin/{program}" for program in self.programs]
        if self.programs and not any(map(self.site.finds, [*self.programs, *near, *named])):
            return f"{self.name} is not installed"
        return ""


def first_file(folders: Iterable[str], names: Iterable[str]) -> str | None:
    paths = [os.path.join(folder, name) for name in names for folder in folders]
    return next(filter(os.path.isfile, paths), None)
