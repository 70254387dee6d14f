"""Checks a regular expression or an ast-grep pattern at load time, and finds the names that it captures."""

import json
import re
from typing import Any

from repolaw.model.languages import LANGUAGES
from repolaw.model.values import PLACEHOLDER
from repolaw.policy.syntax import ConditionError


def regex_groups(text: str) -> list[str]:
    if re.search(r"[\x00-\x08\x0e-\x1f]", text):
        hint = "YAML turns `\\b` into a backspace between double quotes; do not put the whole condition in them"
        raise ConditionError(f"the regular expression {text!r} holds a control character", hint)
    try:
        names = list(re.compile(PLACEHOLDER.sub("x", text), re.MULTILINE).groupindex)
    except (re.error, OverflowError, RecursionError) as error:
        raise ConditionError(f"`{text}` is not a regular expression: {error}", "the syntax is Python's") from None
    return [name for name in names if re.fullmatch(r"[A-Z][A-Za-z0-9_]*", name)]


def metavariables(pattern: str) -> list[str]:
    return sorted(set(re.findall(r"\$([A-Z][A-Z0-9_]*)", pattern)))


def code_pattern(text: str) -> str:
    """The pattern as an ast-grep rule object, in JSON."""
    bare = re.sub(r'"(?:[^"\\]|\\.)*"|\'(?:[^\'\\]|\\.)*\'|`[^`]*`', "''", text)
    hint = "write `$A` for one piece of code and `$$$` for any number, as in `print($$$)`"
    if any(bare.count(opening) != bare.count(closing) for opening, closing in ("()", "[]", "{}")):
        raise ConditionError(f"the brackets of the pattern `{text}` do not balance", hint)
    if slip := re.search(r"(?<=[(,])\s*(\.\.\.|\$[a-z]\w*)\s*(?=[,)])", bare):
        raise ConditionError(f"`{slip[1]}` in the pattern `{text}` matches only itself", hint)
    return rule_object({"pattern": text}, f"the pattern `{text}`", hint)


def rule_object(rule: Any, what: str, hint: str = "see ast-grep's reference of rule objects") -> str:
    """Which language it is meant for shows only at a file, so one that accepts it is enough."""
    from ast_grep_py import SgRoot

    reason = ""
    for grammar in [language.grammar for language in LANGUAGES.values() if language.grammar and language.is_code]:
        try:
            SgRoot("", grammar).root().find({"rule": rule})
            return json.dumps(rule)
        except Exception as error:  # ast-grep raises several types, the plain Exception among them
            reason = reason or " ".join(str(error).split("Stack backtrace")[0].split())
    raise ConditionError(f"{what} is not valid in any language: {reason}", hint)
