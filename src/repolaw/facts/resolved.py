"""Where each file's imports lead. That holds while the file, and all that the resolvers read, stay the same."""

from collections.abc import Callable
from typing import Any, NamedTuple

from repolaw.facts.gaps import Gap
from repolaw.model.actions import Action
from repolaw.model.rulings import Note
from repolaw.repo.snapshots import Snapshot
from repolaw.store import kept
from repolaw.store.cache import Cache
from repolaw.store.content_ids import ContentIds
from repolaw.store.reads import Reads, Watched, content_id, unwatched

NAME = "resolved"


class Import(NamedTuple):
    target: str
    line: int
    flags: tuple[str, ...]
    missing: bool = False
    names: tuple[str, ...] = ()
    full_names: tuple[str, ...] = ()  # see `Action`

    def action(self, file: str) -> Action:
        return Action("import", self.target, self.flags, file, self.line, names=self.names, full_names=self.full_names)


class FileImports(NamedTuple):
    """What came of reading one file."""

    imports: list[Import]
    gaps: list[Gap]
    unresolved: list[Note]
    fault: str = ""  # why it was not read in full
    goes_by_uses: bool = False  # more of the code went into it than the scanner reads

    @property
    def wires(self) -> list[tuple[str, tuple[str, ...], tuple[str, ...]]]:
        """What stays the same of the imports when they move to other lines."""
        return sorted((each.target, each.flags, each.full_names) for each in self.imports)


Entries = dict[str, tuple[str, Any]]  # by path: the id of the content, and its `FileImports` or their JSON


def _from_json(fields: Any) -> FileImports:
    import_rows, gap_rows, note_rows, fault, goes_by_uses = fields
    imports = [
        Import(target, line, tuple(flags), missing, tuple(names), tuple(full_names))
        for target, line, flags, missing, names, full_names in import_rows
    ]
    gaps = [gap._replace(flags=tuple(gap.flags)) for gap in map(Gap._make, gap_rows)]
    return FileImports(imports, gaps, list(map(Note._make, note_rows)), fault, goes_by_uses)


class ResolvedImports:
    """Of the graphs of one question, the one that had to resolve the most files is saved."""

    def __init__(self, cache: Cache, ids: ContentIds) -> None:
        self.cache = cache
        self.ids = ids
        self.busiest: KeptGraph | None = None
        self._records: dict[bytes, Any] = {}
        self._decoded: dict[int, FileImports] = {}  # by the id of a part of a record

    def record(self, key: bytes) -> Any:
        """The two sides of a change share it."""
        if key not in self._records:
            self._records[key] = self.cache.get(NAME, key)
        return self._records[key]

    def decoded(self, fields: Any) -> FileImports:
        if id(fields) not in self._decoded:
            self._decoded[id(fields)] = _from_json(fields)
        return self._decoded[id(fields)]

    def save(self) -> None:
        if self.busiest and self.busiest.newly_resolved > kept.FEW:
            self.busiest.save()
        self.busiest = None
        self._records.clear()
        self._decoded.clear()


class KeptGraph:
    """For the rules that follow chains, which need many files' imports to answer for one."""

    def __init__(
        self,
        store: ResolvedImports,
        snapshot: Snapshot,
        settings: object,
        is_broken: Callable[[], bool],
        declares_alike: Callable[[Reads], bool],
    ) -> None:
        """`settings` is all that the resolvers take from the policy."""
        self.store = store
        self.snapshot = snapshot
        self.for_resolvers = Watched(snapshot, store.ids)
        self.key = ascii(settings).encode()
        self.declares_alike = declares_alike
        self.is_broken = is_broken  # a settings file is reported only when a resolver really meets it
        self.newly_resolved = 0
        self._asked = 0
        self._ids: dict[str, str] = {}
        self._resolved: Entries = {}
        self._recalled: Entries | None = None

    def expect(self, files: int) -> None:
        self._asked += files
        if self._recalled is None and kept.is_worth_opening(self.store.cache, NAME, self._asked):
            self._recalled = self._recall()

    def has(self, path: str) -> bool:
        """The id is taken now, before the file is read."""
        if path not in self._ids:
            self._ids[path] = content_id(self.snapshot, path, self.store.ids)
        if not self._recalled or path not in self._recalled:
            return False
        id, _ = self._recalled[path]
        return id == self._ids[path]

    def get(self, path: str, resolve: Callable[[], FileImports]) -> FileImports:
        if path not in self._ids:
            self.expect(1)
        if self.has(path) and self._recalled:
            return self.store.decoded(self._recalled[path][1])
        found = resolve()
        self._resolved[path] = (self._ids[path], found)
        self.newly_resolved += 1
        if self.store.busiest is None or self.newly_resolved > self.store.busiest.newly_resolved:
            self.store.busiest = self
        return found

    def _recall(self) -> Entries:
        record = self.store.record(self.key)
        if record is None:
            return {}
        len(unwatched(self.snapshot).files)  # one listing is quicker than a look at the disk for each probe
        reads = Reads.from_json(record["reads"])
        if not self.for_resolvers.confirms(reads) or not self.declares_alike(reads):
            return {}
        entries: Entries = record["files"]
        return entries

    def save(self) -> None:
        reads = self.for_resolvers.reads
        if self.is_broken() or not reads.is_repeatable:
            return
        on_disk = unwatched(self.snapshot)
        if any(id != self.store.ids.of(on_disk, path) for path, (id, _) in reads.declarations.items()):
            return
        entries = dict(self._recalled or {})
        for path, (id, found) in self._resolved.items():
            if id == self.store.ids.of(on_disk, path):  # it may have changed between the two looks at it
                entries[path] = (id, found)
        self.store.cache.put(NAME, {"reads": reads.to_json(), "files": entries}, self.key)
