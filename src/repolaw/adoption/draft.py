"""A policy that is being drafted, and its YAML."""

import re
from collections.abc import Iterable
from itertools import chain, count

from repolaw.model.rules import FOLDER, PROJECT
from repolaw.policy.baseline import scalar


def listed(items: Iterable[object]) -> str:
    return f"[{', '.join(listed(item) if isinstance(item, list) else scalar(str(item)) for item in items)}]"


class Draft:
    def __init__(self) -> None:
        self.sections: dict[str, list[str]] = {"groups": [], "orders": [], "exceptions": [], "tables": []}
        self.sections["adjust"] = []
        self.rules: dict[str, list[str]] = {}  # by the tool that they come from
        self.seen: list[str] = []  # what the header says of the repository
        self.notes: list[str] = []
        self.untranslated: list[str] = []
        self._names: set[str] = set()

    def header(self) -> list[str]:
        return [" ".join(line.split()) for line in (*self.seen, *(f"Not translated: {it}" for it in self.untranslated))]

    def files(self) -> dict[str, bytes]:
        lines = ["# The team's decisions. `repolaw rules list` shows what they switch on."]
        lines += [f"# {line}" for line in self.header()]
        lines += ["version: 1", "use: [codebase]  # also: process, and for agents consequences and judge"]
        lines += [line for name, body in self.sections.items() if body for line in ("", f"{name}:", *body)]
        texts = {PROJECT: [*lines, ""]} | {f"{FOLDER}/rules/{tool}.yaml": rules for tool, rules in self.rules.items()}
        return {path: "\n".join(text).encode(errors="backslashreplace") for path, text in texts.items()}

    def name(self, text: str, joint: str = "_") -> str:
        """A name for a rule or a group that is not yet taken."""
        stem = re.sub(r"[^a-z0-9]+", joint, text.lower())[:60].strip(joint)
        stem = stem if stem[:1].isalpha() else f"the{joint}{stem}"
        numbered = chain([stem], (f"{stem}{joint}{number}" for number in count(2)))
        name = next(each for each in numbered if each not in self._names)
        self._names.add(name)
        return name

    def group(self, name: str, members: dict[str, list[str]] | list[str], comment: str = "") -> None:
        lines = [f"  # {' '.join(comment.split())}"] * bool(comment)
        if isinstance(members, list):
            lines.append(f"  {name}: {listed(members)}")
        else:
            lines += [f"  {name}:", *(f"    {scalar(member)}: {listed(each)}" for member, each in members.items())]
        self.sections["groups"] += lines

    def order(self, name: str, levels: Iterable[object]) -> None:
        self.sections["orders"].append(f"  {name}: {listed(levels)}")

    def table(self, name: str, rows: Iterable[str | list[str]], comment: str = "") -> None:
        lines = [f"    - {listed(row) if isinstance(row, list) else scalar(row)}" for row in rows]
        self.sections["tables"] += [*[f"  # {comment}"] * bool(comment), f"  {name}:{' []' * (not lines)}", *lines]

    def exception(self, rule: str, file: list[str], target: list[str], reason: str) -> None:
        self.sections["exceptions"].append(
            f"  - {{rule: {rule}, file: {listed(file)}, target: {listed(target)}, reason: {scalar(reason)}}}"
        )

    def switch_off(self, rule: str, comment: str) -> None:
        self.sections["adjust"].append(f"  {rule}: {{status: deprecated}}  # {comment}")

    def rule(self, tool: str, file: str, id: str, kind: str, when: list[str], message: str, remedy: str = "") -> None:
        lines = [f"- id: {id}", f"  forbid: {kind}", "  when: |", *(f"    {condition}" for condition in when)]
        lines += [f"  message: {scalar(message)}", *[f"  remedy: {scalar(remedy)}"] * bool(remedy)]
        self.rules.setdefault(tool, []).append("\n".join([*lines, f"  source: {{file: {scalar(file)}}}", ""]))
