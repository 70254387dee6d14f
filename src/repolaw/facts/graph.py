"""The imports of a snapshot, read file by file as they are asked for."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from repolaw.facts.gaps import Gap, unscanned
from repolaw.facts.scanning import Scans, family_of
from repolaw.languages.statements import FLAGS, Resolver, Scan, Statement, Target, ancestors
from repolaw.model.actions import UNKNOWN
from repolaw.model.rulings import Note
from repolaw.repo.snapshots import Snapshot

if TYPE_CHECKING:
    from repolaw.languages.go.resolver import GoResolver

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
        self._gaps: dict[str, list[Gap]] = {}
        self._singly = dict.fromkeys(_ONE_BY_ONE, 0)

    @cached_property
    def go(self) -> GoResolver:
        from repolaw.languages.go.resolver import GoResolver

        return GoResolver(self.snapshot, self.unread)

    def _resolver(self, family: str) -> Resolver:
        if family == "python":
            from repolaw.languages.python.resolver import PythonResolver

            return PythonResolver(self.snapshot, self.named)
        if family == "javascript":
            from repolaw.languages.javascript.resolver import JavaScriptResolver

            return JavaScriptResolver(self.snapshot, self.unread)
        return self.go

    def read(self, paths: Iterable[str]) -> None:
        """Scan these files now, all at once."""
        sources = [path for path in paths if path not in self._scanned and family_of(path)]
        for path in sources:
            if self.snapshot.link(path) is not None:
                self._scanned[path] = Scan([], "it is a symbolic link", skips=True)
        sources = [path for path in sources if path not in self._scanned]
        self._scanned |= self.scans.of(self.snapshot, sources)

    def adopt(self, other: Graph, paths: Iterable[str]) -> None:
        """Take over the scans of files that are the same in another snapshot."""
        self._scanned |= {path: other._scanned[path] for path in paths}

    def of(self, path: str) -> list[Import]:
        """The imports that were seen. `gaps` has the rest."""
        if path not in self._imports:
            family = family_of(path)
            self._imports[path] = self._resolved(path, family) if family else []
        return self._imports[path]

    def gaps(self, path: str) -> list[Gap]:
        if family_of(path) and not self.snapshot.is_submodule(path):
            self.of(path)
        elif path not in self._gaps:
            self._gaps[path] = []
            if gap := unscanned(self.snapshot, path):
                self._note(path, gap)
                self.unread[path] = gap.reason
        return self._gaps.get(path, [])

    def _note(self, path: str, gap: Gap) -> None:
        self._gaps.setdefault(path, []).append(gap)

    def _scan(self, path: str, family: str) -> Scan:
        if path not in self._scanned:
            self._singly[family] += 1
            others = self.snapshot.files if self._singly[family] == _ONE_BY_ONE[family] else ()
            self.read([path, *(other for other in others if family_of(other) == family)])
        return self._scanned[path]

    def _resolved(self, path: str, family: str) -> list[Import]:
        scan = self._scan(path, family)
        resolve, folder = self.resolver(family).resolve, path.rpartition("/")[0]
        found = []
        for statement in scan.statements:
            module, line, flags, members = statement
            if not module:
                self._computed(path, family, statement)
                continue
            for target in resolve(folder, module, tuple(members)):
                name = target.name
                if target.missing or target.may_be:
                    self._unresolved(path, family, statement, target)
                if name == path and family == "python" and module == path.rpartition("/")[2][:-3]:
                    name = f"pkg:{module}"  # a `redis.py` that imports `redis` does not mean itself
                if name not in ("", UNKNOWN, path):
                    found.append(Import(name, line, FLAGS[flags], target.missing))
        if scan.fault:
            self.unread[path] = scan.fault
        if scan.hides or scan.skips:
            self._note(path, Gap("unread" if scan.hides else "no reader", scan.fault, family))
        return list(dict.fromkeys(found))

    def _computed(self, path: str, family: str, statement: Statement) -> None:
        _, line, flags, written = statement
        self.unresolved.append(Note("the name is computed when the code runs", path, line, target=UNKNOWN))
        below = self.resolver(family).below(path.rpartition("/")[0], written[0]) if written else ""
        reason = "the name that it imports is computed when the code runs"
        self._note(path, Gap("computed", reason, family, line, FLAGS[flags], below))

    def _unresolved(self, path: str, family: str, statement: Statement, target: Target) -> None:
        """An import that names its place is judged by that place, and is no gap even if nothing is there."""
        module, line, flags, members = statement
        if target.missing:
            name = module if module.strip(".") else module + ", ".join(members)
            self.unresolved.append(Note("no such file in the repository", path, line, target=name))
        gap = Gap("unresolved", f"the import of `{module}` cannot be resolved", family, line, FLAGS[flags])
        if target.may_be:
            reason = f"`{module}` may be a package, or may stand for {target.may_be}"
            self._note(path, gap._replace(reason=reason, below=target.may_be))
            self.unresolved.append(Note(reason, path, line, target=module))
        elif target.name == UNKNOWN:
            self._note(path, gap._replace(cause="unread", reason=f"{gap.reason} while tsconfig.json is broken"))
        elif link := next((each for each in ancestors(target.name)[1:-1] if self.snapshot.link(each)), None):
            self._note(
                path, gap._replace(cause="unread", reason=f"the import of `{module}` leads through the link {link}")
            )
        elif not target.name and module.startswith("."):
            self._note(path, gap._replace(cause="outside", reason=f"the import of `{module}` leads out of the root"))
        elif not target.name:
            self._note(path, gap._replace(tail=module.partition("/")[2]))

    def files_of(self, target: str) -> list[str]:
        """The non-test files of a Go package, or the file itself."""
        return self.go.sources(target) if target.endswith("/") else [target]

    def names(self, path: str) -> list[str]:
        """The `pkg:` names that a file or package of this repository answers to."""
        if path.startswith("pkg:"):
            return [path.replace("node:", "") if "node:" in path else path.replace("pkg:", "pkg:node:")]
        family = "go" if path.endswith("/") else family_of(path)
        return [f"pkg:{name}" for name in self.resolver(family).names(path)] if family and path[0] != "/" else []
