"""The dependencies in Gradle's scripts and version catalogs: a library as `group:artifact`, a plugin by its id.

A script is a program. What it declares in a way that cannot be read from its text is a dependency of unknown name.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from repolaw.formats import data
from repolaw.languages import literals
from repolaw.languages.config_files import as_list, table_at
from repolaw.languages.dependencies import Dependency, computed
from repolaw.model.targets import ancestors, folder_of
from repolaw.repo.snapshots import Snapshot

CATALOG_ENDING = ".versions.toml"

_STRING = r"""'[^'\n]*+'|"(?:[^"\\\n$]|\\.|\$\{[^{}\n]*+\}|\$)*+\"?"""
_LITERALS = literals.any_of(literals.LINE_COMMENT, literals.BLOCK_COMMENT, _STRING)
_CONFIGURATION = (
    r"(?:[a-z]\w*?(?:Implementation|Api|Compile|CompileOnly|RuntimeOnly|AnnotationProcessor)|ksp\w*|kapt\w*"
    r"|implementation|api|compile|compileOnly|compileOnlyApi|runtimeOnly|classpath|annotationProcessor"
    r"|coreLibraryDesugaring|developmentOnly|detektPlugins|lintChecks|errorprone|mavenBom)"
)
_BRACKETS = r"\((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\))*+\)"
_DECLARATION = re.compile(
    rf"""(?<![\w:])(?:add\(\s*["']\w+["']\s*,|{_CONFIGURATION}["']?(?=\(|[ \t]+[\w"'\[(]))"""
    rf"[ \t]*(?P<arguments>{_BRACKETS}|(?:[^\n{{}}$;,(]|{_BRACKETS}|\$\{{[^}}\n]*\}}|\$|,\s*)++)"
)
_COORDINATES = re.compile(r"""["'](?P<name>[\w.${}-]+:[\w.${}-]+)(?:[:@][^\n"']*)?["']""")
_WITH_A_VERSION = re.compile(r"""["'](?P<name>[a-zA-Z][\w.-]*:[a-zA-Z][\w.-]*):[\d$]""")
_MAP_ENTRY = r"""\b%s\s*[:=]\s*["']([^"']+)["']"""
_KOTLIN_MODULE = re.compile(r"""\bkotlin\(\s*"([\w.-]+)"\s*[,)]""")
_IN_THE_REPOSITORY = r"\b(projects?|files|fileTree|gradleApi|gradleTestKit|gradleKotlinDsl|localGroovy|sourceSets)\b"
_PLUGIN = re.compile(r"""\b(?P<function>id|kotlin)\s*\(?\s*["'](?P<id>[\w.-]+)["']\s*\)?\s*\.?version\b""")
_ACCESSOR = re.compile(
    r"(?<![\w.])(?P<catalog>\w+)\.(?:find(?P<sort>Library|Bundle|Plugin)\(\s*[\"'](?P<key>[\w.-]+)|(?P<path>[\w.]+))"
)
_PREFIXES = {"Library": "", "Bundle": "bundles.", "Plugin": "plugins."}


def in_catalog(snapshot: Snapshot, manifest: str) -> Iterator[Dependency]:
    for names in _catalog(data.settings(snapshot, manifest)).values():
        for name in names:
            yield Dependency(name, written=name.rpartition(":")[2])


def in_script(snapshot: Snapshot, manifest: str) -> Iterator[Dependency]:
    code, _ = literals.without(_LITERALS, snapshot.text(manifest) or "", _without_comment)
    script = _Script(snapshot, manifest)
    yield from (Dependency(found["name"]) for found in _WITH_A_VERSION.finditer(code))
    for plugin in _PLUGIN.finditer(code):
        prefix = "org.jetbrains.kotlin." if plugin["function"] == "kotlin" else ""
        yield Dependency(prefix + plugin["id"], written=plugin["id"])
    yield from script.from_catalogs(code)
    for declaration in _DECLARATION.finditer(code):
        yield from script.declared_by(declaration["arguments"].strip())


def _without_comment(literal: str) -> str:
    if literal.startswith("/"):
        return literals.line_breaks(literal)
    return literal


class _Script:
    def __init__(self, snapshot: Snapshot, manifest: str) -> None:
        self.snapshot = snapshot
        self.manifest = manifest
        self.catalog = cache(self._catalog)

    def declared_by(self, arguments: str) -> list[Dependency]:
        names = [found["name"] for found in _COORDINATES.finditer(arguments)]
        found = [computed(name) if "$" in name else Dependency(name) for name in names]
        groups, artifacts = (re.findall(_MAP_ENTRY % key, arguments) for key in ("group", "name"))
        found += [Dependency(f"{group}:{name}", written=name) for group, name in zip(groups, artifacts, strict=False)]
        for module in _KOTLIN_MODULE.finditer(arguments):
            found.append(Dependency(f"org.jetbrains.kotlin:kotlin-{module[1]}", written=module[0]))
        if found or any(self.from_catalogs(arguments)) or re.search(_IN_THE_REPOSITORY, arguments):
            return found
        if not re.search(r"\w", arguments):
            return []
        return [computed(arguments.partition("\n")[0] if arguments[0] != "(" else arguments.strip("()\n "))]

    def from_catalogs(self, code: str) -> Iterator[Dependency]:
        for accessor in _ACCESSOR.finditer(code):
            key = _key(accessor["path"] or _PREFIXES[accessor["sort"]] + accessor["key"])
            key = re.sub(r"(\.(get|asProvider|map)\b.*)", "", key)
            for name in self.catalog(accessor["catalog"]).get(key, ()):
                yield Dependency(name, written=accessor[0])

    def _catalog(self, name: str) -> dict[str, list[str]]:
        for folder in ancestors(folder_of(self.manifest)):
            path = posixpath.join(folder, "gradle", name + CATALOG_ENDING)
            if self.snapshot.is_file(path):
                return _catalog(data.settings(self.snapshot, path))
        return {}


def _catalog(top: dict[str, Any]) -> dict[str, list[str]]:
    """By the path that a script reaches each entry by. A plugin with no version is the build's own."""
    found = {_key(key): [_library(entry)] for key, entry in table_at(top, "libraries").items()}
    for key, members in table_at(top, "bundles").items():
        found[f"bundles.{_key(key)}"] = [name for each in as_list(members) for name in found.get(_key(str(each)), ())]
    for key, entry in table_at(top, "plugins").items():
        if isinstance(entry, str):
            found[f"plugins.{_key(key)}"] = [entry.partition(":")[0]]
        elif table_at(entry).get("version", "unspecified") != "unspecified":
            found[f"plugins.{_key(key)}"] = [str(entry.get("id"))]
    return found


def _key(alias: str) -> str:
    return re.sub(r"[-_]", ".", alias)


def _library(entry: object) -> str:
    table = table_at(entry)
    if "group" in table:
        return f"{table['group']}:{table.get('name')}"
    return ":".join(str(table.get("module", entry)).split(":")[:2])
