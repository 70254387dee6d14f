"""Bash's grammar, as far as it decides which words are commands.

It is written out because tree-sitter's grammar loses commands without a sign: one on the line after a long
pipeline, one in an indented here-document, and the words after a redirection. This parser never gives up:
what it does not understand it skips and marks, so that the commands around it are still seen.
"""

import re

from repolaw.actions.shell.syntax import Command, Compound, CompoundKind, Pipeline, Redirect, Script, Word
from repolaw.actions.shell.words import WordParser

_RESERVED = re.compile(
    r"(?:if|then|elif|else|fi|while|until|for|select|do|done|case|esac|function|\[\[|[{}!])(?![^\s;&|()<>])"
)
_FUNCTION = re.compile(r"(?:function\s+([^\s(){]+)\s*(?:\(\s*\))?|([\w:.-]+)[ \t]*\([ \t]*\))")
_REDIRECT = re.compile(r"([0-9]*|\{\w+\})(<<<|<<-|<<|&>>|&>|>>|>&|<&|>\||<>|>|<)(?!\()")
_TIME_BEFORE_COMPOUND = r"time\s+(?=[({]|for\b|while\b)"
_PIPE = r"\|&|\|(?!\|)"
_AFTER_PIPELINE = r"&&|\|\||&|;(?![;&])"
_LOOP_VARIABLE_OR_ARITHMETIC = r"\w+|\(\(.*?\)\)"
_CLOSERS = ("then", "elif", "else", "fi", "do", "done", "esac", "}")


class Parser(WordParser):
    def whole(self) -> Script:
        pipelines = self.script().pipelines
        while not self.at_end():
            self.faulty = True
            if not self.take(self.reserved()):
                self.at += 1
            pipelines += self.script().pipelines
        return Script(pipelines)

    def reserved(self) -> str:
        """The reserved word that comes next, if any. It is not taken."""
        if found := _RESERVED.match(self.text, self.at):
            return found[0]
        return ""

    def at_closer(self) -> bool:
        return self.reserved() in _CLOSERS or self.sees(")", ";;", ";&")

    def script(self) -> Script:
        self.descend()
        pipelines = []
        self.skip_blank_lines()
        while not self.at_end() and not self.at_closer():
            start = self.at
            pipelines.append(self.pipeline())
            if self.at == start:
                self.faulty = True
                self.at += 1
            self.skip_blank_lines()
        self.ascend()
        return Script(pipelines)

    def pipeline(self) -> Pipeline:
        self.match(_TIME_BEFORE_COMPOUND)
        negated = bool(self.match(r"!\s+"))
        commands = [self.command()]
        while self.match(_PIPE):
            self.skip_blank_lines()
            commands.append(self.command())
        if operator := self.match(_AFTER_PIPELINE):
            return Pipeline(commands, negated, operator[0])
        return Pipeline(commands, negated, ";")

    def command(self) -> Command | Compound:
        self.skip_blanks()
        compound = self.compound()
        if compound is None:
            return self.simple()
        rest = self.simple()
        if rest.words:
            self.faulty = True
        return compound._replace(redirects=rest.redirects)

    def compound(self) -> Compound | None:
        keyword = self.reserved()
        if piece := self.arithmetic("(("):
            return Compound("block", [], [], words=(Word([piece]),))
        if self.take("("):
            return self.group("subshell", closer=")")
        if keyword == "{":
            self.take(keyword)
            return self.group("block", closer="}")
        if found := self.match(_FUNCTION):
            name_after_keyword, name_before_brackets = found.groups()
            return self.function(name_after_keyword or name_before_brackets)
        if keyword not in ("if", "while", "until", "for", "select", "case", "[["):
            return None
        self.take(keyword)
        if keyword == "if":
            return self.conditional(closer="fi")
        if keyword in ("while", "until"):
            return self.conditional(closer="done")
        if keyword in ("for", "select"):
            return self.loop()
        if keyword == "case":
            return self.case()
        words = self.words_until(r"\]\]", skipped=r"[&|()<>\n]+")
        return Compound("block", [], [], words=words)

    def group(self, kind: CompoundKind, closer: str) -> Compound:
        body = self.script()
        self.expect(closer)
        return Compound(kind, [body], [])

    def function(self, name: str) -> Compound:
        self.skip_blank_lines()
        self.descend()
        body = Pipeline([self.command()], negated=False, operator=";")
        self.ascend()
        return Compound("function", [Script([body])], [], name)

    def conditional(self, closer: str) -> Compound:
        bodies = [self.script()]
        while (keyword := self.reserved()) in ("then", "elif", "else", "do"):
            self.take(keyword)
            bodies.append(self.script())
        self.expect(closer)
        return Compound("maybe", bodies, [])

    def loop(self) -> Compound:
        self.skip_blanks()
        name = ""
        if found := self.match(_LOOP_VARIABLE_OR_ARITHMETIC):
            name = found[0]
        self.skip_blanks()
        words = None
        if self.match(r"in\b"):
            words = self.words_until(r"(?=[;\n])")
        self.take(";")
        self.expect("do")
        body = self.script()
        self.expect("done")
        return Compound("for", [body], [], name, words)

    def case(self) -> Compound:
        words = self.words_until(r"in\b", skipped=r"\n")
        bodies = []
        self.skip_blank_lines()
        while self.reserved() != "esac" and not self.at_end():
            start = self.at
            words += self.words_until(r"\)", skipped=r"[(|]")
            bodies.append(self.script())
            self.take(";;&", ";;", ";&")
            self.skip_blank_lines()
            if self.at == start:
                break
        self.expect("esac")
        return Compound("maybe", bodies, [], words=words)

    def simple(self) -> Command:
        command = Command([], [])
        while True:
            self.skip_blanks()
            if found := self.match(_REDIRECT):
                stream, operator = found.groups()
                command.redirects.append(self.redirect(stream, operator))
                continue
            word = self.word()
            if not word.pieces:
                return command
            command.words.append(word)

    def redirect(self, stream: str, operator: str) -> Redirect:
        self.skip_blanks()
        word = self.word()
        if not word.pieces:
            self.faulty = True
        if operator not in ("<<", "<<-"):
            return Redirect(stream, operator, word)
        body = Word([])
        self.waiting.append((operator, word, body))
        return Redirect(stream, operator, body)
