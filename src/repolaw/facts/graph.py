"""The imports of a snapshot, read file by file as they are asked for."""

from collections import Counter
from collections.abc import Iterable, Iterator

from repolaw.facts.gaps import Gap, unscanned_gap
from repolaw.facts.memory import Memory
from repolaw.facts.resolved import FileImports, Import, KeptGraph
from repolaw.languages import registry
from repolaw.languages.language import Language
from repolaw.languages.statements import FLAGS, Resolution, Resolver, Scan, Statement
from repolaw.model.rulings import Note
from repolaw.model.targets import UNKNOWN, Target, ancestors, folder_of
from repolaw.repo.snapshots import Snapshot
from repolaw.store import kept
from repolaw.store.reads import Watched, for_the_sake_of, unwatched


class Graph:
    """With `is_kept`, what it resolves is used again by later questions."""

    def __init__(self, snapshot: Snapshot, memory: Memory, named: frozenset[str], *, is_kept: bool) -> None:
        self.snapshot = snapshot
        self.memory = memory
        self.named = named
        self._resolvers: dict[str, Resolver] = {}
        self._scanned: dict[str, Scan] = {}
        self._files: dict[str, FileImports] = {}
        self._scanned_singly: Counter[str] = Counter()
        self._kept: KeptGraph | None = None
        self._for_resolvers = snapshot
        if is_kept:
            self._kept = KeptGraph(memory.resolved, snapshot, named, self._has_broken_settings)
            self._for_resolvers = self._kept.for_resolvers

    def own(self, path: str) -> FileImports:
        """For the file's own actions. What is asked for any other file's sake goes through `imports` and `gaps`."""
        if path not in self._files:
            self._files[path] = self._read(path)
        return self._files[path]

    def imports(self, path: str) -> list[Import]:
        """The imports that were seen. `gaps` has the rest."""
        if registry.scanner_of(path):
            return self._followed(path).imports
        return []

    def gaps(self, path: str) -> list[Gap]:
        return self._followed(path).gaps

    def _followed(self, path: str) -> FileImports:
        if isinstance(self.snapshot, Watched) and path not in self.snapshot.own:
            self.snapshot.reads.followed.add(path)
        return self.own(path)

    def files_of(self, target: Target) -> list[str]:
        """The files that an import of this target takes in."""
        if target.is_package:
            return []
        if not target.is_folder:
            return [target.text]
        if language := registry.scanner_of_target(target):
            return self.resolver(language).sources(target.text)
        return []

    def package_names(self, target: Target) -> list[str]:
        """The `pkg:` names that a target answers to, beside its own."""
        names = []
        if target.is_package:
            names = [name for language in registry.WITH_IMPORTS for name in language.other_names(target.name)]
        elif language := registry.scanner_of_target(target):
            names = self.resolver(language).names(target.text)
        return [Target.package(name).text for name in names]

    def resolver(self, language: Language) -> Resolver:
        if language.family not in self._resolvers:
            self._resolvers[language.family] = language.resolver(self._for_resolvers, self.named)
        return self._resolvers[language.family]

    def unread(self) -> dict[str, str]:
        """Of the files and settings files that were asked for, those that could not be read in full, and why."""
        found = {path: file.fault for path, file in self._files.items() if file.fault}
        for resolver in self._resolvers.values():
            found |= resolver.faults
        return found

    def fault_of(self, path: str) -> str:
        """Why a file that was asked for could not be read in full, if so."""
        return self._files.get(path, _NOTHING).fault

    def unresolved(self) -> Iterator[Note]:
        for file in self._files.values():
            yield from file.unresolved

    def scan(self, paths: Iterable[str]) -> None:
        """Scan these files now, all at once, which is quicker than one by one."""
        sources = [path for path in paths if registry.scanner_of(path) and path not in self._scanned]
        if self._kept:
            self._kept.expect(len(sources))
            sources = [path for path in sources if not self._kept.has(path)]
        self._scan(sources)

    def expect_a_walk(self) -> None:
        if self._kept:
            self._kept.expect(kept.FEW + 1)

    def statements(self, path: str) -> list[tuple[object, ...]] | None:
        """A file's import statements without their lines, if they were all read."""
        if not registry.scanner_of(path):
            return None
        if path not in self._scanned:
            self._scan([path])
        scan = self._scanned[path]
        if scan.fault:
            return None
        return [(module, flags, *names) for module, _, flags, names in scan.statements]

    def _scan(self, sources: list[str]) -> None:
        with for_the_sake_of(self.snapshot, set(sources)):
            self._scanned |= self.memory.scans.scan(self.snapshot, sources)

    def _has_broken_settings(self) -> bool:
        return any(resolver.faults for resolver in self._resolvers.values())

    def _read(self, path: str) -> FileImports:
        language = registry.scanner_of(path)
        if language is None or self.snapshot.is_submodule(path):
            with for_the_sake_of(self.snapshot, (path,)):
                gap = unscanned_gap(self.snapshot, path)
            if gap:
                return FileImports([], [gap], [], gap.reason)
            return _NOTHING
        if self._kept:
            return self._kept.get(path, lambda: self._resolved(path, language))
        return self._resolved(path, language)

    def _scan_of(self, path: str, language: Language) -> Scan:
        if path not in self._scanned:
            self._scan([path])
            self._scanned_singly[language.family] += 1
            if self._scanned_singly[language.family] == language.scans_one_by_one:
                self.scan(other for other in unwatched(self.snapshot).files if _is_of_family(other, language.family))
        return self._scanned[path]

    def _resolved(self, path: str, language: Language) -> FileImports:
        scan = self._scan_of(path, language)
        reader = _FileReader(self._for_resolvers, language, self.resolver(language), path)
        for statement in scan.statements:
            reader.take(statement)
        if scan.hides:
            reader.gaps.append(Gap("unread", scan.fault, language.family))
        elif scan.skips:
            reader.gaps.append(Gap("no reader", scan.fault, language.family))
        return FileImports(list(dict.fromkeys(reader.imports)), reader.gaps, reader.unresolved, scan.fault)


_NOTHING = FileImports([], [], [])


def _is_of_family(path: str, family: str) -> bool:
    language = registry.scanner_of(path)
    return language is not None and language.family == family


class _FileReader:
    """Sorts one file's statements into imports, gaps and notes."""

    def __init__(self, snapshot: Snapshot, language: Language, resolver: Resolver, path: str) -> None:
        self.snapshot = snapshot
        self.language = language
        self.resolver = resolver
        self.path = path
        self.folder = folder_of(path)
        self.imports: list[Import] = []
        self.gaps: list[Gap] = []
        self.unresolved: list[Note] = []

    def take(self, statement: Statement) -> None:
        module, line, flags, members = statement
        if not module:
            self._take_computed(statement)
            return
        for resolution in self.resolver.resolve(self.folder, module, tuple(members)):
            target, missing, may_be, _ = resolution
            if missing or may_be:
                self._take_unresolved(statement, resolution)
            if target and target.text == self.path:
                target = self.language.imported_for_itself(self.path, module)
            if target:
                self.imports.append(Import(target.text, line, FLAGS[flags], missing))

    def _take_computed(self, statement: Statement) -> None:
        _, line, flags, written = statement
        self.unresolved.append(Note("the name is computed when the code runs", self.path, line, target=UNKNOWN))
        below = ""
        if written:
            below = self.resolver.below(self.folder, written[0])
        reason = "the name that it imports is computed when the code runs"
        self.gaps.append(Gap("computed", reason, self.language.family, line, FLAGS[flags], below))

    def _take_unresolved(self, statement: Statement, resolution: Resolution) -> None:
        module, line, _, members = statement
        if resolution.missing:
            name = module
            if not module.strip("."):  # `from . import a` names no module
                name += ", ".join(members)
            self.unresolved.append(Note("no such file in the repository", self.path, line, target=name))
        if gap := self._gap_for(statement, resolution):
            self.gaps.append(gap)
            if resolution.may_be:
                self.unresolved.append(Note(gap.reason, self.path, line, target=module))

    def _gap_for(self, statement: Statement, resolution: Resolution) -> Gap | None:
        """An import that names its place is judged by that place, and is no gap even if nothing is there."""
        module, line, flags, _ = statement
        subject = f"the import of `{module}`"
        gap = Gap("unresolved", f"{subject} cannot be resolved", self.language.family, line, FLAGS[flags])
        if resolution.may_be:
            reason = f"`{module}` may be a package, or may stand for {resolution.may_be}"
            return gap._replace(reason=reason, below=resolution.may_be)
        if resolution.broken_settings:
            return gap._replace(cause="unread", reason=f"{gap.reason} while {resolution.broken_settings} is broken")
        if resolution.target:
            for folder in ancestors(resolution.target.text)[1:-1]:
                if self.snapshot.link(folder):
                    return gap._replace(cause="unread", reason=f"{subject} leads through the link {folder}")
            return None
        if module.startswith("."):
            return gap._replace(cause="outside", reason=f"{subject} leads out of the root")
        return gap._replace(tail=module.partition("/")[2])
