"""The repository's Java and Kotlin files, by the package and the top-level names that they declare."""

import posixpath
import re
from collections import Counter
from functools import cache, cached_property
from typing import Any

from repolaw.languages.statements import Project
from repolaw.model.targets import folder_of

_SOURCES = (".java", ".kt")
_NOT_READ = (".scala", ".groovy", ".clj")
_BUILD_FILES = ("build.gradle.kts", "build.gradle", "pom.xml")
_OWN_SHARE = 0.02  # a package is the repository's own if its first word starts the packages of this share of the files
_TEST_SOURCES = r"(^|/)src/(test|\w+Test)(?!Fixtures)\w*/"


def is_test_source(path: str) -> bool:
    return re.search(_TEST_SOURCES, path) is not None


class Index:
    """A module is given by the folder of its build file."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.snapshot = project.snapshot
        self.module = cache(self._module)

    def declared(self, path: str) -> dict[str, Any]:
        """Empty for a file that is not there, or cannot be read."""
        if not self.snapshot.is_file(path):
            return {}
        found: dict[str, Any] = self.project.declarations([path])[path] or {}
        return found

    @cached_property
    def packages(self) -> dict[str, dict[str, list[str]]]:
        """For each package: the files that declare each name. An extension is there with a dot before it too."""
        found: dict[str, dict[str, list[str]]] = {}
        sources = [path for path in self.snapshot.files if path.endswith(_SOURCES)]
        for path, declared in self.project.declarations(sources).items():
            if not declared:
                continue
            package = found.setdefault(declared["package"], {})
            for name in dict.fromkeys([*names_in(path, declared), *declared["names"]]):
                package.setdefault(name, []).append(path)
        return found

    def is_own(self, package: str) -> bool:
        """A stray file may put an extension into someone else's package, as into `androidx.test`."""
        if not package or package not in self.packages:
            return False
        first, _, _ = package.partition(".")
        return self._files_by_first_word[first] >= _OWN_SHARE * self._files_by_first_word.total()

    @cached_property
    def _files_by_first_word(self) -> Counter[str]:
        found: Counter[str] = Counter()
        for package in self.packages:
            first, _, _ = package.partition(".")
            found[first] += len(self.files_of(package))
        return found

    def files_of(self, package: str) -> set[str]:
        return set().union(*self.packages.get(package, {}).values())

    def nearest(self, importer: str, paths: list[str]) -> list[str]:
        """Of the files that declare one name: those of the importer's own module, if there are any."""
        if len(paths) > 1 and not is_test_source(importer):
            paths = [path for path in paths if not is_test_source(path)] or paths
        if len(paths) > 1:
            paths = [path for path in paths if self.share_a_module(importer, path)] or paths
        return paths

    def share_a_module(self, one: str, other: str) -> bool:
        return self.module(folder_of(one)) == self.module(folder_of(other))

    def _module(self, folder: str) -> str:
        if not folder or any(self.snapshot.is_file(f"{folder}/{name}") for name in _BUILD_FILES):
            return folder
        return self.module(folder_of(folder))

    def unread_folder(self, package: str) -> str:
        """A folder of Scala, Groovy or Clojure that is named for this package."""
        ending = "/" + package.replace(".", "/") + "/"
        return next((folder for folder in self._unread_folders if f"/{folder}".endswith(ending)), "")

    @cached_property
    def _unread_folders(self) -> list[str]:
        folders = [f"{folder_of(path)}/" for path in self.snapshot.files if path.endswith(_NOT_READ)]
        return list(dict.fromkeys(folders))


def names_in(path: str, declared: dict[str, Any]) -> list[str]:
    """Java knows the functions of `shop.kt` as those of a class `ShopKt`."""
    names = [name.removeprefix(".") for name in declared["names"]]
    if path.endswith(".kt"):
        stem, _ = posixpath.splitext(posixpath.basename(path))
        names.append(declared["class"] or f"{stem[:1].upper()}{stem[1:]}Kt")
    return names
