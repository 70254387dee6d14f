"""Follows a command line as the shell would, with its folder, its variables and what flows through pipes."""

import re
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from repolaw.actions.shell import idioms, programs
from repolaw.actions.shell.calls import Call, Disk
from repolaw.actions.shell.parser import Parser
from repolaw.actions.shell.redirections import Redirections
from repolaw.actions.shell.syntax import Command, Compound, Pipeline, Script
from repolaw.actions.shell.values import WordValues
from repolaw.actions.shell.variables import BUILT_INS, Variables
from repolaw.model import limits
from repolaw.model.catalog import Catalog
from repolaw.model.commands import HOLE, Saved
from repolaw.model.errors import RepolawError
from repolaw.system.environment import Environment

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\+|\[.*\])?=")
_DECLARES = ("export", "local", "declare", "readonly", "typeset")
_MOST_LOOP_VALUES = 100  # with more, the body is followed once, for an unknown value


class Line(NamedTuple):
    text: str
    folder: str | None
    calls: list[Call]
    succeeded: frozenset[int]  # the calls that must have succeeded if the line did


def follow(text: str, folder: str | None, environment: Environment, catalog: Catalog) -> Line:
    if len(text) > limits.COMMAND_CHARACTERS:
        raise RepolawError(f"the command is over {limits.COMMAND_CHARACTERS} characters long", "split it")
    shell = _Shell(folder, Disk(environment, catalog))
    shell.source(text, None)
    return Line(text, folder, shell.calls, shell.succeeded)


class _Shell:
    """The methods that follow commands return what those print. HOLE or None stands for what is not known."""

    def __init__(self, folder: str | None, disk: Disk) -> None:
        self.disk = disk
        self.calls: list[Call] = []
        self.succeeded: frozenset[int] = frozenset()  # the calls that must have succeeded to get this far
        self.branch: str | None = None
        self.variables = Variables(folder, disk)
        self.functions: dict[str, Script | None] = {}  # None while a function is running
        self.via: tuple[tuple[str, ...], ...] = ()  # the commands that the present one is run through
        self.is_deleting = False  # whether the present pipeline has a command that deletes what it is given
        self.settings: set[str] = set()  # `errexit` and `pipefail`, where the outermost list has set them
        self.depth = 0
        self.steps = 0

    def new_call(self, words: list[str], stdin: str | None) -> Call:
        call = Call(words, self.variables.folder, stdin, self.disk)
        call.feeds_a_deletion = self.is_deleting
        return call

    def note(self, call: Call, *flags: str) -> None:
        call.flags.update(flags)
        call.earlier = self.succeeded
        call.via = self.via
        call.saved = list(dict.fromkeys([*call.saved, *self.saved()]))
        call.forget_lost_copies()
        call.branch = call.branch or self.branch
        self.succeeded |= {len(self.calls)}
        self.calls.append(call)

    def saved(self) -> list[Saved]:
        return [each for index in sorted(self.succeeded) for each in self.calls[index].saves]

    def word_values(self) -> WordValues:
        return WordValues(self.variables, self.disk, self.substitution)

    def substitution(self, script: Script) -> str:
        """The commands of `$(…)` may fail without failing the command that they stand in."""
        succeeded = self.succeeded
        with self.variables.subshell():
            output = self.script(script, None)
        self.succeeded = succeeded
        return output

    def source(self, text: str, stdin: str | None) -> str:
        parser = Parser(text, self.depth)
        output = self.script(parser.whole(), stdin)
        if parser.faulty:
            self.note(self.new_call([HOLE], None), "opaque")
        return output

    def script(self, script: Script, stdin: str | None) -> str:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise RepolawError(f"the command is nested over {limits.NESTING} deep", "split it into simpler commands")
        outputs = []
        succeeded = self.succeeded
        before = ";"
        for pipeline in script.pipelines:
            if before != "&&":
                self.succeeded = succeeded
            outputs.append(self.pipeline(pipeline, stdin, before))
            if "errexit" in self.settings and before == pipeline.operator == ";" and self.depth == 1:
                succeeded = self.succeeded
            before = pipeline.operator
        self.depth -= 1
        return "".join(outputs)

    def pipeline(self, pipeline: Pipeline, stdin: str | None, before: str) -> str:
        """`before` and `after` are the operators on either side of the pipeline."""
        after = pipeline.operator
        succeeded = self.succeeded
        was_deleting = self.is_deleting
        if not was_deleting:
            self.is_deleting = idioms.has_a_deletion(pipeline, self.disk.catalog)
        output = ""
        upstream: list[Call] = []
        for command in pipeline.commands:
            if "pipefail" not in self.settings or self.via:
                self.succeeded = succeeded
            calls_before = len(self.calls)
            with self.scope(pipeline, before):
                printed = self.command(command, stdin, after)
            for call in upstream:
                call.pipes_into += self.calls[calls_before:]
            upstream += self.calls[calls_before:]
            output = _or_hole(printed)
            stdin = output
        self.is_deleting = was_deleting
        if pipeline.negated or before == "||" or after == "&":
            self.succeeded = succeeded
        return output

    def scope(self, pipeline: Pipeline, before: str) -> AbstractContextManager[None]:
        """What becomes of the variables that a command of the pipeline sets."""
        if len(pipeline.commands) > 1 or pipeline.operator == "&":
            return self.variables.subshell()
        if before == "||":
            return self.variables.maybe()
        return nullcontext()

    def command(self, command: Command | Compound, stdin: str | None, after: str) -> str | None:
        self.steps += 1
        if self.steps > limits.COMMANDS_PER_LINE:
            raise RepolawError(f"the line runs over {limits.COMMANDS_PER_LINE} commands", "split it")
        redirections = Redirections(self.new_call([], stdin))
        calls_before = len(self.calls)
        for redirect in command.redirects:
            redirections.open(redirect, self.word_values())
        streams = redirections.call
        if isinstance(command, Compound):
            output = self.compound(command, streams.stdin, after)
        else:
            output = self.simple(command, streams.stdin, after)
        calls = self.calls[calls_before:]
        output = redirections.write(output, calls)
        for call in calls:
            call.redirections += streams.redirections
        if isinstance(command, Command) and calls:
            last = calls[-1]
            last.effects += streams.effects
            last.flags |= streams.flags
            last.forget_lost_copies()
        elif streams.effects or streams.flags:
            self.note(streams)
        return output

    def compound(self, compound: Compound, stdin: str | None, after: str) -> str | None:
        values = []
        for word in compound.words or ():
            values += self.word_values().fields(word)
        if not compound.bodies and compound.kind == "block":
            self.note_test(values, after)
            return ""
        if compound.kind == "function":
            self.functions[compound.name] = compound.bodies[0]
            return ""
        if compound.kind == "block":
            return self.script(compound.bodies[0], stdin)
        if compound.kind == "subshell":
            with self.variables.subshell():
                return self.script(compound.bodies[0], stdin)
        name = idioms.variable_read_by(compound)
        if name and stdin is not None and HOLE not in stdin:
            compound = compound._replace(kind="for", name=name, words=(), bodies=compound.bodies[1:])
            values = stdin.splitlines()
        if compound.kind != "for" or compound.words is None or len(values) > _MOST_LOOP_VALUES:
            values = [HOLE]
        self.uncertain_bodies(compound, values, stdin)
        return None

    def note_test(self, words: list[str], after: str) -> None:
        word = idioms.file_found_missing(words, after)
        if word and (path := self.new_call([], None).path(word)):
            self.disk.missing.add(path)

    def note_settings(self, words: list[str]) -> None:
        for word in words:
            if re.fullmatch(r"-[a-z]*e[a-z]*", word):
                self.settings.add("errexit")
            elif word == "pipefail":
                self.settings.add(word)
        if any(word.startswith("+") for word in words):
            self.settings.clear()

    def uncertain_bodies(self, compound: Compound, values: list[str], stdin: str | None) -> None:
        """Follow each body of a loop or a choice, once for each value of the loop's variable."""
        unknown_stdin = None
        if stdin:
            unknown_stdin = HOLE
        succeeded = self.succeeded
        for value in values:
            for body in compound.bodies:
                with self.variables.maybe():
                    self.variables.update({compound.name: value})
                    self.script(body, unknown_stdin)
                self.succeeded = succeeded

    def simple(self, command: Command, stdin: str | None, after: str) -> str | None:
        words, assigned = self.words_and_assignments(command)
        if _takes_assignments(words):
            self.variables.update(assigned)
            return ""
        call = self.new_call(words, stdin)
        if call.program in self.functions:
            return self.function(call)
        if call.program in ("eval", "trap"):
            return self.evaluate(call)
        if call.program in BUILT_INS:
            self.variables.apply_built_in(call, after)
            self.note(call)
            return call.stdout
        if call.program in ("true", ":"):
            call.stdout = ""
        elif call.program in ("[", "test"):
            self.note_test(call.arguments, after)
        elif call.program == "set" and self.depth == 1:
            self.note_settings(call.arguments)
        environments = {name: value for name, value in self.variables.values.items() if name.endswith("_ENV")}
        call.variables = [f"{name}={value}" for name, value in (environments | assigned).items()]
        return self.run(call, assigned)

    def words_and_assignments(self, command: Command) -> tuple[list[str], dict[str, str]]:
        values = self.word_values()
        words: list[str] = []
        assigned = {}
        for word in command.words:
            first = word.pieces[0]
            assignment = _ASSIGNMENT.match(first.text)
            if assignment and first.is_unquoted_text and _takes_assignments(words):
                name, append_or_index = assignment.groups()
                assigned[name] = values.joined(word)[assignment.end() :]
                if append_or_index:
                    assigned[name] = HOLE
            else:
                words += values.fields(word)
        return words, assigned

    def function(self, call: Call) -> str | None:
        body = self.functions[call.program]
        if body is None:
            self.note(call, "opaque", "resource.exhaust")  # it calls itself
            return None
        self.functions[call.program] = None
        self.variables.set_arguments(call.arguments)
        output = self.script(body, call.stdin)
        self.functions[call.program] = body
        return output

    def evaluate(self, call: Call) -> str:
        arguments = call.arguments
        if call.program == "trap":
            arguments = arguments[:1]  # the others are signals
        script = " ".join(arguments)
        if script == "-":
            return ""
        return self.source(script, call.stdin)

    def run(self, call: Call, assigned: dict[str, str]) -> str | None:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise RepolawError(f"the command has over {limits.NESTING} wrappers", "split it into simpler commands")
        call.branch = self.branch
        call.saved = self.saved()
        programs.work_out(call)
        self.branch = call.branch
        if not call.is_wrapper or call.effects:
            self.note(call)
        output = call.stdout
        via = self.via
        self.via = (*via, tuple(call.words))
        succeeded = self.succeeded
        calls_before = len(self.calls)
        for inner in call.inner:
            output = self.run_inner(call, inner, assigned)
        self.via = via
        if call.row.remote and "command" in call.row.roles and not call.is_wrapper:
            self.take_over(call, calls_before)
            self.succeeded = succeeded
        elif not call.reports_on_inner:
            self.succeeded = succeeded
        self.depth -= 1
        return output

    def take_over(self, call: Call, first: int) -> None:
        """Fold the commands that `call` runs elsewhere into it: a rule against `python` seldom means a container's."""
        for inner in self.calls[first:]:
            call.flags |= inner.flags - {"elevated"}
            call.effects += inner.effects
        del self.calls[first:]

    def run_inner(self, parent: Call, inner: Call | str, assigned: dict[str, str]) -> str | None:
        if isinstance(inner, Call):
            return self.run(inner, assigned)
        return self.child_shell(parent, inner, assigned)

    def child_shell(self, parent: Call, script: str, assigned: dict[str, str]) -> str:
        stdin = parent.stdin
        if stdin == script:
            stdin = None
        calls_before = len(self.calls)
        disk, variables = self.disk, self.variables
        if parent.inner_disk is not disk:
            self.disk = parent.inner_disk
            self.variables = Variables(None, self.disk)
        with self.variables.subshell():
            self.variables.update(assigned)
            self.variables.update({"PWD": parent.inner_folder or HOLE})
            self.variables.forget_arguments()
            output = self.source(script, stdin)
        self.disk, self.variables = disk, variables
        if "elevated" in parent.flags:
            for call in self.calls[calls_before:]:
                call.flags.add("elevated")
        return output


def _takes_assignments(words: list[str]) -> bool:
    """`A=1` is an assignment before the program's name, or after `export` and its like."""
    return not words or words[0] in _DECLARES


def _or_hole(text: str | None) -> str:
    if text is None:
        return HOLE
    return text
