"""TypeScript and JavaScript, and the scripts in Vue and Svelte files. They import each other."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from repolaw.languages.javascript.standard import is_standard
from repolaw.languages.language import CATCH_CLAUSE, Grammar, Language, Listed

if TYPE_CHECKING:
    from repolaw.languages.statements import Resolver, Scan
    from repolaw.repo.snapshots import Snapshot

_SURROUNDINGS = (
    (r"^[\w'\"$]+:", "({ %s })"),
    (CATCH_CLAUSE, "try {} %s"),
    (r"\)\s*(:.*)?\{", "class _C { %s }"),
    (r"^\w+(<.*>|\[\])?$", "let _x: %s"),
    (r"^[\w$]+\??:", "function _f(%s) {}"),
    (r"^[\w$-]+=[{\"']", "<a %s />"),
)
_TSX = Grammar("tsx", *_SURROUNDINGS)


class Script(Language):
    """What the four have in common."""

    family = "javascript"
    reads_imports = True
    unresolved_help = "declare the alias under `paths` in tsconfig.json, or write a relative path"
    scan_cost = 50
    scans_one_by_one = 40

    def scan(self, path: str, content: bytes) -> Scan:
        from repolaw.languages.javascript.scanner import scan

        return scan(content, self.grammar_for(path))

    def resolver(self, snapshot: Snapshot, named: frozenset[str]) -> Resolver:
        from repolaw.languages.javascript.resolver import JavaScriptResolver

        return JavaScriptResolver(snapshot)

    def is_standard(self, package: str) -> bool:
        return is_standard(package)

    def import_stem(self, path: str) -> str:
        return re.sub(r"(/index)?(\.d)?(\.\w+)?$", "", path, count=1)


class TypeScript(Script):
    name = "typescript"
    endings = (".ts", ".mts", ".cts", ".tsx")
    grammar = Grammar("typescript", *_SURROUNDINGS)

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
    unread_manifests = r"deno\.jsonc?"

    def other_names(self, package: str) -> list[str]:
        """`fs` and `node:fs` are one package."""
        if "node:" in package:
            return [package.replace("node:", "")]
        return [f"node:{package}"]

    def is_manifest(self, path: str) -> bool:
        return posixpath.basename(path) == "package.json"

    def dependencies(self, snapshot: Snapshot, manifest: str) -> Iterable[str]:
        from repolaw.languages.javascript.manifests import dependencies

        return dependencies(snapshot, manifest)


class Vue(Script):
    name = "vue"
    endings = (".vue",)


class Svelte(Script):
    name = "svelte"
    endings = (".svelte",)


LANGUAGES = (
    TypeScript(),
    JavaScript(),
    Vue(),
    Svelte(),
    Listed("", ".astro .coffee .gjs .gts .marko", family="javascript"),
    Listed("", ".mdx", family="javascript", import_keyword=rb"(?m)^(import|export)\b"),
)
