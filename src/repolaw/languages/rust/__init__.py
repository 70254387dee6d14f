"""Rust. Its manifests are read, and its imports are not."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from typing import TYPE_CHECKING

from repolaw.languages.language import GENERIC_TYPE, Grammar, Language

if TYPE_CHECKING:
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
        unparsed_as_code="const _: _ = [%s];",
    )

    def is_manifest(self, path: str) -> bool:
        return posixpath.basename(path) == "Cargo.toml"

    def dependencies(self, snapshot: Snapshot, manifest: str) -> Iterable[str]:
        from repolaw.languages.rust.manifests import dependencies

        return dependencies(snapshot, manifest)


LANGUAGES = (Rust(),)
