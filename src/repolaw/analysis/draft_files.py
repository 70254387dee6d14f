"""The files of a draft, before its change and after it."""

import json
import re

from repolaw.analysis.choosing import Values
from repolaw.analysis.formulas import (
    Apply,
    Const,
    Holds,
    Term,
)
from repolaw.languages.registry import language_of
from repolaw.model import patterns
from repolaw.model.targets import PACKAGE_PREFIX, Target
from repolaw.model.values import Value

_MOST_MADE_UP = 20_000  # lines, bytes or files
_HASH_COMMENTS = ("python", "ruby", "bash", "yaml", "toml", "perl", "")


class DraftFiles:
    def __init__(self, values: Values, *, has_code: bool) -> None:
        self.values = values
        self.has_code = has_code  # from a rule's example, which fits its code pattern better than made-up code does
        self.old: dict[str, list[str]] = {}  # the lines of each file before the change
        self.new: dict[str, list[str]] = {}  # and after it

    def lines(self, path: str) -> list[str]:
        """Asking for them makes the file."""
        return self.new.setdefault(path, [])

    def _old_lines(self, path: str) -> list[str]:
        self.lines(path)
        return self.old.setdefault(path, [])

    def bring_about(self, wish: Holds, path: str) -> None:
        values = self.values
        lines = self.lines(path)
        match wish.fact, wish.arguments[1:]:
            case "text.matches" | "text.added", _:
                lines.append(values.match_for(wish))
            case "text.before" | "text.removed", _:
                self._old_lines(path).append(values.match_for(wish))
            case "change.deletes", _:
                self._old_lines(path).append("a")
                del self.new[path]
            case "file.lines" | "file.size", (size,) if isinstance(number := values.value(size), int):
                self.pad(Apply(wish.fact, wish.arguments[:1]), number)
            case "code.matches", (rule,) if not self.has_code:
                lines.append(_code_for(values.text(rule)))
            case "code.calls", (function,):
                lines += _call_of(values.text(function))
            case "code.defines" | "change.alters", (name,):
                lines.append(f"def {values.text(name)}(): pass")
            case "data.value" | "data.key", (query, last):
                lines.append(_data_for(values.text(query), values.value(last), is_a_key=wish.fact == "data.key"))
            case "file.generated", _:
                lines.insert(0, f"{_comment_mark(path)} @generated")
            case "file.vendored", _:
                mark = f"/{patterns.escape(path)} linguist-vendored"
                self._old_lines(".gitattributes").append(mark)
                self.lines(".gitattributes").append(mark)
            case _:
                self._in_the_imports(wish, path)

    def _in_the_imports(self, wish: Holds, path: str) -> None:
        values = self.values
        match wish.fact, wish.arguments[1:]:
            case "imports", (target,):
                self.add_import(path, values.text(target))
            case "imports.in_cycle", (target,):
                self.add_import(path, values.text(target))
                self.add_import(values.text(target), path)
            case "imports.reach" | "imports.enter", (Apply() as group, member):
                self.add_import(path, self._in_the_group(group, member))

    def add_import(self, path: str, target: str) -> None:
        """In Python, whatever the file is called: only then is the draft of any use."""
        if Target.parse(target).is_folder:
            target += "__init__.py"
        if not target.startswith(PACKAGE_PREFIX):
            self.lines(target)
        module = target.removeprefix(PACKAGE_PREFIX).removesuffix(".py").replace("/", ".")
        if f"import {module}" not in self.lines(path):
            self.lines(path).append(f"import {module}")

    def _in_the_group(self, group: Apply, member: Term) -> str:
        lists = dict(zip(group.arguments[::2], group.arguments[1::2], strict=True))
        chosen = lists.get(Const(self.values.value(member)), group.arguments[1])
        self.values.paths.add(chosen)
        self.values.packages.add(chosen)
        return self.values.text(chosen)

    def waive(self, rule: str) -> None:
        """On every line of every file."""
        for path, lines in self.new.items():
            comment = f"{_comment_mark(path)} repolaw: allow {rule} -- a reason"
            lines[:] = [f"{line}  {comment}" if line.strip() else line for line in as_text(lines).splitlines()]
            if not "".join(lines).strip():
                lines.insert(0, comment)

    def pad(self, quantity: Apply, number: int) -> None:
        """Add files, lines or bytes until the quantity is this number."""
        if number > _MOST_MADE_UP:
            return
        if quantity.function == "change.files":
            for index in range(number - len(self.new)):
                self.lines(f"file{index}")
            return
        path = next(iter(self.new), "a")
        if quantity.arguments:
            path = self.values.text(quantity.arguments[0])
        lines = self.lines(path)
        if quantity.function == "file.size" and number:
            lines.append(" " * (number - len(as_text(lines)) - 1))
        elif quantity.function in ("file.lines", "change.lines"):
            lines += [""] * (number - sum(line.count("\n") + 1 for line in lines))


def as_text(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _comment_mark(path: str) -> str:
    language = language_of(path)
    if language.comment_marks:
        return language.comment_marks[0]
    return "#" if language.name in _HASH_COMMENTS else "//"


def _code_for(rule_object: str) -> str:
    pattern = json.loads(rule_object).get("pattern", "")
    return re.sub(r"\$\w+", "a", re.sub(r"(,\s*)?\$\$\$\w*", "", str(pattern)))


def _call_of(function: str) -> list[str]:
    module, _, _ = function.rpartition(".")
    if module:
        return [f"import {module}", f"{function}()"]
    return [f"{function}()"]


def _data_for(query: str, last: Value, *, is_a_key: bool) -> str:
    """JSON, which is YAML too."""
    keys = [key.replace("*", "a") for key in query.split(".") if key not in ("", "**")]
    data: object = {str(last): 1} if is_a_key else last
    for key in reversed(keys):
        data = {key: data}
    return json.dumps(data)
