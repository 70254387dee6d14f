"""lefthook: commands under each hook's name, in YAML, TOML or JSON."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from repolaw.adoption.hooks.calls import HOOKS, Hook, Site
from repolaw.adoption.hooks.config_file import ConfigFile, MisfitError
from repolaw.adoption.hooks.tool import Tool, first_file

_FILES = [
    f"{start}lefthook{own}.{ending}"
    for own in ("", "-local")
    for ending in ("yml", "yaml", "toml", "json")
    for start in ("", ".", ".config/")
]


class Lefthook(Tool):
    name = "lefthook"
    signature = r"\bcall_lefthook\b"
    programs = ("lefthook",)
    switch = ("LEFTHOOK", "0")

    @classmethod
    def locate(cls, site: Site, script: str) -> str | None:
        return first_file([site.git.top], _FILES)

    @cached_property
    def _file(self) -> ConfigFile:
        return ConfigFile(self.path)

    def _keys(self, hook: Hook) -> tuple[str, ...]:
        return hook, "commands", self.site.label

    def _command(self, hook: Hook) -> dict[str, object]:
        command = self.site.command(hook).replace("$1", "{1}")
        if hook != "pre-push":
            return {"run": command}
        return {
            "run": command + " # without {files}, lefthook skips a push that changes no file",
            "files": f"echo {os.path.relpath(self.path, self.site.git.top)}",
            "use_stdin": True,
        }

    def lines_to_add(self) -> str:
        return "".join(self._file.lines_for(self._keys(hook), self._command(hook)) for hook in HOOKS)

    def program_at(self, hook: Hook) -> str | None:
        return self.site.program_in(_commands(self._file.data.get(hook)), hook)

    def add(self, hooks: list[Hook]) -> None:
        try:
            for hook in hooks:
                self._file.add(self._keys(hook), self._command(hook))
        except MisfitError:
            raise self.refusal() from None
        self._file.save()

    def remove(self) -> bool:
        for hook in HOOKS:
            with suppress(MisfitError):
                self._file.remove(self._keys(hook), self._command(hook))
        return self._file.save()


def _commands(entry: object) -> Iterator[str]:
    """Those that are not switched off, under `commands` or under `jobs` and their groups."""
    if isinstance(entry, list):
        for inner in entry:
            yield from _commands(inner)
    elif isinstance(entry, dict) and entry.get("skip") is not True:
        if isinstance(entry.get("run"), str):
            yield from entry["run"].split("\n")
        yield from _commands(list(entry.values()))
