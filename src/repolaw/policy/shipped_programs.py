"""The rows of `programs/`, through the cache. A command needs those of one program, so only they are decoded."""

import json
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from repolaw.model import shipped
from repolaw.model.catalog import Catalog, is_pattern
from repolaw.model.programs import Row
from repolaw.store.cache import Cache
from repolaw.system.environment import Environment

_table: dict[str, Any] = {}  # each row as JSON, and their numbers by the program's name or by a pattern for it


def catalog(environment: Environment, own: Sequence[Row] = (), *, uses_cache: bool = True) -> Catalog:
    if not _table:
        _table.update(_load(Cache(shipped.HOME, environment, enabled=uses_cache)))
    return Catalog(_rows_of, own)


def hold_all(environment: Environment) -> None:
    """For a resident process, whose children then have nothing to decode."""
    catalog(environment)
    for number in range(len(_table["rows"])):
        _row(number)


def _rows_of(name: str) -> list[Row]:
    numbers = set(_table["names"].get(name, ()))
    for pattern, more in _table["patterns"].items():
        start, _, _ = pattern.replace("[", "*").partition("*")
        if name.startswith(start) and fnmatchcase(name, pattern):
            numbers.update(more)
    return list(map(_row, sorted(numbers)))


@cache
def _row(number: int) -> Row:
    fields = json.loads(_table["rows"][number])
    return Row(**fields | {"command": tuple(fields["command"]), "does": tuple(fields.get("does", ()))})


def _load(store: Cache) -> dict[str, Any]:
    table: dict[str, Any] | None = store.get("programs")
    if table:
        return table
    from repolaw.policy.programs import read_shipped

    table = {"rows": [], "names": {}, "patterns": {}}
    for number, row in enumerate(read_shipped()):
        table["rows"].append(json.dumps({key: value for key, value in row._asdict().items() if value}))
        for name in row.command[0].split("|"):
            table["patterns" if is_pattern(name) else "names"].setdefault(name, []).append(number)
    store.put("programs", table)
    return table
