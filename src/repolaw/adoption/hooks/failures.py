"""Whether a shell script fails when one call in it does. What cannot be followed counts as a failure that is lost."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from repolaw.actions.shell.parser import Parser
from repolaw.actions.shell.syntax import Command, Compound, Pipeline, Script, Word
from repolaw.model.errors import RepolawError

CALL = "__the_call__"  # the word that marks it in a script

# What becomes of the call's failure in a piece of a script.
_Fate = Literal[
    "lost",  # or the call is not there
    "status",  # it is the status of that piece
    "exit",  # it ends the script
]
_STOPS_ON_ERRORS = r"#!.* -\w*e"
_ASSIGNMENT = r"(\w+)\+?="


def fails_with_the_call(text: str, *, stops_on_errors: bool = False) -> bool:
    """`stops_on_errors` is for a script that is run by `sh -e`."""
    try:
        script = Parser(text).whole()
    except RepolawError:  # it is nested too deep
        return False
    shell = _Shell(script, stops_on_errors or bool(re.match(_STOPS_ON_ERRORS, text)))
    return shell.script(script) != "lost"


class _Shell:
    def __init__(self, whole: Script, stops_on_errors: bool) -> None:
        self.whole = whole
        self.stops_on_errors = stops_on_errors
        self.has_pipefail = False
        self.functions: dict[str, Script] = {}

    def script(self, script: Script) -> _Fate:
        before = ";"
        for index, pipeline in enumerate(script.pipelines):
            fate = self._pipeline(pipeline)
            if fate == "status" and not pipeline.negated:
                fate = self._after_failure(script.pipelines[index:])
            elif fate == "status":
                is_handled = pipeline.operator == "&&" and self._fails(script.pipelines[index + 1 : index + 2])
                fate = "exit" if is_handled else "lost"
            if fate != "lost":
                return fate
            if before == ";" and _leaves(pipeline):
                break
            before = pipeline.operator
        return "lost"

    def _after_failure(self, pipelines: list[Pipeline]) -> _Fate:
        """The first of them has failed."""
        if self.stops_on_errors and pipelines[0].operator == ";":
            return "exit"
        last, *rest = pipelines
        while last.operator == "&&" and rest:
            last, *rest = rest
        if last.operator == "&":
            return "lost"
        if not rest:
            return "status"
        following = rest[0]
        if _words(following.commands[0]) in (["exit"], ["return"]):
            return "exit"
        if last.operator != "||" and "?" not in _variables(following):
            return "lost"
        length = next((number for number, each in enumerate(rest, 1) if each.operator == ";"), len(rest))
        return "exit" if self._fails(rest[:length]) else "lost"

    def _pipeline(self, pipeline: Pipeline) -> _Fate:
        *piped, last = [self._command(each) for each in pipeline.commands]
        if not piped:
            return last
        if last != "lost" or (self.has_pipefail and set(piped) != {"lost"}):
            return "status"
        return "lost"

    def _command(self, command: Command | Compound) -> _Fate:
        if isinstance(command, Compound):
            return self._compound(command)
        words = _words(command)
        self._note_options(words)
        if not words or words[0] in ("echo", "printf", ":"):
            return "lost"
        if CALL in words:
            return "exit" if words[0] == "exec" else "status"
        if words[0] in self.functions:
            return self.script(self.functions.pop(words[0]))
        for word in words:  # as for `sh -c`
            if f" {CALL} " in word and fails_with_the_call(word, stops_on_errors=bool({"-e", "-ec"} & set(words))):
                return "status"
        if all(re.match(_ASSIGNMENT, word) for word in words):
            outputs = [each for piece in command.words[-1].pieces for each in piece.inner if isinstance(each, Script)]
            if any(self.script(each) != "lost" for each in outputs):
                return "status"
        return "lost"

    def _note_options(self, words: list[str]) -> None:
        if words[:1] == ["."] and words[-1].endswith("husky.sh"):  # it runs the script again with `sh -e`
            self.stops_on_errors = True
        if words[:1] != ["set"]:
            return
        for flag, name in zip(words[1:], [*words[2:], ""], strict=False):
            if re.match(r"[-+]\w*e", flag) or name == "errexit":
                self.stops_on_errors = flag.startswith("-")
            if name == "pipefail":
                self.has_pipefail = flag.startswith("-")

    def _compound(self, compound: Compound) -> _Fate:
        bodies = compound.bodies
        if compound.kind == "function":
            self.functions[compound.name] = bodies[0]
            return "lost"
        if compound.kind == "maybe" and compound.words is None:  # `if`, and not `case`
            condition, *bodies = bodies
            for test in condition.pipelines:
                if self._pipeline(test) != "lost":
                    branches = bodies[:1] if test.negated else bodies[1:]
                    return "exit" if any(self._fails(each.pipelines) for each in branches) else "lost"
        for fate in map(self.script, bodies):
            if fate == "exit" and compound.kind == "subshell":
                return "status"
            if fate != "lost":
                return fate
        return "lost"

    def _fails(self, handler: Sequence[Pipeline]) -> bool:
        """Whether what runs after the failure exits with an error, or sets a variable that an exit goes by."""
        for words in _commands(handler):
            if _is_failing_exit(words) or (words == ["false"] and self.stops_on_errors):
                return True
            if words[0] in self.functions and any(map(_is_failing_exit, _commands(self.functions[words[0]].pipelines))):
                return True
            if (assigned := re.match(_ASSIGNMENT, words[-1])) and self._exits_by(assigned[1]):
                return True
        return False

    def _exits_by(self, variable: str) -> bool:
        pipelines = self.whole.pipelines
        for index, pipeline in enumerate(pipelines):
            length = 1 if pipeline.operator == ";" else 2
            if variable in _variables(pipeline) and any(map(_is_failing_exit, _commands(pipelines[index:][:length]))):
                return True
        return False


def _words(command: Command | Compound) -> list[str]:
    """A part that is not plain text is `$`."""
    if isinstance(command, Compound):
        return []
    return ["".join(piece.text if piece.kind == "text" else "$" for piece in word.pieces) for word in command.words]


def _nested(pipelines: Sequence[Pipeline]) -> Iterator[Command | Compound]:
    for pipeline in pipelines:
        for command in pipeline.commands:
            yield command
            if isinstance(command, Compound):
                yield from _nested([each for body in command.bodies for each in body.pipelines])


def _commands(pipelines: Sequence[Pipeline]) -> Iterator[list[str]]:
    return filter(None, map(_words, _nested(pipelines)))


def _variables(pipeline: Pipeline) -> set[str]:
    words: list[Word] = [word for command in _nested([pipeline]) for word in command.words or ()]
    return {piece.text for word in words for piece in word.pieces if piece.kind == "variable"}


def _is_failing_exit(words: list[str]) -> bool:
    return words[0] in ("exit", "return") and len(words) > 1 and not re.match(r"0\b", words[1])


def _leaves(pipeline: Pipeline) -> bool:
    """Whether nothing after it runs."""
    words = _words(pipeline.commands[0])
    return words[:1] == ["exit"] or (words[:1] == ["exec"] and len(words) > 1)
