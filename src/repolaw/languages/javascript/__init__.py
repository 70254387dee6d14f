"""TypeScript and JavaScript, and the code in Vue, Svelte, Astro and MDX files. They import each other."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from repolaw.languages.javascript.standard import is_standard
from repolaw.languages.language import CATCH_CLAUSE, Grammar, Language, Listed

if TYPE_CHECKING:
    from repolaw.languages.dependencies import Dependency
    from repolaw.languages.javascript.components import Component
    from repolaw.languages.statements import Project, Resolver, Scan
    from repolaw.languages.symbols import Symbols
    from repolaw.languages.trees import Parsed
    from repolaw.repo.snapshots import Snapshot

_SURROUNDINGS = (
    (r"^[\w'\"$]+:", "({ %s })"),
    (CATCH_CLAUSE, "try {} %s"),
    (r"\)\s*(:.*)?\{", "class _C { %s }"),
    (r"^\w+(<.*>|\[\])?$", "let _x: %s"),
    (r"^[\w$]+\??:", "function _f(%s) {}"),
    (r"^[\w$-]+=[{\"']", "<a %s />"),
)
_TYPESCRIPT = Grammar("typescript", *_SURROUNDINGS)
_TSX = Grammar("tsx", *_SURROUNDINGS)


class Script(Language):
    """What they all have in common."""

    family = "javascript"
    reads_imports = True
    unresolved_help = "declare the alias under `aliases` in project.yaml, or under `paths` in tsconfig.json"
    scan_cost = 50
    scans_one_by_one = 40

    def scan_code(self, path: str, content: bytes) -> Scan:
        from repolaw.languages.javascript.scanner import scan

        code, grammar = self.code_in(path, self.text(content), _has_an_import)
        assert grammar is not None
        return scan(code, grammar, reads_jsdoc=not isinstance(self, TypeScript))

    def resolver(self, project: Project) -> Resolver:
        from repolaw.languages.javascript.resolver import JavaScriptResolver

        return JavaScriptResolver(project)

    def symbols(self, parsed: Parsed) -> Symbols:
        from repolaw.languages.javascript.symbols import JavaScriptSymbols, TypeScriptSymbols

        if parsed.grammar.name == "javascript":
            return JavaScriptSymbols(parsed)
        return TypeScriptSymbols(parsed)

    def spellings(self, full_name: str) -> list[str]:
        if is_standard(full_name.partition(".")[0]):
            bare = full_name.removeprefix("node:")
            return [bare, f"node:{bare}"]
        return [full_name]

    def is_standard(self, package: str) -> bool:
        return is_standard(package)

    def import_stem(self, path: str) -> str:
        from repolaw.languages.javascript.mappings import stem_of

        return stem_of(path)


def _has_an_import(code: str) -> bool:
    return "import" in code or "require" in code


class TypeScript(Script):
    name = "typescript"
    endings = (".ts", ".mts", ".cts", ".tsx")
    grammar = _TYPESCRIPT

    def grammar_for(self, path: str) -> Grammar | None:
        """TSX and TypeScript each misread the other, so the ending chooses."""
        if path.endswith(".tsx"):
            return _TSX
        return self.grammar


class JavaScript(Script):
    name = "javascript"
    endings = (".js", ".mjs", ".cjs", ".jsx")
    interpreters = ("node", "deno")
    grammar = Grammar("javascript", *_SURROUNDINGS)
    unread_manifests = r"(deno|jsr)\.jsonc?|import_map\.json|bower\.json"

    def other_names(self, package: str) -> list[str]:
        """`fs` and `node:fs` are one package."""
        if "node:" in package:
            return [package.replace("node:", "")]
        return [f"node:{package}"]

    def is_manifest(self, path: str) -> bool:
        return posixpath.basename(path) in ("package.json", "pnpm-workspace.yaml")

    def dependencies(self, snapshot: Snapshot, manifest: str) -> Iterable[Dependency]:
        from repolaw.languages.javascript.manifests import dependencies

        return dependencies(snapshot, manifest)

    def workspace_members(self, snapshot: Snapshot, folder: str) -> list[str]:
        from repolaw.languages.config_files import ConfigFiles
        from repolaw.languages.javascript.packages import Packages

        return Packages(ConfigFiles(snapshot)).workspace_globs(folder)

    def own_packages(self, snapshot: Snapshot, manifest: str) -> set[str]:
        from repolaw.languages.config_files import ConfigFiles
        from repolaw.languages.javascript.packages import Packages

        return Packages(ConfigFiles(snapshot)).linked_names(posixpath.dirname(manifest))


class Markup(Script):
    """A file of markup with code in it. `components.py` has a function of each one's name."""

    grammar = _TYPESCRIPT
    comment_marks = ("<!--", "{/*", "/*")

    def __init__(self, name: str) -> None:
        self.name = name
        self.endings = (f".{name}",)

    def code_in(self, path: str, text: str, is_wanted: Callable[[str], bool]) -> tuple[str, Grammar]:
        from repolaw.languages.javascript import components

        component: Component = getattr(components, self.name)(text)
        code = components.code_of(text, component, is_wanted)
        if component.has_jsx:
            return code, _TSX
        return code, _TYPESCRIPT


LANGUAGES = (
    TypeScript(),
    JavaScript(),
    *map(Markup, ("vue", "svelte", "astro", "mdx")),
    Listed("", ".coffee .gjs .gts .marko", family="javascript"),
)
