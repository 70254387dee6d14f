"""Files, facts and a command that may bring a world about. It is a guess, and counts only once it has been judged.

What lies in files, in a commit or in a command is written out. Only what comes from outside, such as a pull request or
the machine, is supplied as a fact.
"""

import posixpath
from collections.abc import Mapping, Sequence

from repolaw.analysis.choosing import Values, Wishes
from repolaw.analysis.draft_commands import DraftCommand
from repolaw.analysis.draft_files import DraftFiles
from repolaw.analysis.formulas import (
    FILE,
    TARGET,
    Apply,
    Compare,
    Excused,
    HasValue,
    Holds,
    Patterns,
    Term,
    calls_in,
)
from repolaw.analysis.worlds import World
from repolaw.model.actions import target_shape
from repolaw.model.facts import Fact, Parameter, Reads
from repolaw.model.rules import FOLDER, Example
from repolaw.model.values import Value, now, show_date

_FROM_OUTSIDE: tuple[Reads, ...] = ("pull-request", "journal", "git", "machine", "clock", "actor", "owners", "tests")
_PLAIN_TARGETS = {
    "commit": "",
    "finish": "",
    "repo": "",
    "merge": "main",
    "push": "origin/a",
    "add-dependency": "pkg:a",
}


class Draft:
    """`choice` says which alternative to take, and `seed` is a rule's example to start from."""

    def __init__(
        self, world: World, facts: Mapping[str, Fact], home: str, choice: int, seed: Example | None = None
    ) -> None:
        self.kind = world.kind
        self.facts = facts
        self.seed = seed
        self.wishes = Wishes(world, choice)
        seed_path, self.seed_content = _main_file(seed)
        _, ending = posixpath.splitext(seed_path)
        self.values = Values(world, self.wishes, home, self._path_terms(), ending or ".py")
        self.files = DraftFiles(self.values, has_code=bool(self.seed_content))
        self.command = DraftCommand(self.values)
        self.flags: list[str] = []
        self.supplied: list[str] = []
        self.given: dict[str, str] = {}
        self.message: dict[str, str] = {}  # by the fact that asks for each part
        self.target = ""

    def _path_terms(self) -> set[Term]:
        found: set[Term] = set()
        if target_shape(self.kind) == "path":
            found = {FILE, TARGET}
        for wish in self.wishes.true:
            for name, arguments in calls_in(wish):
                if name in self.facts:
                    pairs = zip(self.facts[name].parameters, arguments, strict=False)
                    found.update(term for parameter, term in pairs if parameter.type == "path")
        return found

    def fill(self) -> "Draft":
        self.target = self._target()
        if self.seed_content and target_shape(self.kind) == "path":
            self._own_lines().append(self.seed_content)
        for wish in self.wishes.true:
            if isinstance(wish, Holds):
                self._bring_about(wish)
        if self.kind == "import":
            self.files.add_import(self.values.text(FILE), self.target)
        for quantity in self._quantities():
            self._give_value(quantity)
        for wish in self.wishes.true:
            if isinstance(wish, Excused) and wish.by == "waiver":
                if target_shape(self.kind) == "path":
                    self._own_lines()  # makes the file, if nothing else has
                self.files.waive(wish.rule)
        return self

    def _own_lines(self) -> list[str]:
        return self.files.lines(self.values.text(FILE if self.kind == "import" else TARGET))

    def _quantities(self) -> list[Apply]:
        found = []
        for wish in self.wishes.true:
            if isinstance(wish, Compare | HasValue):
                found += [piece for piece in wish.walk() if isinstance(piece, Apply)]
        return list(dict.fromkeys(found))

    def _target(self) -> str:
        is_asked_about = any(TARGET in wish.walk() for wish in self.wishes.true)
        if not is_asked_about and self.kind in _PLAIN_TARGETS and self.values.chosen.get(TARGET) is None:
            return str(self.values.chosen.setdefault(TARGET, _PLAIN_TARGETS[self.kind]))
        target = self.values.text(TARGET)
        if self.kind == "push" and "/" not in target:
            return f"origin/{target}"
        return target

    def _bring_about(self, wish: Holds) -> None:
        if wish.fact not in self.facts:
            return
        fact = self.facts[wish.fact]
        arguments = wish.arguments
        if fact.reads == "action":
            self._about_the_action(wish)
        elif fact.reads in _FROM_OUTSIDE or fact.from_caller or fact.name.startswith(("policy.", "file.ignored")):
            self._supply(fact, arguments)
        elif fact.reads == "command" or fact.name == "command.fits":
            self.command.bring_about(wish)
        elif fact.reads == "commit":
            self.message[fact.name] = ": ".join(map(self.values.text, arguments))
        elif arguments and fact.parameters[0].type == "path" and fact.reads not in ("arguments", "name"):
            self.files.bring_about(wish, self.values.text(arguments[0]))

    def _about_the_action(self, wish: Holds) -> None:
        word = self.values.text(wish.arguments[0])
        if wish.fact == "instructed":
            self.given["instructed"] = word
        else:
            self.flags.append(word)

    def _give_value(self, quantity: Apply) -> None:
        if quantity.function not in self.facts:
            return
        fact = self.facts[quantity.function]
        if fact.reads in _FROM_OUTSIDE or fact.from_caller:
            self._supply(fact, (*quantity.arguments, quantity))
        elif fact.reads == "commit":
            self.message[fact.name] = self.values.text(quantity)
        elif isinstance(number := self.values.chosen.get(quantity), int):
            self.files.pad(quantity, number)

    def _supply(self, fact: Fact, arguments: Sequence[Term]) -> None:
        if fact.name == "actor.is_agent":
            self.given["actor"] = "agent"
            return
        spelt = [self._spelt(parameter, term) for parameter, term in zip(fact.parameters, arguments, strict=False)]
        if spelt:
            self.supplied.append(f"{fact.name}({', '.join(spelt)})")
        else:
            self.supplied.append(fact.name)

    def _spelt(self, parameter: Parameter, term: Term) -> str:
        if isinstance(term, Patterns) and parameter.given:
            return _as_supplied(parameter, term.listed[0])
        return _as_supplied(parameter, self.values.value(term))


def _as_supplied(parameter: Parameter, value: Value) -> str:
    """As an example's `facts` have it. A value of the wrong type gives way to any of the right one."""
    if parameter.type == "duration":
        return f"{_number_or(0, value)}m"
    if parameter.type == "date":
        date = show_date(_number_or(now(), value), "%Y-%m-%dT%H:%M")
        return f'"{date}"'
    if parameter.type == "number":
        return str(_number_or(1, value))
    if parameter.choices and value not in parameter.choices:
        value = parameter.choices[0]
    return '"' + str(value).replace('"', '\\"').replace("\n", "\\n") + '"'


def _number_or(default: int, value: Value) -> int:
    return value if isinstance(value, int) else default


def _main_file(seed: Example | None) -> tuple[str, str]:
    """The path and the content that an example is about."""
    if seed is None:
        return "", ""
    path = next(iter(seed.action.split()[1:]), "")
    if "content" not in seed.given and path not in seed.files:
        path = next(iter(own_files(seed.files)), "")
    return path, seed.given.get("content", seed.files.get(path, ""))


def own_files(files: dict[str, str]) -> dict[str, str]:
    return {path: text for path, text in files.items() if not path.startswith(FOLDER)}
