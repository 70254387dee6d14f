"""Rust. An import leads to the file of a module, or to another's crate."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from repolaw.languages.language import GENERIC_TYPE, Grammar, Language
from repolaw.languages.rust.names import STANDARD_CRATES

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from repolaw.languages.dependencies import Dependency
    from repolaw.languages.statements import Project, Resolver, Scan
    from repolaw.languages.symbols import Symbols
    from repolaw.languages.trees import Opened, Parsed
    from repolaw.repo.snapshots import Snapshot

_MACROS = {"any": [{"kind": "macro_invocation"}, {"kind": "macro_rule"}]}


class Rust(Language):
    name = "rust"
    endings = (".rs",)
    family = "rust"
    grammar = Grammar(
        "rust",
        (GENERIC_TYPE, "type _T = %s;"),
        (r"^(&|dyn |impl |\w+(::\w+)*$)", "type _T = %s;"),
        unparsed={"kind": "token_tree", "inside": _MACROS},
    )
    reads_imports = True
    declares = True
    scan_cost = 3
    folder_file = "mod.rs"
    unresolved_help = "keep the module's file inside the root"
    entry_names = ("mod", "index")

    def opened(self, root: SgNode, code: str, is_wanted: Callable[[str], bool]) -> Opened:
        from repolaw.languages.rust.macros import opened

        return opened(root, code, is_wanted)

    def symbols(self, parsed: Parsed) -> Symbols:
        from repolaw.languages.rust.symbols import RustSymbols

        return RustSymbols(parsed)

    def spellings(self, full_name: str) -> list[str]:
        """`std::process::exit` is `process::exit` too. A macro's `!` may be written or not."""
        segments = full_name.split(".")
        tails = [segments[start:] for start in range(max(len(segments) - 1, 1))]
        if len(segments) == 2 and segments[0] in STANDARD_CRATES:  # a macro
            tails.append(segments[1:])
        spellings = []
        for tail in tails:
            for separator in ("::", "."):
                name = separator.join(tail)
                spellings += [name, f"{name}!"]
        return spellings

    def scan_code(self, path: str, content: bytes) -> Scan:
        from repolaw.languages.rust.scanner import scan

        return scan(content)

    def resolver(self, project: Project) -> Resolver:
        from repolaw.languages.rust.resolver import RustResolver

        return RustResolver(project)

    def is_standard(self, package: str) -> bool:
        return package in STANDARD_CRATES

    def other_names(self, package: str) -> list[str]:
        """The crate `async_trait` is in the package `async-trait`."""
        if "_" in package and package.isidentifier():
            return [package.replace("_", "-")]
        return []

    def workspace_members(self, snapshot: Snapshot, folder: str) -> list[str]:
        from repolaw.languages.config_files import ConfigFiles, join, members_of, table_at

        return members_of(table_at(ConfigFiles(snapshot).read(join(folder, "Cargo.toml")), "workspace"))

    def is_manifest(self, path: str) -> bool:
        return posixpath.basename(path) == "Cargo.toml"

    def dependencies(self, snapshot: Snapshot, manifest: str) -> Iterable[Dependency]:
        from repolaw.languages.rust.manifests import dependencies

        return dependencies(snapshot, manifest)


LANGUAGES = (Rust(),)
