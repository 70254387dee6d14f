"""The imports of a snapshot, read file by file as they are asked for."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from repolaw.facts.declarations import Declarations
from repolaw.facts.file_reader import FamilyReader
from repolaw.facts.gaps import Gap, unscanned_gap
from repolaw.facts.memory import Memory
from repolaw.facts.naming import Naming
from repolaw.facts.resolved import FileImports, Import, KeptGraph
from repolaw.languages import registry
from repolaw.languages.language import Language
from repolaw.languages.statements import Project, Resolver, Scan
from repolaw.model.rulings import Note
from repolaw.model.targets import Target
from repolaw.repo.snapshots import Snapshot
from repolaw.store import kept
from repolaw.store.reads import Reads, Watched, for_the_sake_of, unwatched


class Graph:
    """With `is_kept`, what it resolves is used again by later questions."""

    def __init__(
        self,
        snapshot: Snapshot,
        memory: Memory,
        packages: frozenset[str],
        aliases: Mapping[str, tuple[str, ...]],
        *,
        is_kept: bool,
    ) -> None:
        self.snapshot = snapshot
        self.memory = memory
        self._naming = Naming(packages)
        self._readers: dict[str, FamilyReader] = {}
        self._scanned: dict[str, Scan] = {}
        self._files: dict[str, FileImports] = {}
        self._scanned_singly: Counter[str] = Counter()
        self._kept: KeptGraph | None = None
        for_resolvers = snapshot
        if is_kept:
            settings = (sorted(packages), aliases)
            self._kept = KeptGraph(memory.resolved, snapshot, settings, self._has_broken_settings, self._declares_alike)
            for_resolvers = self._kept.for_resolvers
        self.declarations = Declarations(snapshot, for_resolvers, memory.ids, self._scans)
        self._project = Project(for_resolvers, self.declarations.of, packages, aliases)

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
            names = registry.other_names(target.name)
        elif language := registry.scanner_of_target(target):
            names = self.resolver(language).names(target.text)
        return [Target.package(name).text for name in names]

    def names_used(self, path: str, target: str, line: int) -> list[str]:
        """Those that a file's code takes from a module that it imports whole."""
        from repolaw.facts import symbols

        language = registry.scanner_of(path)
        if language is None or not line:
            return []
        reader = self._reader(language)
        modules = reader.own_names(Target.parse(target))
        modules.append(language.import_stem(target))
        used = symbols.used_through_import(reader.resolver, path, self._text(path), line, modules)
        return list(dict.fromkeys(each.partition(".")[0] for each in used))

    def resolver(self, language: Language) -> Resolver:
        return self._reader(language).resolver

    def _reader(self, language: Language) -> FamilyReader:
        if language.family not in self._readers:
            resolver = language.resolver(self._project)
            self._readers[language.family] = FamilyReader(self._project.snapshot, resolver, self._naming, self._text)
        return self._readers[language.family]

    def _text(self, path: str) -> str:
        with for_the_sake_of(self.snapshot, (path,)):
            return registry.language_of(path).text(self.snapshot.read(path) or b"")

    def unread(self) -> dict[str, str]:
        """Of the files and settings files that were asked for, those that could not be read in full, and why."""
        found = {path: file.fault for path, file in self._files.items() if file.fault}
        for reader in self._readers.values():
            found |= reader.resolver.faults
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

    def statements(self, path: str) -> list[object] | None:
        """A file's import statements and mentions without their lines, if they were all read."""
        if not registry.scanner_of(path):
            return None
        scan = self._scans([path])[path]
        if scan.fault:
            return None
        return [*((module, flags, *names) for module, _, flags, names in scan.statements), *scan.mentions]

    def modules_on(self, path: str, line: int) -> list[str]:
        """Those that the statements on one line import, as they are written."""
        if not registry.scanner_of(path):
            return []
        statements = self._scans([path])[path].statements
        return list(dict.fromkeys(module for module, number, _, _ in statements if number == line))

    def _scans(self, sources: Sequence[str]) -> dict[str, Scan]:
        if unscanned := [path for path in sources if path not in self._scanned]:
            self._scan(unscanned)
        return {path: self._scanned[path] for path in sources}

    def _scan(self, sources: list[str]) -> None:
        with for_the_sake_of(self.snapshot, set(sources)):
            self._scanned |= self.memory.scans.scan(self.snapshot, sources)

    def _has_broken_settings(self) -> bool:
        return any(reader.resolver.faults for reader in self._readers.values())

    def _declares_alike(self, earlier: Reads) -> bool:
        return self.declarations.are_as_in(earlier)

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
        return self._reader(language).read(path, language, self._scan_of(path, language))


_NOTHING = FileImports([], [], [])


def _is_of_family(path: str, family: str) -> bool:
    language = registry.scanner_of(path)
    return language is not None and language.family == family
