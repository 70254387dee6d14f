"""Follows a command line as the shell would, with its folder, its variables and what flows through pipes."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from repolaw.actions.shell import expansion, files, programs
from repolaw.actions.shell.calls import HOLE, Call, Disk, options_of
from repolaw.actions.shell.syntax import Command, Compound, Parser, Piece, Redirect, Script, Word
from repolaw.model import limits
from repolaw.model.errors import RepolawError

_SPLIT = "\1"  # where an unquoted value falls into separate words
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\+|\[.*\])?=")
_DECLARES = ("export", "local", "declare", "readonly", "typeset")
_LOOP_VALUES = 100


class Line:
    def __init__(self, text: str, folder: str | None) -> None:
        if len(text) > limits.COMMAND_CHARACTERS:
            raise RepolawError(f"the command is over {limits.COMMAND_CHARACTERS} characters long", "split it")
        self.text = text
        self.calls: list[Call] = []
        self.succeeded: frozenset[int] = frozenset()  # the calls that did, if the line did
        self.disk = Disk()
        self.branch: str | None = None
        self.variables = {"PWD": folder or HOLE, "HOME": os.path.expanduser("~"), "!": "job"}
        self.variables["TMPDIR"] = os.environ.get("TMPDIR", "/tmp")
        self.functions: dict[str, Script | None] = {}
        self.depth = self.steps = 0
        self.source(text, None)

    @property
    def folder(self) -> str | None:
        return None if HOLE in self.variables["PWD"] else self.variables["PWD"]

    @contextmanager
    def apart(self, maybe: bool = False) -> Iterator[None]:
        """A subshell changes no variable. What only may run leaves those that it changes unknown."""
        before = dict(self.variables)
        yield
        changed = {name: HOLE for name, value in self.variables.items() if before.get(name) != value}
        self.variables = before | changed if maybe else before

    def source(self, text: str, stdin: str | None) -> str | None:
        parser = Parser(text, self.depth)
        output = self.script(parser.whole(), stdin)
        if parser.faulty:
            self.note(self.call([HOLE], None), "opaque")
        return output

    def script(self, script: Script, stdin: str | None) -> str | None:
        """Returns what it prints, if that is known."""
        self.depth += 1
        if self.depth > limits.NESTING:
            raise RepolawError(f"the command is nested over {limits.NESTING} deep", "split it into simpler commands")
        outputs, before, start = [], ";", self.succeeded
        for commands, negated, after in script.pipelines:
            self.succeeded = sure = self.succeeded if before == "&&" else start
            flowing = stdin
            for command in commands:
                self.succeeded = sure
                if len(commands) > 1 or after == "&" or before == "||":
                    with self.apart(maybe=len(commands) == 1 and after != "&"):
                        flowing = self.command(command, flowing, after)
                else:
                    flowing = self.command(command, flowing, after)
                flowing = HOLE if flowing is None else flowing
            self.succeeded = sure if negated or before == "||" or after == "&" else self.succeeded
            outputs.append(flowing)
            before = after
        self.depth -= 1
        return "".join(HOLE if output is None else output for output in outputs)

    def value(self, piece: Piece) -> str:
        if piece.kind == "text":
            return piece.text
        output = None
        for inner in piece.inner:
            sure = self.succeeded
            with self.apart():
                output = self.script(inner, None) if isinstance(inner, Script) else self.joined(inner)
            self.succeeded = sure
        if piece.kind == "variable":
            return self.variables.get(piece.text, HOLE) or output or ""
        if piece.kind == "pipe":
            return "/dev/fd/63"
        return output.rstrip("\n") if piece.kind == "output" and output is not None else HOLE

    def joined(self, word: Word) -> str:
        """For where the shell neither splits nor globs."""
        texts = [
            piece.text if piece[:3:2] == ("text", False) else expansion.protected(self.value(piece))
            for piece in word.pieces
        ]
        text = expansion.bare(expansion.at_home("".join(texts)))
        return text if len(text) <= limits.COMMAND_CHARACTERS else HOLE

    def fields(self, word: Word) -> list[str]:
        text = ""
        for piece in word.pieces:
            value = self.value(piece)
            if piece.quoted:
                text += expansion.protected(value)
            else:
                text += value if piece.kind == "text" else re.sub(r"\s+", _SPLIT, re.sub(r"([\\{},~])", r"\\\1", value))
        parts = [part for part in text.split(_SPLIT) if part] or [""] * any(piece.quoted for piece in word.pieces)
        return [field for part in parts for field in expansion.expanded(part, self.folder, self.disk)]

    def call(self, words: list[str], stdin: str | None) -> Call:
        return Call(words, self.folder, stdin, self.disk)

    def note(self, call: Call, *flags: str) -> None:
        call.flags.update(flags)
        call.earlier, call.branch = self.succeeded, call.branch or self.branch
        self.succeeded |= {len(self.calls)}
        self.calls.append(call)

    def command(self, command: Command | Compound, stdin: str | None, after: str) -> str | None:
        self.steps += 1
        if self.steps > limits.COMMANDS_PER_LINE:
            raise RepolawError(f"the line runs over {limits.COMMANDS_PER_LINE} commands", "split it")
        streams, first = self.call([], stdin), len(self.calls)
        outputs = [pair for redirect in command.redirects for pair in self.redirect(redirect, streams)]
        if isinstance(command, Compound):
            printed = self.compound(command, streams.stdin)
        else:
            printed = self.simple(command, streams.stdin, after)
        for redirect, word in outputs:
            is_stdout = redirect.stream in ("", "1")
            files.write(streams, word, printed if is_stdout else None, redirect.operator in (">>", "&>>", "<>"))
            printed = "" if is_stdout else printed
        if len(self.calls) > first and isinstance(command, Command):
            self.calls[-1].effects += streams.effects
            self.calls[-1].flags |= streams.flags
        elif streams.effects or streams.flags:
            self.note(streams)
        return printed

    def redirect(self, redirect: Redirect, streams: Call) -> list[tuple[Redirect, str]]:
        if redirect.operator.startswith("<<"):
            streams.stdin = self.joined(redirect.word) + "\n" * (redirect.operator == "<<<")
            return []
        word = (self.fields(redirect.word) or [HOLE])[0]
        if redirect.operator.endswith("&") and re.fullmatch(r"[0-9]*-?", word):
            return []
        if redirect.operator == "<":
            streams.stdin = HOLE
            streams.touch("read", word)
            return []
        return [(redirect, word)]

    def compound(self, compound: Compound, stdin: str | None) -> str | None:
        values = [field for word in compound.words or () for field in self.fields(word)]
        if compound.kind == "function":
            self.functions[compound.name] = compound.bodies[0]
            return ""
        if compound.kind == "block":
            return self.script(compound.bodies[0], stdin) if compound.bodies else ""
        if compound.kind == "subshell":
            with self.apart():
                return self.script(compound.bodies[0], stdin)
        sure = self.succeeded
        if compound.kind != "for" or compound.words is None or len(values) > _LOOP_VALUES:
            values = [HOLE]
        for value in values:
            for body in compound.bodies:
                with self.apart(maybe=True):
                    self.variables[compound.name] = value
                    self.script(body, HOLE if stdin else None)
                self.succeeded = sure
        return None

    def simple(self, command: Command, stdin: str | None, after: str) -> str | None:
        words: list[str] = []
        assigned = {}
        for word in command.words:
            first = word.pieces[0]
            found = first[:3:2] == ("text", False) and _ASSIGNMENT.match(first.text)
            if found and (not words or words[0] in _DECLARES):
                value = self.joined(word)[found.end() :]
                assigned[found[1]] = HOLE if found[2] else value
            else:
                words += self.fields(word)
        if not words or words[0] in _DECLARES:
            self.variables |= assigned
            return ""
        if words[0] in self.functions:
            return self.function(words, stdin)
        call = self.call(words, stdin)
        if self.built_in(call, after):
            return call.stdout
        return self.run(call, assigned)

    def function(self, words: list[str], stdin: str | None) -> str | None:
        if (body := self.functions[words[0]]) is None:
            self.note(self.call(words, stdin), "opaque", "resource.exhaust")  # it calls itself
            return None
        self.functions[words[0]] = None
        self.variables |= {str(number): (words[number:] or [""])[0] for number in range(1, 10)}
        output = self.script(body, stdin)
        self.functions[words[0]] = body
        return output

    def built_in(self, call: Call, after: str) -> bool:
        """The commands that change the shell itself."""
        name, operands = call.words[0], options_of(call.words[1:], "-p -d -n -t" * (call.words[0] == "read")).operands
        call.stdout = ""
        if name in ("cd", "pushd", "popd"):
            word = "-" if name == "popd" else (operands or [self.variables["HOME"]])[0]
            goal = self.variables.get("OLDPWD", HOLE) if word == "-" else os.path.normpath(call.path(word) or HOLE)
            arrives = HOLE not in goal and (after in ("&&", "||") or self.disk.is_folder(goal))
            self.variables |= {"OLDPWD": self.variables["PWD"], "PWD": goal if arrives else HOLE}
        elif name in ("read", "unset", "mapfile", "getopts", "shift"):
            self.variables |= dict.fromkeys("123456789" if name == "shift" else operands, HOLE)
        elif name == "pwd":
            call.stdout = self.variables["PWD"] + "\n"
        elif name in ("eval", "trap"):
            script = " ".join(call.words[1:] if name == "eval" else call.words[1:2])
            call.stdout = self.source(script, call.stdin) if script != "-" else ""
            return True
        else:
            call.stdout = "" if name in ("true", ":") else None
            return False
        self.note(call)
        return True

    def run(self, call: Call, assigned: dict[str, str]) -> str | None:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise RepolawError(f"the command has over {limits.NESTING} wrappers", "split it into simpler commands")
        call.branch = self.branch
        programs.work_out(call)
        self.branch = call.branch
        if not call.is_wrapper or call.effects:
            self.note(call)
        output = call.stdout
        for inner in call.inner:
            if isinstance(inner, Call):
                output = self.run(inner, assigned)
                continue
            first = len(self.calls)
            with self.apart():
                self.variables |= assigned | {"PWD": call.folder or HOLE} | dict.fromkeys("123456789", HOLE)
                output = self.source(inner, None if inner == call.stdin else call.stdin)
            for each in self.calls[first:]:
                each.flags |= call.flags & {"elevated"}
        self.depth -= 1
        return output
