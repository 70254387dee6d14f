"""Go. An import leads to a package, which is a folder's files other than its tests."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from repolaw.languages.go.names import TEST_ENDING, is_standard, usual_name
from repolaw.languages.language import ANY_PATTERN, Grammar, Language
from repolaw.model.errors import UndecidedError
from repolaw.model.targets import Target, ancestors, is_within

if TYPE_CHECKING:
    from repolaw.languages.dependencies import Dependency
    from repolaw.languages.statements import Project, Resolver, Scan
    from repolaw.languages.symbols import Symbols
    from repolaw.languages.trees import Parsed
    from repolaw.repo.snapshots import Snapshot


class Go(Language):
    name = "go"
    endings = (".go",)
    family = "go"
    grammar = Grammar("go", (ANY_PATTERN, "func _f() { %s }"))
    reads_imports = True
    imports_folders = True
    unresolved_help = "add a go.mod that names the module"

    def scan_code(self, path: str, content: bytes) -> Scan:
        from repolaw.languages.go.scanner import scan

        return scan(content)

    def resolver(self, project: Project) -> Resolver:
        from repolaw.languages.go.resolver import GoResolver

        return GoResolver(project.snapshot)

    def symbols(self, parsed: Parsed) -> Symbols:
        from repolaw.languages.go.symbols import GoSymbols

        return GoSymbols(parsed)

    def spellings(self, full_name: str) -> list[str]:
        """`net/http.Get` is `http.Get` too."""
        package, _, function = full_name.rpartition(".")
        if "/" in package:
            return [full_name, f"{usual_name(package)}.{function}"]
        return [full_name]

    def is_standard(self, package: str) -> bool:
        return is_standard(package)

    def imported_as(self, path: str) -> Target:
        if path.endswith(TEST_ENDING):
            return Target.file(path)
        return Target.folder(posixpath.dirname(path) or ".")

    def is_test(self, path: str) -> bool:
        return path.endswith(TEST_ENDING) or "/testdata/" in f"/{path}"

    def test_subject(self, path: str) -> str:
        return posixpath.dirname(path)

    def has_test_nearby(self, snapshot: Snapshot, path: str) -> bool:
        beside = snapshot.children(posixpath.dirname(path), folders=False)
        return any(other.endswith(TEST_ENDING) for other in beside)

    def is_manifest(self, path: str) -> bool:
        return posixpath.basename(path) in ("go.mod", "go.work")

    def dependencies(self, snapshot: Snapshot, manifest: str) -> Iterable[Dependency]:
        from repolaw.languages.go.manifests import dependencies

        return dependencies(snapshot, manifest)

    def workspace_members(self, snapshot: Snapshot, folder: str) -> list[str]:
        from repolaw.languages.go.modules import directives

        with suppress(UndecidedError):  # it is reported when it is written
            text = snapshot.text(posixpath.join(folder, "go.work")) or ""
            return [word for words in directives(text, "use") for word in words]
        return []

    def own_packages(self, snapshot: Snapshot, manifest: str) -> set[str]:
        from repolaw.languages.go.resolver import GoResolver

        return set(GoResolver(snapshot).local_modules(posixpath.dirname(manifest)))

    def manifest_with_indirect(self, snapshot: Snapshot, path: str) -> str | None:
        manifests = (posixpath.join(folder, "go.mod") for folder in ancestors(posixpath.dirname(path)))
        return next(filter(snapshot.is_file, manifests), None)

    def required(self, snapshot: Snapshot, manifest: str) -> dict[str, bool]:
        from repolaw.languages.go.manifests import required

        return required(snapshot, manifest)

    def is_part_of(self, package: str, dependency: str) -> bool:
        return is_within(package, dependency)


LANGUAGES = (Go(),)
