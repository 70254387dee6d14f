"""Where a Java or Kotlin name leads: to the files that declare its top-level name, or out of the repository."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from repolaw.languages.jvm.generated import Generated
from repolaw.languages.jvm.index import Index, is_test_source, names_in
from repolaw.languages.statements import EVERY_NAME, Project, Resolution, Resolver, Scan, Statement, dotted
from repolaw.model.targets import REMEMBERED_NAMES, Target, folder_of

# In code, a name outside the repository can be told from a chain of fields only by its shape.
_QUALIFIED_NAME = re.compile(
    r"(?:[a-z]\w*\.)+[A-Z]\w*[a-z]\w*"
    r"|(?:javax?|jakarta|jdk|sun|kotlinx?|androidx?|com|org|net|io)\.[\w.]+\.\w+"
)


class JvmResolver(Resolver):
    def __init__(self, project: Project) -> None:
        self.faults = {}
        self.index = Index(project)
        self.generated = Generated(self.index)
        self.declared = cache(self.index.declared)
        self.find = cache(self._find)
        self.undeclared = cache(self._undeclared)

    def resolve(self, path: str, statement: Statement) -> list[Resolution]:
        name, _, _, words = statement
        module, _, last = name.rpartition(".")
        if last == EVERY_NAME and module in self.index.packages:
            return self._resolve_wildcard(path, module, words)
        found = self._from_nearest(path, name, self.find(name)) or [self._resolve_undeclared(path, name)]
        if last == EVERY_NAME:
            return [each._replace(offered=[word.removeprefix(".") for word in words]) for each in found]
        return found

    def mentioned(self, path: str, scan: Scan) -> Iterator[tuple[str, int, Resolution]]:
        if not scan.mentions:
            return
        package = scan.declares["package"]
        in_package = self.index.packages.get(package, {})
        for mention, line in scan.mentions.items():
            if mention in in_package:
                name = dotted(package, mention.removeprefix("."))
                for file in self._visible(path, package, in_package[mention]):
                    yield mention, line, _taking(Target.file(file), name)
            elif "." in mention[1:]:
                yield from ((mention, line, each) for each in self._resolve_qualified(path, mention))

    def names(self, path: str) -> list[str]:
        declared = self.declared(path)
        if not declared:
            return []
        names = [dotted(declared["package"], name) for name in names_in(path, declared)]
        if not names and declared["package"]:
            return [declared["package"]]
        return names

    def package(self, path: str) -> str | None:
        return self.declared(path).get("package") or None

    def _find(self, name: str) -> list[str]:
        """The files that declare a qualified name, or the top-level name that it lies in."""
        package, _, last = name.rpartition(".")
        while last:
            if files := self.index.packages.get(package, {}).get(last):
                return files
            package, _, last = package.rpartition(".")
        return []

    def _from_nearest(self, importer: str, name: str, files: list[str]) -> list[Resolution]:
        return [_taking(Target.file(file), name) for file in self.index.nearest(importer, files)]

    def _visible(self, path: str, package: str, files: list[str]) -> list[str]:
        """With no import to go by: other code cannot see tests, and the unnamed package stays within its module."""
        if path in files:
            return []
        if not is_test_source(path):
            files = [file for file in files if not is_test_source(file)]
        if not package:
            files = [file for file in files if self.index.share_a_module(path, file)]
        return self.index.nearest(path, files)

    def _resolve_wildcard(self, path: str, package: str, words: Sequence[str]) -> list[Resolution]:
        """The files whose names are used. If none is, one file of each folder stands for the package."""
        declared = self.index.packages[package]
        own = self.index.packages.get(self.package(path) or "", {})
        found = []
        for word in words:
            if word in declared and word not in own:
                name = f"{package}.{word.removeprefix('.')}"
                found += self._from_nearest(path, name, declared[word])
        if found:
            return found
        by_folder = {folder_of(file): file for file in reversed(self._files_of(path, package))}
        return [Resolution(Target.file(file), modules=(package,)) for file in sorted(by_folder.values())]

    def _files_of(self, importer: str, package: str) -> list[str]:
        return self.index.nearest(importer, sorted(self.index.files_of(package)))

    def _resolve_qualified(self, path: str, name: str) -> list[Resolution]:
        if self.find(name) and name.partition(".")[0] not in self.index.packages.get("", ()):
            return self._from_nearest(path, name, self.find(name))
        if _QUALIFIED_NAME.fullmatch(name):
            return [self._resolve_undeclared(path, name)]
        return []

    def _resolve_undeclared(self, path: str, name: str) -> Resolution:
        """A name that a package of the repository lacks is generated, or not written yet."""
        found = self.undeclared(name)
        package, last = _package_and_top_name(name)
        if not self.index.is_own(package):
            return found
        looks_external = found.target and found.target.is_package and not found.may_be
        if looks_external and (beside := self._files_of(path, package)):
            _, ending = posixpath.splitext(beside[0])
            place = posixpath.join(folder_of(beside[0]), last + ending)
            return found._replace(target=Target.file(place), missing=True)
        return found

    def _undeclared(self, name: str) -> Resolution:
        package, top_name = _package_and_top_name(name)
        if source := self.generated.by_android(name) or self.generated.by_protobuf(package, top_name):
            return _taking(source, name)
        target = Target.package(name.removesuffix(".*"))
        return _taking(target, name)._replace(may_be=self.index.unread_folder(package))


def _taking(target: Target, qualified_name: str) -> Resolution:
    module, _, last = qualified_name.rpartition(".")
    return Resolution(target, names=(last,), modules=(module,))


@lru_cache(REMEMBERED_NAMES)
def _package_and_top_name(name: str) -> tuple[str, str]:
    """By custom, a package's name has no capitals."""
    *before, last = name.split(".")
    for index, segment in enumerate(before):
        if segment[0].isupper():
            return ".".join(before[:index]), segment
    return ".".join(before), last
