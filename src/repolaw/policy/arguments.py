"""Checks a regular expression or an ast-grep pattern at load time, and finds the names that it captures."""

import json
import re
from typing import Any

from repolaw.languages.registry import code_grammars
from repolaw.model.values import PLACEHOLDER, REGEX_ERRORS
from repolaw.policy.syntax import QUOTED, ConditionError

_CONTROL_CHARACTER = r"[\x00-\x08\x0e-\x1f]"
_VARIABLE = r"[A-Z][A-Za-z0-9_]*"
METAVARIABLE = r"\$([A-Z][A-Z0-9_]*)"
_STRING_IN_CODE = rf"{QUOTED}|`[^`]*`"
_FALSE_WILDCARD = r"(?<=[(,])\s*(\.\.\.|\$[a-z]\w*)\s*(?=[,)])"  # `...` or `$name` as a whole argument


def regex_groups(text: str) -> list[str]:
    """The names of the groups that bind a variable."""
    if re.search(_CONTROL_CHARACTER, text):
        hint = "YAML turns `\\b` into a backspace between double quotes; do not put the whole condition in them"
        raise ConditionError(f"the regular expression {text!r} holds a control character", hint)
    try:
        regex = re.compile(PLACEHOLDER.sub("x", text), re.MULTILINE)
    except REGEX_ERRORS as error:
        raise ConditionError(f"`{text}` is not a regular expression: {error}", "the syntax is Python's") from None
    return [name for name in regex.groupindex if re.fullmatch(_VARIABLE, name)]


def metavariables(pattern: str) -> list[str]:
    return sorted(set(re.findall(METAVARIABLE, pattern)))


def code_pattern(text: str) -> str:
    """The pattern as an ast-grep rule object, in JSON."""
    bare = re.sub(_STRING_IN_CODE, "''", text)
    hint = "write `$A` for one piece of code and `$$$` for any number, as in `print($$$)`"
    for opening, closing in (("(", ")"), ("[", "]"), ("{", "}")):
        if bare.count(opening) != bare.count(closing):
            raise ConditionError(f"the brackets of the pattern `{text}` do not balance", hint)
    if slip := re.search(_FALSE_WILDCARD, bare):
        raise ConditionError(f"`{slip[1]}` in the pattern `{text}` matches only itself", hint)
    return rule_object({"pattern": text}, f"the pattern `{text}`", hint)


def rule_object(rule: Any, what: str, hint: str = "see ast-grep's reference of rule objects") -> str:
    """The rule in JSON. Its language is not known until it meets a file, so one language that accepts it is enough."""
    from ast_grep_py import SgRoot

    grammars = [grammar.name for grammar in code_grammars()]
    first_reason = ""
    for grammar in grammars:
        try:
            SgRoot("", grammar).root().find({"rule": rule})
            return json.dumps(rule)
        except Exception as error:  # ast-grep raises several types, the plain Exception among them
            first_reason = first_reason or _reason(error)
    raise ConditionError(f"{what} is not valid in any language: {first_reason}", hint)


def _reason(error: Exception) -> str:
    """ast-grep's message on one line."""
    message, _, _ = str(error).partition("Stack backtrace")
    return " ".join(message.split())
