"""A policy that is being drafted, and its YAML."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, get_args

from repolaw.model.rules import FOLDER, PROJECT
from repolaw.policy.baseline import scalar

Section = Literal["groups", "orders", "exceptions", "tables", "adjust"]

_LONGEST_NAME = 60
_OFFER = "# "  # starts a line that the team can take up by removing it


class Draft:
    def __init__(self, taken: Iterable[str] = ()) -> None:
        """`taken` holds the names of the built-in facts and rules."""
        self.sections: dict[Section, list[str]] = {section: [] for section in get_args(Section)}
        self.entries: dict[str, list[str]] = {}  # of the rule files, by the tool that they come from
        self.rule_ids: dict[str, list[str]] = {}  # likewise
        self.seen: list[str] = []  # what the header says of the repository
        self.switched_on: list[str] = []
        self.offered: list[str] = []
        self.notes: list[str] = []
        self.untranslated: list[str] = []
        self._names = set(taken)

    def files(self) -> dict[str, bytes]:
        files = {PROJECT: _encode(self._project_lines())}
        for tool, entries in self.entries.items():
            files[f"{FOLDER}/rules/{tool.lower()}.yaml"] = _encode(entries)
        return files

    def _project_lines(self) -> list[str]:
        header = [*self.seen, *(f"Not translated: {setting}" for setting in self.untranslated)]
        lines = ["# The team's decisions. `repolaw rules list` shows what they switch on."]
        lines += [f"# {one_line(line)}" for line in header]
        lines.append("version: 1")
        lines.append("use: [codebase]  # other packs: `process`; for agents, `consequences` and `judge`")
        for section, body in self.sections.items():
            if not all(line.startswith(_OFFER) for line in body):
                lines += ["", f"{section}:", *body]
            elif body:
                lines += ["", f"{_OFFER}{section}:", *body]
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

    def offer(self, other: "Draft") -> None:
        """Take in another draft's decisions as comments."""
        for section, body in other.sections.items():
            self.sections[section] += [_OFFER + line for line in body]

    def group(self, name: str, members: dict[str, list[str]] | list[str], comment: str = "") -> None:
        lines = self.sections["groups"]
        if comment:
            lines.append(f"  # {one_line(comment)}")
        if isinstance(members, list):
            lines.append(f"  {name}: {_yaml(members)}")
            return
        lines.append(f"  {name}:")
        for member, patterns in members.items():
            lines.append(f"    {scalar(member)}: {_yaml(patterns)}")

    def order(self, name: str, levels: Iterable[object]) -> None:
        self.sections["orders"].append(f"  {name}: {_yaml(list(levels))}")

    def table(self, name: str, rows: list[str] | list[list[str]], comment: str = "") -> None:
        lines = self.sections["tables"]
        if comment:
            lines.append(f"  # {comment}")
        if not rows:
            lines.append(f"  {name}: []")
            return
        lines.append(f"  {name}:")
        for row in rows:
            lines.append(f"    - {_yaml(row)}")

    def exception(self, rule: str, reason: str, **narrowed_by: str | list[str]) -> None:
        entry = {"rule": rule, **narrowed_by, "reason": reason}
        self.sections["exceptions"].append(f"  - {_yaml(entry)}")

    def switch_off(self, rule: str, comment: str) -> None:
        self.sections["adjust"].append(f"  {rule}: {{status: deprecated}}  # {comment}")

    def rule(self, tool: str, file: str, name: str, **keys: object) -> str:
        """Returns its id. A key that is empty is left out."""
        id = self.name(name, "-")
        self.rule_ids.setdefault(tool, []).append(id)
        self._entry(tool, {"id": id, **keys, "source": {"file": file}})
        return id

    def macro(self, tool: str, head: str, when: list[str]) -> None:
        self._entry(tool, {"define": head, "when": when})

    def _entry(self, tool: str, keys: Mapping[str, object]) -> None:
        lines = []
        for key, value in keys.items():
            if key in ("when", "unless") and value and isinstance(value, list):
                lines += [f"{key}: |", *(f"  {condition}" for condition in value)]
            elif value:
                lines.append(f"{key}: {_yaml(value)}")
        self.entries.setdefault(tool, []).append("- " + "\n  ".join(lines) + "\n")


def quoted(text: str) -> str:
    """Text or a regular expression, as a condition spells it."""
    escaped = re.sub(r"\\.|'", _escaped_if_a_quote, text)
    return f"'{escaped}'"


def _escaped_if_a_quote(found: re.Match[str]) -> str:
    if found[0] == "'":
        return "\\'"
    return found[0]


def any_of(texts: Sequence[str]) -> str:
    """A constant or a list, as a condition spells it."""
    if len(texts) == 1:
        return quoted(texts[0])
    return f"[{', '.join(map(quoted, texts))}]"


def one_line(text: str) -> str:
    return " ".join(text.split())


def _yaml(value: object) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(_yaml, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_yaml(each)}" for key, each in value.items()) + "}"
    return scalar(str(value))


def _encode(lines: list[str]) -> bytes:
    return "\n".join(lines).encode(errors="backslashreplace")
