"""The names in an `import` or `export` clause, and in the pattern that takes a `require` apart."""

import re

from repolaw.languages.statements import EVERY_NAME

DEFAULT = "default"

_COMMENT = r"(?s)//[^\n]*|/\*.*?\*/"
_PATTERN_ENTRY = r"\s*(?P<rest>\.\.\.)?(?P<name>[\w$]+)(?:\s*:\s*(?P<local>[\w$]+))?"
_CLAUSE = re.compile(
    r"\w+\s*(?:(?:type|typeof|defer|source)\s+(?!from\s*['\"]))?"
    r"(?P<bare>[^{'\"]*?)(?:\{(?P<braces>[^}]*)\}\s*)?(?:from\s*['\"]|(?P<equals>=))"
)


def names_in_clause(statement: str) -> list[tuple[str, str]]:
    """Each name that is taken, and what it is called here. The whole module is `*`, which `export *` calls nothing."""
    if "/*" in statement or "//" in statement:
        statement = re.sub(_COMMENT, " ", statement)
    clause = _CLAUSE.match(statement)
    if not clause:
        return []
    found = []
    for item in clause["bare"].split(","):
        words = item.replace("*", "* ").split()
        if words == [EVERY_NAME]:
            found.append((EVERY_NAME, ""))
        elif words:
            is_whole = words[0] == EVERY_NAME or clause["equals"]
            found.append((EVERY_NAME if is_whole else DEFAULT, words[-1]))
    for item in (clause["braces"] or "").split(","):
        words = item.split()
        if len(words) in (2, 4):  # after `type`
            words = words[1:]
        if words:
            found.append((words[0].strip("'\""), words[-1]))
    return found


def names_in_pattern(pattern: str) -> list[tuple[str, str]]:
    if not pattern.startswith("{"):
        return [(EVERY_NAME, pattern)]
    found = []
    for item in re.sub(_COMMENT, " ", pattern)[1:-1].split(","):
        if entry := re.match(_PATTERN_ENTRY, item):
            name = EVERY_NAME if entry["rest"] else entry["name"]
            local = entry["local"] or entry["name"]
            found.append((name, local))
    return found


def taken(names: list[tuple[str, str]]) -> list[str]:
    """A name for the whole module takes nothing yet, while `export *` takes everything."""
    return [name for name, local in names if name != EVERY_NAME or not local]
