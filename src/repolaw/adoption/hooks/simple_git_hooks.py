"""simple-git-hooks: one line of shell for each hook, in JSON or JavaScript."""

import json
import os
import re
from typing import Any

from repolaw.adoption.hooks import scripts
from repolaw.adoption.hooks.calls import HOOKS, Hook, Site
from repolaw.adoption.hooks.tool import Tool, first_file
from repolaw.formats.json_settings import read_settings, write_settings
from repolaw.model.values import decode

_KEY = "simple-git-hooks"
_FILES = [f"{dot}{_KEY}.{ending}" for dot in (".", "") for ending in ("cjs", "js", "mjs")]
_FILES += [f".{_KEY}.json", f"{_KEY}.json"]


class SimpleGitHooks(Tool):
    name = _KEY
    signature = r"\bSKIP_SIMPLE_GIT_HOOKS\b"
    switch = ("SKIP_SIMPLE_GIT_HOOKS", "1")
    reads_its_file_at_each_run = False

    @classmethod
    def locate(cls, site: Site, script: str) -> str | None:
        one_below = [site.path(os.path.dirname(path)) for path in site.tracked(r"[^/]+/package\.json")]
        for folder in (site.git.top, site.git.root, *one_below):
            if own := first_file([folder], _FILES):
                return own
            package = first_file([folder], ["package.json"])
            if package and re.search(rf'"{_KEY}"\s*:\s*\{{', decode(scripts.read(package))):
                return package
        return None

    def _commands(self, settings: dict[str, Any]) -> dict[str, Any] | None:
        """The part of the file that has the hooks."""
        if os.path.basename(self.path) != "package.json":
            return settings
        commands = settings.get(_KEY)
        return commands if isinstance(commands, dict) else None

    def _command(self, hook: Hook) -> str:
        return self._if_there_is_a_policy(self.site.command(hook))

    def _ahead(self, hook: Hook) -> str:
        """What goes before a command that is already there."""
        return self._if_there_is_a_policy(scripts.body(hook, self.site.check)) + "; "

    def _if_there_is_a_policy(self, body: str) -> str:
        """git's hooks hold a copy of the command, which also runs on a branch that has no policy."""
        end = "\n" if "\n" in body else "; "
        return f"if [ -d {self.site.quoted_root}/.repolaw ]; then {body}{end}else echo 'repolaw: no policy here'; fi"

    def lines_to_add(self) -> str:
        return json.dumps({hook: self._command(hook) for hook in HOOKS}, indent=2)

    def program_at(self, hook: Hook) -> str | None:
        if not self.path.endswith(".json"):
            return super().program_at(hook)
        commands = self._commands(read_settings(self.path).values) or {}
        return self.site.program_in(str(commands.get(hook)), hook)

    def add(self, hooks: list[Hook]) -> None:
        if not self.path.endswith(".json"):
            raise self.refusal()
        settings = read_settings(self.path)
        commands = self._commands(settings.values)
        if commands is None:
            raise self.refusal()
        for hook in hooks:
            if commands.get(hook):
                commands[hook] = f"{self._ahead(hook)}{commands[hook]}"
            else:
                commands[hook] = self._command(hook)
        write_settings(self.path, settings)

    def remove(self) -> bool:
        if not self.path.endswith(".json"):
            return False
        settings = read_settings(self.path)
        commands = self._commands(settings.values) or {}
        before = dict(commands)
        for hook in HOOKS:
            if commands.get(hook) == self._command(hook):
                del commands[hook]
            elif isinstance(commands.get(hook), str):
                commands[hook] = commands[hook].replace(self._ahead(hook), "", 1)
        if commands == before:
            return False
        write_settings(self.path, settings)
        return True
