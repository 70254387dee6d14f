"""Sorts one file's statements into imports, gaps and notes."""

from collections.abc import Callable
from functools import partial

from repolaw.facts.gaps import Gap
from repolaw.facts.naming import Importing, Naming, Part
from repolaw.facts.resolved import FileImports, Import
from repolaw.languages import registry
from repolaw.languages.language import Language
from repolaw.languages.statements import FLAG_BITS, FLAGS, Resolution, Resolver, Scan, Statement
from repolaw.model.errors import UndecidedError
from repolaw.model.rulings import Note
from repolaw.model.targets import UNKNOWN, Target, ancestors, folder_of
from repolaw.repo.snapshots import Snapshot


class FamilyReader:
    """What is the same for all the files of a family of languages. `text` gives a file's own text."""

    def __init__(self, snapshot: Snapshot, resolver: Resolver, naming: Naming, text: Callable[[str], str]) -> None:
        self.snapshot = snapshot
        self.resolver = resolver
        self.naming = naming
        self.text = text
        self._may_differ: dict[Target, bool] = {}

    def read(self, path: str, language: Language, scan: Scan) -> FileImports:
        reader = _FileReader(self, language, path)
        for statement in scan.statements:
            reader.take(statement)
        reader.take_mentions(scan)
        if scan.hides:
            reader.gaps.append(Gap("unread", scan.fault, language.family))
        elif scan.skips:
            reader.gaps.append(Gap("no reader", scan.fault, language.family))
        imports = list(reader.imports.values())
        return FileImports(imports, reader.gaps, reader.unresolved, scan.fault, reader.goes_by_uses)

    def own_names(self, target: Target) -> list[str]:
        if target.is_package:
            return [target.name, *registry.other_names(target.name)]
        if target.is_folder or registry.scanner_of(target.text):
            return self.resolver.names(target.text)
        return []

    def modules(self, target: Target, resolution: Resolution) -> list[str]:
        """What an import takes its names from."""
        found = list(resolution.modules)
        if target.is_package:
            found += [name for module in found for name in registry.other_names(module)]
        return found or self.own_names(target)

    def names_may_differ(self, target: Target) -> bool:
        """Whether a pattern goes on past one of the target's own names. Most often none does."""
        if target not in self._may_differ:
            words = {word for name in self.own_names(target) for word in self.naming.words_after(name)}
            self._may_differ[target] = not all(self.is_submodule(target, word) for word in words)
        return self._may_differ[target]

    def is_submodule(self, target: Target, word: str) -> bool:
        return not target.is_package and self.resolver.has_submodule(target.text, word)


class _FileReader:
    def __init__(self, family: FamilyReader, language: Language, path: str) -> None:
        self.family = family
        self.resolver = family.resolver
        self.language = language
        self.path = path
        self.imports: dict[object, Import] = {}
        self.gaps: list[Gap] = []
        self.unresolved: list[Note] = []
        self.goes_by_uses = False

    def take(self, statement: Statement) -> None:
        module, line, flags, _ = statement
        if not module:
            self._take_computed(statement)
            return
        for resolution in self.resolver.resolve(self.path, statement):
            for each in self._imports(statement, resolution):
                self._add((each.target, line, flags & FLAG_BITS, each.full_names), each)

    def take_mentions(self, scan: Scan) -> None:
        """A file that is imported already is not imported again by each use of it."""
        if not scan.mentions:
            return
        first: dict[tuple[str, tuple[str, ...]], object] = {}
        for key, each in self.imports.items():
            if not each.flags:
                first.setdefault((each.target, each.full_names), key)
        for written, line, resolution in self.resolver.mentioned(self.path, scan):
            for each in self._imports((written, line, 0, ()), resolution):
                sort = (each.target, each.full_names)
                self._add(first.setdefault(sort, sort), each)

    def _add(self, key: object, found: Import) -> None:
        if earlier := self.imports.get(key):
            found = earlier._replace(names=tuple(dict.fromkeys(earlier.names + found.names)))
        self.imports[key] = found

    def _imports(self, statement: Statement, resolution: Resolution) -> list[Import]:
        module, line, bits, _ = statement
        target, missing = resolution.target, resolution.missing
        if missing or resolution.may_be:
            self._take_unresolved(statement, resolution)
        if target and target.text == self.path:
            target = self.language.imported_for_itself(self.path, module)
        if not target:
            return []
        flags = FLAGS[bits & FLAG_BITS]
        if self.family.naming.packages and (resolution.modules or self.family.names_may_differ(target)):
            return [Import(target.text, line, flags, missing, *part) for part in self._parts(target, resolution, line)]
        return [Import(target.text, line, flags, missing, resolution.names)]

    def _parts(self, target: Target, resolution: Resolution, line: int) -> list[Part]:
        family = self.family
        modules = family.modules(target, resolution)
        is_submodule = partial(family.is_submodule, target)
        uses = partial(self._uses, line, modules)
        return family.naming.parts(Importing(resolution, family.own_names(target), modules, is_submodule, uses))

    def _uses(self, line: int, modules: list[str], words: set[str]) -> list[str]:
        from repolaw.facts import symbols

        self.goes_by_uses = True
        try:
            text = self.family.text(self.path)
            if not symbols.holds_one_of(symbols.last_words(words), text):
                return []
            return symbols.used_through_import(self.resolver, self.path, text, line, modules)
        except UndecidedError as error:
            reason = f"the names that it takes are not known: {error}"
            self.gaps.append(Gap("unread", reason, self.language.family, line))
            return []

    def _take_computed(self, statement: Statement) -> None:
        _, line, flags, written = statement
        self.unresolved.append(Note("the name is computed when the code runs", self.path, line, target=UNKNOWN))
        below = ""
        if written:
            below = self.resolver.below(folder_of(self.path), written[0])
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
            if not resolution.missing:
                self.unresolved.append(Note(gap.reason, self.path, line, target=module))

    def _gap_for(self, statement: Statement, resolution: Resolution) -> Gap | None:
        """An import that names its place is judged by that place, and is no gap even if nothing is there."""
        module, line, flags, _ = statement
        subject = f"the import of `{module}`"
        gap = Gap("unresolved", f"{subject} cannot be resolved", self.language.family, line, FLAGS[flags & FLAG_BITS])
        if resolution.may_be:
            reason = f"`{module}` may be a package, or may stand for {resolution.may_be}"
            if resolution.missing:
                reason = f"`{module}` is built from a file in {resolution.may_be}, and nothing says which"
            return gap._replace(reason=reason, below=resolution.may_be)
        if resolution.broken_settings:
            return gap._replace(cause="unread", reason=f"{gap.reason} while {resolution.broken_settings} is broken")
        if resolution.target:
            for folder in ancestors(resolution.target.text)[1:-1]:
                if self.family.snapshot.link(folder):
                    return gap._replace(cause="unread", reason=f"{subject} leads through the link {folder}")
            return None
        if module.startswith("."):
            return gap._replace(cause="outside", reason=f"{subject} leads out of the root")
        return gap._replace(tail=module.partition("/")[2])
