"""Java and Kotlin. They use each other by package and top-level name, wherever the files lie."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from repolaw.languages.language import CATCH_CLAUSE, GENERIC_TYPE, IN_A_CLASS, Grammar, Language, Listed

if TYPE_CHECKING:
    from repolaw.languages.dependencies import Dependency
    from repolaw.languages.statements import Project, Resolver, Scan
    from repolaw.languages.symbols import Symbols
    from repolaw.languages.trees import Parsed
    from repolaw.repo.snapshots import Snapshot

_STANDARD = r"(java|jdk|kotlin)(\.|$)|javax\.(?!inject|annotation|servlet|persistence|validation|ws|mail)"
_MANIFEST_ENDINGS = ("/pom.xml", "/.mvn/extensions.xml", ".gradle", ".gradle.kts", ".versions.toml")
_FROM_THE_CLASS = r"(?<=\.)[A-Z].*"
_TEST_SOURCES = r"(^|/)src/(test|[a-z]\w*Test)([A-Z]\w*)?/"


class JvmLanguage(Language):
    """What the two have in common."""

    family = "jvm"
    reads_imports = True
    declares = True
    scan_cost = 8
    unresolved_help = "if it is a class in another language, accept the gap"

    def resolver(self, project: Project) -> Resolver:
        from repolaw.languages.jvm.resolver import JvmResolver

        return JvmResolver(project)

    def spellings(self, full_name: str) -> list[str]:
        """`java.nio.file.Files.delete` is `Files.delete` too."""
        return [full_name, *re.findall(_FROM_THE_CLASS, full_name)]

    def is_standard(self, package: str) -> bool:
        return re.match(_STANDARD, package) is not None

    def is_test(self, path: str) -> bool:
        return re.search(_TEST_SOURCES, path) is not None or super().is_test(path)


class Java(JvmLanguage):
    name = "java"
    endings = (".java",)
    grammar = Grammar("java", *IN_A_CLASS)

    def scan_code(self, path: str, content: bytes) -> Scan:
        from repolaw.languages.jvm.scanner import JAVA, scan

        return scan(content, JAVA)

    def symbols(self, parsed: Parsed) -> Symbols:
        from repolaw.languages.jvm.symbols import JavaSymbols

        return JavaSymbols(parsed)

    def is_manifest(self, path: str) -> bool:
        return f"/{path}".endswith(_MANIFEST_ENDINGS)

    def dependencies(self, snapshot: Snapshot, manifest: str) -> Iterable[Dependency]:
        from repolaw.languages.jvm import catalogs, gradle, maven

        if manifest.endswith(".xml"):
            return maven.dependencies(snapshot, manifest)
        if manifest.endswith(".toml"):
            return catalogs.dependencies(snapshot, manifest)
        return gradle.dependencies(snapshot, manifest)

    def own_packages(self, snapshot: Snapshot, manifest: str) -> set[str]:
        from repolaw.languages.jvm import maven

        if manifest.endswith(".xml"):
            return maven.own_modules(snapshot)
        return set()


class Kotlin(JvmLanguage):
    name = "kotlin"
    endings = (".kt", ".kts")
    grammar = Grammar("kotlin", (GENERIC_TYPE, "val _x: %s"), (CATCH_CLAUSE, "val _x = try {} %s"))

    def scan_code(self, path: str, content: bytes) -> Scan:
        from repolaw.languages.jvm.scanner import KOTLIN, scan

        return scan(content, KOTLIN)

    def symbols(self, parsed: Parsed) -> Symbols:
        from repolaw.languages.jvm.symbols import KotlinSymbols

        return KotlinSymbols(parsed)


LANGUAGES = (
    Java(),
    Kotlin(),
    Listed("scala", ".scala", family="jvm", grammar=Grammar("scala"), unread_manifests=r".*\.sbt|build\.(sc|mill)"),
    Listed(
        "", ".groovy .gradle .clj .cljc .cljs .sc", family="jvm", unread_manifests=r"deps\.edn|project\.clj|ivy\.xml"
    ),
)
