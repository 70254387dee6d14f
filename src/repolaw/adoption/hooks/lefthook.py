"""lefthook: commands under each hook's name, in YAML, TOML or JSON."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from repolaw.adoption.hooks.calls import HOOKS, Hook, Site
from repolaw.adoption.hooks.config_file import ConfigFile, MisfitError
from repolaw.adoption.hooks.tool import Tool, first_file

_FILES = [
    f"{start}lefthook{own}.{ending}"
    for own in ("", "-local")
    for ending in ("yml", "yaml", "toml", "json")
    for start in ("", ".", ".config/")
]

Entries = tuple[dict[str, Any], ...]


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
        return self.site.program_in_any((command for command, _ in _commands(self._file.data.get(hook))), hook)

    def _entries(self, hook: Hook) -> Entries:
        """From the hook's down to repolaw's command, with a person's own file laid over the team's."""
        settings: object = self._file.data.get(hook)
        local = first_file([self.site.git.top], (name for name in _FILES if "-local" in name))
        if local and local != self.path:
            settings = _merged(settings, ConfigFile(local).data.get(hook))
        ours = (entries for run, entries in _commands(settings) if self.site.program_in(run, hook) is not None)
        return next(ours, ())

    def skips(self, hook: Hook) -> str:
        entries = self._entries(hook)
        if not entries:
            return ""
        if any(entry.get("skip") is True for entry in entries):
            return "`skip: true`"
        names = {self.site.label, *_words(entries[-1].get("name")), *_words(entries[-1].get("tags"))}
        if names & _words(entries[0].get("exclude_tags")):
            return "`exclude_tags`"
        if names & _words(self.site.variable("LEFTHOOK_EXCLUDE")):
            return "LEFTHOOK_EXCLUDE"
        return ""

    def caveat(self, hook: Hook) -> str:
        for key in ("skip", "only", "glob"):
            if any(entry.get(key) for entry in self._entries(hook)):
                return f"lefthook runs it only where its `{key}` allows"
        return ""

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


def _commands(entry: object, above: Entries = ()) -> Iterator[tuple[str, Entries]]:
    """Each command, under `commands` or under `jobs` and their groups, and the entries that hold it."""
    if isinstance(entry, list):
        for inner in entry:
            yield from _commands(inner, above)
    elif isinstance(entry, dict):
        entries = (*above, entry)
        if isinstance(entry.get("run"), str):
            yield entry["run"], entries
        yield from _commands(list(entry.values()), entries)


def _merged(shared: object, local: object) -> object:
    if isinstance(shared, dict) and isinstance(local, dict):
        return shared | {key: _merged(shared.get(key), value) for key, value in local.items()}
    if isinstance(shared, list) and isinstance(local, list):
        return [*shared, *local]
    return shared if local is None else local


def _words(value: object) -> set[str]:
    """A list, or several in one text."""
    return set(re.findall(r"[\w.-]+", str(value or "")))
