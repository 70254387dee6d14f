"""Follows a command line as the shell would, with its folder, its variables and what flows through pipes."""

import re
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from repolaw.actions.shell import expansion, files, idioms, programs
from repolaw.actions.shell.calls import Call, Disk
from repolaw.actions.shell.parser import Parser
from repolaw.actions.shell.syntax import Command, Compound, Piece, Pipeline, Redirect, Script, Word
from repolaw.actions.shell.variables import BUILT_INS, Variables
from repolaw.model import limits
from repolaw.model.catalog import Catalog
from repolaw.model.commands import HOLE, Saved, Stream
from repolaw.model.errors import RepolawError
from repolaw.system.environment import Environment

_SPLIT = "\1"  # where an unquoted value falls into separate words
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\+|\[.*\])?=")
_DECLARES = ("export", "local", "declare", "readonly", "typeset")
_STREAMS: dict[str, tuple[Stream, ...]] = {"": ("stdout",), "1": ("stdout",), "2": ("stderr",)}
_LOOP_VALUES = 100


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

    def value(self, piece: Piece) -> str:
        if piece.kind == "text":
            return piece.text
        output = None
        for inner in piece.inner:
            succeeded = self.succeeded
            with self.variables.subshell():
                output = self.substituted(inner)
            self.succeeded = succeeded
        if piece.kind == "variable":
            return self.variables.get(piece.text) or output or ""
        if piece.kind == "pipe":
            return "/dev/fd/63"
        if piece.kind == "output" and output is not None:
            return output.rstrip("\n")
        return HOLE

    def substituted(self, inner: Script | Word) -> str:
        if isinstance(inner, Script):
            return self.script(inner, None)
        return self.joined(inner)

    def joined(self, word: Word) -> str:
        """The word's value where the shell neither splits nor globs."""
        text = ""
        for piece in word.pieces:
            if piece.is_unquoted_text:
                text += piece.text
            else:
                text += expansion.protected(self.value(piece))
        text = expansion.bare(expansion.expand_tilde(text, self.disk))
        if len(text) > limits.COMMAND_CHARACTERS:
            return HOLE
        return text

    def fields(self, word: Word) -> list[str]:
        """The word's values after splitting and globbing."""
        text = ""
        for piece in word.pieces:
            value = self.value(piece)
            if piece.quoted:
                text += expansion.protected(value)
            elif piece.kind == "text":
                text += value
            else:
                text += re.sub(r"\s+", _SPLIT, expansion.protected_except_globs(value))
        parts = [part for part in text.split(_SPLIT) if part]
        if not parts and word.has_quotes:
            parts = [""]
        return [field for part in parts for field in expansion.expand(part, self.variables.folder, self.disk)]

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
        self.is_deleting = was_deleting or any(
            idioms.names_a_deletion(each, self.disk.catalog) for each in pipeline.commands
        )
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
        streams = self.new_call([], stdin)  # collects the effects of the redirections
        calls_before = len(self.calls)
        targets = self.open_streams(command.redirects, streams)
        if isinstance(command, Compound):
            output = self.compound(command, streams.stdin, after)
        else:
            output = self.simple(command, streams.stdin, after)
        for redirect, target in targets:
            append = redirect.operator in (">>", "&>>", "<>")
            if redirect.stream in ("", "1"):
                files.write(streams, target, output, append=append)
                output = ""
                self.save_what_is_printed(self.calls[calls_before:], streams.path(target))
            else:
                files.write(streams, target, None, append=append)
        for call in self.calls[calls_before:]:
            call.redirections += streams.redirections
        if isinstance(command, Command) and len(self.calls) > calls_before:
            self.calls[-1].effects += streams.effects
            self.calls[-1].flags |= streams.flags
            self.calls[-1].forget_lost_copies()
        elif streams.effects or streams.flags:
            self.note(streams)
        return output

    def save_what_is_printed(self, calls: list[Call], path: str | None) -> None:
        if path and not path.startswith("/dev/") and len(calls) == 1:
            for saved in calls[0].prints():
                calls[0].save(saved._replace(copy=path))

    def open_streams(self, redirects: list[Redirect], streams: Call) -> list[tuple[Redirect, str]]:
        """Apply the redirections of input. Return those of output, each with the word that names its file."""
        targets = []
        for redirect in redirects:
            if redirect.operator == "<<<":
                streams.stdin = self.joined(redirect.word) + "\n"
                continue
            if redirect.operator in ("<<", "<<-"):
                streams.stdin = self.joined(redirect.word)
                continue
            target, *_ = self.fields(redirect.word) or [HOLE]
            is_descriptor = redirect.operator.endswith("&") and re.fullmatch(r"[0-9]*-?", target)
            if redirect.operator == "<":
                streams.stdin = HOLE
                streams.touch("read", target)
                streams.redirections.append(("stdin", streams.path(target)))
            elif not is_descriptor:
                targets.append((redirect, target))
                streams.redirections += [(stream, streams.path(target)) for stream in _streams_of(redirect)]
            elif (redirect.stream, target) == ("2", "1"):
                streams.redirections += [
                    ("stderr", path) for stream, path in streams.redirections if stream == "stdout"
                ]
        return targets

    def compound(self, compound: Compound, stdin: str | None, after: str) -> str | None:
        values = []
        for word in compound.words or ():
            values += self.fields(word)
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
        name = compound.kind == "maybe" and compound.bodies and idioms.variable_read_by(compound.bodies[0])
        if name and stdin is not None and HOLE not in stdin:
            compound = compound._replace(kind="for", name=name, words=(), bodies=compound.bodies[1:])
            values = stdin.splitlines()
        if compound.kind != "for" or compound.words is None or len(values) > _LOOP_VALUES:
            values = [HOLE]
        self.uncertain_bodies(compound, values, stdin)
        return None

    def note_test(self, words: list[str], after: str) -> None:
        if (word := idioms.file_found_missing(words, after)) and (path := self.new_call([], None).path(word)):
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
        words: list[str] = []
        assigned = {}
        for word in command.words:
            first = word.pieces[0]
            assignment = _ASSIGNMENT.match(first.text)
            if assignment and first.is_unquoted_text and _takes_assignments(words):
                name, append_or_index = assignment.groups()
                assigned[name] = self.joined(word)[assignment.end() :]
                if append_or_index:
                    assigned[name] = HOLE
            else:
                words += self.fields(word)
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
        succeeded, calls_before = self.succeeded, len(self.calls)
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
        """A rule against `python` is seldom meant for a container's. So its effects count, and not the command."""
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


def _streams_of(redirect: Redirect) -> tuple[Stream, ...]:
    if "&" in redirect.operator and not redirect.stream:
        return "stdout", "stderr"
    return _STREAMS.get(redirect.stream, ())


def _or_hole(text: str | None) -> str:
    if text is None:
        return HOLE
    return text
