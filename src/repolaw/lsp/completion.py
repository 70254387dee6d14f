"""What can be typed next in a policy's file. It goes by the indents, as a half-typed line seldom parses."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from repolaw.lsp.remarks import Point
from repolaw.lsp.vocabulary import Meanings, Vocabulary
from repolaw.model.actions import KINDS
from repolaw.model.rules import VERBS
from repolaw.policy import keys
from repolaw.report import facts

_KEY = re.compile(r"(?:^|[\s{,])([\w-]+):(?=\s|$)")
_WORD = re.compile(r"[\w./-]*")
_OPEN_CALL = re.compile(r"(?<![\w./])([\w./]++)\(([^()]*+)$")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_CONDITIONS = ("when", "unless", "any", "all")
_RULE_KEYS = (*keys.TEMPLATE_USE.keys, "define")
_CLOSED_SETS = {
    "use": keys.PACK,
    "verb": keys.VERB,
    "strength": keys.STRENGTH,
    "status": keys.STATUS,
    "verdict": keys.VERDICT,
    "outcome": keys.OUTCOME,
}


class Suggestion(NamedTuple):
    word: str
    detail: str = ""
    meaning: str = ""


def word_start(line: str, column: int) -> int:
    return column - len(_WORD.findall(line[:column][::-1])[0])


def suggestions(vocabulary: Vocabulary, path: str, lines: list[str], at: Point) -> list[Suggestion]:
    before = lines[at.line][: word_start(lines[at.line], at.column)]
    key = _key_of(lines[: at.line], before)
    if key in _CONDITIONS:
        return list(_in_a_condition(vocabulary, before))
    if key in VERBS:
        return _words((*KINDS, *vocabulary.kinds))
    if key in _CLOSED_SETS:
        return _words(_CLOSED_SETS[key].words)
    if key in ("rule", "overrides", "waivable", "adjust"):
        return _explained(vocabulary.rules)
    if key == "like":
        return _explained(vocabulary.templates)
    if key == "with":
        return _explained(vocabulary.parameters.get(_template_above(lines, at.line), {}))
    return _words(_keys_under(key, path))


def _keys_under(key: str, path: str) -> Iterable[str]:
    if not key and path.endswith("/project.yaml"):
        return keys.PROJECT.keys
    if key in ("", "rules"):
        return _RULE_KEYS
    shapes = {"exceptions": keys.EXCEPTION, "examples": keys.EXAMPLE, "source": keys.SOURCE}
    if key in shapes:
        return shapes[key].keys
    return ()


def _words(words: Iterable[str]) -> list[Suggestion]:
    return [Suggestion(word) for word in words]


def _explained(meanings: Meanings) -> list[Suggestion]:
    return [Suggestion(word, meaning=meaning) for word, meaning in meanings.items()]


def _in_a_condition(vocabulary: Vocabulary, before: str) -> Iterator[Suggestion]:
    call = _OPEN_CALL.search(_QUOTED.sub("_", before))
    if call and call[1] in vocabulary.facts:
        yield from _words(_arguments(vocabulary, call[1], call[2].count(",")))
        return
    for name, fact in vocabulary.facts.items():
        yield Suggestion(name, facts.signature(fact).replace("`", ""), facts.meaning(fact))


def _arguments(vocabulary: Vocabulary, fact: str, position: int) -> Iterable[str]:
    parameters = vocabulary.facts[fact].written_parameters
    if position >= len(parameters):
        return ()
    parameter = parameters[position]
    by_type: dict[str, Iterable[str]] = {
        "path": ("target", "file"),
        "group": vocabulary.groups,
        "kind": (*KINDS, *vocabulary.kinds),
        "flag": dict.fromkeys(flag for kind in KINDS.values() for flag in kind.flags),
    }
    return parameter.choices or by_type.get(parameter.type, ())


def _key_of(above: list[str], before: str) -> str:
    """The key whose value is being typed. After `{`, or a comma between braces, that is the key of the mapping."""
    unquoted = _QUOTED.sub("", before)
    if unquoted.count("{") > unquoted.count("}") and unquoted.rstrip().endswith(("{", ",")):
        unquoted = unquoted[: unquoted.rindex("{")]
    if own := _KEY.findall(unquoted):
        return str(own[-1])
    indent = _indent(before)
    for line in reversed(above):
        if not line.strip() or line.lstrip().startswith("#") or _indent(line) >= indent:
            continue
        if found := _KEY.search(_QUOTED.sub("", line)):
            return found[1]
        indent = _indent(line)
    return ""


def _indent(line: str) -> int:
    """A dash counts as a space, so that the keys of a list's item line up."""
    return len(line) - len(line.lstrip(" -"))


def _template_above(lines: list[str], number: int) -> str:
    for line in reversed(lines[: number + 1]):
        if found := re.search(r"\blike:\s*([\w./-]+)", line):
            return found[1]
    return ""
