"""The imports of a snapshot, read file by file as they are asked for."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from repolaw.extract.languages.statements import FLAGS, Resolver, Scan
from repolaw.extract.scanning import Scans, family_of
from repolaw.model.actions import UNKNOWN
from repolaw.model.rulings import Note
from repolaw.repo.snapshots import Snapshot

if TYPE_CHECKING:
    from repolaw.extract.languages.go import Go

# After this many files of a language it is quicker to open the cache and take them all.
_ONE_BY_ONE = {"python": 400, "go": 400, "javascript": 40}


class Import(NamedTuple):
    target: str
    line: int
    flags: tuple[str, ...]
    missing: bool = False


class Graph:
    def __init__(self, snapshot: Snapshot, scans: Scans, named: frozenset[str], unread: dict[str, str]) -> None:
        self.snapshot = snapshot
        self.scans = scans
        self.named = named
        self.unread = unread
        self.unresolved: list[Note] = []
        self.resolver = cache(self._resolver)
        self._scanned: dict[str, Scan] = {}
        self._imports: dict[str, list[Import]] = {}
        self._singly = dict.fromkeys(_ONE_BY_ONE, 0)

    @cached_property
    def go(self) -> Go:
        from repolaw.extract.languages.go import Go

        return Go(self.snapshot, self.unread)

    def _resolver(self, family: str) -> Resolver:
        if family == "python":
            from repolaw.extract.languages.python import Python

            return Python(self.snapshot, self.named)
        if family == "javascript":
            from repolaw.extract.languages.javascript import JavaScript

            return JavaScript(self.snapshot, self.unread)
        return self.go

    def read(self, paths: Iterable[str]) -> None:
        """Scan these files now, all at once."""
        sources = [path for path in paths if path not in self._scanned and family_of(path)]
        for path in sources:
            if self.snapshot.link(path) is not None:
                self._scanned[path] = Scan([], "it is a symbolic link")
        sources = [path for path in sources if path not in self._scanned]
        self._scanned |= self.scans.of(self.snapshot, sources)

    def adopt(self, other: Graph, paths: Iterable[str]) -> None:
        """Take over the scans of files that are the same in another snapshot."""
        self._scanned |= {path: other._scanned[path] for path in paths}

    def of(self, path: str) -> list[Import]:
        if path not in self._imports:
            self._imports[path] = self._resolved(path, family) if (family := family_of(path)) else []
        return self._imports[path]

    def _resolved(self, path: str, family: str) -> list[Import]:
        if path not in self._scanned:
            self._singly[family] += 1
            others = self.snapshot.files if self._singly[family] == _ONE_BY_ONE[family] else ()
            self.read([path, *(other for other in others if family_of(other) == family)])
        statements, fault, hides = self._scanned[path]
        resolve, folder = self.resolver(family).resolve, path.rpartition("/")[0]
        found = []
        for module, line, flags, members in statements:
            if not module:
                self.unresolved.append(Note("the name is computed when the code runs", path, line, target=UNKNOWN))
                continue
            for target, missing in resolve(folder, module, tuple(members)):
                if missing:
                    name = module + ", ".join(members) * (not module.strip("."))
                    self.unresolved.append(Note("no such file in the repository", path, line, target=name))
                if target == path and family == "python" and module == path.rpartition("/")[2][:-3]:
                    target = f"pkg:{module}"  # a `redis.py` that imports `redis` does not mean itself
                if target and target != path:
                    found.append(Import(target, line, FLAGS[flags], missing))
        if fault:
            self.unread[path] = fault
        return list(dict.fromkeys(found)) + [Import(UNKNOWN, 0, ())] * hides

    def files_of(self, target: str) -> list[str]:
        """The non-test files of a Go package, or the file itself."""
        return self.go.sources(target) if target.endswith("/") else [target]

    def names(self, path: str) -> list[str]:
        """The `pkg:` names that a file or package of this repository answers to."""
        if path.startswith("pkg:"):
            return [path.replace("node:", "") if "node:" in path else path.replace("pkg:", "pkg:node:")]
        family = "go" if path.endswith("/") else family_of(path)
        return [f"pkg:{name}" for name in self.resolver(family).names(path)] if family and path[0] != "/" else []
