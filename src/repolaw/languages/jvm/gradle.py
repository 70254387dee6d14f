"""The dependencies in Gradle's scripts: a library as `group:artifact`, a plugin by its id.

A script is a program. What it declares in a way that cannot be read from its text is a dependency of unknown name.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache

from repolaw.formats import data
from repolaw.languages import literals
from repolaw.languages.dependencies import Dependency, computed
from repolaw.languages.jvm.catalogs import accessor_of, entries
from repolaw.model.targets import ancestors, folder_of
from repolaw.repo.snapshots import Snapshot

_STRING = r"""'[^'\n]*+'|"(?:[^"\\\n$]|\\.|\$\{[^{}\n]*+\}|\$)*+\"?"""
_LITERALS = literals.any_of(literals.LINE_COMMENT, literals.BLOCK_COMMENT, _STRING)
_CONFIGURATION = (
    r"(?:[a-z]\w*?(?:Implementation|Api|Compile|CompileOnly|RuntimeOnly|AnnotationProcessor)|ksp\w*|kapt\w*"
    r"|implementation|api|compile|compileOnly|compileOnlyApi|runtimeOnly|classpath|annotationProcessor"
    r"|coreLibraryDesugaring|developmentOnly|detektPlugins|lintChecks|errorprone|mavenBom)"
)
_BRACKETS = r"\((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\))*+\)"
_ARGUMENTS = rf"[ \t]*(?P<arguments>{_BRACKETS}|(?:[^\n{{}}$;,(]|{_BRACKETS}|\$\{{[^}}\n]*\}}|\$|,\s*)++)"
_BEFORE_ARGUMENTS = r"""["']?(?=\(|[ \t]+[\w"'\[(])"""
_DECLARATION = rf"""(?<![\w:])(?:add\(\s*["']\w+["']\s*,|{_CONFIGURATION}{_BEFORE_ARGUMENTS}){_ARGUMENTS}"""
_ANY_DECLARATION = (
    r"""(?m)(?:^|;)[ \t]*["']?(?!(?:add|def|va[lr]|if|else|for|when|return|print\w*|exclude|include)\b)"""
    rf"[a-z]\w*+{_BEFORE_ARGUMENTS}{_ARGUMENTS}"
)
_ASSIGNMENT = r"\b(?:val|var|def)\s+(?P<name>\w+)\s*=\s*"
_THREE_STRINGS = r'\(\s*"([\w.-]+)"\s*,\s*"([\w.-]+)"\s*[,)]'
_CATALOG_ENTRY = r"""\b(?:library|plugin)\(\s*["'][\w.-]+["']\s*,\s*["']([\w.-]+)["'](?:\s*,\s*["']([\w.-]+)["'])?"""
_COORDINATES = re.compile(r"""["'](?P<name>[\w.${}-]+:[\w.${}-]+)(?:[:@][^\n"']*)?["']""")
_WITH_A_VERSION = re.compile(r"""["'](?P<name>[a-zA-Z][\w.-]*:[a-zA-Z][\w.-]*):[\d$]""")
_MAP_ENTRY = r"""\b%s\s*[:=]\s*["']([^"']+)["']"""
_KOTLIN_MODULE = re.compile(r"""\bkotlin\(\s*"([\w.-]+)"\s*[,)]""")
_IN_THE_REPOSITORY = r"\b(projects?|files|fileTree|gradleApi|gradleTestKit|gradleKotlinDsl|localGroovy|sourceSets)\b"
_PLUGIN = re.compile(r"""\b(?P<function>id|kotlin)\s*\(?\s*["'](?P<id>[\w.-]+)["']\s*\)?\s*\.?version\b""")
_ACCESSOR = re.compile(
    r"(?<![\w.])(?:rootProject\.|project\.)?(?P<catalog>\w+)\."
    r"(?:find(?P<sort>Library|Bundle|Plugin)\(\s*[\"'](?P<key>[\w.-]+)|(?P<path>[\w.]+))"
)
_PREFIXES = {"Library": "", "Bundle": "bundles.", "Plugin": "plugins."}


def dependencies(snapshot: Snapshot, manifest: str) -> Iterator[Dependency]:
    code, _ = literals.without(_LITERALS, snapshot.text(manifest) or "", _without_comment)
    script = _Script(snapshot, manifest)
    yield from (Dependency(found["name"]) for found in _WITH_A_VERSION.finditer(code))
    for plugin in _PLUGIN.finditer(code):
        prefix = "org.jetbrains.kotlin." if plugin["function"] == "kotlin" else ""
        yield Dependency(prefix + plugin["id"], written=plugin["id"])
    yield from script.from_catalogs(code)
    for group, artifact in re.findall(_CATALOG_ENTRY, code):
        yield Dependency(f"{group}:{artifact}".rstrip(":"), written=artifact or group)
    declarations = list(re.finditer(_DECLARATION, code))
    for block in _dependency_blocks(code):
        declarations += re.finditer(_ANY_DECLARATION, block)
    arguments = dict.fromkeys(declaration["arguments"].strip() for declaration in declarations)
    for value in _values_of(arguments, code):
        yield from script.declared_by(value)


def _dependency_blocks(code: str) -> Iterator[str]:
    """What stands directly in each `dependencies { }`, where any word may be a configuration."""
    depth = 0
    inside_at = None
    start = 0
    for brace in re.finditer(r"\$\{[^{}\n]*\}|(?P<block>\bdependencies\s*)?\{|\}", code):
        if brace[0].startswith("$"):
            continue
        if depth == inside_at:
            yield code[start : brace.start()]
        start = brace.end()
        depth += -1 if brace[0] == "}" else 1
        if brace["block"]:
            inside_at = depth
        elif inside_at is not None and depth < inside_at:
            inside_at = None


def _values_of(arguments: Iterable[str], code: str) -> Iterator[str]:
    """Where the arguments are only a variable of the same script, what it is first set to."""
    value_starts: dict[str, int] = {}
    for assignment in re.finditer(_ASSIGNMENT, code):
        value_starts.setdefault(assignment["name"], assignment.end())
    for each in arguments:
        variable = re.fullmatch(r"\(?(?:platform\()?(\w+)\)*", each)
        if variable and variable[1] in value_starts:
            start = value_starts[variable[1]]
            end = code.find("\n", start)
            yield code[start:end] if end >= 0 else code[start:]
        else:
            yield each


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
        found = []
        for name in _COORDINATES.findall(arguments):
            if "$" in name:
                found.append(computed(name))
            else:
                found.append(Dependency(name))
        groups = re.findall(_MAP_ENTRY % "group", arguments)
        artifacts = re.findall(_MAP_ENTRY % "name", arguments)
        for group, artifact in zip(groups, artifacts, strict=False):
            found.append(Dependency(f"{group}:{artifact}", written=artifact))
        if parts := re.match(_THREE_STRINGS, arguments):
            found.append(Dependency(f"{parts[1]}:{parts[2]}", written=parts[2]))
        for module in _KOTLIN_MODULE.finditer(arguments):
            found.append(Dependency(f"org.jetbrains.kotlin:kotlin-{module[1]}", written=module[0]))
        if found or any(self.from_catalogs(arguments)) or re.search(_IN_THE_REPOSITORY, arguments):
            return found
        if not re.search(r"\w", arguments):
            return []
        first_line, _, _ = arguments.strip("()\n ").partition("\n")
        return [computed(first_line)]

    def from_catalogs(self, code: str) -> Iterator[Dependency]:
        for accessor in _ACCESSOR.finditer(code):
            key = accessor_of(accessor["path"] or _PREFIXES[accessor["sort"]] + accessor["key"])
            key = re.sub(r"(\.(get|asProvider|map)\b.*)", "", key)
            for name in self.catalog(accessor["catalog"]).get(key, ()):
                yield Dependency(name, written=accessor[0])

    def _catalog(self, name: str) -> dict[str, list[str]]:
        for folder in ancestors(folder_of(self.manifest)):
            path = posixpath.join(folder, "gradle", f"{name}.versions.toml")
            if self.snapshot.is_file(path):
                return entries(data.settings(self.snapshot, path))
        return {}
