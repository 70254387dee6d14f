"""Follows a command line as the shell would, with its folder, its variables and what flows through pipes."""

import re
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from repolaw.actions.shell import expansion, files, programs
from repolaw.actions.shell.calls import Call, Disk
from repolaw.actions.shell.parser import Parser
from repolaw.actions.shell.syntax import Command, Compound, Piece, Pipeline, Redirect, Script, Word
from repolaw.actions.shell.variables import BUILT_INS, Variables
from repolaw.model import limits
from repolaw.model.catalog import Catalog, look_up
from repolaw.model.commands import HOLE, Saved, Stream
from repolaw.model.errors import RepolawError
from repolaw.system.environment import Environment

_SPLIT = "\1"  # where an unquoted value falls into separate words
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\+|\[.*\])?=")
_DECLARES = ("export", "local", "declare", "readonly", "typeset")
_STREAMS: dict[str, tuple[Stream, ...]] = {"": ("stdout",), "1": ("stdout",), "2": ("stderr",)}
_LOOP_VALUES = 100
_WORDS_BEFORE_A_PROGRAM = 8  # as in `xargs -0 -r -n 1 rm`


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
        saved = [*call.saved, *self.saved()]
        call.saved = [each for each in dict.fromkeys(saved) if not each.copy or self.disk.exists(each.copy)]
        call.branch = call.branch or self.branch
        self.succeeded |= {len(self.calls)}
        self.calls.append(call)

    def saved(self) -> list[Saved]:
        return [each for index in self.succeeded for each in self.calls[index].saves]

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
            before = pipeline.operator
        self.depth -= 1
        return "".join(outputs)

    def pipeline(self, pipeline: Pipeline, stdin: str | None, before: str) -> str:
        """`before` and `after` are the operators on either side of the pipeline."""
        after = pipeline.operator
        succeeded = self.succeeded
        was_deleting = self.is_deleting
        self.is_deleting = was_deleting or any(map(self.names_a_deletion, pipeline.commands))
        output = ""
        upstream: list[Call] = []
        for command in pipeline.commands:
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

    def names_a_deletion(self, command: Command | Compound) -> bool:
        """Only then is it worth walking a tree to learn what `find` prints."""
        if isinstance(command, Compound):
            return False
        for word in command.words[:_WORDS_BEFORE_A_PROGRAM]:
            [piece, *_] = word.pieces
            if piece.is_unquoted_text and "delete" in look_up(self.disk.catalog.program([piece.text])).row.roles:
                return True
        return False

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
            output = self.compound(command, streams.stdin)
        else:
            output = self.simple(command, streams.stdin, after)
        for redirect, target in targets:
            append = redirect.operator in (">>", "&>>", "<>")
            streams.redirections += [(stream, streams.path(target)) for stream in _streams_of(redirect)]
            if redirect.stream in ("", "1"):
                files.write(streams, target, output, append=append)
                output = ""
            else:
                files.write(streams, target, None, append=append)
        for call in self.calls[calls_before:]:
            call.redirections += streams.redirections
        if isinstance(command, Command) and len(self.calls) > calls_before:
            self.calls[-1].effects += streams.effects
            self.calls[-1].flags |= streams.flags
        elif streams.effects or streams.flags:
            self.note(streams)
        return output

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
        return targets

    def compound(self, compound: Compound, stdin: str | None) -> str | None:
        values = []
        for word in compound.words or ():
            values += self.fields(word)
        if not compound.bodies and compound.kind == "block":
            return ""
        if compound.kind == "function":
            self.functions[compound.name] = compound.bodies[0]
            return ""
        if compound.kind == "block":
            return self.script(compound.bodies[0], stdin)
        if compound.kind == "subshell":
            with self.variables.subshell():
                return self.script(compound.bodies[0], stdin)
        if compound.kind != "for" or compound.words is None or len(values) > _LOOP_VALUES:
            values = [HOLE]
        self.uncertain_bodies(compound, values, stdin)
        return None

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
        call.variables = [f"{name}={value}" for name, value in assigned.items()]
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
        for inner in call.inner:
            output = self.run_inner(call, inner, assigned)
        self.via = via
        self.depth -= 1
        return output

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
