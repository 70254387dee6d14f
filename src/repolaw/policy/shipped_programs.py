"""The rows of `programs/`, through the cache. A command needs those of one program, so only they are decoded."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from repolaw.model import shipped
from repolaw.model.catalog import Catalog, is_pattern
from repolaw.model.programs import Row
from repolaw.store.cache import Cache
from repolaw.system.environment import Environment

_BY_PATTERN = ""  # in the index, for the rows whose program is a pattern

_held: dict[str, Any] = {}


def catalog(environment: Environment, own: Sequence[Row] = (), *, cache: bool = True) -> Catalog:
    def rows_of(name: str) -> Iterator[Row]:
        if not _held:
            _held.update(_table(Cache(shipped.HOME, environment, enabled=cache)))
        index = _held["index"]
        for number in sorted({*index[_BY_PATTERN], *index.get(name, ())}):
            fields = json.loads(_held["rows"][number])
            yield Row(**fields)._replace(command=tuple(fields["command"]), does=tuple(fields.get("does", ())))

    return Catalog(rows_of, own)


def _table(cache: Cache) -> dict[str, Any]:
    table: dict[str, Any] | None = cache.get("programs")
    if table:
        return table
    from repolaw.policy.programs import read_shipped

    rows = read_shipped()
    index: dict[str, list[int]] = {}
    for number, row in enumerate(rows):
        for name in row.command[0].split("|"):
            index.setdefault(_BY_PATTERN if is_pattern(name) else name, []).append(number)
    texts = [json.dumps({key: value for key, value in row._asdict().items() if value}) for row in rows]
    table = {"index": index, "rows": texts}
    cache.put("programs", table)
    return table
