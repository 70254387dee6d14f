"""A policy that is being drafted, and its YAML."""

import re
from collections.abc import Iterable
from typing import Literal

from repolaw.model.rules import FOLDER, PROJECT
from repolaw.policy.baseline import scalar

Section = Literal["groups", "orders", "exceptions", "tables", "adjust"]

_LONGEST_NAME = 60


class Draft:
    def __init__(self) -> None:
        self.sections: dict[Section, list[str]] = {
            "groups": [],
            "orders": [],
            "exceptions": [],
            "tables": [],
            "adjust": [],
        }
        self.rules: dict[str, list[str]] = {}  # by the tool that they come from
        self.seen: list[str] = []  # what the header says of the repository
        self.notes: list[str] = []
        self.untranslated: list[str] = []
        self._names: set[str] = set()

    def header(self) -> list[str]:
        untranslated = [f"Not translated: {setting}" for setting in self.untranslated]
        return [_one_line(line) for line in self.seen + untranslated]

    def files(self) -> dict[str, bytes]:
        files = {PROJECT: _encode(self._project_lines())}
        for tool, rules in self.rules.items():
            files[f"{FOLDER}/rules/{tool}.yaml"] = _encode(rules)
        return files

    def _project_lines(self) -> list[str]:
        lines = ["# The team's decisions. `repolaw rules list` shows what they switch on."]
        lines += [f"# {line}" for line in self.header()]
        lines.append("version: 1")
        lines.append("use: [codebase]  # also: process, and for agents consequences and judge")
        for section, body in self.sections.items():
            if body:
                lines += ["", f"{section}:", *body]
        lines.append("")
        return lines

    def name(self, text: str, separator: str = "_") -> str:
        """A name for a rule or a group that is not yet taken."""
        stem = re.sub(r"[^a-z0-9]+", separator, text.lower())
        stem = stem[:_LONGEST_NAME].strip(separator)
        if not stem[:1].isalpha():
            stem = f"the{separator}{stem}"
        name = stem
        number = 1
        while name in self._names:
            number += 1
            name = f"{stem}{separator}{number}"
        self._names.add(name)
        return name

    def group(self, name: str, members: dict[str, list[str]] | list[str], comment: str = "") -> None:
        lines = self.sections["groups"]
        if comment:
            lines.append(f"  # {_one_line(comment)}")
        if isinstance(members, list):
            lines.append(f"  {name}: {_yaml_list(members)}")
            return
        lines.append(f"  {name}:")
        for member, patterns in members.items():
            lines.append(f"    {scalar(member)}: {_yaml_list(patterns)}")

    def order(self, name: str, levels: Iterable[object]) -> None:
        self.sections["orders"].append(f"  {name}: {_yaml_list(levels)}")

    def table(self, name: str, rows: list[str] | list[list[str]], comment: str = "") -> None:
        lines = self.sections["tables"]
        if comment:
            lines.append(f"  # {comment}")
        if not rows:
            lines.append(f"  {name}: []")
            return
        lines.append(f"  {name}:")
        for row in rows:
            lines.append(f"    - {_yaml_value(row)}")

    def exception(self, rule: str, file: list[str], target: list[str], reason: str) -> None:
        self.sections["exceptions"].append(
            f"  - {{rule: {rule}, file: {_yaml_list(file)}, target: {_yaml_list(target)}, reason: {scalar(reason)}}}"
        )

    def switch_off(self, rule: str, comment: str) -> None:
        self.sections["adjust"].append(f"  {rule}: {{status: deprecated}}  # {comment}")

    def rule(self, tool: str, file: str, id: str, kind: str, when: list[str], message: str, remedy: str = "") -> None:
        lines = [f"- id: {id}", f"  forbid: {kind}", "  when: |"]
        lines += [f"    {condition}" for condition in when]
        lines.append(f"  message: {scalar(message)}")
        if remedy:
            lines.append(f"  remedy: {scalar(remedy)}")
        lines.append(f"  source: {{file: {scalar(file)}}}")
        self.rules.setdefault(tool, []).append("\n".join(lines) + "\n")


def _yaml_value(value: object) -> str:
    if isinstance(value, list):
        return _yaml_list(value)
    return scalar(str(value))


def _yaml_list(items: Iterable[object]) -> str:
    return "[" + ", ".join(map(_yaml_value, items)) + "]"


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _encode(lines: list[str]) -> bytes:
    return "\n".join(lines).encode(errors="backslashreplace")
