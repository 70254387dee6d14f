"""Whether SQL would lose a table, a column or all of a table's rows."""

import re

_TEXT_OR_COMMENT = r"""(?s)'(?:\\.|[^'\\])*'|--[^\n]*|/\*(?!!).*?\*/|\$(\w*)\$.*?\$\1\$"""
_CLIENT_COMMAND = r"(?m)^[^\S\n]*+(\\\w|\.[a-z]|go[^\S\n]*+$).*$"  # such as psql's `\c` or sqlite's `.mode`
_DROPS = (
    r"drop (database|schema|table|keyspace|owned|dataset)\b|truncate\b|create or replace (table|database|schema)\b"
    r"|alter table .* drop (?!(constraint|index|key|default|not null|foreign key|primary key|check|identity)\b)"
)
_MOST_BRACKETS = 200
_CHANGES_ROWS = r"(with .*… )?(delete|update) "
_CHOOSES_ROWS = r".*\b(where\b(?! ?\(?(true|1 ?= ?1|1|2 ?> ?1)\)? ?(returning\b.*)?$)|limit\b)"


def erases(script: str) -> bool:
    is_undoable = False  # in a transaction
    has_erased = False
    for statement in _statements(script):
        if re.match(r"(begin|start transaction)\b", statement):
            is_undoable = True
        elif statement == "commit" and has_erased:
            return True
        elif statement in ("commit", "rollback"):
            is_undoable = False
            has_erased = False
        elif _erases(statement):
            has_erased = True
            if not is_undoable:
                return True
    return has_erased


def _statements(script: str) -> list[str]:
    """In lower case, with single spaces, and without strings and comments."""
    plain = re.sub(_TEXT_OR_COMMENT, _blanked, script.lower())
    plain = re.sub(_CLIENT_COMMAND, ";", plain)
    return [" ".join(statement.split()) for statement in plain.split(";")]


def _blanked(found: re.Match[str]) -> str:
    return " " if found[0].startswith(("--", "/*")) else "''"


def _erases(statement: str) -> bool:
    statement = statement.removeprefix("explain analyze ")
    if re.match(_DROPS, statement):
        return True
    if not re.match(r"(with|delete|update) ", statement) or statement.count("(") > _MOST_BRACKETS:
        return _changes_every_row(statement)
    # What stands in brackets is a statement of its own, whose `WHERE` chooses nothing for the one around it.
    while inner := re.search(r"\(([^()]*)\)", statement):
        if statement.startswith("with ") and _changes_every_row(inner[1].strip()):
            return True
        kept = inner[1] if re.fullmatch(r"[\w =]{1,5}", inner[1]) else "…"
        statement = f"{statement[: inner.start()]} {kept} {statement[inner.end() :]}"
    return _changes_every_row(" ".join(statement.split()))


def _changes_every_row(statement: str) -> bool:
    change = re.match(_CHANGES_ROWS, statement)
    return change is not None and not re.match(_CHOOSES_ROWS, statement[change.end() :])
