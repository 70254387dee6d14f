"""Go. An import leads to a package, which is a folder's files other than its tests."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from repolaw.languages.go.names import TEST_ENDING, is_standard
from repolaw.languages.language import ANY_PATTERN, Grammar, Language
from repolaw.model.targets import Target, is_within

if TYPE_CHECKING:
    from repolaw.languages.statements import Resolver, Scan
    from repolaw.repo.snapshots import Snapshot

_INDIRECT = r"(?m)^.*//\s*indirect\b.*$"


class Go(Language):
    name = "go"
    endings = (".go",)
    family = "go"
    grammar = Grammar("go", (ANY_PATTERN, "func _f() { %s }"))
    reads_imports = True
    imports_folders = True
    unresolved_help = "add a go.mod that names the module"

    def scan(self, path: str, content: bytes) -> Scan:
        from repolaw.languages.go.scanner import scan

        return scan(content)

    def resolver(self, snapshot: Snapshot, named: frozenset[str]) -> Resolver:
        from repolaw.languages.go.resolver import GoResolver

        return GoResolver(snapshot)

    def is_standard(self, package: str) -> bool:
        return is_standard(package)

    def imported_as(self, path: str) -> Target:
        if path.endswith(TEST_ENDING):
            return Target.file(path)
        return Target.folder(posixpath.dirname(path) or ".")

    def is_test(self, path: str) -> bool:
        return path.endswith(TEST_ENDING) or "testdata/" in path

    def test_subject(self, path: str) -> str:
        return posixpath.dirname(path)

    def has_test_nearby(self, snapshot: Snapshot, path: str) -> bool:
        beside = snapshot.children(posixpath.dirname(path), folders=False)
        return any(other.endswith(TEST_ENDING) for other in beside)

    def is_manifest(self, path: str) -> bool:
        return posixpath.basename(path) == "go.mod"

    def dependencies(self, snapshot: Snapshot, manifest: str) -> Iterable[str]:
        from repolaw.languages.go.modules import directives

        direct = re.sub(_INDIRECT, "", snapshot.text(manifest) or "")
        return [module for module, *_ in directives(direct, "require")]

    def is_part_of(self, package: str, dependency: str) -> bool:
        return is_within(package, dependency)


LANGUAGES = (Go(),)
