"""A file of programs to its rows."""

import re

from repolaw.formats.nodes import Node
from repolaw.model import shipped
from repolaw.model.actions import EFFECTS_ON_A_PATH, KINDS
from repolaw.model.catalog import ANY_WORDS
from repolaw.model.errors import Place, PolicyError, suggest
from repolaw.model.programs import Row
from repolaw.model.values import REGEX_ERRORS
from repolaw.policy import keys
from repolaw.policy.fields import Fields, Mapping
from repolaw.policy.keys import Shape

_PLAIN_ROLES = ("-", "command", "script")
_ON_A_NAME = ("install", "kill", "service", "send", "publish", "deploy", "purchase", "create-ref", "delete-ref")
_EFFECTS = (*EFFECTS_ON_A_PATH, *_ON_A_NAME)
_REGULAR_EXPRESSIONS = ("matching", "unless", "erases")
_LISTS_OF_OPTIONS = ("with", "dry", "reads", "writes", "folder", "instead", "script", "detaches")
_OF_THE_PROGRAM = ("like", "before", "implied", "aliases", "goals", "one_dash")
_PLACEHOLDERS = ("${program}", "${command}")


def read_own(fields: Fields, files: dict[str, bytes], kinds: tuple[str, ...]) -> tuple[Row, ...]:
    placed = _read(fields, files, keys.PROGRAM, kinds)
    if any(row.like for row, _ in placed):
        _check_likenesses(fields, placed)
    return tuple(_as_own(row) for row, _ in placed)


def _as_own(row: Row) -> Row:
    """It holds for a script too, wherever that is, and the program may do more than the row says."""
    flags = row.flags if row.wrapper else f"{row.flags} opaque"
    return row._replace(is_own=True, in_repository=True, flags=flags)


def _check_likenesses(fields: Fields, placed: list[tuple[Row, Place]]) -> None:
    rows = [*read_shipped(), *(row for row, _ in placed)]
    known = {name for row in rows if not row.like for name in row.command[0].split("|")}
    for row, place in placed:
        name, *_ = row.like.split() or [""]
        if name and name not in known:
            fields.refuse(place, f"no row describes `{name}` itself", suggest(name, sorted(known)))


def read_shipped() -> list[Row]:
    fields = Fields()
    paths = [f"programs/{name}" for name in shipped.names("programs")]
    shape = keys.PROGRAM._replace(keys={**keys.PROGRAM.keys, **keys.SHIPPED_PROGRAM_KEYS})
    placed = _read(fields, {path: shipped.read(path).encode() for path in paths}, shape, ())
    if fields.problems:
        raise PolicyError(fields.problems)
    return [row for row, _ in placed]


def _read(fields: Fields, files: dict[str, bytes], shape: Shape, kinds: tuple[str, ...]) -> list[tuple[Row, Place]]:
    rows = []
    for path in sorted(files):
        for document in fields.documents(path, files[path]):
            for node in fields.items(document):
                rows += [(row, node.place) for row in _rows(fields, fields.mapping(node, shape), kinds)]
    return rows


def _rows(fields: Fields, entry: Mapping, kinds: tuple[str, ...]) -> list[Row]:
    """One for each of its commands."""
    row = _row(fields, entry)
    _check_row(fields, entry, row, kinds)
    return _for_each_command(fields, entry, row)


def _check_row(fields: Fields, entry: Mapping, row: Row, kinds: tuple[str, ...]) -> None:
    is_read = row.language or row.erases or row.deletes or row.spawns or row.handler or "command" in row.roles
    if (row.script or "script" in row.roles) and not is_read:
        place = entry["script" if row.script else "operands"].place
        fields.refuse(place, "`script` needs a way to be read", "add `language`, `erases`, `deletes` or `spawns`")
    if row.wrapper and "command" not in row.roles and row.language != "shell":
        fields.refuse(entry["wrapper"].place, "a wrapper needs a command to run", "add `operands: command`")
    for key in _LISTS_OF_OPTIONS:
        for word in " ".join(fields.strings(entry.get(key), f"`{key}`")).split():
            if not word.startswith("-") or "," in word:
                hint = "write options with their dashes and with spaces between them, as in `-f --force`"
                fields.refuse(entry[key].place, f"`{word}` is not an option", hint)
    for role in row.roles:
        if role not in _PLAIN_ROLES:
            kind, *flags = role.split(":")
            _check_effect(fields, entry["operands"].place, kind, flags, (*_EFFECTS, *kinds))
    for effect in row.does:
        _check_does(fields, entry["does"].place, effect, kinds)
    if row.flags:
        _check_effect(fields, entry["flags"].place, "run", row.flags.split(), ("run",))


def _for_each_command(fields: Fields, entry: Mapping, row: Row) -> list[Row]:
    if "command" in entry and not fields.items(entry["command"]):
        fields.refuse(entry["command"].place, "this names no command", "write a program, and then its subcommands")
    then = fields.text(entry.get("then"), "`then`").split()
    found = []
    for command in fields.texts(entry.get("command"), "`command`"):
        program, *subcommand = [*command.split(), *then] or [""]
        if not program or ANY_WORDS in (program, *subcommand[-1:]):
            fields.refuse(command.place, f"`{command}` is not a command", "write a program, and then its subcommands")
        if option := next((word for word in subcommand if word.startswith("-")), None):
            fields.refuse(command.place, f"`{option}` is no subcommand", "put an option under `with` or `matching`")
        if subcommand and (key := next((key for key in _OF_THE_PROGRAM if key in entry), None)):
            hint = f"give it in a row for `{program}` alone"
            fields.refuse(entry[key].place, f"`{key}` is about the whole program", hint)
        names = "|".join(name.rpartition("/")[2] for name in program.split("|"))
        found.append(row._replace(command=(names, *subcommand)))
    return found


def _row(fields: Fields, entry: Mapping) -> Row:
    values: dict[str, object] = {}
    for key, node in entry.items():
        name = "with_options" if key == "with" else str(key)
        if key == "language":
            values[name] = fields.choice(node, keys.SCRIPT_LANGUAGE)
        elif key == "does":
            values[name] = fields.strings(node, "`does`")
        elif key in _REGULAR_EXPRESSIONS:
            values[name] = _regular_expression(fields, node, key)
        elif Row._field_defaults.get(name) is False:
            values[name] = fields.truth(node, key)
        elif key not in ("command", "then"):
            values[name] = " ".join(fields.strings(node, f"`{key}`"))
    return Row(**values)  # type: ignore[arg-type]


def _regular_expression(fields: Fields, node: Node, key: str) -> str:
    text = fields.text(node, f"`{key}`")
    try:
        re.compile(text)
    except REGEX_ERRORS as error:
        fields.refuse(node.place, f"`{text}` is not a regular expression: {error}")
    return text


def _check_does(fields: Fields, place: Place, effect: str, kinds: tuple[str, ...]) -> None:
    if len(effect.split()) < 2:
        fields.refuse(place, f"`{effect}` has no target", "write KIND TARGET and then any flags, as in `deploy shop`")
        return
    kind, target, *flags = effect.split()
    _check_effect(fields, place, kind, flags, (*_EFFECTS, *kinds))
    if "${" in target and target not in _PLACEHOLDERS:
        fields.refuse(place, f"`{target}` is not a placeholder", suggest(target, _PLACEHOLDERS))


def _check_effect(fields: Fields, place: Place, kind: str, flags: list[str], kinds: tuple[str, ...]) -> None:
    if kind not in kinds:
        fields.refuse(place, f"`{kind}` is not a kind of action that a program can have", suggest(kind, kinds))
    elif kind in KINDS:
        for flag in flags:
            if flag not in KINDS[kind].flags:
                fields.refuse(place, f"`{flag}` is not a flag of {kind}", suggest(flag, KINDS[kind].flags))
